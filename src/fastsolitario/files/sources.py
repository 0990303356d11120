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

    def measure(self) -> int:
        """Takes in what has been appended, and returns the size."""
        return self.size

    def check(self) -> None:
        """Raises `OSError` if what was read has since been written over."""

    def start(self, size: int) -> bytes:
        """Returns the first `size` bytes, or all of them if there are fewer."""
        return self.read_at(0, min(size, self.size))

    def end(self, size: int) -> bytes:
        """Returns the last `size` bytes, or all of them if there are fewer."""
        size = min(size, self.size)
        return self.read_at(self.size - size, size)

    def read(self, size: int = -1, /) -> bytes:
        end = self.size if self._position < self.size else self.measure()
        left = max(end - self._position, 0)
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
    """A regular file, which may grow while it is read.

    A file that is rewritten longer looks like one that has grown. To tell them apart, it keeps
    samples: the first page, the page before the first end, and the one before the latest end.
    """

    def __init__(self, file: BinaryFile, name: str, origin: int, end: int, meter: Meter) -> None:
        super().__init__(file, name, origin, end, meter)
        self._number = file.fileno()
        if hasattr(os, "preadv"):
            self.descriptor = self._number
        self._when_opened = os.fstat(self._number)
        self._samples = [self._page_before(MEMORY_PAGE), self._page_before(self.size)]

    def check(self) -> None:
        now = os.fstat(self._number)
        then = self._when_opened
        if now.st_mtime_ns == then.st_mtime_ns and now.st_size == then.st_size:
            return
        has_grown = now.st_size > then.st_size
        if not (has_grown and self._has_its_samples()):
            raise OSError(errno.EIO, CHANGED, self._name)

    def measure(self) -> int:
        size = os.fstat(self._number).st_size - self.origin
        if size > self.size:
            self.size = size
            if self._has_its_samples():  # or `check` needs them as they are
                self._samples[2:] = [self._page_before(size)]
        return self.size

    def _has_its_samples(self) -> bool:
        return all(self._read_some(at, len(page)) == page for at, page in self._samples)

    def _page_before(self, offset: int) -> tuple[int, bytes]:
        """Returns a page's position in the file, and its bytes: fewer, if the file is short."""
        stop = min(offset, self.size)
        start = max(stop - MEMORY_PAGE, 0)
        return self.origin + start, self._read_some(self.origin + start, stop - start)


class Unread:
    """A stretch of a regular file that a backend is to read for itself, a chunk at a time.

    `place` is what the backend needs for that. A slice reads the bytes here instead.
    """

    def __init__(self, source: Source, start: int, size: int, chunk_size: int) -> None:
        assert source.descriptor is not None
        self._source = source
        self._start = start
        self._size = size
        self._chunk_size = chunk_size
        memory = _own_buffer(MEMORY_PAGE + chunk_size)
        self.place = source.descriptor, source.origin + start, size, memory

    def __len__(self) -> int:
        return self._size

    def after(self, size: int) -> "Unread":
        """Returns the same stretch without its first bytes."""
        return Unread(self._source, self._start + size, self._size - size, self._chunk_size)

    def __getitem__(self, part: "slice[int | None, int | None, None]") -> bytes:
        start, stop, _ = part.indices(self._size)
        return self._source.read_at(self._start + start, stop - start)


def _own_buffer(size: int) -> memoryview:
    """Returns memory that belongs to this thread, and starts at a page."""
    if len(getattr(_this_thread, "pages", ())) < size:
        import mmap

        _this_thread.pages = memoryview(mmap.mmap(-1, 2 * size, access=mmap.ACCESS_COPY))
    pages: memoryview = _this_thread.pages
    return pages[:size]
