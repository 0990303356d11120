"""Decompresses a stream of chunks, a bounded piece at a time; and compresses one."""

import sys
from collections.abc import Callable, Iterator

from ..errors import InputError, MissingExtra
from ..hints import Any
from .files import PAUSE
from .signatures import COMPRESSIONS

SUFFIXES = {".gz": "gzip", ".bz2": "bzip2", ".xz": "xz", ".zst": "zstd"}
MOST_PADDING = 1 << 20  # gzip and xz allow NUL bytes after a member
# A decompressor copies whatever it was given past its member's end. So it starts on this
# many bytes, and gets twice as many each time.
FIRST_SLICE = 1024
LONGEST_MARK = 6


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
    marks = COMPRESSIONS[kind]
    member, start, padding = None, b"", 0
    for chunk in chunks:
        if not chunk:
            yield PAUSE
        rest = memoryview(chunk)
        while rest or (member and not member.needs_input):
            if member is None:
                start, step = bytes(rest[:FIRST_SLICE]), FIRST_SLICE
                if kind in ("gzip", "xz") and start[0] == 0 and padding < MOST_PADDING:
                    zeros = len(start) - len(start.lstrip(b"\0"))
                    rest, padding = rest[zeros:], padding + zeros
                    continue
                member, start, padding = new_member(start), b"", 0
            data = rest[: step * member.needs_input]
            rest, step = rest[len(data) :], min(step + len(data), size)
            start += data[: max(LONGEST_MARK - len(start), 0)]
            if not start.startswith(marks) and not any(mark.startswith(start) for mark in marks):
                raise InputError(f"other bytes follow a whole {kind} stream", name)
            try:
                text = member.decompress(data, size)
            except failure as error:
                raise InputError(_describe(kind, error), name) from None
            if text:
                yield text
            if member.eof:
                rest = memoryview(chunk)[len(chunk) - len(rest) - len(member.unused_data) :]
                member = None
    if member:
        raise InputError(f"the {kind} stream is truncated", name)


def _describe(kind: str, error: Exception) -> str:
    if kind == "zstd" and "too much memory" in str(error):
        return (
            "the zstd stream was made with --long, and its window is over the limit of 128 MiB: "
            "pipe it through zstd -d --long=31"
        )
    return f"the {kind} stream is corrupt ({error})"


def _library(kind: str) -> tuple[Callable[[bytes], Any], Any]:
    """How to begin a member, given its first bytes; and what a damaged one raises."""
    if kind == "gzip":
        return _gzip_library()
    if kind == "bzip2":
        import bz2

        return lambda _: bz2.BZ2Decompressor(), OSError
    if kind == "xz":
        import lzma

        return lambda _: lzma.LZMADecompressor(lzma.FORMAT_XZ), lzma.LZMAError
    zstd = _zstd()
    return lambda _: zstd.ZstdDecompressor(), zstd.ZstdError


def _gzip_library() -> tuple[Callable[[bytes], Any], Any]:
    import zlib

    try:
        from isal import igzip_lib
    except ImportError:
        return lambda _: _Gzip(zlib.decompressobj(wbits=31)), zlib.error

    def new_member(start: bytes) -> Any:
        # isal loses its place if a read ends inside a header with a checksum, or several fields.
        if start[3:4] and start[3] in (0, 4, 8):
            return igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP)
        return _Gzip(zlib.decompressobj(wbits=31))

    return new_member, (zlib.error, igzip_lib.IsalError)


def _zstd() -> Any:
    """Not the `zstandard` package, which can accept a truncated file in silence."""
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        try:
            from backports import zstd
        except ImportError:
            raise MissingExtra.needed_for("zstd", "compression") from None
    return zstd


def compressor(kind: str) -> Any:
    """An object with `compress` and `flush`. The levels favour speed, and little memory."""
    if kind == "gzip":
        try:
            from isal import isal_zlib
        except ImportError:
            import zlib

            return zlib.compressobj(3, wbits=31)
        return isal_zlib.compressobj(wbits=31)
    if kind == "bzip2":
        import bz2

        return bz2.BZ2Compressor()
    if kind == "xz":
        import lzma

        return lzma.LZMACompressor(preset=1)
    return _zstd().ZstdCompressor()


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
