"""The way in to the pipeline, for the library and the commands alike."""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, cast

from ..backend.resources import Resources
from ..files.inputs import Input
from ..files.listing import Listing
from ..files.sources import Meter
from ..game.rules import Rules
from ..system.machine import keep_heap
from ..system.threads import ordered_map
from .events import Busy, Event, Faulted, FileEvent, Problem, Result, Unreadable, Waiting, Warned
from .jobs import Job, Options
from .plan import CatchUp, Examiner, Piece, Share, Sizes, Split, Turn, plan
from .tasks import R, Task
from .work import work

if TYPE_CHECKING:
    from distributed import Client

    from ..files.choosing import Choice
    from .seams import InPart
    from .work import WorkedPiece

PARTS = 8, 64  # the fewest and the most chunks in a part of a plain file
SHORT_PARTS = 4, 4  # for large results, which would soon fill their room and stop their thread


def warn_caller(warning: Warning) -> None:
    """Issues a warning in the name of the first caller outside this package."""
    import warnings

    level = 1
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("fastsolitario."):
        level += 1
        frame = frame.f_back
    warnings.warn(warning, stacklevel=level)


class Reader:
    """Runs tasks over inputs: with a Dask `client` on its cluster, and otherwise on threads.

    Both hooks run on the caller's thread. `on_warning` runs between the results before and after
    its cause, and may raise. `on_progress` gets a label, the bytes read, and those in all or 0.
    """

    def __init__(
        self,
        resources: Resources,
        client: Client | None = None,
        on_warning: Callable[[Warning], None] = warn_caller,
        on_progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        self.resources = resources
        self.client = client
        self.on_warning = on_warning
        self.on_progress = on_progress

    def events(
        self, inputs: Listing | Iterable[Input], task: Task[R], options: Options
    ) -> Generator[Event[R], None, None]:
        """Yields each input's results and problems, in order. No bad input stops the next."""
        job = Job(task, options, self.resources)
        meter = Meter()
        listing = (
            inputs
            if isinstance(inputs, Listing)
            else list_inputs(inputs, options, task.rules, self.resources)
        )
        label = listing.label if self.on_progress else ""
        total = listing.size if listing.is_sized else 0
        with ExitStack() as stack:
            for event in _events_of(self._work(listing, job, meter, stack)):
                yield event
                if self.on_progress and meter.done:
                    self.on_progress(label, min(meter.done, total or meter.done), total)
        if self.on_progress and meter.done:
            self.on_progress(label, total or meter.done, total)

    def results(
        self, inputs: Listing | Iterable[Input], task: Task[R], options: Options
    ) -> Generator[R, None, None]:
        """Yields the results alone. It warns of each warning, and raises the first error."""
        with closing(self.events(inputs, task, options)) as events:
            yield from self.results_in(events)

    def results_in(self, events: Iterable[Event[R]]) -> Iterator[R]:
        """Yields the results among some events, and reports the problems."""
        for event in events:
            if isinstance(event, Result):
                yield event.value
            elif isinstance(event, Warned | Faulted | Unreadable):
                self.report(event)

    def report(self, problem: Problem) -> None:
        """Warns of a warning, and raises any other problem."""
        if isinstance(problem, Warned):
            self.on_warning(problem.warning)
        else:
            raise problem.error

    def _work(
        self, listing: Listing, job: Job[R], meter: Meter, stack: ExitStack
    ) -> Iterator[WorkedPiece[R]]:
        """Plans the pieces and starts the work on them. Closing the stack ends it."""
        if self.client is not None:
            from .cluster import Cluster

            return stack.enter_context(closing(Cluster(self.client, job, meter))).work(listing)
        size = self.resources.chunk_size
        threads = 1
        if listing.size > size or not listing.is_sized:
            keep_heap()
            threads = self.resources.threads()
        least, most = SHORT_PARTS if job.has_large_results and threads > 1 else PARTS
        sizes = Sizes(listing.size, threads, least * size, most * size)
        examined = stack.enter_context(closing(Examiner(job, meter, sizes).examine(listing)))
        return stack.enter_context(closing(_work_on(plan(examined, sizes), job, meter, threads)))


def list_inputs(
    inputs: Iterable[Input], options: Options, rules: Rules, resources: Resources
) -> Listing:
    """Returns the inputs, with each folder replaced by its files if the options say so."""

    def new_choice() -> Choice:
        from .sniffing import choice_for

        return choice_for(options, rules, resources)

    return Listing(inputs, new_choice if options.folders else None, keeps_aliases=options.answers)


def by_file(events: Iterable[Event[R]]) -> Iterator[tuple[Input, Iterator[FileEvent[R]]]]:
    """Yields each input with its own events."""
    of_files = (event for event in events if not isinstance(event, Busy | Waiting))
    return groupby(of_files, key=lambda event: event.file)


def _work_on(
    pieces: Iterable[Piece[R]], job: Job[R], meter: Meter, threads: int
) -> Generator[WorkedPiece[R], None, None]:
    """Yields each piece with its work, in order."""
    do = partial(work, job, meter)
    if threads == 1:  # nothing waits, so a short run is spared the imports for weighing it
        return ordered_map(do, pieces, lambda: 1, _is_for_caller)
    from .weights import weigh

    return ordered_map(do, pieces, lambda: threads, _is_for_caller, partial(weigh, job.task))


def _is_for_caller(piece: Piece[R]) -> bool:
    return isinstance(piece, Turn | CatchUp)


def _events_of(done: Iterator[WorkedPiece[R]]) -> Iterator[Event[R]]:
    """Yields the events of a whole run.

    The work on a share gives what is in its part, which is joined here with the other shares of its
    input. The work on any other piece gives events already.
    """
    for split, pieces in groupby(done, key=_split_of):
        if split is None:
            for _, events in pieces:
                yield from cast("Iterator[Event[R]]", events)
        else:
            yield from _join(split, cast("Iterator[tuple[Share[R], Iterator[InPart[R]]]]", pieces))


def _join(
    split: Split[R], shares: Iterator[tuple[Share[R], Iterator[InPart[R]]]]
) -> Iterator[Event[R]]:
    """Yields the events of one split input, and closes it."""
    parts = ((split.source, share.part, found) for share, found in shares)
    yield from split.shape.join(split.file, split.source, parts)
    split.is_over = True  # after a fault, this has `plan` cut no more shares
    for _ in parts:  # waits for those that are begun, which still read the source
        pass
    split.held.close()


def _split_of(done: WorkedPiece[R]) -> Split[R] | None:
    piece, _ = done
    return piece.split if isinstance(piece, Share) else None
