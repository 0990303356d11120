"""Where results and messages go. Results are bytes, so lines end in LF on every system."""

from __future__ import annotations

import errno
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from ..errors import printable
from ..hints import TYPE_CHECKING
from ..system.pipes import is_pipe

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
    if buffer := getattr(sys.stdout, "buffer", None):
        # Unbuffered, so that Python has no failed write to try again on exit.
        write_all(getattr(buffer, "raw", buffer), "<stdout>", data)
    else:  # as in a notebook
        sys.stdout.write(data.decode(_encoding()))


def say(line: str) -> None:
    write_stdout(f"{line}\n".encode(_encoding(), "backslashreplace"))


def _encoding() -> str:
    return getattr(sys.stdout, "encoding", None) or "utf-8"


def report(line: str) -> bool:
    """Like `say`, but false for a closed pipe, so the exit code can still tell the result."""
    try:
        say(line)
    except BrokenPipeError:
        return False
    return True


def show(title: str | None, renderable: RenderableType) -> None:
    from rich.console import Console, detect_legacy_windows

    console = Console(
        color_system=None if detect_legacy_windows() else "auto",  # it would print the escapes
        force_jupyter=False,
        markup=False,
        highlight=False,
        emoji=False,
    )
    with console.capture() as capture:
        if title:
            console.print(printable(title), style="bold", soft_wrap=True)
        console.print(renderable)
    say("\n".join(line.rstrip() for line in capture.get().splitlines()))


def write_all(file: BinaryIO, name: str, data: bytes) -> None:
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
