"""The threads behind `threads.stream_map`. A run on one thread never imports this."""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from queue import SimpleQueue
from threading import Thread, get_ident
from time import monotonic

from ..aliases import Any

PACE = 0.05  # seconds for which a thread gathers results, since it is costly to wake the caller
# The bytes of results that may wait for the caller: in all, but at least so many for each item.
BACKLOG, LEAST_BACKLOG = 20 << 20, 2 << 20


class _Job:
    """One item's work. A thread of the pool calls `run`, and the caller the rest."""

    def __init__(self, item: Any, work: Generator[Any, None, None]) -> None:
        self.item, self._work = item, work
        self._batches: SimpleQueue[tuple[list[Any], int]] = SimpleQueue()  # each with its weight
        self._taken: SimpleQueue[int] = SimpleQueue()  # the weights of those that the caller got
        self._error: BaseException | None = None
        self.is_done = self._is_dropped = self._is_over = False
        self._process = os.getpid()

    def run(self, weigh: Callable[[Any], int], most_ahead: int) -> None:
        batch, weight, ahead, due = [], 0, 0, monotonic() + PACE
        try:
            with closing(self._work):
                for result in () if self._is_dropped else self._work:
                    batch.append(result)
                    weight += weigh(result)
                    if 4 * weight > most_ahead or monotonic() > due:
                        self._batches.put((batch, weight))
                        batch, weight, ahead, due = [], 0, ahead + weight, monotonic() + PACE
                        while ahead > most_ahead and not self._is_dropped:
                            ahead -= self._taken.get()
                    if self._is_dropped:
                        break
        except BaseException as error:
            self._error = error
        self.is_done = True
        self._batches.put((batch, -1))

    def results(self) -> Iterator[Any]:
        while not self._is_over:
            if os.getpid() != self._process:
                raise RuntimeError("this work began before a fork, and its threads stayed behind")
            batch, weight = self._batches.get()
            self._is_over = weight < 0
            self._taken.put(weight)
            yield from batch
        if self._error and not self._is_dropped:
            raise self._error

    def drop(self) -> None:
        self._is_dropped = True
        self._taken.put(0)  # wakes it, if it waits


class Pool:
    """Jobs begin in order, so the one that the caller waits for always has a thread."""

    def __init__(self, size: int, weigh: Callable[[Any], int]) -> None:
        self.size = size
        self._settings = weigh, max(BACKLOG // (2 * size + 1), LEAST_BACKLOG)
        self._threads: list[Thread] = []
        self._jobs: deque[_Job] = deque()  # those that are not yet delivered
        self._queue: SimpleQueue[_Job | None] = SimpleQueue()

    def submit(self, item: Any, work: Generator[Any, None, None]) -> bool:
        """False if there is no thread to do it."""
        if len(self._threads) < min(self.size, 1 + sum(not job.is_done for job in self._jobs)):
            self._add_thread()
        if self.size:
            self._jobs.append(job := _Job(item, work))
            self._queue.put(job)
        return bool(self.size)

    def is_due(self) -> bool:
        """Whether to deliver the oldest job before another is submitted."""
        return len(self._jobs) > 2 * self.size or (self._jobs[0].is_done and len(self._jobs) > 1)

    def deliver(self, most: int | None = None) -> Iterator[tuple[Any, Iterator[Any]]]:
        for _ in range(len(self._jobs) if most is None else most):
            job = self._jobs[0]
            yield job.item, job.results()
            job.drop()
            deque(job.results(), maxlen=0)  # waits for its thread to let go
            self._jobs.popleft()

    def _add_thread(self) -> None:
        thread = Thread(target=self._work, name="fastsolitario", daemon=True)
        try:
            thread.start()
        except RuntimeError:  # the system allows no more, so those that run will have to do
            self.size = len(self._threads)
        else:
            self._threads.append(thread)

    def _work(self) -> None:
        while job := self._queue.get():
            job.run(*self._settings)
            del job  # or its results would outlast their use
        # Each passes the word on. A count would miss a thread whose start Ctrl-C interrupted.
        self._queue.put(None)

    def close(self) -> None:
        """Ends every job, and waits for the threads."""
        for job in self._jobs:
            job.drop()
        self._queue.put(None)
        # A dropped generator can be collected on any thread, or after threads have stopped.
        if not sys.is_finalizing() and get_ident() not in [one.ident for one in self._threads]:
            for thread in self._threads:
                thread.join()
