"""What runs on the workers of a Dask cluster. Each call opens its input anew."""

from __future__ import annotations

import errno
import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING

from ..errors import BackendError, ClusterError, MissingExtra, cause_of
from ..files.inputs import Input, Refused
from ..files.names import is_url
from ..files.parts import Part
from ..files.remote import RemoteFile, is_cached
from ..files.sources import CHANGED, Meter, Seekable, Source
from ..version import __version__
from .events import Unreadable
from .forms import grammar_for
from .jobs import Job
from .pieces import Bundle, Whole
from .scans import Scan, scan_part
from .shapes import Divisible, Sequential, Shape, classify
from .tasks import R
from .tokens import GLANCE
from .work import work

if TYPE_CHECKING:
    from .events import Event


class Survey:
    """What a worker found an input to be. Its `stamp` changes when the input does."""

    def __init__(self, shape: Shape, size: int = 0, stamp: object = None) -> None:
        self.shape = shape
        self.size = size
        self.stamp = stamp


def call(version: str, function: Callable[[], object]) -> bytes:
    """Returns the function's result, pickled. A user's error is a result, which Dask does not log.

    It is pickled whole, since Dask would take a short list apart, and so copy what it shares.
    """
    try:
        if version != __version__:  # a worker may join after the client has checked
            raise ClusterError(f"a worker needs fastsolitario {version}, and has {__version__}")
        return pickle.dumps(function())
    except (BackendError, MissingExtra, OSError) as error:
        return pickle.dumps(error)


def survey(file: Input, job: Job[R]) -> Survey:
    """Classifies an input. Whatever fails here shows again when it is read in order."""
    path = file.path or ""
    if is_cached(path) or not (is_url(path) or os.path.isfile(path)):
        return Survey(Sequential())
    with suppress(OSError, MissingExtra), _opened(file) as (source, stamp):
        # A server may give no size, or no ranges.
        if source.size and source.read_at(source.size - 1, 1):
            return Survey(classify(file, source, job), source.size, stamp())
    return Survey(Sequential())


def read(piece: Bundle | Whole, job: Job[R]) -> Iterable[Event[R] | Scan[R]]:
    """Returns the events of whole inputs."""
    events = list(work(job, Meter(), piece))
    for event in events:
        if isinstance(event, Unreadable) and not isinstance(event.file, Refused):
            event.error = _on_a_worker(event.error, event.file)
    return events


def scan(
    file: Input, stamp: object, shape: Divisible, part: Part, job: Job[R]
) -> Iterable[Event[R] | Scan[R]]:
    """Returns the scans of a part. A failure gives none, and shows again in `fetch`."""
    with suppress(OSError), _unchanged(file, stamp) as source:
        return list(scan_part(source, part, grammar_for(job, shape.layout)))
    return []


def fetch(file: Input, stamp: object, offset: int, size: int) -> bytes:
    """Returns stored bytes, which the join needs to read for itself."""
    try:
        with _unchanged(file, stamp) as source:
            return source.read_at(offset, size)
    except OSError as error:
        raise _on_a_worker(error, file) from None


@contextmanager
def _opened(file: Input) -> Iterator[tuple[Source, Callable[[], object]]]:
    """Gives the input's bytes, and a function that returns its stamp."""
    path = file.path or ""
    if is_url(path):
        with closing(RemoteFile(path, file.name, in_order=False)) as remote:
            source = Seekable(remote, file.name, 0, remote.seek(0, os.SEEK_END), Meter())
            yield source, lambda: (source.size, remote.stamp())
        return
    with file.open(Meter()) as contents:
        if not isinstance(contents, Source):
            raise OSError(errno.EIO, CHANGED)
        yield contents, lambda: _local_stamp(path)


def _local_stamp(path: str) -> object:
    """It leaves out the inode, since each worker may have a copy of its own."""
    with open(path, "rb") as file:
        status = os.fstat(file.fileno())
        return status.st_size, status.st_mtime_ns, file.read(GLANCE)


@contextmanager
def _unchanged(file: Input, expected: object) -> Iterator[Source]:
    with _opened(file) as (source, stamp):
        yield source
        if stamp() != expected:
            raise OSError(errno.EIO, f"{CHANGED}, or its copies differ in size or date")


def _on_a_worker(error: OSError, file: Input) -> OSError:
    return OSError(error.errno or errno.EIO, f"{cause_of(error)} (on a worker)", file.name)
