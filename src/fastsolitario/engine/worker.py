"""What runs on a cluster's workers. Each function's first argument is a `Remote`."""

from __future__ import annotations

import errno
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from ..errors import BackendError, ClusterError, InputError, InputProblem, MissingExtra
from ..hints import T
from ..parsing.blocks import Block, Scan
from ..sources.decoding import Decoded
from ..sources.files import SeekableFile, Source, Stream
from ..sources.inputs import Input
from ..sources.urls import RemoteFile, is_url
from ..version import __version__
from . import local
from .resources import Resources
from .tasks import Task


class Remote(NamedTuple):
    """A file, and the client's settings. With no backend named, each machine chooses its own."""

    url: str
    name: str
    backend: str | None
    chunk_size: int

    @property
    def resources(self) -> Resources:
        return Resources(self.backend, 1, self.chunk_size)

    @contextmanager
    def open(self) -> Iterator[Source]:
        if not is_url(self.url):
            with Input(self.url, self.name).open() as source:
                yield source
            return
        with closing(RemoteFile(self.url)) as file:
            try:
                source = SeekableFile(self.name, file)
            except OSError:  # the server gives no size
                source = Stream(self.name, file)
            yield source


def call(version: str, function: Callable[..., Any], file: Remote, *arguments: Any) -> Any:
    """Runs one of those below. A user's error comes back as a value, which Dask does not log."""
    if version != __version__:  # a worker may join after the check
        return ClusterError(f"a worker needs fastsolitario {version}, and has {__version__}")
    try:
        return function(file, *arguments)
    except OSError as error:
        return OSError(error.errno or errno.EIO, f"{error.strerror} (on a worker)", file.name)
    except (BackendError, InputError, MissingExtra) as error:
        return error


def begin(file: Remote, task: Task[T], range_size: int) -> int | list[T | InputProblem]:
    """The size of a file that is to be cut into ranges; or all the events of any other."""
    with file.open() as source:
        if source.size > range_size and Decoded(source, 64).is_plain:
            return source.size
        events: list[T | InputProblem] = []
        try:
            for event in local.read(source, task, file.resources):
                events.append(event)
        except InputError as error:
            events.append(error)
        return events


def scan(file: Remote, task: Task[T], start: int, stop: int) -> Scan[T] | None:
    with file.open() as source:
        return task.scan_block(file.resources, Block(source.read_at, start, stop))


def fetch(file: Remote, offset: int, size: int) -> bytes:
    with file.open() as source:
        return bytes(source.read_at(offset, size))
