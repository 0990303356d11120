"""From the bytes as they were saved to UTF-8 text."""

import codecs
from collections.abc import Collection, Iterator
from itertools import chain

from . import compression
from .files import Source

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Decoded:
    """A source as chunks of text, decompressed and in UTF-8. A UTF-8 BOM is left in place."""

    def __init__(self, source: Source, size: int, decode: bool = True) -> None:
        start, chunks = b"", source.chunks(size)
        if decode:
            start, chunks = peek(chunks, [*compression.MAGIC, *UTF16_MARKS])
        self.compression = compression.detect(start)
        if self.compression:
            chunks = compression.decompress(chunks, self.compression, source.name, size)
            start, chunks = peek(chunks, UTF16_MARKS)
        self.is_plain = not self.compression and not start.startswith(UTF16_MARKS)
        self.chunks = _from_utf16(chunks) if start.startswith(UTF16_MARKS) else chunks

    def verify(self, limit: int | None = None) -> None:
        """Reads an archive on to its end, or for `limit` bytes, so that damage to it shows."""
        if self.compression:
            done = 0
            for chunk in self.chunks:
                done += len(chunk)
                if limit and done > limit:
                    return


def peek(chunks: Iterator[bytes], marks: Collection[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first bytes, and the chunks anew. Waits only while a mark may be unfinished."""
    start = b""
    for chunk in chunks:
        start += chunk
        if not any(len(start) < len(mark) and mark.startswith(start) for mark in marks):
            break
    return start, chain([start], chunks)


def _from_utf16(chunks: Iterator[bytes]) -> Iterator[bytes]:
    # What cannot be decoded becomes U+FFFD, which the parser then refuses, with its position.
    decoder = codecs.getincrementaldecoder("utf-16")(errors="replace")
    for chunk in chunks:
        yield decoder.decode(chunk).encode()
    yield decoder.decode(b"", final=True).encode()
