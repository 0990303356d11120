"""From the bytes as they were saved to UTF-8 text."""

import codecs
from contextlib import suppress
from itertools import chain, islice

from ..errors import InputError, MissingExtra
from ..text.signatures import (
    COMPRESSIONS,
    LONGEST_MARK,
    UTF16_MARKS,
    format_of,
    may_become_a_mark,
)
from .inputs import Input
from .sources import Meter, Source, Window
from .streams import Chunks, chunks_of


def decode(chunks: Chunks, name: str, chunk_size: int) -> tuple[str | None, Chunks]:
    """Returns the compression, if any, and the text. A UTF-8 BOM is left in place."""
    compression, chunks = unpack(chunks, name, chunk_size)
    start, chunks = peek(chunks)
    if start.startswith(UTF16_MARKS):
        return compression, _from_utf16(chunks)
    return compression, chunks


def unpack(chunks: Chunks, name: str, chunk_size: int) -> tuple[str | None, Chunks]:
    """Returns the compression, if any, and the bytes without it, about `chunk_size` at a time."""
    start, chunks = peek(chunks)
    compression = format_of(start)
    if compression not in COMPRESSIONS:
        return None, chunks
    from .compression import decompress

    return compression, decompress(chunks, compression, name, chunk_size)


def unpacked_start(source: Source, size: int) -> bytes:
    """Returns at least the first `size` bytes, decompressed, if there are so many.

    It does not move the source. Damage or a missing library only cuts them short, since those
    show again later, with the file's name.
    """
    start = b""
    with suppress(InputError, MissingExtra):
        _, chunks = unpack(chunks_of(Window(source, 0, source.size), size), "", size)
        for chunk in chunks:
            start += chunk or b""
            if len(start) >= size:
                break
    return start


def text_start(file: Input, size: int) -> bytes:
    """Returns the first `size` bytes of an input's text, or as many as come before any damage."""
    text = b""
    with file.open(Meter()) as contents, suppress(InputError):
        _, chunks = decode(chunks_of(contents, size), file.name, size)
        for chunk in chunks:
            text += chunk or b""
            if len(text) >= size:
                break
    return text[:size]


def peek(chunks: Chunks, at_least: int = 0) -> tuple[bytes, Chunks]:
    """Returns enough of the first bytes to tell their format, and the chunks from their start."""
    start = b""
    for chunk in chunks:
        start += chunk or b""
        if len(start) >= at_least and (len(start) >= LONGEST_MARK or not may_become_a_mark(start)):
            break
    return start, chain(iter([start]), chunks)  # unlike the list, its iterator lets go of `start`


def only_chunk(chunks: Chunks) -> tuple[bytes, Chunks]:
    """Returns the first chunk if there is no other, or else nothing; and all the chunks again."""
    held: list[bytes | None] = []
    try:
        held += islice(chunks, 2)
    except InputError as damage:
        return b"", _ending_in(damage, held)
    only = held[0] if len(held) == 1 else None
    return only or b"", chain(iter(held), chunks)


def _ending_in(error: InputError, chunks: list[bytes | None]) -> Chunks:
    yield from chunks
    raise error


def _from_utf16(chunks: Chunks) -> Chunks:
    # What cannot be decoded becomes U+FFFD, which is then refused, with its position.
    decoder = codecs.getincrementaldecoder("utf-16")(errors="replace")
    for chunk in chunks:
        yield None if chunk is None else decoder.decode(chunk).encode()
    yield decoder.decode(b"", final=True).encode()
