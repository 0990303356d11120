"""Where results and messages go. Results are bytes, so lines end in LF on every system."""

from __future__ import annotations

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from ..errors import UsageError, printable
from ..hints import TYPE_CHECKING

if TYPE_CHECKING:
    from argparse import Namespace
    from typing import BinaryIO

    from rich.console import RenderableType

Write = Callable[[bytes], None]


def complain(message: str) -> None:
    if sys.stderr:
        with suppress(OSError):
            print(f"fastsolitario: {printable(message)}", file=sys.stderr, flush=True)


def warn(args: Namespace, warning: object) -> None:
    if not args.quiet:
        complain(f"warning: {warning}")


def write_stdout(data: bytes) -> None:
    if not sys.stdout:
        raise OSError(errno.EBADF, "standard output is closed")
    # Unbuffered, so that Python has no failed write to try again on exit.
    _write(getattr(sys.stdout.buffer, "raw", sys.stdout.buffer), "<stdout>", data)


def say(line: str) -> None:
    encoding = sys.stdout.encoding if sys.stdout else "ascii"
    write_stdout(f"{line}\n".encode(encoding, "backslashreplace"))


def report(line: str) -> bool:
    """Like `say`, but false for a closed pipe, so the exit code can still tell the result."""
    try:
        say(line)
    except BrokenPipeError:
        return False
    return True


def show(title: str, renderable: RenderableType) -> None:
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False)
    with console.capture() as capture:
        console.print(printable(title), style="bold")
        console.print(renderable)
    say("\n".join(line.rstrip() for line in capture.get().splitlines()))


@contextmanager
def open_output(path: str | None, inputs: Sequence[str] = ()) -> Iterator[Write]:
    """A function that writes to the path, or to standard output, without delay."""
    old = _stat(1 if path in (None, "-") else path)
    is_regular = old is not None and stat.S_ISREG(old.st_mode)
    for name in inputs:
        if is_regular and _same(old, _stat(0 if name == "-" else name)):
            raise UsageError(f"{path or '<stdout>'}: the output would overwrite its own input")
    if path is None or path == "-" or (path.startswith("/dev/") and _same(old, _stat(1))):
        yield write_stdout
        return
    direct = (old and not is_regular) or not os.path.basename(path)  # such as a device, or "new/"
    with open(path, "wb", buffering=0) if direct else _replace(path, old) as file:
        yield lambda data: _write(file, path, data)


@contextmanager
def _replace(path: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` on success, and is removed otherwise."""
    import signal

    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    target = os.path.realpath(path)  # a link keeps pointing at the result
    temporary = os.path.join(os.path.dirname(target), f".fastsolitario-{os.urandom(6).hex()}")
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            with suppress(ValueError):  # only the main thread may
                signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    try:
        with open(temporary, "xb", buffering=0) as file:
            if old:
                os.chmod(temporary, stat.S_IMODE(old.st_mode))
            yield file
        os.replace(temporary, target)
    except OSError as error:
        if error.filename == temporary:
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            os.remove(temporary)


def _write(file: BinaryIO, name: str, data: bytes) -> None:
    rest = memoryview(data)
    try:
        while rest:
            written: int | None = file.write(rest)
            if written is None:  # a full pipe that does not block
                time.sleep(0.001)
            rest = rest[written:]
    except OSError as error:
        error.filename = name
        raise


def _stat(file: str | int | None) -> os.stat_result | None:
    try:
        return None if file is None else os.stat(file)
    except (OSError, ValueError):
        return None


def _same(one: os.stat_result | None, other: os.stat_result | None) -> bool:
    return bool(one and other and os.path.samestat(one, other))
