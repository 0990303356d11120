"""Decompresses a bounded amount at a time, and compresses in members that can be read apart.

The libraries' own `open` will not do for reading a stream. Those of bzip2 and xz take a damaged
member for the end of the file, and isal's waits for a full buffer, however slow the pipe.
"""

import sys
from collections.abc import Callable, Iterable
from functools import cache, partial

from ..aliases import Any
from ..errors import InputError, MissingExtra
from .signatures import COMPRESSIONS, LONGEST_MARK
from .sources import Chunks

MOST_PADDING = 1 << 20  # NUL bytes after a member, as tar writes to a pipe
LEAST_SLICE = 1024
BGZF_TEXT = 0xFF00  # bytes in a block, as bgzip has them
BGZF_HEADER = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0"  # the block's size follows


def decompress(
    chunks: Chunks, kind: str, name: str, size: int, sequels: Iterable[Chunks] = ()
) -> Chunks:
    """The contents of every member, in chunks of about `size` bytes, however small they are.

    Where `chunks` end inside a member, it goes on with as many of the `sequels` as that needs.
    """
    texts: list[bytes] = []
    held = 0
    try:
        for text in _contents(chunks, kind, name, size, sequels):
            if text:
                texts.append(text)
                held += len(text)
            if held and (text is None or 2 * held >= size):
                yield b"".join(texts)
                texts, held = [], 0
            if text is None:
                yield None
    except InputError:
        yield b"".join(texts)
        raise
    if texts:
        yield b"".join(texts)


def _contents(chunks: Chunks, kind: str, name: str, size: int, sequels: Iterable[Chunks]) -> Chunks:
    new_member, failure = _library(kind)
    marks = COMPRESSIONS.get(kind, (b"",))
    member, start, padding = None, b"", 0
    # A decompressor copies whatever it was given past its member's end. So it gets slices of
    # twice the length of the member before, or of its own so far.
    length, step = 0, size

    def stored() -> Chunks:
        yield from chunks
        later = iter(sequels)
        while member and (sequel := next(later, None)):
            yield from sequel

    for chunk in stored():
        if chunk is None:
            yield None
            continue
        rest = memoryview(chunk)
        while rest or (member and not member.needs_input):
            if member is None:
                start = bytes(rest[:LEAST_SLICE])
                if kind != "deflate" and start[0] == 0 and padding < MOST_PADDING:
                    zeros = len(start) - len(start.lstrip(b"\0"))
                    rest, padding = rest[zeros:], padding + zeros
                    continue
                member, start, padding, length = new_member(start), b"", 0, 0
            data = rest[: min(max(step, 2 * length), size // 4 + 1) * member.needs_input]
            rest, length = rest[len(data) :], length + len(data)
            start += data[: max(LONGEST_MARK - len(start), 0)]
            if not start.startswith(marks) and not any(mark.startswith(start) for mark in marks):
                raise InputError(f"other bytes follow a whole {kind} stream", name)
            try:
                yield member.decompress(data, size)
            except failure as error:
                raise InputError(_describe(kind, error), name) from None
            if member.eof:
                unused = len(member.unused_data)
                rest = memoryview(chunk)[len(chunk) - len(rest) - unused :]
                member, step = None, max(2 * (length - unused), LEAST_SLICE)
    if member:
        raise InputError(f"the {kind} stream is truncated", name)


def _describe(kind: str, error: Exception) -> str:
    if kind == "zstd" and "too much memory" in str(error):
        return (
            "the zstd stream was made with --long, and its window is over the limit of 128 MiB: "
            "pipe it through zstd -d --long=31"
        )
    # How else a library words the damage depends on where its input was cut.
    is_about_a_header = "nsupported" in str(error) or "ictionary" in str(error)
    return f"the {kind} stream is corrupt" + f", or cannot be read ({error})" * is_about_a_header


def _library(kind: str) -> tuple[Callable[[bytes], Any], Any]:
    """How to begin a member, given its first bytes; and what a damaged one raises."""
    if kind == "bzip2":
        import bz2

        return lambda _: bz2.BZ2Decompressor(), OSError
    if kind == "xz":
        import lzma

        return lambda _: lzma.LZMADecompressor(lzma.FORMAT_XZ), lzma.LZMAError
    if kind == "zstd":
        zstd = _zstd()
        return lambda _: zstd.ZstdDecompressor(), zstd.ZstdError
    import zlib

    window = 31 if kind == "gzip" else -15  # the other is the bare "deflate" of a zip
    if not (isal := quick("igzip_lib")):
        return lambda _: _Zlib(zlib.decompressobj(window)), zlib.error

    def new_member(start: bytes) -> Any:
        if kind != "gzip":
            return isal.IgzipDecompressor(isal.DECOMP_DEFLATE)
        # isal loses its place if a read ends inside a header with a checksum, or several fields.
        if start[3:4] and start[3] in (0, 4, 8):
            return isal.IgzipDecompressor(isal.DECOMP_GZIP)
        return _Zlib(zlib.decompressobj(window))

    return new_member, (zlib.error, isal.IsalError)


@cache
def quick(module: str) -> Any:
    """That module of isal, which is twice as fast as zlib; or None, where it has no wheel."""
    from importlib import import_module

    try:
        return import_module(f"isal.{module}")
    except ImportError:
        return None


def deflater() -> Any:
    """`zlib`, or its quicker twin."""
    import zlib

    return quick("isal_zlib") or zlib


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


class _Zlib:
    """Gives a zlib decompressor the interface that the others share."""

    def __init__(self, inner: Any) -> None:
        self._inner = inner
        self.needs_input = True

    def decompress(self, data: memoryview, size: int) -> bytes:
        text: bytes = self._inner.decompress(self._inner.unconsumed_tail + data, size)
        self.needs_input = len(text) < size
        self.eof, self.unused_data = self._inner.eof, self._inner.unused_data
        return text


def compressor(kind: str) -> Callable[[bytes], bytes]:
    """A function from bytes to whole members. The levels favour speed, and little memory."""
    if kind == "gzip":
        return _bgzf
    if kind == "bzip2":
        import bz2

        return partial(bz2.compress, compresslevel=4)
    if kind == "xz":
        import lzma

        return partial(lzma.compress, preset=0)
    zstd = _zstd()
    return partial(zstd.compress, options={zstd.CompressionParameter.checksum_flag: True})


def _bgzf(text: bytes) -> bytes:
    """No text gives the empty block with which a BGZF file ends."""
    zlib = deflater()
    blocks: list[bytes] = []
    for at in range(0, len(text) or 1, BGZF_TEXT):
        part = memoryview(text)[at : at + BGZF_TEXT]
        packed = zlib.compress(part, 2, wbits=-15) if part else b"\3\0"
        check = zlib.crc32(part) | len(part) << 32
        size = len(BGZF_HEADER) + 2 + len(packed) + 8
        blocks += BGZF_HEADER, (size - 1).to_bytes(2, "little"), packed, check.to_bytes(8, "little")
    return b"".join(blocks)
