"""The command. Each subcommand is a module with `Arguments`, `configure(parser)` and `run(args)`.

This module imports next to nothing, so that Ctrl-C is handled before anything else is loaded.
"""

import gc
import sys

from ..system.signals import take_over


def main(argv: list[str] | None = None) -> int:
    """Runs a command and returns its exit code."""
    from .running import run

    return run(sys.argv[1:] if argv is None else argv)


def start() -> int:
    """`main`, as a process of its own; unless it is run from a prompt or a notebook."""
    if hasattr(sys, "ps1"):
        return main()
    take_over()
    gc.set_threshold(20_000)  # or the imports alone would set off a dozen collections
    try:
        return main()
    finally:
        gc.freeze()  # the last collection would add a tenth to a short run, and free little
        try:
            if sys.stderr:
                sys.stderr.flush()
        except OSError:  # Python would try again on exit, and change the exit code to 120
            sys.stderr = None
