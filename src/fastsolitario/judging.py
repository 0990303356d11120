"""Judges text: the library's face of the reader."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Generator, Iterator
from contextlib import closing

from .deals import Deals
from .errors import InputWarning
from .jobs import Job, Read
from .reading import read, results
from .reading.sources import Memory, open_source
from .verdicts import Verdicts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from .backend.interface import Columns, Text
    from .reading.sources import Readable


def judge_text(
    text: str | ReadableBuffer,
    *,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
) -> Verdicts:
    """Judges the contents of an input file."""
    job = Job(backend, threads, details)
    if isinstance(text, str):
        data: Text = text.encode(errors="surrogatepass")
    elif isinstance(text, bytes):
        data = text
    else:
        view = memoryview(text)
        data = view.cast("B") if view.c_contiguous and view.nbytes else view.tobytes()
    return Verdicts(*job.collect(results(read(Memory("<text>", data), job), _warn)))


def judge_file(
    source: Readable,
    *,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
    client: object = None,
) -> Verdicts:
    """Judges a path, an fsspec URL or a binary file object; with `client`, on a Dask cluster."""
    job = Job(backend, threads, details)
    return Verdicts(*job.collect(_batches(source, job, client)))


def iter_verdicts(
    source: Readable,
    *,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
    client: object = None,
) -> Generator[Verdicts, None, None]:
    """Like `judge_file`, batch by batch in constant memory. All before a fault are yielded."""
    job = Job(backend, threads, details)
    return (Verdicts(*columns) for columns in _batches(source, job, client))


def read_deals(
    source: Readable, *, threads: int | None = None, backend: str | None = None
) -> Deals:
    """The deals of a path, an fsspec URL or a binary file object, checked but not played."""
    job = Read(backend, threads)
    return Deals(*job.collect(_batches(source, job)))


def _batches(source: Readable, job: Job, client: object = None) -> Iterator[Columns]:
    if client is None:
        with open_source(source) as opened, closing(read(opened, job)) as events:
            yield from results(events, _warn)
        return
    from .cluster import Cluster

    if not isinstance(source, str | bytes | os.PathLike):
        raise TypeError("workers need a path or a URL, not a file object")
    with closing(Cluster(client, [os.fsdecode(source)], job)) as cluster:
        yield from results(cluster.read_next(), _warn)


def _warn(warning: InputWarning) -> None:
    """Warns in the name of the first caller outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(f"{__package__}."):
        level, frame = level + 1, frame.f_back
    warnings.warn(warning, stacklevel=level)
