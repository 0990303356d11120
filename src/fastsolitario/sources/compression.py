"""Decompresses a stream of chunks, a bounded piece at a time."""

import sys
from collections.abc import Iterator

from ..errors import InputError, MissingExtra
from ..hints import Any
from .files import PAUSE

MAGIC = {
    b"\x1f\x8b": "gzip",
    b"BZh": "bzip2",
    b"\xfd7zXZ\0": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\x50\x2a\x4d\x18": "zstd",  # the skippable frame that pzstd starts with
}
MOST_PADDING = 1 << 20  # gzip and xz allow NUL bytes after a member
# A decompressor copies whatever it was given past its member's end. So it starts on this
# many bytes, and gets twice as many each time.
FIRST_SLICE = 1024


def detect(start: bytes) -> str | None:
    return next((kind for magic, kind in MAGIC.items() if start.startswith(magic)), None)


def decompress(chunks: Iterator[bytes], kind: str, name: str, size: int) -> Iterator[bytes]:
    """The contents of every member, in chunks of about `size` bytes, however small they are."""
    texts: list[bytes] = []
    held = 0
    try:
        for text in _pieces(chunks, kind, name, size):
            texts.append(text)
            held += len(text)
            if held and (not text or 2 * held >= size):
                yield b"".join(texts)
                texts, held = [], 0
            if not text:
                yield PAUSE
    except InputError:
        yield b"".join(texts)
        raise
    yield b"".join(texts)


def _pieces(chunks: Iterator[bytes], kind: str, name: str, size: int) -> Iterator[bytes]:
    new_member, failure = _library(kind)
    member = None
    padding = 0
    for chunk in chunks:
        if not chunk:
            yield PAUSE
        rest = memoryview(chunk)
        while rest or (member and not member.needs_input):
            if member is None:
                if kind in ("gzip", "xz") and rest[0] == 0 and padding < MOST_PADDING:
                    start = bytes(rest[:FIRST_SLICE])
                    zeros = len(start) - len(start.lstrip(b"\0"))
                    rest, padding = rest[zeros:], padding + zeros
                    continue
                member, padding, step = new_member(bytes(rest[:FIRST_SLICE])), 0, FIRST_SLICE
            data = rest[: step * member.needs_input]
            rest, step = rest[len(data) :], min(step + len(data), size)
            try:
                text = member.decompress(data, size)
            except failure as error:
                raise InputError(f"the {kind} stream is corrupt ({error})", name) from None
            if text:
                yield text
            if member.eof:
                rest = memoryview(chunk)[len(chunk) - len(rest) - len(member.unused_data) :]
                member = None
    if member:
        raise InputError(f"the {kind} stream is truncated", name)


def _library(kind: str) -> tuple[Any, Any]:
    """How to start on a member, and what a damaged one raises."""
    if kind == "gzip":
        try:
            from isal import igzip_lib
        except ImportError:
            import zlib

            return lambda _: _Gzip(zlib.decompressobj(wbits=31)), zlib.error
        return lambda _: igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP), igzip_lib.IsalError
    if kind == "bzip2":
        import bz2

        return lambda _: bz2.BZ2Decompressor(), OSError
    if kind == "xz":
        import lzma

        return lambda _: lzma.LZMADecompressor(lzma.FORMAT_XZ), lzma.LZMAError
    # Not the `zstandard` package, which can accept a truncated file in silence.
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        try:
            from backports import zstd
        except ImportError:
            raise MissingExtra.needed_for("reading zstd", "compression") from None
    return lambda _: zstd.ZstdDecompressor(), zstd.ZstdError


class _Gzip:
    """Gives a zlib decompressor the interface that the others share."""

    def __init__(self, inner: Any) -> None:
        self._inner = inner
        self.needs_input = True

    def decompress(self, data: memoryview, size: int) -> bytes:
        text: bytes = self._inner.decompress(self._inner.unconsumed_tail + data, size)
        self.needs_input = len(text) < size
        self.eof, self.unused_data = self._inner.eof, self._inner.unused_data
        return text
