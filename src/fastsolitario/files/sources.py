"""Bytes that any thread can read at any offset: in memory, in a file, or in a stretch of either."""

import errno
import io
import os
from _thread import _local, allocate_lock
from typing import Protocol

from ..text.notation import Bytes

MEMORY_PAGE = 4096
CHANGED = "the file changed while it was being read"

_this_thread = _local()


class BinaryFile(Protocol):
    """A file that a program has opened for reading bytes."""

    def read(self, size: int, /) -> bytes | None: ...
    def seek(self, offset: int, whence: int = ..., /) -> int: ...
    def tell(self) -> int: ...
    def fileno(self) -> int: ...


class Meter:
    """Counts the bytes that are read. It is for a progress bar, so it need not be exact."""

    done = 0


class Source(io.RawIOBase):
    """`size` bytes, which any number of threads may read with `read_at` and `view_at`.

    It is also a binary file with a position, but only one thread at a time may use it as that.
    """

    has_checksum = False
    is_terminal = False
    descriptor: int | None = None  # of a regular file that holds the bytes from `origin` on
    origin = 0

    def __init__(self, size: int, meter: Meter) -> None:
        self.size = size
        self.meter = meter
        self._position = 0

    def read_at(self, offset: int, size: int) -> bytes:
        """Returns exactly those bytes, which must lie within the source."""
        raise NotImplementedError

    def view_at(self, offset: int, size: int) -> Bytes:
        """Like `read_at` but quicker, since this thread's next call may overwrite the bytes."""
        if self.descriptor is None:
            return self.read_at(offset, size)
        # The system copies fastest if the bytes lie in their page as they do in the file's.
        shift = (self.origin + offset) % MEMORY_PAGE
        view = _own_buffer(MEMORY_PAGE + size)[shift : shift + size]
        if os.preadv(self.descriptor, [view], self.origin + offset) < size:
            return self.read_at(offset, size)
        return view

    def check(self) -> None:
        """Raises `OSError` if the file has changed since it was opened."""

    def start(self, size: int) -> bytes:
        """Returns the first `size` bytes, or all of them if there are fewer."""
        return self.read_at(0, min(size, self.size))

    def end(self, size: int) -> bytes:
        """Returns the last `size` bytes, or all of them if there are fewer."""
        size = min(size, self.size)
        return self.read_at(self.size - size, size)

    def read(self, size: int = -1, /) -> bytes:
        left = max(self.size - self._position, 0)
        size = left if size < 0 else min(size, left)
        if not size:
            return b""
        self._position += size
        self.meter.done += size
        return self.read_at(self._position - size, size)

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        if whence == os.SEEK_CUR:
            offset += self._position
        elif whence == os.SEEK_END:
            offset += self.size
        self._position = max(offset, 0)
        return self._position

    def seekable(self) -> bool:
        return True


class Memory(Source):
    """Bytes that are already in memory."""

    def __init__(self, data: Bytes) -> None:
        super().__init__(len(data), Meter())
        self._data = data
        self._lock = allocate_lock()

    def read_at(self, offset: int, size: int) -> bytes:
        with self._lock:  # without the GIL, threads must not share a memoryview, nor its slices
            return bytes(self._data[offset : offset + size])

    def view_at(self, offset: int, size: int) -> Bytes:
        if isinstance(self._data, bytes):
            return memoryview(self._data)[offset : offset + size]
        return self.read_at(offset, size)


class Window(Source):
    """A stretch of another source, with a position of its own."""

    def __init__(self, whole: Source, start: int, stop: int) -> None:
        super().__init__(stop - start, whole.meter)
        self._whole = whole
        self._start = start
        self.descriptor = whole.descriptor
        self.origin = whole.origin + start

    def read_at(self, offset: int, size: int) -> bytes:
        return self._whole.read_at(self._start + offset, size)

    def check(self) -> None:
        self._whole.check()


class Seekable(Source):
    """A file object, from `origin` to `end`. If it has no descriptor, threads take turns at it."""

    def __init__(self, file: BinaryFile, name: str, origin: int, end: int, meter: Meter) -> None:
        super().__init__(max(end - origin, 0), meter)
        self.origin = origin
        self._file = file
        self._name = name
        self._lock = allocate_lock()

    def read_at(self, offset: int, size: int) -> bytes:
        data = b""
        while len(data) < size:
            more = self._read_some(self.origin + offset + len(data), size - len(data))
            if not more:
                raise OSError(errno.EIO, "the file shrank while it was being read", self._name)
            data += more
        return data

    def _read_some(self, position: int, most: int) -> bytes:
        if self.descriptor is not None:
            return os.pread(self.descriptor, most, position)
        with self._lock:
            self._file.seek(position)
            return self._file.read(most) or b""


class Regular(Seekable):
    """A regular file. It counts as changed if its size or its modification time is."""

    def __init__(self, file: BinaryFile, name: str, origin: int, end: int, meter: Meter) -> None:
        super().__init__(file, name, origin, end, meter)
        self._number = file.fileno()
        if hasattr(os, "preadv"):
            self.descriptor = self._number
        self._when_opened = end, os.fstat(self._number).st_mtime_ns

    def check(self) -> None:
        now = os.fstat(self._number)
        if (now.st_size, now.st_mtime_ns) != self._when_opened:
            raise OSError(errno.EIO, CHANGED, self._name)


def _own_buffer(size: int) -> memoryview:
    """Returns memory that belongs to this thread, and starts at a page."""
    if len(getattr(_this_thread, "pages", ())) < size:
        import mmap

        _this_thread.pages = memoryview(mmap.mmap(-1, 2 * size, access=mmap.ACCESS_COPY))
    pages: memoryview = _this_thread.pages
    return pages[:size]
