"""Reads the files named on the command line, here or on a cluster, with a progress bar."""

from __future__ import annotations

import errno
import sys
from argparse import Namespace
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

from ..errors import InputWarning
from ..jobs import Job
from ..reading import read, results
from ..reading.sources import Source, open_source
from .arguments import UsageError
from .output import warn
from .progress import Bar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..backend.interface import Columns
    from ..reading.parser import Event


def shown(path: str) -> str:
    return "<stdin>" if path == "-" else path


@contextmanager
def open_input(path: str, bar: Bar) -> Iterator[Source]:
    if path == "-" and not sys.stdin:
        raise OSError(errno.EBADF, "standard input is closed")
    # Unbuffered, so that waiting for input never hides bytes that have arrived.
    file = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer) if path == "-" else path
    with open_source(file, shown(path)) as source:
        bar.label = shown(path)
        if not source.is_terminal:
            source.on_progress = lambda offset: bar.update(offset, source.size or None)
        yield source


@contextmanager
def read_files(
    args: Namespace, paths: Sequence[str], job: Job, streams: bool = False
) -> Iterator[Iterator[tuple[str, Iterator[Columns]]]]:
    """Each file's name and the job's columns for it. Warnings are printed or, if strict, raised."""

    def on_warning(warning: InputWarning) -> None:
        if getattr(args, "strict", False):
            raise warning.as_error()
        warn(args, warning)

    reader = _on_cluster if getattr(args, "scheduler", None) else _here
    with Bar(args, streams=streams) as bar, closing(reader(args, paths, job, bar)) as files:
        yield ((name, results(events, on_warning)) for name, events in files)


def _here(
    args: Namespace, paths: Sequence[str], job: Job, bar: Bar
) -> Generator[tuple[str, Iterable[Event]], None, None]:
    for path in paths:
        with open_input(path, bar) as source, closing(read(source, job)) as events:
            yield source.name, events


def _on_cluster(
    args: Namespace, paths: Sequence[str], job: Job, bar: Bar
) -> Generator[tuple[str, Iterable[Event]], None, None]:
    import logging

    from ..cluster import Cluster, connect
    from .interrupts import insistent_ctrl_c

    if "-" in paths:
        raise UsageError("workers cannot read standard input: give --scheduler a path or a URL")
    logging.disable()  # Dask logs tracebacks of failures that reach us as errors anyway
    with (
        insistent_ctrl_c(),
        connect(args.scheduler) as client,
        closing(Cluster(client, paths, job)) as cluster,
    ):
        for path in paths:
            bar.label = path
            yield path, cluster.read_next(bar.update)
