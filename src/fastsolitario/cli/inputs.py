"""Opens the files named on the command line, with a progress bar."""

from __future__ import annotations

import errno
import sys
from argparse import Namespace
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager

from ..errors import InputWarning
from ..jobs import Job
from ..reading import read, results
from ..reading.sources import Source, open_source
from .output import warn
from .progress import Bar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..backend.interface import Columns

STDIN = "<stdin>"


@contextmanager
def open_input(path: str, bar: Bar) -> Iterator[Source]:
    if path == "-" and not sys.stdin:
        raise OSError(errno.EBADF, "standard input is closed")
    # Unbuffered, so that waiting for input never hides bytes that have arrived.
    file = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer) if path == "-" else path
    with open_source(file, shown(path)) as source:
        if not source.is_terminal:
            source.on_progress = lambda offset: bar.update(offset, source.size or None)
        yield source


def shown(path: str) -> str:
    return STDIN if path == "-" else path


def batches(
    args: Namespace, path: str, job: Job, streams: bool = False
) -> Generator[Columns, None, None]:
    """The job's columns for one file. Warnings are printed, or with --strict raised."""

    def on_warning(warning: InputWarning) -> None:
        if getattr(args, "strict", False):
            raise warning.as_error()
        warn(args, warning)

    with (
        Bar(args, shown(path), streams=streams) as bar,
        open_input(path, bar) as source,
        closing(read(source, job)) as events,
    ):
        yield from results(events, on_warning)
