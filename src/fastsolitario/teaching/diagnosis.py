"""Names a program's mistake, where a model of that mistake gives just the outputs that it gave.

A mistake is named only if its model, and no other, gives the program's verdicts in every test.
Another bug may give the same verdicts, so the sentence claims no more than that. The models here
miscount deals, swap or fix the verdict, cap the passes, or write the output wrongly. Those that
misread the rules are in `mistakes.py`.

Verdicts are held as bytes here, one for each deal: 1 for GANA and 0 for PIERDE.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, islice

from ..errors import quote
from ..text.notation import WORDS
from .cases import Case
from .mistakes import LOST, STALE, Mistake, catalogue
from .phrases import Phrase

MOST_DEALS = 5000  # of each case, that a model has to play
# With less than this to go on, a model could fit by chance.
FEWEST_DEALS = 20
FEWEST_WRONG = 2
LONGEST_OTHER_TEXT = 99  # bytes, which is more than a message quotes

_VERDICT = re.compile(rb"GANA|PIERDE")
_ONLY_VERDICTS = re.compile(rb"(?:\s++|GANA|PIERDE)++")

_SKIPS_THE_FIRST = Phrase("skips the first deal")
# Ways to print too few or too many verdicts. Each tests what was said against the truth.
_MISCOUNTS: dict[Phrase, Callable[[bytes, bytes], bool]] = {
    _SKIPS_THE_FIRST: lambda truth, said: said == truth[1:],
    Phrase("skips the last deal"): lambda truth, said: said == truth[:-1],
    Phrase("answers only the first deal"): lambda truth, said: said == truth[:1],
    Phrase("prints a verdict for the final 0 as well"): (
        lambda truth, said: len(said) == len(truth) + 1 and said.startswith(truth)
    ),
}


class Seen:
    """What matters in a program's output for a case. It is small, however long the output was.

    truth: the right verdicts.
    said: the verdicts that are anywhere in the output, in any letter case, up to two too many.
    wrong_lines: the indices of the lines that differ from the answer.
    line_count: the lines of the output, less any blank ones at its end.
    has_lower_case: whether any of those verdicts is not all in capitals.
    other_text: the start of the first text that is no verdict, if there is any.
    """

    def __init__(self, case: Case, output: bytes) -> None:
        capitals = output.upper()
        words = list(islice(_VERDICT.finditer(capitals), len(case) + 2))
        self.case = case
        self.truth = case.outcomes.won
        self.said = bytes(word[0] == b"GANA" for word in words)
        self.wrong_lines = case.wrong_lines(output)
        self.line_count = _count_lines(output)
        self.has_lower_case = any(output[word.start() : word.end()] != word[0] for word in words)
        verdicts = _ONLY_VERDICTS.match(capitals)
        self.other_text = _line_from(output, verdicts.end() if verdicts else 0)


def _count_lines(output: bytes) -> int:
    text = output.rstrip()
    return text.count(b"\n") + 1 if text else 0


def _line_from(output: bytes, start: int) -> bytes:
    """Returns the output from an offset to the end of that line, or the start of that if long."""
    lines = output[start : start + LONGEST_OTHER_TEXT].splitlines()
    return lines[0] if lines else b""


def first_part(case: Case, output: bytes) -> Seen:
    """Returns what is seen of just the deals that a model has time for, and of their output."""
    if len(case) <= MOST_DEALS:
        return Seen(case, output)
    if verdicts := list(islice(_VERDICT.finditer(output.upper()), MOST_DEALS)):
        output = output[: verdicts[-1].end()]
    return Seen(case.having(case.decks[:MOST_DEALS]), output)


def diagnose(outputs: Sequence[Seen]) -> Phrase | None:
    """Returns a sentence on the mistake behind one program's outputs, or None rather than guess."""
    if all(seen.said == seen.truth for seen in outputs):
        return _mistake_of_form(outputs)
    if any(len(seen.said) != len(seen.truth) for seen in outputs):
        return _mistake_of_count(outputs)
    return _mistake_of_verdicts(outputs)


def faults_of_form(seen: Seen) -> Iterator[Phrase]:
    """Yields what is wrong with the way in which an output is written, whatever its verdicts."""
    if seen.other_text:
        template = "It prints text besides the verdicts, such as {text}."
        yield Phrase(template, text=quote(seen.other_text))
    if seen.has_lower_case:
        yield Phrase("The letter case is wrong: GANA and PIERDE must be in capitals.")
    elif not seen.other_text and seen.wrong_lines and seen.said == seen.truth:
        yield Phrase("Each verdict must start a line of its own, with no line left blank.")


def _like(habit: Phrase) -> Phrase:
    """Returns all that a model shows. A program with some other bug may give the same verdicts."""
    return Phrase("Its verdicts in these tests are those of a program that {habit}.", habit=habit)


def _mistake_of_form(outputs: Sequence[Seen]) -> Phrase | None:
    """Says what is wrong with outputs whose verdicts are all right."""
    for seen in outputs:
        if seen.has_lower_case and not seen.other_text:
            return Phrase("Its verdicts are right but for letter case: they must be in capitals.")
        if fault := next(faults_of_form(seen), None):
            return fault
    return None


def _mistake_of_count(outputs: Sequence[Seen]) -> Phrase | None:
    """Says why there are too few or too many verdicts, if just one model explains that."""
    fitting = [
        habit
        for habit, fits in _MISCOUNTS.items()
        if all(fits(seen.truth, seen.said) for seen in outputs)
    ]
    return _like(fitting[0]) if len(fitting) == 1 else None


def _mistake_of_verdicts(outputs: Sequence[Seen]) -> Phrase | None:
    """Says why some verdicts are wrong, in outputs that have one for each deal."""
    truth = b"".join(seen.truth for seen in outputs)
    said = b"".join(seen.said for seen in outputs)
    wrong = sum(right != given for right, given in zip(truth, said, strict=True))
    has_both_verdicts = len(set(truth)) == 2
    has_enough_deals = len(truth) >= FEWEST_DEALS

    if wrong == len(truth) and has_both_verdicts:
        return _like(Phrase("prints GANA and PIERDE the wrong way round"))
    if len(set(said)) == 1 and (has_both_verdicts or has_enough_deals):
        return Phrase("It printed {word} for every deal.", word=WORDS[said[0]])
    if not has_enough_deals or wrong < FEWEST_WRONG:
        return None
    # In the start of a longer output, a skipped deal shifts the verdicts but leaves their count.
    if all(seen.said[:-1] == seen.truth[1:] for seen in outputs):
        return _like(_SKIPS_THE_FIRST)

    fitting = set(_fitting_misreadings(outputs))
    passes = b"".join(seen.case.outcomes.passes for seen in outputs)
    if cap := _fitting_cap(truth, said, passes):
        fitting.add(cap)
    if fitting == {LOST, STALE}:
        return _like(Phrase("drops the lone last card of the hand, or adds a stale card to it"))
    return _like(fitting.pop()) if len(fitting) == 1 else None


def _fitting_cap(truth: bytes, said: bytes, passes: bytes) -> Phrase | None:
    """Returns the habit of a program whose cap on passes gives just what was said, if any does."""
    cap = max(compress(passes, said), default=0)  # the longest game that was said to be won
    capped = bytes(won and needed <= cap for won, needed in zip(truth, passes, strict=True))
    if said != capped:
        return None
    if cap == 1:
        return Phrase("never redeals, and so wins only the games that take one pass")
    return Phrase("gives up on any game that needs more than {cap} passes", cap=cap)


def _fitting_misreadings(outputs: Sequence[Seen]) -> Iterator[Phrase]:
    """Yields the habit of each mistake in the catalogue that gives just what was said."""
    answers = _answers_wrong_first(outputs)
    for mistake in catalogue(outputs[0].case.rules):
        if mistake.carries:
            fits = all(_predicts_in_order(mistake, seen) for seen in outputs)
        else:
            fits = all(mistake.solver.wins(deck) == said for deck, said in answers)
        if fits:
            yield mistake.habit


def _answers_wrong_first(outputs: Sequence[Seen]) -> list[tuple[bytes, int]]:
    """Returns each deck with what was said of it. Most models fail at once on a wrong answer."""
    wrong = []
    right = []
    for seen in outputs:
        games = zip(seen.case.decks, seen.said, seen.truth, strict=True)
        for deck, said, truth in islice(games, MOST_DEALS):
            if said == truth:
                right.append((deck, said))
            else:
                wrong.append((deck, said))
    return wrong + right


def _predicts_in_order(mistake: Mistake, seen: Seen) -> bool:
    """Whether a mistake that carries state from deal to deal gives just what was said."""
    predicted = mistake.solver.carrying(mistake.carries, seen.case.decks)
    return all(won == said for won, said in zip(predicted, seen.said, strict=True))
