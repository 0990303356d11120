"""What runs on a cluster's workers."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, NamedTuple

from ..errors import BackendError, ClusterError, InputError, InputProblem, MissingExtra, cause_of
from ..hints import T
from ..parsing.blocks import Block, Scan
from ..sources.files import SeekableFile, Source
from ..sources.inputs import Input
from ..sources.paths import is_url
from ..sources.signatures import TAR_START, format_of, is_tar
from ..sources.urls import CACHES, RemoteFile
from ..version import __version__
from . import dispatch
from .resources import Resources
from .tasks import Task


class Remote(NamedTuple):
    """A file, and the client's settings. With no backend named, each machine chooses its own."""

    url: str
    name: str
    column: str | None
    backend: str | None
    chunk_size: int

    @property
    def resources(self) -> Resources:
        return Resources(self.backend, 1, self.chunk_size)

    @contextmanager
    def open_ranges(self) -> Iterator[tuple[Source, Callable[[], object]]]:
        """The file, and a function whose answer changes when the file does."""
        if is_url(self.url):
            with closing(RemoteFile(self.url, in_order=False)) as file:
                yield SeekableFile(self.name, file), file.stamp
        else:
            with Input(self.url, self.name).open() as source:
                yield source, self._stamp

    def _stamp(self) -> object:
        status = os.stat(self.url)
        return status.st_size, status.st_mtime_ns, status.st_ino


class Ranged(NamedTuple):
    """A plain file that is large enough to be cut into ranges, as it was when the run began."""

    size: int
    stamp: object


class Whole(NamedTuple):
    """A file that one task has read: its name, its `Input.inner`, and all its events."""

    name: str
    inner: str | None
    events: list[Any]


def call(version: str, function: Callable[..., Any], file: Remote, *arguments: Any) -> Any:
    """Runs one of those below. A user's error comes back as a value, which Dask does not log."""
    if version != __version__:  # a worker may join after the check
        return ClusterError(f"a worker needs fastsolitario {version}, and has {__version__}")
    try:
        return function(file, *arguments)
    except OSError as error:
        return _on_a_worker(error, file.name)
    except (BackendError, InputError, MissingExtra) as error:
        return error


def begin(file: Remote, task: Task[T], range_size: int, expand: bool) -> Ranged | list[Whole]:
    if (ranged := _measure(file)) and ranged.size > range_size:
        return ranged
    given, read = Input(file.url, file.name, file.column), []
    try:
        for member in given.members() if expand else [given]:
            read.append(Whole(member.name, member.inner, _events(member, task, file.resources)))
    except InputError as error:  # the archive itself is damaged
        read.append(Whole(file.name, None, [error]))
    return read


def scan(file: Remote, ranged: Ranged, task: Task[T], start: int, stop: int) -> Scan[T] | None:
    with _unchanged(file, ranged) as source:
        return task.scan_block(file.resources, Block(source.read_at, start, stop))


def fetch(file: Remote, ranged: Ranged, offset: int, size: int) -> bytes:
    with _unchanged(file, ranged) as source:
        return bytes(source.read_at(offset, size))


def _measure(file: Remote) -> Ranged | None:
    is_cached = set(file.url.split("::")) & set(CACHES)  # each range would fetch all of it
    if file.column is None and not is_cached and (is_url(file.url) or os.path.isfile(file.url)):
        # A server may give no size, or no ranges. Any other failure shows again in a plain read.
        with suppress(OSError), file.open_ranges() as (source, stamp):
            ranged = Ranged(source.size, stamp())
            if source.size > TAR_START and source.read_at(source.size - 1, 1):
                start = bytes(source.read_at(0, TAR_START))
                return None if format_of(start) or is_tar(start) else ranged
    return None


def _events(given: Input, task: Task[T], resources: Resources) -> list[T | Exception]:
    events: list[T | Exception] = []
    try:
        with given.open() as source:
            for event in dispatch.read(source, given.column, task, resources):
                events.append(event)
                if isinstance(event, InputError):
                    break
    except InputProblem as error:
        events.append(error)
    except OSError as error:
        events.append(_on_a_worker(error, given.name))
    return events


@contextmanager
def _unchanged(file: Remote, ranged: Ranged) -> Iterator[Source]:
    with file.open_ranges() as (source, stamp):
        yield source
        if Ranged(source.size, stamp()) != ranged:
            raise OSError(errno.EIO, "the file changed while it was being read")


def _on_a_worker(error: OSError, name: str) -> OSError:
    return OSError(error.errno or errno.EIO, f"{cause_of(error)} (on a worker)", name)
