"""Grades other programs' outputs against the true verdicts."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from ..engine.resources import Resources
from ..errors import QUOTED_BYTES, InputError, quote
from ..game.notation import CTRL_Z, WORDS, blanked, first_difference
from ..sources.decoding import Decoded, peek
from ..sources.files import Source

# A program that loops must not hold up the others' grades.
MOST_EXTRA = 1_000_000  # words
MOST_IDLE = 1 << 22  # bytes

_KEPT = 2 * QUOTED_BYTES  # of a word that spans chunks: enough to quote it, and to refuse it


@dataclass
class Grade:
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


def grade(output: Source, truth: IO[bytes], resources: Resources) -> Grade:
    """Compares the output's words with `truth`, which holds a byte for each deal."""
    result = Grade(output.name)
    deals = truth.seek(0, 2)
    truth.seek(0)
    answered, read_answers = 0, resources.backend.read_answers
    for text in _whole_words(Decoded(output, resources.chunk_size).chunks):
        answers = read_answers(text)
        won = truth.read(len(answers))
        if not answers.startswith(won):
            wrong = _differences(won, answers)
            result.wrong += wrong
            result.wrong_case |= _differences(won, read_answers(text.upper())) < wrong
            if result.first_wrong_deal is None:
                at = first_difference(won, answers)
                word = text.split(maxsplit=at + 1)[at]
                result.first_wrong_deal = answered + at + 1
                result.expected, result.found = WORDS[won[at]], quote(word)[1:-1]
        answered += len(answers)
        if answered >= deals + MOST_EXTRA:
            break
    result.missing = max(deals - answered, 0)
    result.extra = min(max(answered - deals, 0), MOST_EXTRA)
    if result.missing and result.first_wrong_deal is None:
        result.first_wrong_deal, result.expected = answered + 1, WORDS[truth.read(1)[0]]
    result.accepted = not (result.wrong or result.missing or result.extra)
    return result


def _differences(won: bytes, answers: bytes) -> int:
    difference = int.from_bytes(won) ^ int.from_bytes(answers[: len(won)])
    return len(won) - difference.to_bytes(len(won)).count(0)


def _whole_words(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The text with spaces for its separators, cut only between words."""
    start, chunks = peek(chunks, [BOM_UTF8])
    rest = b""
    idle = 0
    for chunk in chain([start.removeprefix(BOM_UTF8)], islice(chunks, 1, None)):
        words, _, rest = blanked(rest + chunk).rpartition(b" ")
        yield words
        rest = rest[:_KEPT] + rest[_KEPT:][-1:]  # the last byte may be half a no-break space
        idle = 0 if words and not words.isspace() else idle + len(chunk)
        if idle > MOST_IDLE:
            raise InputError("expected GANA or PIERDE, found megabytes without a whole word")
    yield rest.removesuffix(CTRL_Z)
