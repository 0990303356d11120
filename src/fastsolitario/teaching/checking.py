"""Checks other programs' outputs against the true verdicts, word by word."""

import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

from ..backend.interface import Backend
from ..backend.resources import Resources
from ..errors import InputError, MissingExtra, cause_of, quote
from ..files.inputs import Input
from ..game.rules import Rules
from ..pipeline.jobs import Options
from ..pipeline.reader import Reader
from ..pipeline.tasks import Judge, ListDecks
from ..text.notation import WORDS, first_difference
from .cases import Case
from .diagnosis import MOST_DEALS, diagnose, first_part
from .words import read_words

TRUTH_IN_MEMORY = 1 << 24  # deals; more go to a temporary file
MOST_EXTRA = 1_000_000  # words past the last verdict, so that a program that loops is given up on
KEPT_START = 1 << 20  # bytes of an output, from which its mistake is named


@dataclass
class Checked:
    """One output's result. The fields are those of `check --json` and `--csv`."""

    file: str
    accepted: bool = False
    wrong: int = 0
    missing: int = 0
    extra: int = 0
    first_wrong_deal: int | None = None
    expected: str | None = None
    found: str | None = None
    wrong_case: bool = False
    explain: str | None = None
    error: str | None = None
    first_extra: str | None = None
    mistake: str | None = None


class Marks(NamedTuple):
    """The results of some outputs for one input."""

    deals: int  # in the input
    outputs: list[Checked]
    all_opened: bool  # whether every output could be opened


def check(
    reader: Reader, file: Input, options: Options, rules: Rules, outputs: Iterable[Input]
) -> Marks:
    """Judges the deals in a file once, and compares each output with their verdicts.

    A fault in the deals is raised. An output that cannot be read gets a result with an `error`.
    """
    first_deals = cache(partial(_first_deals, file, options, rules, reader.resources))
    results = []
    all_opened = True
    with SpooledTemporaryFile(TRUTH_IN_MEMORY) as truth:
        for outcomes in reader.results([file], Judge(False, rules), options):
            truth.write(outcomes.won)
        deals = truth.tell()
        for output in outputs:
            try:
                start = bytearray()
                result = compare(output, truth, reader.resources, start)
                if not result.accepted:
                    result.mistake = _name_mistake(first_deals(), start)
            except InputError as error:
                result = Checked(output.name, error=error.reason)
            except (OSError, MissingExtra) as error:
                result = Checked(output.name, error=cause_of(error))
                all_opened = False
            results.append(result)
    return Marks(deals, results, all_opened)


def _first_deals(file: Input, options: Options, rules: Rules, resources: Resources) -> Case | None:
    """Returns enough of a file's deals to name a mistake, or None if it cannot be read twice."""
    if file.path is None or not os.path.isfile(file.path):
        return None
    quiet = Reader(resources, on_warning=lambda _: None)
    with closing(quiet.results([file], ListDecks(rules), options)) as batches:
        # With one deal more than it uses, `first_part` can tell that the input goes on.
        decks = list(islice(chain.from_iterable(batches), MOST_DEALS + 1))
    return Case(file.name, decks, rules, resources.backend)


def _name_mistake(first_deals: Case | None, start_of_output: bytearray) -> str | None:
    """Returns a sentence on the mistake behind an output, if its start shows what that is."""
    if not first_deals:
        return None
    most_words = 2 * MOST_DEALS
    words = start_of_output.split(maxsplit=most_words)[:most_words]
    mistake = diagnose([first_part(first_deals, b"\n".join(words))])
    return str(mistake) if mistake else None


def compare(
    output: Input, truth: IO[bytes], resources: Resources, start: bytearray | None = None
) -> Checked:
    """Compares an output's words with the true verdicts, and returns its result.

    truth: a byte for each deal, which is 1 if the deal is won.
    start: a buffer, to which the output's first megabyte or so is added.
    """
    comparison = _Comparison(output.name, truth, resources.backend)
    for text in read_words(output, resources.chunk_size):
        if start is not None and len(start) < KEPT_START:
            start += text + b" "
        comparison.add(text)
        if comparison.answered >= comparison.deals + MOST_EXTRA:
            break
    return comparison.finish()


class _Comparison:
    """Compares one output with the truth, a chunk of words at a time."""

    def __init__(self, name: str, truth: IO[bytes], backend: Backend) -> None:
        self.deals = truth.seek(0, os.SEEK_END)
        self.answered = 0  # words so far
        self._result = Checked(name)
        self._backend = backend
        self._truth = truth
        truth.seek(0)

    def add(self, text: bytes) -> None:
        """Compares the output's next words."""
        answers = self._backend.read_answers(text)
        won = self._truth.read(len(answers))  # which is shorter if the deals run out
        if not answers.startswith(won):
            self._note_wrong(text, answers, won)
        if len(answers) > len(won) and self._result.first_extra is None:
            self._result.first_extra = _word(text, len(won))
        self.answered += len(answers)

    def _note_wrong(self, text: bytes, answers: bytes, won: bytes) -> None:
        result = self._result
        wrong = _count_differences(won, answers)
        result.wrong += wrong
        answers_in_capitals = self._backend.read_answers(text.upper())
        if _count_differences(won, answers_in_capitals) < wrong:
            result.wrong_case = True
        if result.first_wrong_deal is None:
            index = first_difference(won, answers)
            result.first_wrong_deal = self.answered + index + 1
            result.expected = WORDS[won[index]]
            result.found = _word(text, index)

    def finish(self) -> Checked:
        """Returns the result, once the output has ended or been given up on."""
        result = self._result
        if self.answered >= self.deals:
            result.extra = min(self.answered - self.deals, MOST_EXTRA)
        else:
            result.missing = self.deals - self.answered
            if result.first_wrong_deal is None:
                result.first_wrong_deal = self.answered + 1
                result.expected = WORDS[self._truth.read(1)[0]]
        result.accepted = not (result.wrong or result.missing or result.extra)
        return result


def _word(text: bytes, index: int) -> str:
    """Returns one word of the text, fit for a message, but without the quotes around it."""
    word = text.split(maxsplit=index + 1)[index]
    return quote(word)[1:-1]


def _count_differences(won: bytes, answers: bytes) -> int:
    """Returns how many of the verdicts in `won` differ from the answers at the same places."""
    # As two long integers, they are compared without a loop in Python. Equal bytes give a zero.
    difference = int.from_bytes(won) ^ int.from_bytes(answers[: len(won)])
    return len(won) - difference.to_bytes(len(won)).count(0)
