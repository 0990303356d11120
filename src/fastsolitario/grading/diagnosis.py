"""Names a program's mistake, where a model of that mistake gives just the outputs that it gave."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, islice, starmap
from typing import NamedTuple

from ..errors import quote
from ..game.cards import SPANISH, pack_of
from ..game.mistakes import LOST, STALE, Mistake, catalogue
from ..game.notation import WORDS
from ..game.rules import Rules
from .cases import Case

MOST_DEALS = 5000  # of each case, that a model has to play
# With less than this to go on, a model could fit by chance.
FEWEST_DEALS, FEWEST_WRONG = 20, 2

_SKIPS = "It skips the first deal."
_VERDICT = re.compile(rb"GANA|PIERDE", re.IGNORECASE)


class Seen(NamedTuple):
    """What a program printed for a case."""

    case: Case
    output: bytes

    @property
    def verdicts(self) -> bytes:
        return bytes(len(word) == len("GANA") for word in _VERDICT.findall(self.output))


def first_part(case: Case, output: bytes) -> Seen:
    """The deals that a model has time for, and the output up to their last verdict."""
    if len(case) <= MOST_DEALS:
        return Seen(case, output)
    ends = [word.end() for word in islice(_VERDICT.finditer(output), MOST_DEALS)]
    return Seen(case.having(case.decks[:MOST_DEALS]), output[: ends[-1]] if ends else output)


def diagnose(seen: Sequence[Seen]) -> str | None:
    """One sentence, or None rather than a guess."""
    pairs = [(one.case.outcomes.won, one.verdicts) for one in seen]
    if all(truth == said for truth, said in pairs):
        return _about_the_form(seen)
    if any(len(truth) != len(said) for truth, said in pairs):
        return _about_the_count(pairs)
    truth, said = (b"".join(column) for column in zip(*pairs, strict=True))
    wrong = sum(one != other for one, other in zip(truth, said, strict=True))
    is_varied, is_enough = len(set(truth)) == 2, len(truth) >= FEWEST_DEALS
    if wrong == len(truth) and is_varied:
        return "It prints GANA and PIERDE the wrong way round."
    fitting = {*_about_passes(seen, truth, said), *_about_the_game(seen)}
    if len(set(said)) == 1 and (is_varied or is_enough):
        return _about_a_constant(bool(said[0]), seen[0].case.rules, len(fitting))
    if not is_enough or wrong < FEWEST_WRONG:
        return None
    if all(said[:-1] == truth[1:] for truth, said in pairs):  # as the start of a longer output
        return _SKIPS
    if fitting == {LOST, STALE}:
        return "It mishandles the lone last card of the hand: it drops it, or adds a stale card."
    return fitting.pop() if len(fitting) == 1 else None


def _about_the_form(seen: Sequence[Seen]) -> str | None:
    """The verdicts are right."""
    for case, output in seen:
        if extra := _VERDICT.sub(b"\n", output).strip():
            return f"It prints text besides the verdicts, such as {quote(extra.splitlines()[0])}."
        if output != output.upper():
            return "Its verdicts are right but for letter case: they must be in capitals."
        if case.wrong_lines(output):
            return "Its verdicts are right, but each must start a line, with none left blank."
    return None


def _about_the_count(pairs: list[tuple[bytes, bytes]]) -> str | None:
    models: dict[str, Callable[[bytes, bytes], bool]] = {
        _SKIPS: lambda truth, said: said == truth[1:],
        "It skips the last deal.": lambda truth, said: said == truth[:-1],
        "It answers only the first deal.": lambda truth, said: said == truth[:1],
        "It prints a verdict for the final 0 as well.": lambda truth, said: (
            said[:-1] == truth != said
        ),
    }
    fitting = [sentence for sentence, fits in models.items() if all(starmap(fits, pairs))]
    return fitting[0] if len(fitting) == 1 else None


def _about_a_constant(won: bool, rules: Rules, fitting: int) -> str:
    """A cause is suggested only where no other model gives the same."""
    sentence = f"It always prints {WORDS[won]}"
    if won and rules.passes is None and fitting <= 1:
        return f"{sentence}, as a program does that turns one card at a time."
    if not won and rules.ranks == SPANISH and not fitting:
        return f"{sentence}, as a program does that never lets the 10 follow the 7."
    return f"{sentence}."


def _about_passes(seen: Sequence[Seen], truth: bytes, said: bytes) -> Iterator[str]:
    passes = b"".join(one.case.outcomes.passes for one in seen)
    cap = max(compress(passes, said), default=0)
    if cap and said == bytes(
        won and begun <= cap for won, begun in zip(truth, passes, strict=True)
    ):
        if cap == 1:
            yield "It never redeals: it plays one pass, and does not turn the waste over."
        else:
            yield f"It has a cap on passes: it loses every game that needs more than {cap}."


def _about_the_game(seen: Sequence[Seen]) -> Iterator[str]:
    # Most models fail at once on the cases that the program got wrong, so those go first.
    said = [(one.case, one.verdicts) for one in seen]
    said.sort(key=lambda pair: pair[0].outcomes.won == pair[1])
    for mistake in catalogue(seen[0].case.rules):
        if all(_predicts(mistake, case, verdicts) for case, verdicts in said):
            yield mistake.sentence


def _predicts(mistake: Mistake, case: Case, said: bytes) -> bool:
    solver = mistake.solver
    wanted = set(pack_of(case.rules.ranks).aces) if mistake.carries else None
    return all(solver.wins(deck, wanted) == won for deck, won in zip(case.decks, said, strict=True))
