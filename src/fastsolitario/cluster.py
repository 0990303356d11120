"""Reads files on a Dask cluster: workers scan the blocks that threads would, and the
client's parser joins them, so the events are those of a local run."""

from __future__ import annotations

import errno
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from .errors import BackendError, InputError, MissingExtra
from .jobs import Job
from .reading import read
from .reading.blocks import Block, Scan, offer, scan_block
from .reading.decoding import Decoded
from .reading.parser import Parser
from .reading.sources import SeekableFile, Source, Stream, open_source
from .reading.urls import RemoteFile, is_url
from .version import __version__

if TYPE_CHECKING:
    from .reading.parser import Event

RANGE_CHUNKS = 128  # chunks in a task: enough that scheduling it costs little
MOST_IN_FLIGHT = 1024
TIMEOUT = 5  # seconds to reach the scheduler, and again to find a worker


class ClusterError(OSError):
    """The cluster cannot do the work."""


@contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtra.needed_for("a cluster", "dask") from None
    try:
        client = Client(address, timeout=TIMEOUT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ClusterError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client


class Cluster:
    """One run over some files. Call `read_next` once for each, and `close` at the end."""

    def __init__(self, client: Any, paths: Sequence[str], job: Job) -> None:
        self.client = client
        self.job = job
        self.in_flight: set[Any] = set()
        with _failures():
            self.window = min(2 * _count_threads(client) + 1, MOST_IN_FLIGHT)
        # A worker's working directory is not the client's.
        files = [(path if is_url(path) else os.path.abspath(path), path) for path in paths]
        self.files = zip(files, self._map(_open, ((*file, job) for file in files)), strict=True)

    def read_next(
        self, on_progress: Callable[[int, int], None] = lambda done, total: None
    ) -> Iterator[Event]:
        (url, name), opened = next(self.files)
        if isinstance(opened, list):
            yield from opened
            return

        def fetch(offset: int, size: int) -> bytes:
            return bytes(next(self._map(_fetch, [(url, name, offset, size)])))

        def scans() -> Iterator[tuple[Block, Scan | None]]:
            step = RANGE_CHUNKS * self.job.chunk_size
            starts = range(0, opened, step)
            tasks = ((url, name, at, min(at + step, opened), self.job) for at in starts)
            for at, scan in zip(starts, self._map(_scan, tasks), strict=True):
                on_progress(at, opened)
                yield Block(fetch, at, min(at + step, opened)), scan

        yield from Parser(self.job, name, offer(scans(), self.job.chunk_size)).events()

    def close(self) -> None:
        with suppress(Exception):  # a lost scheduler has nothing left to cancel
            self.client.cancel(list(self.in_flight))

    def _map(self, task: Callable[..., Any], calls: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
        """The task's results in order, with at most `window` of them unclaimed."""
        # Impure, so that Dask never answers from an earlier run on a file that has since changed.
        submit = partial(self.client.submit, _same_version, __version__, task, pure=False)
        calls = iter(calls)
        waiting: deque[Any] = deque()
        while True:
            with _failures():
                for arguments in islice(calls, self.window - len(waiting)):
                    waiting.append(submit(*arguments))
                    self.in_flight.add(waiting[-1])
                if not waiting:
                    return
                result = waiting[0].result()
            self.in_flight.remove(waiting.popleft())
            if isinstance(result, Exception):
                raise result
            yield result


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except ClusterError:
        raise
    except Exception as error:  # Dask has many kinds, for lost workers and lost connections
        raise ClusterError(f"the cluster failed: {type(error).__name__}: {error}") from error


def _count_threads(client: Any) -> int:
    """The workers' threads, once every machine is known to have this version."""

    def installed() -> str:  # nested, so that it travels as code and needs nothing installed
        try:
            return f"version {__import__('fastsolitario').__version__}"
        except ImportError:
            return "none"

    try:
        client.wait_for_workers(1, timeout=TIMEOUT)
    except TimeoutError:
        raise ClusterError("the Dask cluster has no workers") from None
    workers = client.run(installed, on_error="ignore")
    machines = {f"the worker at {address}": found for address, found in workers.items()}
    # The scheduler unpickles tasks, so it needs the package too.
    for machine, found in {**machines, "the scheduler": client.run_on_scheduler(installed)}.items():
        if found != f"version {__version__}":
            raise ClusterError(f"{machine} needs fastsolitario {__version__}, and has {found}")
    return max(sum(client.nthreads().values()), 1)


# The rest runs on workers.


def _same_version(version: str, task: Callable[..., Any], *arguments: Any) -> Any:
    """Runs a task. An error of the user's comes back as a value, which Dask does not log."""
    if version != __version__:  # a worker may join after the check
        return ClusterError(f"a worker needs fastsolitario {version}, and has {__version__}")
    try:
        return task(*arguments)
    except OSError as error:
        return OSError(error.errno or errno.EIO, f"{error.strerror} (on a worker)", arguments[1])
    except (BackendError, InputError, MissingExtra) as error:
        return error


@contextmanager
def _source(url: str, name: str) -> Iterator[Source]:
    if not is_url(url):
        with open_source(url, name) as source:
            yield source
        return
    with closing(RemoteFile(url)) as file:
        try:
            source = SeekableFile(name, file)
        except OSError:  # the server gives no size
            source = Stream(name, file)
        yield source


def _open(url: str, name: str, job: Job) -> int | list[Event]:
    """The size of a file that is to be cut into ranges; or all the events of any other."""
    job.threads = 1
    with _source(url, name) as source:
        if source.size > RANGE_CHUNKS * job.chunk_size and Decoded(source, 64).is_plain:
            return source.size
        events: list[Event] = []
        try:
            for event in read(source, job):
                events.append(event)
        except InputError as error:
            events.append(error)
        return events


def _scan(url: str, name: str, start: int, stop: int, job: Job) -> Scan | None:
    with _source(url, name) as source:
        return scan_block(job, Block(source.read_at, start, stop))


def _fetch(url: str, name: str, offset: int, size: int) -> bytes:
    with _source(url, name) as source:
        return bytes(source.read_at(offset, size))
