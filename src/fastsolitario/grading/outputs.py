"""Grades other programs' outputs against the true verdicts."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from ..engine.resources import Resources
from ..errors import QUOTED_BYTES, InputError, quote
from ..game.notation import CTRL_Z, NO_BREAK_SPACE, WORDS, first_difference
from ..parsing.hunches import looks_like_utf16
from ..sources.decoding import Decoded, peek
from ..sources.files import Source
from ..sources.signatures import format_of

# A program that loops must not hold up the others' grades.
MOST_EXTRA = 1_000_000  # words
MOST_IDLE = 1 << 22  # bytes
KEPT_START = 1 << 20

_KEPT = 2 * QUOTED_BYTES  # of a word that spans chunks: enough to quote it, and to refuse it
_WORD = re.compile(rb"[^ ]++")
_TO_SPACE = bytes.maketrans(b"\t\n\v\f\r,;", b" " * 7)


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
    first_extra: str | None = None
    mistake: str | None = None


def grade(
    output: Source, truth: IO[bytes], resources: Resources, start: bytearray | None = None
) -> Grade:
    """Compares the output's words with `truth`, which holds a byte for each deal.

    The output's first megabyte or so is added to `start`.
    """
    result = Grade(output.name)
    deals = truth.seek(0, 2)
    truth.seek(0)
    answered, read_answers = 0, resources.backend.read_answers
    for text in _whole_words(Decoded(output, resources.chunk_size).chunks):
        if start is not None and len(start) < KEPT_START:
            start += text + b" "
        answers = read_answers(text)
        won = truth.read(len(answers))
        if not answers.startswith(won):
            wrong = _differences(won, answers)
            result.wrong += wrong
            result.wrong_case |= _differences(won, read_answers(text.upper())) < wrong
            if result.first_wrong_deal is None:
                at = first_difference(won, answers)
                result.first_wrong_deal = answered + at + 1
                result.expected, result.found = WORDS[won[at]], _word(text, at)
        if len(answers) > len(won) and result.first_extra is None:
            result.first_extra = _word(text, len(won))
        answered += len(answers)
        if answered >= deals + MOST_EXTRA:
            break
    result.missing = max(deals - answered, 0)
    result.extra = min(max(answered - deals, 0), MOST_EXTRA)
    if result.missing and result.first_wrong_deal is None:
        result.first_wrong_deal, result.expected = answered + 1, WORDS[truth.read(1)[0]]
    result.accepted = not (result.wrong or result.missing or result.extra)
    return result


def _word(text: bytes, index: int) -> str:
    return quote(text.split(maxsplit=index + 1)[index])[1:-1]


def _differences(won: bytes, answers: bytes) -> int:
    difference = int.from_bytes(won) ^ int.from_bytes(answers[: len(won)])
    return len(won) - difference.to_bytes(len(won)).count(0)


def _whole_words(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The text with spaces for its separators, cut only between words."""
    start, chunks = peek(chunks, [], at_least=8)
    if format_of(start) == "zip":
        raise InputError("expected GANA or PIERDE, found a zip file: unpack it first")
    if len(start) >= 8 and looks_like_utf16(start[:8] if start[0] else start[:7]):
        found = "UTF-16 without a byte order mark: save it as UTF-8"
        raise InputError(f"expected GANA or PIERDE, found {found}")
    rest = b""
    idle = 0  # bytes since the end of the last whole word
    for chunk in chain([start.removeprefix(BOM_UTF8)], islice(chunks, 1, None)):
        text = (rest + chunk).replace(NO_BREAK_SPACE, b"  ").translate(_TO_SPACE)
        words, _, after = text.rpartition(b" ")
        first = _WORD.search(words)
        if idle + (first.end() if first else len(text)) - len(rest) > MOST_IDLE:
            raise InputError("expected GANA or PIERDE, found megabytes without a whole word")
        yield words
        idle = len(text) - len(words.rstrip()) if first else idle + len(chunk)
        rest = after[:_KEPT] + after[_KEPT:][-1:]  # the last byte may be half a no-break space
    yield rest.removesuffix(CTRL_Z)
