"""Reads another program's output as words, in little memory however long the output is."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator

from ..errors import QUOTED_BYTES, InputError
from ..files.decoding import decode, peek
from ..files.inputs import Input
from ..files.sources import Meter
from ..files.streams import Chunks, chunks_of
from ..text.hints import looks_like_utf16
from ..text.notation import CTRL_Z, NO_BREAK_SPACE
from ..text.signatures import format_of

MOST_IDLE = 1 << 22  # bytes without a whole word, so that a program that loops holds up no other
TELLING_START = 8  # bytes, which are enough to recognise a zip or UTF-16
KEPT_OF_WORD = 2 * QUOTED_BYTES  # if it spans chunks: enough to quote it, and to refuse it

_WORD = re.compile(rb"[^ ]++")
_SEPARATORS = b"\t\n\v\f\r,;"
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))


def read_words(output: Input, chunk_size: int) -> Iterator[bytes]:
    """Yields an output's text in chunks of whole words, with a space for every separator.

    Raises `InputError` if the output cannot be a list of verdicts at all.
    """
    with output.open(Meter()) as contents:
        _, chunks = decode(chunks_of(contents, chunk_size), output.name, chunk_size)
        yield from _cut_between_words(_plain_text(chunks))


def _plain_text(chunks: Chunks) -> Iterator[bytes]:
    """Yields the chunks without any byte order mark, once their start has been checked."""
    start, chunks = peek(chunks, at_least=TELLING_START)
    if format_of(start) == "zip":
        raise InputError("expected GANA or PIERDE, found a zip file: unpack it first")
    if _is_unmarked_utf16(start):
        found = "UTF-16 without a byte order mark: save it as UTF-8"
        raise InputError(f"expected GANA or PIERDE, found {found}")
    next(chunks)  # which is `start` again
    yield start.removeprefix(BOM_UTF8)
    for chunk in chunks:
        if chunk:
            yield chunk


def _is_unmarked_utf16(start: bytes) -> bool:
    if len(start) < TELLING_START:
        return False
    is_big_endian = start[0] == 0
    size = TELLING_START - 1 if is_big_endian else TELLING_START  # so that it ends in a NUL
    return looks_like_utf16(start[:size])


def _cut_between_words(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yields each chunk up to its last separator, and carries the rest over to the next."""
    carried = b""
    idle = 0  # bytes since the end of the last whole word
    for chunk in chunks:
        # A no-break space has two bytes, so with two spaces every offset stays the same.
        text = (carried + chunk).replace(NO_BREAK_SPACE, b"  ").translate(_TO_SPACES)
        words, _, unfinished = text.rpartition(b" ")
        if first_word := _WORD.search(words):
            _check_idle(idle + first_word.end() - len(carried))
            idle = len(text) - len(words.rstrip())
        else:
            idle += len(chunk)
            _check_idle(idle)
        yield words
        carried = _shortened(unfinished)
    yield carried.removesuffix(CTRL_Z)


def _check_idle(idle: int) -> None:
    if idle > MOST_IDLE:
        raise InputError("expected GANA or PIERDE, found megabytes without a whole word")


def _shortened(unfinished: bytes) -> bytes:
    """Returns the start of a long word, and its last byte, which may begin a no-break space."""
    if len(unfinished) <= KEPT_OF_WORD:
        return unfinished
    return unfinished[:KEPT_OF_WORD] + unfinished[-1:]
