"""Grades other programs' outputs against the true verdicts."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from .errors import QUOTED_BYTES, quote
from .jobs import Job
from .reading.decoding import Decoded, peek
from .reading.sources import Source
from .syntax import CTRL_Z, NO_BREAK_SPACE, first_difference
from .verdicts import WORDS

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


def grade(output: Source, truth: IO[bytes], job: Job) -> Grade:
    """Compares the output's words with `truth`, which holds a byte for each deal."""
    result = Grade(output.name)
    deals = truth.seek(0, 2)
    truth.seek(0)
    answered = 0
    for text in _whole_words(Decoded(output, job.chunk_size).chunks):
        answers = job.backend.read_answers(text)
        won = truth.read(len(answers))
        if not answers.startswith(won):
            difference = int.from_bytes(won) ^ int.from_bytes(answers[: len(won)])
            result.wrong += len(won) - difference.to_bytes(len(won)).count(0)
            if result.first_wrong_deal is None:
                at = first_difference(won, answers)
                word = text.split(maxsplit=at + 1)[at]
                result.first_wrong_deal = answered + at + 1
                result.expected, result.found = WORDS[won[at]], quote(word)[1:-1]
                result.wrong_case = word.upper() == result.expected.encode()
        answered += len(answers)
    result.missing, result.extra = max(deals - answered, 0), max(answered - deals, 0)
    if result.missing and result.first_wrong_deal is None:
        result.first_wrong_deal, result.expected = answered + 1, WORDS[truth.read(1)[0]]
    result.accepted = not (result.wrong or result.missing or result.extra)
    return result


def _whole_words(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The text, cut only at white space, and with no other kind of it than ASCII's."""
    start, chunks = peek(chunks, [BOM_UTF8])
    rest = b""
    for chunk in chain([start.removeprefix(BOM_UTF8)], islice(chunks, 1, None)):
        text = rest + chunk
        if not text.isascii():
            text = text.replace(NO_BREAK_SPACE, b" ")
        rest = b"" if text[-1:].isspace() or not text else text.rsplit(maxsplit=1)[-1]
        yield text[: len(text) - len(rest)]
        rest = rest[:_KEPT] + rest[_KEPT:][-1:]  # the last byte may be half a no-break space
    yield rest.removesuffix(CTRL_Z)
