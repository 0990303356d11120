"""Does the work on a Dask cluster. The plan and the join stay with the client, which need not see
the files. The functions at the end of this module are those that run on workers."""

from __future__ import annotations

import errno
import os
import pickle
import pkgutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import islice, tee
from typing import Any, cast

from ..errors import BackendError, ClusterError, MissingExtra, cause_of
from ..files.inputs import Input, Listing
from ..files.names import CACHES, RemoteFile, anchored, as_descriptor, is_url, local_file
from ..files.parts import Cuts, Part
from ..files.sources import CHANGED, Meter, Seekable, Source
from ..version import __version__
from .plan import Bundle, Piece, Share, Sizes, Split, find_split, plan
from .scans import Scan
from .tasks import Job
from .tokens import GLANCE
from .work import read_files, scan_share

RANGE_CHUNKS = 128  # chunks in a task: enough that scheduling it costs little
MOST_IN_FLIGHT = 1024
TIMEOUT = 5  # seconds to reach the scheduler, and again to find a worker

Call = tuple[Any, ...]  # a function, and its arguments
Stamp = tuple[int, object]  # a file's size, and whatever else changes when the file does


@contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtra.needed_for("a cluster", "dask") from None
    try:
        client = Client(address, timeout=TIMEOUT, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:  # Dask has many kinds, for a bad address or missing certificates
        hint = "; see distributed.comm.tls in Dask's configuration" * address.startswith("tls:")
        raise ClusterError(f"cannot reach a Dask scheduler at {address}: {error}{hint}") from None
    with client:
        yield client


class Cluster:
    """One run over some files. `close` cancels what is left of it."""

    def __init__(self, client: Any, job: Job, meter: Meter) -> None:
        self.client, self.job, self.meter = client, job, meter
        self.in_flight: set[Any] = set()
        with _failures():
            self.threads = _count_threads(client)

    def work(self, listing: Listing) -> Iterator[tuple[Piece, Iterator[Any]]]:
        """Each piece, with its results."""
        size = RANGE_CHUNKS * self.job.resources.chunk_size
        examined = self._examine(list(map(_for_workers, listing)), size)
        ours, theirs = tee(plan(examined, Sizes(listing.size, self.threads, size, size)))
        for results, piece in zip(self.map(map(self._call_for, theirs)), ours, strict=True):
            if isinstance(piece, Share):
                self.meter.done += piece.part.stop - piece.part.start
            elif isinstance(piece, Bundle):
                self.meter.done += sum(max(file.size, 0) for file in piece)
            yield piece, iter(results)

    def _examine(self, files: list[Input], large: int) -> Iterator[Input | Split]:
        """Workers look at each file that the client does not know to be small."""
        small = range(min(large, 8 * self.job.resources.chunk_size) + 1)
        surveys = self.map((_survey, one, self.job) for one in files if one.size not in small)
        for file in files:
            if file.size not in small and (found := next(surveys)):
                yield Split(file, _Far(self, file, found[0]), *found[1:])
            else:
                yield file

    def _call_for(self, piece: Piece) -> Call:
        if isinstance(piece, Bundle):
            return _read, piece, self.job
        split, part = cast(Share, piece).split, cast(Share, piece).part
        stamp = cast(_Far, split.source).stamp
        return _scan, split.file, stamp, part, split.layout, self.job

    def close(self) -> None:
        with suppress(Exception):  # a lost scheduler has nothing left to cancel
            self.client.cancel(list(self.in_flight))

    def map(self, calls: Iterator[Call]) -> Iterator[Any]:
        """The results in order, with about two of them unclaimed for each thread."""
        # Impure, so that Dask never answers from an earlier run on a file that has since changed.
        submit = partial(self.client.submit, _call, __version__, pure=False)
        window = min(2 * self.threads + 1, MOST_IN_FLIGHT)
        waiting: deque[Any] = deque()
        while True:
            for call in islice(calls, window - len(waiting)):
                with _failures():
                    waiting.append(submit(*call))
                self.in_flight.add(waiting[-1])
            if not waiting:
                return
            with _failures():
                result = pickle.loads(waiting[0].result())
            self.in_flight.remove(waiting.popleft())
            if isinstance(result, Exception):
                raise result
            yield result


class _Far(Source):
    """A file that workers read for the client."""

    def __init__(self, cluster: Cluster, file: Input, stamp: Stamp) -> None:
        super().__init__(stamp[0], Meter())
        self.cluster, self.file, self.stamp = cluster, file, stamp

    def read_at(self, offset: int, size: int) -> bytes:
        return bytes(next(self.cluster.map(iter([(_fetch, self.file, self.stamp, offset, size)]))))


def _for_workers(file: Input) -> Input:
    if isinstance(file.given, Exception):
        return file
    if file.path is None:
        raise TypeError("workers need a path or a URL, not a file object")
    if as_descriptor(local_file(file.path) or ""):
        raise ClusterError(f"{file.name}: workers can read only regular files and URLs")
    return Input(anchored(file.path), file.name, file.inner, file.size)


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
    try:
        client.wait_for_workers(1, timeout=TIMEOUT)
    except TimeoutError:
        raise ClusterError("the Dask cluster has no workers") from None
    # Every Python has this function. One of ours would need the package there, or would travel
    # as bytecode, which crashes another version of Python.
    question = pkgutil.resolve_name, "fastsolitario:__version__"
    workers = client.run(*question, on_error="return")
    machines = {f"the worker at {address}": found for address, found in workers.items()}
    try:  # the scheduler unpickles tasks, so it needs the package too
        machines["the scheduler"] = client.run_on_scheduler(*question)
    except (ImportError, AttributeError) as error:
        machines["the scheduler"] = error
    for machine, found in machines.items():
        if found != __version__ and not isinstance(found, OSError):  # one that left does no harm
            found = f"version {found}" if isinstance(found, str) else "none"
            raise ClusterError(f"{machine} needs fastsolitario {__version__}, and has {found}")
    return max(sum(client.nthreads().values()), 1)


def _call(version: str, function: Callable[..., Any], *arguments: Any) -> bytes:
    """A user's error comes back as a value, which Dask does not log.

    The result is pickled whole. Dask would take a short list apart, and so copy what it shares.
    """
    try:
        if version != __version__:  # a worker may join after the check
            raise ClusterError(f"a worker needs fastsolitario {version}, and has {__version__}")
        return pickle.dumps(function(*arguments))
    except (BackendError, MissingExtra, OSError) as error:
        return pickle.dumps(error)


def _survey(file: Input, job: Job) -> tuple[Stamp, Cuts, Any] | None:
    path = file.path or ""
    is_cached = set(path.split("::")) & set(CACHES)  # each range would fetch all of it
    if not is_cached and (is_url(path) or os.path.isfile(path)):
        # A server may give no size, or no ranges. Any other failure shows again in a plain read.
        with suppress(OSError, MissingExtra), _opened(file) as (source, stamp):
            has_ranges = source.size and source.read_at(source.size - 1, 1)
            if has_ranges and (split := find_split(file, source, job)):
                return stamp(), split.cuts, split.layout
    return None


def _read(files: Iterable[Input], job: Job) -> list[tuple[Input, Any]]:
    return [
        (file, _on_a_worker(event, file) if isinstance(event, OSError) else event)
        for file, event in read_files(files, job, Meter())
    ]


def _scan(file: Input, stamp: Stamp, part: Part, layout: Any, job: Job) -> list[Scan]:
    with suppress(OSError), _unchanged(file, stamp) as source:  # it shows again in `_fetch`
        return list(scan_share(Split(file, source, part.cuts, layout), part, job))
    return []


def _fetch(file: Input, stamp: Stamp, offset: int, size: int) -> bytes:
    try:
        with _unchanged(file, stamp) as source:
            return source.read_at(offset, size)
    except OSError as error:
        raise _on_a_worker(error, file) from None


@contextmanager
def _opened(file: Input) -> Iterator[tuple[Source, Callable[[], Stamp]]]:
    if is_url(path := file.path or ""):
        with closing(RemoteFile(path, in_order=False)) as remote:
            source = Seekable(remote, file.name, 0, remote.seek(0, os.SEEK_END), Meter())
            yield source, lambda: (source.size, remote.stamp())
        return

    def stamp() -> Stamp:
        """Without the inode, since each worker may have a copy of its own."""
        with open(path, "rb") as again:
            status = os.fstat(again.fileno())
            return status.st_size, (status.st_mtime_ns, again.read(GLANCE))

    with file.open(Meter()) as opened:
        if not isinstance(opened, Source):
            raise OSError(errno.EIO, CHANGED)
        yield opened, stamp


@contextmanager
def _unchanged(file: Input, expected: Stamp) -> Iterator[Source]:
    with _opened(file) as (source, stamp):
        yield source
        if stamp() != expected:
            raise OSError(errno.EIO, f"{CHANGED}, or its copies differ in size or date")


def _on_a_worker(error: OSError, file: Input) -> OSError:
    if isinstance(file.given, OSError):  # the client found it
        return error
    return OSError(error.errno or errno.EIO, f"{cause_of(error)} (on a worker)", file.name)
