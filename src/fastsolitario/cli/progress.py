"""A progress bar on stderr: only on a terminal, and only once the work proves long."""

from __future__ import annotations

import os
import stat
import sys
import time
from contextlib import ExitStack
from typing import TYPE_CHECKING

from ..errors import printable
from ..files.saving import status_of
from ..system.pipes import is_piped, is_terminal
from .arguments import CommonArguments

if TYPE_CHECKING:
    from rich.progress import Progress

    from .status_line import StatusLine

DELAY = 0.5  # seconds before the bar first shows
PACE = 0.1  # seconds between its changes
LONGEST_LABEL = 24  # characters; a longer one loses its start


class Bar:
    """A progress bar, which leaves the screen at the end of its `with` block.

    unit: what it counts: "bytes" of input, "deals", or "share" for a percentage alone. Things
        other than deals are counted in the same way, with a label that says what they are.
    output: where results are written while it shows, if any are. "-" is standard output.
    """

    def __init__(
        self, args: CommonArguments, unit: str = "bytes", output: str | None = None
    ) -> None:
        self.enabled = (
            not args.quiet
            and is_terminal(sys.stderr)
            # The rest of a pipeline may print to this terminal at any time, or fill it as a pager.
            and not is_piped(sys.stdout)
            and not (output and _may_reach_terminal(output))
            # It would cover deals that are being typed.
            and not (unit == "bytes" and args.reads_stdin() and is_terminal(sys.stdin))
        )
        self._unit = unit
        self._due = time.monotonic() + DELAY
        self._shown: tuple[Progress, StatusLine] | None = None
        self._showing = ExitStack()

    def update(self, label: str, done: int, size: int) -> None:
        """Shows that `done` of `size` is done, if a change is due. 0 bytes is an unknown size."""
        if not self.enabled or time.monotonic() < self._due:
            return
        self._due = time.monotonic() + PACE
        total = (size or None) if self._unit == "bytes" else size
        label = printable(label or self._unit)[-LONGEST_LABEL:]
        if self._shown is None:
            self._shown = self._open()
        progress, line = self._shown
        if not progress.task_ids:
            progress.add_task(label, completed=done, total=total)
        progress.update(progress.task_ids[0], completed=done, total=total, description=label)
        line.draw(progress)

    def clear(self) -> None:
        """Takes the bar away, so that a line can be printed. It is back after the delay."""
        self._showing.close()
        self._shown = None
        self._due = time.monotonic() + DELAY

    def _open(self) -> tuple[Progress, StatusLine]:
        """Returns Rich's bar for this unit, and the line to draw it on."""
        from rich import progress

        from .status_line import status_line

        label = progress.TextColumn("{task.description}", markup=False)
        line = progress.BarColumn()
        count = progress.TextColumn("{task.completed:,}/{task.total:,}", "progress.download")
        columns: dict[str, list[progress.ProgressColumn]] = {
            "bytes": [label, line, progress.DownloadColumn(), progress.TransferSpeedColumn()],
            "deals": [line, count, label],
            "share": [label, line, progress.TaskProgressColumn()],
        }
        bar = progress.Progress(*columns[self._unit], progress.TimeRemainingColumn())
        return bar, self._showing.enter_context(status_line())

    def __enter__(self) -> Bar:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()


def _may_reach_terminal(output: str) -> bool:
    """Whether results that go to this `-o` may scroll past, as from /dev/tty or `>(grep x)`."""
    if output == "-":
        return is_terminal(sys.stdout)
    status = status_of(output)
    if status is None or output == os.devnull:
        return False
    return stat.S_ISCHR(status.st_mode) or stat.S_ISFIFO(status.st_mode)
