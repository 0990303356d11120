"""Names a program's mistake, where a model of that mistake gives just the outputs that it gave."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, islice, starmap

from ..errors import quote
from ..game.mistakes import LOST, STALE, Mistake, catalogue
from ..game.notation import WORDS
from ..phrases import Phrase
from .cases import Case

MOST_DEALS = 5000  # of each case, that a model has to play
# With less than this to go on, a model could fit by chance.
FEWEST_DEALS, FEWEST_WRONG = 20, 2

_SKIPS = Phrase("It skips the first deal.")
_VERDICT = re.compile(rb"GANA|PIERDE")


class Seen:
    """What matters in a program's output for a case. It is small, however long that was."""

    def __init__(self, case: Case, output: bytes) -> None:
        self.case, self.wrong, capitals = case, case.wrong_lines(output), output.upper()
        words = islice(_VERDICT.finditer(capitals), len(case) + 2)
        self.verdicts = bytes(word[0] == b"GANA" for word in words)
        self.lines = (text := output.rstrip()).count(b"\n") + bool(text)
        self.has_lower_case = capitals != output
        at = re.match(rb"(?:\s++|GANA|PIERDE)*+", capitals).end()  # type: ignore[union-attr]
        self.extra = b"".join(output[at : at + 99].splitlines()[:1])  # the first other text


def first_part(case: Case, output: bytes) -> Seen:
    """The deals that a model has time for, and the output up to their last verdict."""
    if len(case) <= MOST_DEALS:
        return Seen(case, output)
    ends = [word.end() for word in islice(_VERDICT.finditer(output.upper()), MOST_DEALS)]
    return Seen(case.having(case.decks[:MOST_DEALS]), output[: ends[-1]] if ends else output)


def diagnose(seen: Sequence[Seen]) -> Phrase | None:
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
        return Phrase("It prints GANA and PIERDE the wrong way round.")
    if len(set(said)) == 1 and (is_varied or is_enough):
        return Phrase("It always prints {word}.", word=WORDS[said[0]])
    if not is_enough or wrong < FEWEST_WRONG:
        return None
    if all(said[:-1] == truth[1:] for truth, said in pairs):  # as the start of a longer output
        return _SKIPS
    fitting = {*_about_passes(seen, truth, said), *_about_the_game(seen)}
    if fitting == {LOST, STALE}:
        return Phrase("It mishandles the lone last card: it drops it, or adds a stale card.")
    return fitting.pop() if len(fitting) == 1 else None


def _about_the_form(seen: Sequence[Seen]) -> Phrase | None:
    """The verdicts are right."""
    for one in seen:
        if one.extra:
            return Phrase(
                "It prints text besides the verdicts, such as {text}.", text=quote(one.extra)
            )
        if one.has_lower_case:
            return Phrase("Its verdicts are right but for letter case: they must be in capitals.")
        if one.wrong:
            return Phrase(
                "Its verdicts are right, but each must start a line, with none left blank."
            )
    return None


def _about_the_count(pairs: list[tuple[bytes, bytes]]) -> Phrase | None:
    models: dict[Phrase, Callable[[bytes, bytes], bool]] = {
        _SKIPS: lambda truth, said: said == truth[1:],
        Phrase("It skips the last deal."): lambda truth, said: said == truth[:-1],
        Phrase("It answers only the first deal."): lambda truth, said: said == truth[:1],
        Phrase("It prints a verdict for the final 0 as well."): lambda truth, said: (
            said[:-1] == truth != said
        ),
    }
    fitting = [sentence for sentence, fits in models.items() if all(starmap(fits, pairs))]
    return fitting[0] if len(fitting) == 1 else None


def _about_passes(seen: Sequence[Seen], truth: bytes, said: bytes) -> Iterator[Phrase]:
    passes = b"".join(one.case.outcomes.passes for one in seen)
    cap = max(compress(passes, said), default=0)
    capped = bytes(won and begun <= cap for won, begun in zip(truth, passes, strict=True))
    if cap == 1 and said == capped:
        yield Phrase("It never redeals: it wins only the games that take one pass.")
    elif said == capped:
        yield Phrase(
            "It has a cap on passes: it loses every game that needs more than {cap}.", cap=cap
        )


def _about_the_game(seen: Sequence[Seen]) -> Iterator[Phrase]:
    # Most models fail at once on the deals that the program got wrong, so those go first.
    games = [
        game
        for one in seen
        for game in islice(
            zip(one.case.decks, one.verdicts, one.case.outcomes.won, strict=True), MOST_DEALS
        )
    ]
    games.sort(key=lambda game: game[1] == game[2])
    for mistake in catalogue(seen[0].case.rules):
        if mistake.carries:
            fits = all(_predicts_in_order(mistake, one) for one in seen)
        else:
            fits = all(mistake.solver.wins(deck) == said for deck, said, _ in games)
        if fits:
            yield mistake.sentence


def _predicts_in_order(mistake: Mistake, seen: Seen) -> bool:
    predicted = mistake.solver.carrying(mistake.carries, seen.case.decks)
    return all(won == said for won, said in zip(predicted, seen.verdicts, strict=True))
