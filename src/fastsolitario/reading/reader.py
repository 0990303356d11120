"""The way in to the pipeline, for the library and the commands alike."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import groupby

from ..aliases import Any
from ..errors import InputWarning, LeftOut
from ..files.inputs import Input, Listing
from ..files.sources import Meter
from ..resources import Resources
from ..system.machine import keep_heap
from ..system.threads import stream_map
from .join import BUSY, WAITING
from .plan import Piece, Share, Sizes, Split, Turn, examine, plan
from .scans import Scan
from .tasks import Job, Options, Task
from .work import Events, join_parts, work

LEAST_CHUNKS, MOST_CHUNKS = 8, 64  # in a range of a plain file


def warn_caller(warning: Warning) -> None:
    """Warns in the name of the first caller outside this package."""
    import warnings

    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("fastsolitario."):
        level, frame = level + 1, frame.f_back
    warnings.warn(warning, stacklevel=level)


class Reader:
    """Runs tasks over inputs: with a Dask `client` on its cluster, and otherwise on threads.

    Both hooks run on the caller's thread. `on_warning` runs between the results before and after
    its cause, and may raise. `on_progress` gets a label, the bytes read, and those in all or 0.
    """

    def __init__(
        self,
        resources: Resources,
        client: object = None,
        on_warning: Callable[[Warning], None] = warn_caller,
        on_progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        self.resources, self.client = resources, client
        self.on_warning, self.on_progress = on_warning, on_progress

    def events(self, inputs: Iterable[Input], task: Task, options: Options) -> Events:
        """Each file's results and problems, in order. No problem of an input is ever raised.

        A file that could be opened starts with `BUSY`. A fault is a file's last event, unless the
        options say to recover, but the next file is read all the same.
        """
        job, meter = Job(task, options, self.resources), Meter()
        listing = inputs if isinstance(inputs, Listing) else options.listing(inputs)
        label, total = listing.label, listing.size * listing.is_sized
        with ExitStack() as stack:
            for file, event in _join(self._work(listing, job, meter, stack), job):
                yield file, WAITING if isinstance(event, LeftOut) else event
                if isinstance(event, LeftOut):  # it is about no input, so it is no event of one
                    self.on_warning(event)
                if self.on_progress and meter.done:
                    self.on_progress(label, min(meter.done, total or meter.done), total)
        if self.on_progress and meter.done:
            self.on_progress(label, total or meter.done, total)

    def results(
        self, inputs: Iterable[Input], task: Task, options: Options
    ) -> Generator[Any, None, None]:
        """The results alone. It warns of each warning, and raises the first fault."""
        with closing(self.events(inputs, task, options)) as events:
            for _, event in events:
                if self.heed(event):
                    yield event

    def whole(self, inputs: Iterable[Input], task: Task, options: Options) -> Any:
        return task.merge(list(self.results(inputs, task, options)))

    def heed(self, event: object) -> bool:
        """Warns of a warning, raises a fault, and tells whether the event is a result."""
        if isinstance(event, InputWarning):
            self.on_warning(event)
            return False
        if isinstance(event, Exception):
            raise event
        return event is not BUSY and event is not WAITING

    def _work(
        self, listing: Listing, job: Job, meter: Meter, stack: ExitStack
    ) -> Iterator[tuple[Piece, Iterator[Any]]]:
        if self.client is not None:
            from .cluster import Cluster

            return stack.enter_context(closing(Cluster(self.client, job, meter))).work(listing)
        size = self.resources.chunk_size
        if is_large := listing.size > size or not listing.is_sized:
            keep_heap()
        threads = self.resources.threads() if is_large else 1
        sizes = Sizes(listing.size, threads, LEAST_CHUNKS * size, MOST_CHUNKS * size)
        examined = examine(listing, job, meter, sizes.least, listing.size)
        pieces = plan(stack.enter_context(closing(examined)), sizes)
        worked = stream_map(partial(work, job, meter), pieces, lambda: threads, _is_turn, _weigh)
        return stack.enter_context(closing(worked))


def by_file(events: Events) -> Iterator[tuple[Input, Iterator[Any]]]:
    """Each file, with its events."""
    of_files = (pair for pair in events if pair[1] is not WAITING)
    for file, pairs in groupby(of_files, key=lambda pair: pair[0]):
        yield file, (event for _, event in pairs)


def _join(worked: Iterator[tuple[Piece, Iterator[Any]]], job: Job) -> Events:
    """A split file's parts are joined here. Any other piece was joined where it was read."""
    for split, pairs in groupby(worked, key=lambda pair: _split_of(pair[0])):
        if split is None:
            for _, events in pairs:
                yield from events
            continue
        scanned = ((piece.part, scans) for piece, scans in pairs if isinstance(piece, Share))
        yield from join_parts(split, scanned, job)
        split.is_over = True
        for _ in scanned:  # no thread may still be reading it
            pass
        split.close()


def _split_of(piece: Piece) -> Split | None:
    return piece.split if isinstance(piece, Share) else None


def _is_turn(piece: Piece) -> bool:
    return isinstance(piece, Turn)


def _weigh(found: Scan | tuple[Input, object]) -> int:
    result = found.result if isinstance(found, Scan) else found[1]
    return 512 + int(getattr(result, "nbytes", 0))
