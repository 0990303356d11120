"""From the bytes as they were saved to UTF-8 text."""

import codecs
from contextlib import suppress
from itertools import chain, islice

from ..errors import InputError
from .compression import decompress
from .signatures import COMPRESSIONS, LONGEST_MARK, UTF16_MARKS, format_of, may_become_a_mark
from .sources import Chunks, Source, Window, chunks_of


def decode(chunks: Chunks, name: str, size: int) -> tuple[str | None, Chunks]:
    """The compression, if any, and the text. A UTF-8 BOM is left in place."""
    kind, chunks = unpack(chunks, name, size)
    start, chunks = peek(chunks)
    return kind, _from_utf16(chunks) if start.startswith(UTF16_MARKS) else chunks


def unpack(chunks: Chunks, name: str, size: int) -> tuple[str | None, Chunks]:
    """The compression, if any, and the bytes without it, about `size` at a time."""
    start, chunks = peek(chunks)
    if (kind := format_of(start)) not in COMPRESSIONS:
        return None, chunks
    return kind, decompress(chunks, kind, name, size)


def unpacked_start(source: Source, size: int) -> bytes:
    """At least `size` bytes, if there are so many. It does not move the source."""
    with suppress(InputError):  # it shows again, after any deals that come before it
        return peek(unpack(chunks_of(Window(source, 0, source.size), size), "", size)[1], size)[0]
    return b""


def peek(chunks: Chunks, at_least: int = 0) -> tuple[bytes, Chunks]:
    """The first bytes, and the chunks anew. It waits for no more than tell the format."""
    start = b""
    for chunk in chunks:
        start += chunk or b""
        if len(start) >= at_least and (len(start) >= LONGEST_MARK or not may_become_a_mark(start)):
            break
    return start, chain(iter([start]), chunks)  # an iterator lets go of its list


def only_chunk(chunks: Chunks) -> tuple[bytes, Chunks]:
    """The first chunk if there is no other, or else nothing; and the chunks anew."""
    held: list[bytes | None] = []
    try:
        held += islice(chunks, 2)
    except InputError as damage:
        return b"", chain(held, _failing(damage))
    return (held[0] or b"") if len(held) == 1 else b"", chain(iter(held), chunks)


def _failing(error: Exception) -> Chunks:
    yield from ()
    raise error


def _from_utf16(chunks: Chunks) -> Chunks:
    # What cannot be decoded becomes U+FFFD, which the parser then refuses, with its position.
    decoder = codecs.getincrementaldecoder("utf-16")(errors="replace")
    for chunk in chunks:
        yield chunk and decoder.decode(chunk).encode()
    yield decoder.decode(b"", final=True).encode()
