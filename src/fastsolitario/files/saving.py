"""Writes to standard output, or to a file without losing what was there."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from ..aliases import Any
from ..errors import UsageError
from ..system.pipes import is_pipe
from ..system.signals import OnSignal
from .compression import compressor
from .inputs import Listing
from .names import as_descriptor
from .signatures import SUFFIXES

WRITE = os.O_WRONLY | getattr(os, "O_BINARY", 0)


class Output:
    """`pack` compresses, if that is wanted, on any thread. `write` takes what it gave."""

    def __init__(self, write: Callable[[bytes], None], compression: str | None = None) -> None:
        self.write = write
        self.pack: Callable[[bytes], bytes] = compressor(compression) if compression else bytes

    def put(self, data: bytes) -> None:
        self.write(self.pack(data))


def protect(inputs: Listing | None, output: str | int, name: str) -> None:
    if inputs and (status := _stat(output)) and inputs.holds(status):
        raise UsageError(f"{name}: the output would overwrite its own input")


@contextmanager
def open_output(path: str | None, inputs: Listing | None = None) -> Iterator[Output]:
    """The file at the path, which its suffix may have compressed; or standard output."""
    if path is None or path == "-":
        protect(inputs, 1, path or "<stdout>")
        yield Output(write_stdout)
        return
    protect(inputs, path, path)
    compression = SUFFIXES.get(os.path.splitext(path)[1].lower())
    output = Output(lambda data: write_all(file, path, data), compression)
    with _open(path) as file:
        yield output
        output.put(b"")  # an empty member: BGZF ends with one, and no file may be without any


@contextmanager
def _open(path: str) -> Iterator[Any]:
    old = _stat(path)
    with ExitStack() as stack:
        if descriptor := as_descriptor(path):  # to open it anew would erase what it holds
            number, is_ours = descriptor
            if is_ours and old:
                yield stack.enter_context(open(number, "wb", buffering=0, closefd=False))
            else:
                yield stack.enter_context(open(path, "ab", buffering=0))
        elif (old and not stat.S_ISREG(old.st_mode)) or not os.path.basename(path):
            yield stack.enter_context(open(path, "wb", buffering=0))  # a device, or "new/"
        else:
            # A link keeps pointing at the result.
            yield stack.enter_context(_replace(path, os.path.realpath(path), old))


@contextmanager
def open_entry(path: str) -> Iterator[Output]:
    """Like `open_output`, but it replaces a link or a FIFO, and so changes no other file."""
    old = None if os.path.islink(path) else _stat(path)
    is_plain = old and stat.S_ISREG(old.st_mode) and old.st_nlink == 1
    with _replace(path, path, old if is_plain else None) as file:
        yield Output(partial(write_all, file, path))


def make_folder(path: str) -> None:
    """Like `os.makedirs`, which recurses, and so fails at a thousand levels."""
    missing: list[str] = []
    while path and not os.path.isdir(path) and path not in missing[-1:]:
        missing.append(path)
        path = os.path.dirname(path)
    for folder in reversed(missing):
        os.makedirs(folder, exist_ok=True)


@contextmanager
def _replace(path: str, target: str, old: os.stat_result | None) -> Iterator[Any]:
    """A new file that takes the place of `target` on success. Messages call it `path`."""
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    folder = os.path.dirname(target)
    if is_elsewhere := old and not os.access(folder or ".", os.W_OK):
        from tempfile import gettempdir

        folder = gettempdir()
    temporary = os.path.join(folder, f".fastsolitario-{os.urandom(6).hex()}")
    opener, file = partial(os.open, mode=0o600 if old else 0o666), None

    def discard() -> None:
        with suppress(OSError):
            if file:
                file.close()  # Windows removes no file that is open
            os.remove(temporary)

    with OnSignal(discard):
        try:
            with open(temporary, "xb", buffering=0, opener=opener) as file:
                can_rename = not old or (not is_elsewhere and _take_after(temporary, target, old))
                yield file
            if can_rename and _rename(temporary, target, must=not old):
                return
        except BaseException as error:
            discard()
            if isinstance(error, OSError) and error.filename == temporary:
                error.filename = path
            raise
    _write_over(temporary, target, path)


def _rename(temporary: str, target: str, must: bool) -> bool:
    try:
        os.replace(temporary, target)
    except OSError:  # as for a file that is mounted
        if must:
            raise
        return False
    return True


def _write_over(temporary: str, target: str, path: str) -> None:
    """Moves the contents into a file that cannot be replaced. A full disk leaves it as it was."""

    def copy(start: int) -> int:
        with open(temporary, "rb") as new, open(os.open(target, WRITE), "wb", buffering=0) as file:
            file.seek(new.seek(start))
            while block := new.read(1 << 20):
                write_all(file, path, block)
            return file.tell()

    def finish() -> None:
        size = os.path.getsize(target)
        try:
            copy(size)  # first what needs more room
        except OSError:
            os.truncate(target, size)
            raise
        os.truncate(target, copy(0))
        os.remove(temporary)

    try:
        with OnSignal(finish):
            finish()
    except OSError as error:
        reason = f"{error.strerror}; the whole output is kept in {temporary}"
        raise OSError(error.errno, reason, path) from None


def _take_after(new: str, path: str, old: os.stat_result) -> bool:
    """Gives a new file the old one's mode, owner and ACL. False if it still cannot pass for it."""
    os.chmod(new, stat.S_IMODE(old.st_mode) | stat.S_IRUSR)
    if old.st_nlink > 1 or not old.st_mode & stat.S_IRUSR:
        return False
    with suppress(AttributeError, OSError):
        for attribute in os.listxattr(path):
            os.setxattr(new, attribute, os.getxattr(path, attribute))
    try:
        if hasattr(os, "chown"):
            os.chown(new, old.st_uid, old.st_gid)
    except OSError:
        return False
    return True


def write_stdout(data: bytes) -> None:
    if not sys.stdout:
        raise OSError(errno.EBADF, "standard output is closed")
    if buffer := getattr(sys.stdout, "buffer", None):
        # Unbuffered, so that Python has no failed write to try again on exit.
        write_all(getattr(buffer, "raw", buffer), "<stdout>", data)
    else:  # as in a notebook
        sys.stdout.write(data.decode(stdout_encoding()))


def stdout_encoding() -> str:
    return getattr(sys.stdout, "encoding", None) or "utf-8"


def write_all(file: Any, name: str, data: bytes) -> None:
    rest = memoryview(data)
    try:
        while rest:
            written: int | None = file.write(rest)
            if written is None:  # a full pipe that does not block
                time.sleep(0.001)
            rest = rest[written:]
    except OSError as error:
        if error.errno == errno.EINVAL and is_pipe(file):  # how Windows says that it is closed
            raise BrokenPipeError(errno.EPIPE, "Broken pipe", name) from None
        error.filename = name
        raise


def _stat(file: str | int) -> os.stat_result | None:
    try:
        return os.stat(file)
    except (OSError, ValueError):
        return None
