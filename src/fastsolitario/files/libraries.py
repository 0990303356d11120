"""The library for each compression, behind one interface. Each is imported on first use."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import Protocol

from ..errors import MissingExtra
from ..text.notation import Bytes

GZIP_WINDOW = 31  # how zlib is asked for a gzip header and its checksum
BARE_WINDOW = -15  # and for neither, as in a zip
# isal loses its place if a read ends inside a gzip header with a checksum, or with several fields.
# It also ignores the reserved flags. So zlib reads any header whose flags are not among these.
SIMPLE_FLAGS = (b"\0", b"\4", b"\x08")

# For each compression, Python's module, and the library without which a build leaves that out.
MODULES = {
    "gzip": ("zlib", "zlib"),
    "deflate": ("zlib", "zlib"),
    "bzip2": ("bz2", "libbz2"),
    "xz": ("lzma", "liblzma"),
    "lzma": ("lzma", "liblzma"),
    "zstd": ("compression.zstd", "libzstd"),
}


class Decompressor(Protocol):
    """Reads one frame, as the decompressors of `bz2` and `lzma` do."""

    @property
    def needs_input(self) -> bool: ...
    @property
    def eof(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: Bytes, max_length: int, /) -> bytes: ...


class Library:
    """How to read one compression.

    begin: returns the decompressor for a frame, given its first bytes.
    errors: what that raises for damage.
    """

    def __init__(self, begin: Callable[[bytes], Decompressor], *errors: type[Exception]) -> None:
        self.begin = begin
        self.errors = errors


def require(compression: str, name: str) -> None:
    """Raises `MissingExtra`, about the file of that name, if this Python lacks the compression.

    Call it before `library_for`, `compressor` or `deflater`, which take their imports for granted.
    """
    module, library = MODULES[compression]
    is_backport = compression == "zstd" and sys.version_info < (3, 14)
    try:
        import_module("backports.zstd" if is_backport else module)
    except ImportError as error:
        if is_backport:
            missing = MissingExtra.needed_for("zstd before Python 3.14", "backports.zstd")
        else:
            missing = MissingExtra(
                f"{compression} needs the {module} module, which this Python lacks ({error}): "
                f"use a Python that was built with {library}"
            )
        raise missing.about(name) from None


def library_for(compression: str) -> Library:
    """For gzip, bzip2, xz and zstd, and for the bare "deflate" and "lzma" of a zip."""
    if compression == "bzip2":
        import bz2

        return Library(lambda _: bz2.BZ2Decompressor(), OSError)
    if compression in ("xz", "lzma"):
        import lzma

        container = lzma.FORMAT_XZ if compression == "xz" else lzma.FORMAT_ALONE
        return Library(lambda _: lzma.LZMADecompressor(container), lzma.LZMAError)
    if compression == "zstd":
        zstd = _zstd()
        return Library(lambda _: zstd.ZstdDecompressor(), zstd.ZstdError)
    return _deflate_library(compression == "gzip")


def _deflate_library(is_gzip: bool) -> Library:
    import zlib

    window = GZIP_WINDOW if is_gzip else BARE_WINDOW
    isal = quick("igzip_lib")
    if isal is None:
        return Library(lambda _: _Zlib(window), zlib.error)

    def begin(start: bytes) -> Decompressor:
        if is_gzip and start[3:4] not in SIMPLE_FLAGS:
            return _Zlib(window)
        quicker: Decompressor = isal.IgzipDecompressor(
            isal.DECOMP_GZIP if is_gzip else isal.DECOMP_DEFLATE
        )
        return quicker

    return Library(begin, zlib.error, isal.IsalError)


def compressor(compression: str) -> Callable[[bytes], bytes]:
    """Returns a function from bytes to a whole frame of bzip2, xz or zstd.

    Any thread may call it. The levels favour speed, and little memory.
    """
    if compression == "bzip2":
        import bz2

        return partial(bz2.compress, compresslevel=4)
    if compression == "xz":
        import lzma

        return partial(lzma.compress, preset=0)
    zstd = _zstd()
    return partial(zstd.compress, options={zstd.CompressionParameter.checksum_flag: True})


@cache
def quick(module: str) -> ModuleType | None:
    """Returns that module of isal, which is twice as fast as zlib; or None if it is missing."""
    try:
        return import_module(f"isal.{module}")
    except ImportError:
        return None


def deflater() -> ModuleType:
    """Returns `zlib`, or its quicker twin."""
    return quick("isal_zlib") or import_module("zlib")


def checksummer() -> Callable[[Bytes, int], int]:
    """Returns the quickest function that adds bytes to a CRC-32. It needs no zlib."""
    module = quick("isal_zlib") or import_module("binascii")
    function: Callable[[Bytes, int], int] = module.crc32
    return function


def _zstd() -> ModuleType:
    """The `zstandard` package would not do, since it can accept a truncated file in silence."""
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd


class _Zlib:
    """Gives a zlib decompressor the interface that the others share."""

    def __init__(self, window: int) -> None:
        import zlib

        self._inner = zlib.decompressobj(window)
        self.needs_input = True

    @property
    def eof(self) -> bool:
        return self._inner.eof

    @property
    def unused_data(self) -> bytes:
        return self._inner.unused_data

    def decompress(self, data: Bytes, max_length: int, /) -> bytes:
        text = self._inner.decompress(self._inner.unconsumed_tail + data, max_length)
        self.needs_input = len(text) < max_length
        return text
