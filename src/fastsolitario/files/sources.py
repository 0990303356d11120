"""Binary files of two kinds: a `Source` can be read at any offset, and a `Stream` only once."""

import errno
import io
import os
import stat
import time
from _thread import _local, allocate_lock
from collections.abc import Iterator
from functools import partial
from typing import Any

from ..aliases import Bytes
from ..system import pipes

PATIENCE = 0.005  # seconds of silence in a pipe, after which its reader is told
PAGE = 4096

# Bytes as they come. As from a non-blocking file, None says that there are none yet: the next
# may be long in coming, so no result should wait for them.
Chunks = Iterator[bytes | None]

_this_thread = _local()


class Meter:
    """Counts the bytes that are read. It is for a progress bar, so it need not be exact."""

    done = 0


class Source(io.RawIOBase):
    """`size` bytes. Any thread may read them by offset, and one at a time as a file."""

    def __init__(self, size: int, meter: Meter | None = None) -> None:
        self.size, self.meter, self._at = size, meter or Meter(), 0

    def read_at(self, offset: int, size: int) -> bytes:
        raise NotImplementedError

    def view_at(self, offset: int, size: int) -> Bytes:
        """Like `read_at` but quicker, since this thread's next call may overwrite the bytes."""
        return self.read_at(offset, size)

    def measure(self) -> int:
        """Takes in what has been appended, and returns the size."""
        return self.size

    def start(self, size: int) -> bytes:
        return self.read_at(0, min(size, self.size))

    def read(self, size: int = -1, /) -> bytes:
        if (left := (self.size if self._at < self.size else self.measure()) - self._at) <= 0:
            return b""
        data = self.read_at(self._at, left if size < 0 else min(size, left))
        self._at += len(data)
        self.meter.done += len(data)
        return data

    def readinto(self, buffer: Any, /) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        self._at = max(offset + (0, self._at, self.size)[whence], 0)
        return self._at

    def seekable(self) -> bool:
        return True


class Memory(Source):
    def __init__(self, data: Bytes) -> None:
        super().__init__(len(data))
        self._data, self._lock = data, allocate_lock()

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
        self._whole, self._start = whole, start

    def read_at(self, offset: int, size: int) -> bytes:
        return self._whole.read_at(self._start + offset, size)

    def view_at(self, offset: int, size: int) -> Bytes:
        return self._whole.view_at(self._start + offset, size)


class Seekable(Source):
    """A file object, from `origin` to `end`. Threads take turns to move it."""

    def __init__(self, file: Any, name: str, origin: int, end: int) -> None:
        super().__init__(max(end - origin, 0))
        self._file, self._name, self._origin, self._lock = file, name, origin, allocate_lock()

    def read_at(self, offset: int, size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (more := self._read_some(size - len(data), self._origin + offset + len(data))):
                raise OSError(errno.EIO, "the file shrank while it was being read", self._name)
            data += more
        return data

    def _read_some(self, size: int, offset: int) -> bytes:
        with self._lock:
            self._file.seek(offset)
            return bytes(self._file.read(size))


class Regular(Seekable):
    """A regular file. Where the system allows it, threads read it all at once."""

    def measure(self) -> int:
        self.size = max(os.fstat(self._file.fileno()).st_size - self._origin, self.size)
        return self.size

    def _read_some(self, size: int, offset: int) -> bytes:
        if not hasattr(os, "preadv"):
            return super()._read_some(size, offset)
        return os.pread(self._file.fileno(), size, offset)

    def view_at(self, offset: int, size: int) -> Bytes:
        if hasattr(os, "preadv"):
            if len(getattr(_this_thread, "pages", ())) < PAGE + size:
                import mmap

                _this_thread.pages = memoryview(mmap.mmap(-1, 2 * (PAGE + size), mmap.MAP_PRIVATE))
            # The system copies fastest to memory that is aligned as the file offset is.
            at = self._origin + offset
            buffer: memoryview = _this_thread.pages[at % PAGE : at % PAGE + size]
            if os.preadv(self._file.fileno(), [buffer], at) == size:
                return buffer
        return self.read_at(offset, size)


class Stream(io.RawIOBase):
    """Chunks, as a file that only moves forward. With a checksum, it must be read to its end."""

    size = 0

    def __init__(
        self, chunks: Chunks, has_checksum: bool = False, is_terminal: bool = False
    ) -> None:
        self.has_checksum, self.is_terminal = has_checksum, is_terminal
        self._chunks, self._held, self._used, self._at = chunks, b"", 0, 0

    def read(self, size: int = -1, /) -> bytes | None:
        while self._used == len(self._held):
            if not isinstance(chunk := next(self._chunks, False), bytes):
                return None if chunk is None else b""
            self._held, self._used = chunk, 0
        data = self._held[self._used : self._used + size]
        self._used += len(data)
        self._at += len(data)
        return data

    def tell(self) -> int:
        return self._at

    def close(self) -> None:
        self._chunks, self._held, self._used = iter(()), b"", 0


File = Source | Stream


def chunks_of(file: File, size: int) -> Chunks:
    return iter(partial(file.read, size), b"")


def regular_size(file: Any) -> int:
    """The size of the regular file that this object reads, or 0."""
    # Wrappers such as gzip.GzipFile have a descriptor too, but it holds other bytes.
    raw = file.raw if type(file) is io.BufferedReader else file
    status = os.fstat(raw.fileno()) if type(raw) is io.FileIO else None
    return status.st_size if status and stat.S_ISREG(status.st_mode) else 0


def arrivals(file: Any, size: int, meter: Meter) -> Chunks:
    """What any binary file object gives. It is never moved, and may lack any method but `read`."""
    if may_wait := pipes.may_wait(file):
        pipes.widen(file)
    is_terminal = pipes.is_terminal(file)
    while True:
        if may_wait and (is_terminal or not pipes.has_data(file, PATIENCE)):
            yield None
        while (chunk := _read(file, size, may_wait)) is None:
            if not pipes.has_data(file, 1):
                time.sleep(PATIENCE)
        if not chunk:
            return
        meter.done += 0 if is_terminal else len(chunk)  # a bar would get in the way of typing
        yield chunk


def _read(file: Any, size: int, may_wait: bool) -> bytes | None:
    """Nothing at the end, and None if a non-blocking file has nothing yet."""
    try:
        if not (may_wait and hasattr(file, "read1")):
            chunk = file.read(size)
        elif not (chunk := file.read1(size)) and not pipes.blocks(file):
            chunk = file.read(1)  # `read1` gives b"" for both
    except BlockingIOError:
        return None
    except io.UnsupportedOperation:  # such as the `read1` that a subclass only inherits
        if not may_wait:
            raise
        return _read(file, size, may_wait=False)
    except UnicodeError:
        chunk = ""
    if isinstance(chunk, str):
        raise TypeError("expected a file opened in binary mode, found one in text mode")
    return chunk if chunk is None else bytes(chunk)
