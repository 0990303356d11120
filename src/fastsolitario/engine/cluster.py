"""The executor for a Dask cluster. Workers scan the blocks that threads would, and the client
stitches them together, so the events are those of a local run."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice

from ..errors import ClusterError, InputProblem, MissingExtra
from ..hints import Any, Progress, T
from ..parsing.blocks import Block, Scan
from ..sources.inputs import Input
from ..sources.urls import is_url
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
    except (OSError, ValueError) as error:
        raise ClusterError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client


class Cluster:
    """One run over some files. `close` cancels what is left of it."""

    def __init__(self, client: Any, resources: Resources) -> None:
        self.client = client
        self.resources = resources
        self.range_size = RANGE_CHUNKS * resources.chunk_size
        self.in_flight: set[Any] = set()
        with _failures():
            self.window = min(2 * _count_threads(client) + 1, MOST_IN_FLIGHT)

    def read(
        self, inputs: Sequence[Input], task: Task[T], on_progress: Callable[[str, int, int], None]
    ) -> Iterator[tuple[str, Iterable[T | InputProblem]]]:
        """Each input's name and events. Files that are not cut into ranges run side by side."""
        files = [self._remote(given) for given in inputs]
        begun = self._map(worker.begin, ((file, task, self.range_size) for file in files))
        for file, outcome in zip(files, begun, strict=True):
            if isinstance(outcome, int):
                scanned = self._scan(file, outcome, task, partial(on_progress, file.name))
                parser = task.new_parser(self.resources, file.name)
                outcome = stitch(parser, scanned, self.resources.chunk_size)
            yield file.name, outcome

    def _remote(self, given: Input) -> worker.Remote:
        if given.path is None:
            raise TypeError("workers need a path or a URL, not a file object")
        # A worker's working directory is not the client's.
        url = given.path if is_url(given.path) else os.path.abspath(given.path)
        return worker.Remote(
            url, given.name, self.resources.backend_name, self.resources.chunk_size
        )

    def _scan(
        self, file: worker.Remote, size: int, task: Task[T], on_progress: Progress
    ) -> Iterator[tuple[Block, Scan[T] | None]]:
        def fetch(offset: int, length: int) -> bytes:
            return bytes(next(self._map(worker.fetch, [(file, offset, length)])))

        starts = range(0, size, self.range_size)
        blocks = [Block(fetch, at, min(at + self.range_size, size)) for at in starts]
        scans = self._map(worker.scan, ((file, task, b.start, b.stop) for b in blocks))
        for block, scan in zip(blocks, scans, strict=True):
            on_progress(block.start, size)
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
