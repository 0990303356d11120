"""Has the work done on a Dask cluster, by the functions of `remote_work.py`.

The plan and the join stay with the client, which need not be able to see the inputs.
"""

from __future__ import annotations

import pickle
import pkgutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice, tee
from typing import TYPE_CHECKING, Generic, TypeVar

from ..errors import ClusterError, MissingExtra
from ..files.inputs import Input, ListedFile, NamedFile, Refused
from ..files.listing import Listing
from ..files.names import anchored, as_descriptor, local_file
from ..files.redacting import redact_text, redact_url
from ..files.sources import Meter, Source
from ..version import __version__
from . import remote_work
from .jobs import Job
from .plan import Bundle, Examined, Piece, Share, Sizes, Split, plan
from .remote_work import Survey
from .tasks import R

if TYPE_CHECKING:
    from distributed import Client, Future

    from .events import Event
    from .seams import InPart
    from .work import WorkedPiece

U = TypeVar("U")

RANGE_CHUNKS = 128  # chunks in a task: enough that scheduling it costs little
SMALL_CHUNKS = 8  # in an input that is bundled without a survey
MOST_IN_FLIGHT = 1024
TIMEOUT = 5  # seconds to reach the scheduler, and again to find a worker


@contextmanager
def connect(address: str) -> Iterator[Client]:
    """Gives a client of the scheduler at that address. Raises `ClusterError` if there is none."""
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtra.needed_for("a cluster", "dask") from None
    try:
        client = Client(address, timeout=TIMEOUT, set_as_default=False)
    except Exception as error:  # Dask has many kinds, for a bad address or missing certificates
        url = address if "://" in address else f"tcp://{address}"  # as Dask reads it
        cause = redact_text(str(error), url)
        reason = f"cannot reach a Dask scheduler at {redact_url(url)}: {cause}"
        if address.startswith("tls:"):
            reason += "; see distributed.comm.tls in Dask's configuration"
        raise ClusterError(reason) from None
    with client:
        yield client


class Cluster(Generic[R]):
    """One run over some inputs. `close` cancels what is left of it."""

    def __init__(self, client: Client, job: Job[R], meter: Meter) -> None:
        self._client = client
        self._job = job
        self._meter = meter
        self._in_flight: set[Future[bytes]] = set()
        with _failures():
            self._threads = _count_threads(client)

    def work(self, listing: Listing) -> Iterator[WorkedPiece[R]]:
        """Yields each piece, with what the work on it gave."""
        size = RANGE_CHUNKS * self._job.resources.chunk_size
        examined = self._examine(list(map(_for_workers, listing)))
        to_send, sent = tee(plan(examined, Sizes(listing.size, self._threads, size, size)))
        for found, piece in zip(self.map(map(self._call_for, to_send)), sent, strict=True):
            self._meter.done += _size_of(piece)
            yield piece, iter(found)

    def map(self, calls: Iterator[Callable[[], U]]) -> Iterator[U]:
        """Yields the results in order, with about two of them unclaimed for each thread."""
        window = min(2 * self._threads + 1, MOST_IN_FLIGHT)
        waiting: deque[Future[bytes]] = deque()
        while True:
            for call in islice(calls, window - len(waiting)):
                waiting.append(self._submit(call))
            if not waiting:
                return
            with _failures():
                result: U | Exception = pickle.loads(waiting[0].result())
            self._in_flight.remove(waiting.popleft())
            if isinstance(result, Exception):
                raise result
            yield result

    def close(self) -> None:
        with suppress(Exception):  # a lost scheduler has nothing left to cancel
            self._client.cancel(list(self._in_flight))

    def _submit(self, call: Callable[[], object]) -> Future[bytes]:
        with _failures():
            # Impure, so that Dask never answers from an earlier run on a file that has changed.
            future: Future[bytes] = self._client.submit(
                remote_work.call, __version__, call, pure=False
            )
        self._in_flight.add(future)
        return future

    def _examine(self, files: list[Input]) -> Iterator[Examined[R]]:
        """Workers classify each input that the client does not know to be small."""
        small = min(RANGE_CHUNKS, SMALL_CHUNKS) * self._job.resources.chunk_size

        def needs_survey(file: Input) -> bool:
            return isinstance(file, NamedFile) or file.size > small

        large = (file for file in files if isinstance(file, Input) and needs_survey(file))
        surveys = self.map(partial(remote_work.survey, file, self._job) for file in large)
        for file in files:
            if not needs_survey(file):
                yield file
                continue
            survey = next(surveys)
            if survey.shape:
                survey.shape.take_job(self._job)
                yield Split(file, _FarSource(self, file, survey), survey.shape, ExitStack())
            else:
                yield Bundle([file])

    def _call_for(self, piece: Piece[R]) -> Callable[[], Iterable[Event[R] | InPart[R]]]:
        if isinstance(piece, Bundle):
            return partial(remote_work.read, piece, self._job)
        assert isinstance(piece, Share)  # the client reads nothing itself
        split = piece.split
        assert isinstance(split.source, _FarSource)
        stamp = split.source.stamp
        return partial(remote_work.judge, split.file, stamp, split.shape, piece.part)


class _FarSource(Source):
    """An input's bytes, which workers read for the client."""

    def __init__(self, cluster: Cluster[R], file: Input, survey: Survey[R]) -> None:
        super().__init__(survey.size, Meter())
        self.stamp = survey.stamp
        self._map = cluster.map
        self._file = file

    def read_at(self, offset: int, size: int) -> bytes:
        call = partial(remote_work.fetch, self._file, self.stamp, offset, size)
        return next(self._map(iter([call])))


def _for_workers(file: Input) -> Input:
    """Returns the input with a path that means the same on a worker."""
    if isinstance(file, Refused):
        return file
    if file.path is None:
        raise TypeError("workers need a path or a URL, not a file object")
    if as_descriptor(local_file(file.path) or ""):
        raise ClusterError(f"{file.name}: workers can read only regular files and URLs")
    if isinstance(file, ListedFile):
        return type(file)(anchored(file.path), file.name, file.inner, file.size)
    return NamedFile(anchored(file.path), file.name, file.inner)


def _size_of(piece: Piece[R]) -> int:
    """The stored bytes in a piece, as far as the client knows them."""
    if isinstance(piece, Share):
        return piece.part.stop - piece.part.start
    return sum(file.size for file in piece.files) if isinstance(piece, Bundle) else 0


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except ClusterError:
        raise
    except Exception as error:  # Dask has many kinds, for lost workers and lost connections
        cause = redact_text(str(error))
        raise ClusterError(f"the cluster failed: {type(error).__name__}: {cause}") from None


def _count_threads(client: Client) -> int:
    """Returns how many threads the workers have, once every machine is known to be fit."""
    try:
        client.wait_for_workers(1, timeout=TIMEOUT)
    except TimeoutError:
        raise ClusterError("the Dask cluster has no workers") from None
    for machine, version in _versions(client).items():
        has_left = isinstance(version, OSError)  # which does no harm
        if version != __version__ and not has_left:
            found = f"version {version}" if isinstance(version, str) else "none"
            raise ClusterError(f"{machine} needs fastsolitario {__version__}, and has {found}")
    threads: dict[str, int] = client.nthreads()
    return max(sum(threads.values()), 1)


def _versions(client: Client) -> dict[str, object]:
    """Each machine's version of this package, or the error that asking for it gave."""
    # Every Python has this function. One of ours would need the package there, or would travel
    # as bytecode, which crashes another version of Python.
    question = pkgutil.resolve_name, "fastsolitario:__version__"
    workers = client.run(*question, on_error="return")
    versions = {f"the worker at {address}": version for address, version in workers.items()}
    try:  # the scheduler unpickles tasks, so it needs the package too
        versions["the scheduler"] = client.run_on_scheduler(*question)
    except (ImportError, AttributeError) as error:
        versions["the scheduler"] = error
    return versions
