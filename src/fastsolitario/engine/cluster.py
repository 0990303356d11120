"""The executor for a Dask cluster. Workers scan the blocks that threads would, and the client
stitches them together, so the events are those of a local run."""

import pkgutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice

from ..errors import ClusterError, InputProblem, MissingExtra
from ..hints import Any, T
from ..parsing.blocks import Block, Scan
from ..sources.inputs import Input
from ..sources.paths import anchored, as_descriptor, local_file
from ..version import __version__
from . import worker
from .resources import Resources
from .stitching import stitch
from .tasks import Task

RANGE_CHUNKS = 128  # chunks in a task: enough that scheduling it costs little
MOST_IN_FLIGHT = 1024
TIMEOUT = 5  # seconds to reach the scheduler, and again to find a worker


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

    def __init__(
        self, client: Any, resources: Resources, on_progress: Callable[[str, int, int], None]
    ) -> None:
        self.client = client
        self.resources = resources
        self.on_progress = on_progress
        self.range_size = RANGE_CHUNKS * resources.chunk_size
        self.in_flight: set[Any] = set()
        with _failures():
            self.window = min(2 * _count_threads(client) + 1, MOST_IN_FLIGHT)

    def read(
        self, inputs: Iterable[Input], task: Task[T], expand: bool
    ) -> Iterator[tuple[Input, Iterable[T | InputProblem]]]:
        """Each file and its events. Those that are not cut into ranges run side by side."""
        files = []
        for given in inputs:
            listed = list(given.members()) if expand and given.is_folder() else [given]
            files += [(file, self._remote(file)) for file in listed]
        calls = (
            (remote, task, self.range_size, expand and not file.inner) for file, remote in files
        )
        for (file, remote), begun in zip(files, self._map(worker.begin, calls), strict=True):
            if isinstance(begun, worker.Ranged):
                parser = task.new_parser(self.resources, file.name)
                scans = self._scan(remote, begun, task)
                events = stitch(parser, scans, self.resources.chunk_size)
                yield file, events
            else:
                for name, inner, listed_events in begun:
                    yield Input(name, inner=inner or file.inner), listed_events

    def _remote(self, given: Input) -> worker.Remote:
        if given.path is None and not given.inner:
            raise TypeError("workers need a path or a URL, not a file object")
        if given.path is None or as_descriptor(local_file(given.path) or ""):
            raise ClusterError(f"{given.name}: workers can read only regular files and URLs")
        settings = self.resources.backend_name, self.resources.chunk_size
        return worker.Remote(anchored(given.path), given.name, given.column, *settings)

    def _scan(
        self, file: worker.Remote, ranged: worker.Ranged, task: Task[T]
    ) -> Iterator[tuple[Block, Scan[T] | None]]:
        def fetch(offset: int, length: int) -> bytes:
            return bytes(next(self._map(worker.fetch, [(file, ranged, offset, length)])))

        starts = range(0, ranged.size, self.range_size)
        blocks = [Block(fetch, at, min(at + self.range_size, ranged.size)) for at in starts]
        scans = self._map(worker.scan, ((file, ranged, task, b.start, b.stop) for b in blocks))
        for block, scan in zip(blocks, scans, strict=True):
            self.on_progress(file.name, block.start, ranged.size)
            yield block, scan

    def close(self) -> None:
        with suppress(Exception):  # a lost scheduler has nothing left to cancel
            self.client.cancel(list(self.in_flight))

    def _map(self, function: Callable[..., Any], calls: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
        """The function's results in order, with at most `window` of them unclaimed."""
        # Impure, so that Dask never answers from an earlier run on a file that has since changed.
        submit = partial(self.client.submit, worker.call, __version__, function, pure=False)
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
