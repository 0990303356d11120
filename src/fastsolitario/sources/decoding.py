"""From the bytes as they were saved to UTF-8 text."""

import codecs
from collections.abc import Collection, Iterator
from itertools import chain

from .files import Source
from .signatures import COMPRESSIONS, UTF16_MARKS, format_of

_MARKS = [*chain.from_iterable(COMPRESSIONS.values()), *UTF16_MARKS]


class Decoded:
    """A source as chunks of text, decompressed and in UTF-8. A UTF-8 BOM is left in place."""

    def __init__(self, source: Source, size: int, decode: bool = True) -> None:
        self._source = source
        self.compression, chunks = unpack(source, size) if decode else (None, source.chunks(size))
        start, chunks = peek(chunks, UTF16_MARKS) if decode else (b"", chunks)
        self.is_plain = not self.compression and not start.startswith(UTF16_MARKS)
        self.chunks = _from_utf16(chunks) if start.startswith(UTF16_MARKS) else chunks

    def verify(self, limit: int | None = None) -> None:
        """Reads on to any checksum, or for `limit` bytes, so that damage shows."""
        if self.compression or self._source.has_checksum:
            done = 0
            for chunk in self.chunks:
                done += len(chunk)
                if limit and done > limit:
                    return


def unpack(source: Source, size: int) -> tuple[str | None, Iterator[bytes]]:
    """The source's compression, if any, and its bytes without it."""
    start, chunks = peek(source.chunks(size), _MARKS)
    if (kind := format_of(start)) not in COMPRESSIONS:
        return None, chunks
    from .compression import decompress

    return kind, decompress(chunks, kind, source.name, size)


def peek(
    chunks: Iterator[bytes], marks: Collection[bytes], at_least: int = 0
) -> tuple[bytes, Iterator[bytes]]:
    """The first bytes, and the chunks anew. Waits only while a mark may be unfinished."""
    start = b""
    for chunk in chunks:
        start += chunk
        is_unfinished = any(len(start) < len(mark) and mark.startswith(start) for mark in marks)
        if len(start) >= at_least and not is_unfinished:
            break
    return start, chain([start], chunks)


def _from_utf16(chunks: Iterator[bytes]) -> Iterator[bytes]:
    # What cannot be decoded becomes U+FFFD, which the parser then refuses, with its position.
    decoder = codecs.getincrementaldecoder("utf-16")(errors="replace")
    for chunk in chunks:
        yield decoder.decode(chunk).encode()
    yield decoder.decode(b"", final=True).encode()
