"""The way in to the engine, for the library and the commands alike."""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from ..errors import InputProblem, InputWarning
from ..hints import T
from ..sources.files import Source
from ..sources.inputs import Input
from . import dispatch
from .resources import Resources
from .tasks import Task


def warn_caller(warning: InputWarning) -> None:
    """Warns in the name of the first caller outside this package."""
    import warnings

    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("fastsolitario."):
        level, frame = level + 1, frame.f_back
    warnings.warn(warning, stacklevel=level)


def members(inputs: Iterable[Input]) -> Iterator[Input]:
    for given in inputs:
        yield from given.members()


class Reader:
    """Runs tasks over inputs: with a Dask `client` on its cluster, and otherwise here.

    Both hooks run on the caller's thread. `on_warning` runs between the results before and
    after its cause, and may raise. `on_progress` gets a name, the bytes read, and the size or 0.
    """

    def __init__(
        self,
        resources: Resources,
        client: object = None,
        on_warning: Callable[[InputWarning], None] = warn_caller,
        on_progress: Callable[[str, int, int], None] = lambda name, done, total: None,
    ) -> None:
        self.resources = resources
        self.client = client
        self.on_warning = on_warning
        self.on_progress = on_progress

    def whole(self, given: Input, task: Task[T]) -> T:
        return task.merge(list(self.batches(given, task)))

    def batches(self, given: Input, task: Task[T]) -> Generator[T, None, None]:
        """The results for one file, in order, as they come."""
        with closing(self.files([given], task, expand=False)) as files:
            for _, results in files:
                yield from results

    def files(
        self, inputs: Iterable[Input], task: Task[T], expand: bool = True
    ) -> Generator[tuple[Input, Iterator[T]], None, None]:
        """Each file, and its results. These must be used or dropped before the next is asked for.

        With `expand`, a folder or an archive stands for its members.
        """
        if self.client is None:
            for file in members(inputs) if expand else inputs:
                with closing(self.events(file, task)) as events:
                    yield file, self._results(events)
            return
        from .cluster import Cluster

        with closing(Cluster(self.client, self.resources, self.on_progress)) as cluster:
            for file, remote in cluster.read(inputs, task, expand):
                yield file, self._results(remote)

    def events(self, given: Input, task: Task[T]) -> Generator[T | InputProblem, None, None]:
        """The results for one file on this machine, with its problems among them."""
        with self.open(given) as source:
            yield from dispatch.read(source, given.column, task, self.resources)

    @contextmanager
    def open(self, given: Input) -> Iterator[Source]:
        with given.open() as source:
            source.on_progress = partial(self.on_progress, given.name)
            yield source

    def _results(self, events: Iterable[T | InputProblem]) -> Iterator[T]:
        for event in events:
            if isinstance(event, InputWarning):
                self.on_warning(event)
            elif isinstance(event, Exception):
                raise event
            elif event:
                yield event
