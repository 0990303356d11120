"""Holds back each input's results until it has proved whole, so that a damaged one adds nothing."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import IO, Generic

from ..pipeline.events import Event, Faulted, Opened, Result, Unreadable
from ..pipeline.tasks import R

MOST_HELD = 1 << 20  # bytes of results that wait in memory; the others go to a temporary file
RESULT_WEIGHT = 512  # bytes, besides its value


class Holder(Generic[R]):
    """Passes on the events of a run that goes on past faults, but for those of damage.

    weigh: gives the bytes that a result holds.
    waits: whether results are held back. With just one input they need not be, since the whole
        output is then dropped with it. The members of an archive always wait.

    As events pass through `sift`, it keeps these up to date:
    judged: how many deals had their verdicts passed on.
    inputs, damaged: how many inputs there were, and how many of them were damaged.
    """

    def __init__(self, weigh: Callable[[R], int], waits: bool) -> None:
        self.judged = 0
        self.inputs = 0
        self.damaged = 0
        self._weigh = weigh
        self._waits = waits

    @property
    def is_all_lost(self) -> bool:
        """Whether the only input was damaged."""
        return self.inputs == self.damaged == 1

    def sift(self, events: Iterable[Event[R]]) -> Iterator[Event[R]]:
        """Yields the events, without `Faulted` and without the results that came before one."""
        with ExitStack() as stack:
            held = _Held(self._weigh, stack)
            latest = None
            for event in events:
                if isinstance(event, Opened | Faulted | Unreadable) and event.file is not latest:
                    yield from self._counted(held.release())
                    latest = event.file
                    self.inputs += 1
                    if isinstance(event, Faulted):  # a header depends on the first input's name
                        yield Opened(event.file)
                if isinstance(event, Faulted):
                    held.clear()
                    self.damaged += 1
                elif not isinstance(event, Result):
                    yield event
                elif self._waits or event.file.is_member:
                    held.add(event)
                else:
                    yield from self._counted([event])
            yield from self._counted(held.release())

    def _counted(self, results: Iterable[Result[R]]) -> Iterator[Result[R]]:
        for result in results:
            self.judged += result.deals
            yield result


class _Held(Generic[R]):
    """One input's results so far. The stack closes any file that they need."""

    def __init__(self, weigh: Callable[[R], int], stack: ExitStack) -> None:
        self._weigh = weigh
        self._stack = stack
        self._spill: IO[bytes] | None = None
        self.clear()

    def clear(self) -> None:
        self._latest: list[Result[R]] = []  # which are still in memory
        self._weight = 0
        self._spilled = 0  # lists of earlier ones
        if self._spill:
            self._spill.seek(0)

    def add(self, result: Result[R]) -> None:
        if self._weight > MOST_HELD:
            if self._spill is None:
                from tempfile import TemporaryFile

                self._spill = self._stack.enter_context(TemporaryFile())  # noqa: SIM115
            pickle.dump([(one.value, one.deals) for one in self._latest], self._spill)
            self._latest = []
            self._weight = 0
            self._spilled += 1
        self._latest.append(result)
        self._weight += RESULT_WEIGHT + self._weigh(result.value)

    def release(self) -> Iterator[Result[R]]:
        """Yields them all, and is then empty."""
        if self._spill and self._spilled:
            self._spill.seek(0)
            for _ in range(self._spilled):
                for value, deals in pickle.load(self._spill):
                    yield Result(self._latest[0].file, value, deals)
        yield from self._latest
        self.clear()
