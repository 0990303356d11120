"""What runs on the workers of a Dask cluster. Each call opens its input anew."""

from __future__ import annotations

import errno
import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Generic

from ..errors import BackendError, ClusterError, InputError, MissingExtra, cause_of
from ..files.inputs import Input, Refused
from ..files.names import is_url
from ..files.parts import Part
from ..files.remote import RemoteFile, is_cached
from ..files.sources import CHANGED, Meter, Seekable, Source
from ..version import __version__
from .events import Event, Unreadable
from .jobs import Job
from .plan import Bundle
from .seams import Divisible, InPart
from .shapes import classify
from .tasks import R
from .work import read_files

LEAST_AHEAD = 1 << 16  # bytes that are fetched from a URL beyond those that are asked for
AHEAD_SHARE = 16  # a part fetches at most one in so many bytes of the next part too
STAMPED = 1024  # bytes at a file's start by which its copies are compared


class Survey(Generic[R]):
    """What a worker found an input to be: its shape, if it can be cut into parts.

    stamp: something that changes when the input does.
    """

    def __init__(self, shape: Divisible[R] | None, size: int = 0, stamp: object = None) -> None:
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


def survey(file: Input, job: Job[R]) -> Survey[R]:
    """Classifies an input. Whatever fails here shows again when it is read in order."""
    path = file.path or ""
    if is_cached(path) or not (is_url(path) or os.path.isfile(path)):
        return Survey(None)
    with suppress(InputError, OSError, MissingExtra), _opened(file) as (source, stamp):
        # A server may give no size, or no ranges.
        if source.size and source.read_at(source.size - 1, 1):
            shape = classify(file, source, job)
            if isinstance(shape, Divisible):
                return Survey(shape, source.size, stamp())
    return Survey(None)


def read(piece: Bundle, job: Job[R]) -> Iterable[Event[R] | InPart[R]]:
    """Returns the events of whole inputs."""
    events = list(read_files(piece.files, job, Meter()))
    for event in events:
        if isinstance(event, Unreadable) and not isinstance(event.file, Refused):
            event.error = _on_a_worker(event.error, event.file)
    return events


def judge(
    file: Input, stamp: object, shape: Divisible[R], part: Part
) -> Iterable[Event[R] | InPart[R]]:
    """Returns what is found in a part. A failure gives nothing, and shows again in `fetch`."""
    ahead = max((part.stop - part.start) // AHEAD_SHARE, LEAST_AHEAD)
    with suppress(OSError), _unchanged(file, stamp, ahead) as source:
        return list(shape.judge(source, part))
    return []


def fetch(file: Input, stamp: object, offset: int, size: int) -> bytes:
    """Returns stored bytes, which the join needs to read for itself."""
    try:
        with _unchanged(file, stamp) as source:
            return source.read_at(offset, size)
    except OSError as error:
        raise _on_a_worker(error, file) from None


@contextmanager
def _opened(file: Input, ahead: int = LEAST_AHEAD) -> Iterator[tuple[Source, Callable[[], object]]]:
    """Gives the input's bytes, and a function that returns its stamp."""
    path = file.path or ""
    if is_url(path):
        with closing(RemoteFile(path, file.name, in_order=False, ahead=ahead)) as remote:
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
        return status.st_size, status.st_mtime_ns, file.read(STAMPED)


@contextmanager
def _unchanged(file: Input, expected: object, ahead: int = LEAST_AHEAD) -> Iterator[Source]:
    with _opened(file, ahead) as (source, stamp):
        yield source
        if stamp() != expected:
            raise OSError(errno.EIO, f"{CHANGED}, or its copies differ in size or date")


def _on_a_worker(error: OSError, file: Input) -> OSError:
    return OSError(error.errno or errno.EIO, f"{cause_of(error)} (on a worker)", file.name)
