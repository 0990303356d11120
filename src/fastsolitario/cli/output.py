"""Where results and messages go. Results are bytes, so lines end in LF on every system."""

from __future__ import annotations

import sys
from argparse import Namespace
from contextlib import suppress

from ..aliases import TYPE_CHECKING
from ..errors import LeftOut, UnjudgedDeals, printable
from ..files.saving import stdout_encoding, write_stdout

if TYPE_CHECKING:
    from rich.console import RenderableType

# The library's messages name its own keywords and functions.
FLAGS = {
    "try column=": "try --column",
    "try glob=": "try --glob",
    "try concatenated=True": "try --concatenated",
    "see Rules(ranks=)": "see --ranks",
    "simulate() estimates": "'stats --random' estimates",
}


def with_flags(message: object) -> str:
    text = str(message)
    for keyword, flag in FLAGS.items():
        text = text.replace(keyword, flag)
    return text


def complain(message: str) -> None:
    if sys.stderr:
        with suppress(OSError):
            print(f"fastsolitario: {printable(with_flags(message))}", file=sys.stderr, flush=True)


def warn(args: Namespace, warning: object) -> None:
    if not args.quiet or isinstance(warning, LeftOut | UnjudgedDeals):
        complain(f"warning: {warning}")


def say(line: str) -> None:
    write_stdout(f"{line}\n".encode(stdout_encoding(), "backslashreplace"))


def report(line: str) -> bool:
    """Like `say`, but false for a closed pipe, so the exit code can still tell the result."""
    try:
        say(line)
    except BrokenPipeError:
        return False
    return True


def drawn(*parts: RenderableType, is_plain: bool = False) -> str:
    """As standard output would show them, or for a file. A `Text` is never wrapped."""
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
