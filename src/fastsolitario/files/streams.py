"""Bytes that can be read only once, from start to end: pipes, downloads and packed members."""

import io
import time
from collections.abc import Iterator
from functools import partial
from typing import TypeVar

from ..errors import InputError
from ..system import pipes
from .sources import BinaryFile, Meter, Source

T = TypeVar("T")

CHUNK = 1 << 20  # the most that is taken from a stream at a time
NAP = 0.005  # seconds between tries, for a file that neither blocks nor can be waited for

# Bytes as they come. As from a non-blocking file, None says that there are none yet: the next
# may be long in coming, so no result should wait for them.
Chunks = Iterator[bytes | None]


class Stream:
    """Chunks, as a file that only moves forward.

    has_checksum: whether damage shows only at its end, so that it must be read that far.
    is_terminal: whether a person is typing it.
    """

    size = 0  # it is not known

    def __init__(
        self, chunks: Chunks, has_checksum: bool = False, is_terminal: bool = False
    ) -> None:
        self.has_checksum = has_checksum
        self.is_terminal = is_terminal
        self._chunks = chunks
        self._chunk = b""
        self._used = 0  # bytes of that chunk
        self._position = 0

    def read(self, size: int, /) -> bytes | None:
        """Returns at most `size` bytes: none at the end, and None if there are none yet."""
        if self._used == len(self._chunk):
            for chunk in self._chunks:
                if chunk is None:
                    return None
                if chunk:
                    self._chunk = chunk
                    self._used = 0
                    break
        data = self._chunk[self._used : self._used + size]
        self._used += len(data)
        self._position += len(data)
        return data

    def start(self, size: int) -> bytes:
        """Returns the first `size` bytes, or all if there are fewer. They are still to be read."""
        while len(self._chunk) < size and (chunk := next(self._chunks, b"")) != b"":
            self._chunk += chunk or b""
        return self._chunk[:size]

    def tell(self) -> int:
        return self._position

    def check(self) -> None:
        """Does nothing, since what a stream gave cannot be written over."""

    def close(self) -> None:
        """Lets go of the chunks, and so of any decompressor behind them."""
        self._chunks = iter(())
        self._chunk = b""
        self._used = 0


Contents = Source | Stream  # what opening an input gives


def chunks_of(contents: Contents, size: int) -> Chunks:
    """Reads on to the end, at most `size` bytes at a time."""
    return iter(partial(contents.read, size), b"")


def unless_changed(contents: Contents, items: Iterator[T]) -> Iterator[T]:
    """Yields what is being read from the contents, but blames any `InputError` on a change to them.

    A compressed file or an archive that is written over while it is read looks damaged.
    """
    try:
        yield from items
    except InputError:
        contents.check()
        raise


def arrivals(file: BinaryFile, size: int, meter: Meter) -> Chunks:
    """Reads any binary file object from where it stands. It may lack any method but `read`."""
    may_wait = pipes.may_wait(file)
    is_terminal = pipes.is_terminal(file)
    if may_wait:
        pipes.widen(file)
    while True:
        if is_terminal or (may_wait and not pipes.has_data(file, 0)):
            yield None
        while (chunk := _read(file, size, may_wait)) is None:
            if not pipes.has_data(file, 1):
                time.sleep(NAP)
        if not chunk:
            return
        if not is_terminal:  # a progress bar would get in the way of typing
            meter.done += len(chunk)
        yield chunk


def _read(file: BinaryFile, size: int, may_wait: bool) -> bytes | None:
    """Returns what has arrived: nothing at the end, and None if a non-blocking file has none."""
    chunk: bytes | bytearray | str | None
    try:
        if may_wait and hasattr(file, "read1"):
            chunk = file.read1(size)
            if not chunk and not pipes.blocks(file):
                chunk = file.read(1)  # `read1` does not tell the end from a pause
        else:
            chunk = file.read(size)
    except BlockingIOError:
        return None
    except io.UnsupportedOperation:  # such as the `read1` that a subclass only inherits
        if not may_wait:
            raise
        return _read(file, size, may_wait=False)
    except UnicodeError:  # only a file in text mode decodes
        chunk = ""
    if isinstance(chunk, str):
        raise TypeError("expected a file opened in binary mode, found one in text mode")
    return None if chunk is None else bytes(chunk)
