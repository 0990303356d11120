"""Where results and messages go. Results are bytes, so lines end in LF on every system."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from ..errors import ChangedCells, StaleAnswers, describe, printable
from ..files.outputs import stdout_encoding, write_stdout
from .arguments import CommonArguments

if TYPE_CHECKING:
    from rich.console import RenderableType


def complain(message: str) -> None:
    """Prints a line on stderr, if that is still open."""
    if sys.stderr:
        with suppress(OSError):
            print(f"fastsolitario: {printable(message)}", file=sys.stderr, flush=True)


def warn(args: CommonArguments, warning: Warning | str) -> None:
    """Prints a warning. With -q, it does so only if answers are stale, or cells were changed."""
    is_grave = isinstance(warning, StaleAnswers | ChangedCells)
    if is_grave or not args.quiet:
        complain(f"warning: {describe(warning) if isinstance(warning, Warning) else warning}")


def say(line: str) -> None:
    """Prints a line on standard output."""
    write_stdout(f"{line}\n".encode(stdout_encoding(), "backslashreplace"))


def report(line: str) -> bool:
    """Like `say`, but returns False for a closed pipe, so that the command keeps its exit code."""
    try:
        say(line)
    except BrokenPipeError:
        return False
    return True


def drawn(*parts: RenderableType, is_plain: bool = False) -> str:
    """Returns the parts as standard output would show them, or plain for a file.

    A `Text` is never wrapped.
    """
    from rich.console import Console, detect_legacy_windows
    from rich.text import Text

    has_colour = not (is_plain or detect_legacy_windows())  # which would print the escapes
    console = Console(
        color_system="auto" if has_colour else None,
        width=80 if is_plain else None,
        force_jupyter=False,
        markup=False,
        highlight=False,
        emoji=False,
    )
    with console.capture() as capture:
        for part in parts:
            console.print(part, soft_wrap=isinstance(part, Text))
    return "\n".join(line.rstrip() for line in capture.get().splitlines())
