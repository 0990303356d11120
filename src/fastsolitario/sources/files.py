"""Where bytes come from: memory, a regular file, or a stream."""

import errno
import io
import os
import stat
import time
from _thread import _local, allocate_lock
from collections.abc import Iterator

from ..errors import InputError
from ..hints import Any, Bytes, Progress
from ..system import pipes

# An empty chunk. It says that the next may be long in coming, so no result should wait for it.
PAUSE = b""
PATIENCE = 0.005  # seconds of silence before a PAUSE
PAGE = 4096


class Source:
    """`size` bytes that can be read at any offset, from any thread; then a stream of any more."""

    size = 0
    is_terminal = False
    has_checksum = False  # if so, it must be read to its end

    def __init__(self, name: str) -> None:
        self.name = name
        self.on_progress: Progress = lambda done, total: None

    def read_at(self, offset: int, size: int) -> Bytes:
        """The bytes, which may be overwritten by this thread's next call."""
        raise NotImplementedError

    def stream(self, size: int) -> Iterator[bytes]:
        return iter(())

    def verify_container(self) -> None:
        """Raises if the archive that holds this is damaged."""

    def ranges(self, size: int) -> Iterator[tuple[int, int]]:
        for start in range(0, self.size, size):
            self.on_progress(start, self.size)
            yield start, min(start + size, self.size)

    def chunks(self, size: int) -> Iterator[bytes]:
        """Everything, from the start."""
        for start, stop in self.ranges(size):
            yield bytes(self.read_at(start, stop - start))
        yield from self.stream(size)


class Memory(Source):
    def __init__(self, name: str, data: Bytes) -> None:
        super().__init__(name)
        self.size = len(data)
        self._data = data
        self._lock = allocate_lock()

    def read_at(self, offset: int, size: int) -> Bytes:
        # Without the GIL, threads must not share a memoryview, nor slices of one.
        if isinstance(self._data, bytes):
            return memoryview(self._data)[offset : offset + size]
        with self._lock:
            return bytes(self._data[offset : offset + size])


class Refused(Source):
    """A member that will not be read. It says why when its turn comes."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(name)
        self.reason = reason

    def stream(self, size: int) -> Iterator[bytes]:
        raise InputError(self.reason, self.name)


class Stream(Source):
    """Any binary file object. It is never moved, and only the caller's thread touches it."""

    def __init__(self, name: str, file: Any) -> None:
        super().__init__(name)
        self.file = file
        self.is_terminal = pipes.is_terminal(file)

    def stream(self, size: int) -> Iterator[bytes]:
        if may_wait := pipes.may_wait(self.file):
            pipes.widen(self.file)
        offset = 0
        while True:
            if may_wait and (self.is_terminal or not pipes.has_data(self.file, PATIENCE)):
                yield PAUSE
            while (chunk := self._read(size, may_wait)) is None:
                if not pipes.has_data(self.file, 1):
                    time.sleep(PATIENCE)
            if not chunk:
                return
            offset += len(chunk)
            if not self.is_terminal:
                self.on_progress(offset, 0)
            yield chunk

    def _read(self, size: int, may_wait: bool) -> bytes | None:
        """Nothing at the end, and None if a non-blocking file has nothing yet."""
        try:
            if not (may_wait and hasattr(self.file, "read1")):
                chunk = self.file.read(size)
            elif not (chunk := self.file.read1(size)) and not pipes.blocks(self.file):
                chunk = self.file.read(1)  # `read1` gives b"" for both
        except BlockingIOError:
            return None
        except io.UnsupportedOperation:  # such as the `read1` that a subclass only inherits
            if not may_wait:
                raise
            return self._read(size, may_wait=False)
        except UnicodeError:
            chunk = ""
        if isinstance(chunk, str):
            raise TypeError("expected a file opened in binary mode, found one in text mode")
        return chunk if chunk is None else bytes(chunk)


class SeekableFile(Source):
    """A file from its current position. What is appended meanwhile is read too."""

    def __init__(self, name: str, file: Any, descriptor: int | None = None) -> None:
        super().__init__(name)
        self.file = file
        self._descriptor = descriptor
        self._lock = allocate_lock()
        self._thread = _local()
        self._origin: int = file.tell()
        end = file.seek(0, os.SEEK_END) if descriptor is None else os.fstat(descriptor).st_size
        self.size = max(end - self._origin, 0)

    def read_at(self, offset: int, size: int) -> Bytes:
        buffer = self._buffer_for(self._origin + offset, size)
        done = 0
        while done < size:
            count = self._read_into(buffer[done:], self._origin + offset + done)
            if not count:
                raise OSError(errno.EIO, "the file shrank while it was being read", self.name)
            done += count
        return buffer

    def _buffer_for(self, offset: int, size: int) -> memoryview:
        """The system copies fastest to memory that is aligned as the file offset is."""
        if size < PAGE:
            return memoryview(bytearray(size))
        if len(getattr(self._thread, "pages", ())) < PAGE + size:
            import mmap

            self._thread.pages = memoryview(mmap.mmap(-1, PAGE + size, access=mmap.ACCESS_COPY))
        pages: memoryview = self._thread.pages
        return pages[offset % PAGE : offset % PAGE + size]

    def _read_into(self, buffer: memoryview, offset: int) -> int:
        if self._descriptor is not None and hasattr(os, "preadv"):
            return os.preadv(self._descriptor, [buffer], offset)
        with self._lock:
            self.file.seek(offset)
            return int(self.file.readinto(buffer))

    def stream(self, size: int) -> Iterator[bytes]:
        offset = self._origin + self.size
        while True:
            with self._lock:  # other threads may still be reading ranges
                self.file.seek(offset)
                chunk = self.file.read(size)
            if not chunk:
                return
            offset += len(chunk)
            yield chunk


def wrap(file: Any, name: str) -> Source:
    """The best source for a binary file object."""
    # Wrappers such as gzip.GzipFile have a descriptor too, but it holds other bytes.
    raw = file.raw if type(file) is io.BufferedReader else file
    if type(raw) is io.FileIO and stat.S_ISREG(os.fstat(raw.fileno()).st_mode):
        return SeekableFile(name, file, raw.fileno())
    return Stream(name, file)
