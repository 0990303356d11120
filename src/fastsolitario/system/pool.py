"""The threads behind `threads.ordered_map`. A run on one thread never imports this."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from queue import SimpleQueue
from threading import Thread, get_ident
from time import monotonic
from typing import Generic, TypeVar

T = TypeVar("T")
U = TypeVar("U")

PACE = 0.05  # seconds for which a thread gathers results, since it is costly to wake the caller
BACKLOG = 20 << 20  # bytes of results that may wait for the caller, in all
LEAST_BACKLOG = 2 << 20  # and for each item, however many threads there are


class _Batch(Generic[U]):
    """Results that are handed to the caller together."""

    def __init__(self) -> None:
        self.results: list[U] = []
        self.weight = 0
        self.due = monotonic() + PACE
        self.is_last = False


class _Errand(Generic[T, U]):
    """The work on one item. A thread of the pool calls `run`, and the caller all the rest."""

    def __init__(self, item: T, work: Generator[U, None, None]) -> None:
        self.item = item
        self.is_done = False
        self._work = work
        self._batches: SimpleQueue[_Batch[U]] = SimpleQueue()
        self._taken: SimpleQueue[int] = SimpleQueue()  # the weights of those that the caller got
        self._error: BaseException | None = None
        self._is_dropped = False
        self._is_delivered = False
        self._process = os.getpid()

    def run(self, weigh: Callable[[U], int], most_ahead: int) -> None:
        """Does the work, and waits whenever over `most_ahead` bytes of it have not been taken."""
        batch: _Batch[U] = _Batch()
        ahead = 0
        try:
            with closing(self._work):
                for result in self._until_dropped():
                    batch.results.append(result)
                    batch.weight += weigh(result)
                    if 4 * batch.weight > most_ahead or monotonic() > batch.due:
                        ahead += batch.weight
                        self._batches.put(batch)
                        batch = _Batch()
                        while ahead > most_ahead and not self._is_dropped:
                            ahead -= self._taken.get()
        except BaseException as error:
            self._error = error
        self.is_done = True
        batch.is_last = True
        self._batches.put(batch)

    def _until_dropped(self) -> Iterator[U]:
        if self._is_dropped:
            return
        for result in self._work:
            yield result
            if self._is_dropped:
                return

    def results(self) -> Iterator[U]:
        """Yields the results as they come, and then raises whatever the work raised."""
        while not self._is_delivered:
            if os.getpid() != self._process:
                raise RuntimeError("this work began before a fork, and its threads stayed behind")
            batch = self._batches.get()
            self._is_delivered = batch.is_last
            self._taken.put(batch.weight)
            yield from batch.results
        if self._error and not self._is_dropped:
            raise self._error

    def drop(self) -> None:
        """Makes the work end at its next result."""
        self._is_dropped = True
        self._taken.put(0)  # wakes it, if it waits


class Pool(Generic[T, U]):
    """Up to `size` threads. Work begins in order, so what the caller waits for always has one."""

    def __init__(self, size: int, weigh: Callable[[U], int]) -> None:
        self._size = size
        self._weigh = weigh
        self._most_ahead = max(BACKLOG // (2 * size + 1), LEAST_BACKLOG)
        self._threads: list[Thread] = []
        self._undelivered: deque[_Errand[T, U]] = deque()
        self._queue: SimpleQueue[_Errand[T, U] | None] = SimpleQueue()  # None ends the threads

    def submit(self, item: T, work: Generator[U, None, None]) -> bool:
        """Queues the work. Returns False if the system gives no thread to do it."""
        unfinished = 1 + sum(not errand.is_done for errand in self._undelivered)
        if len(self._threads) < min(self._size, unfinished):
            self._add_thread()
        if not self._threads:
            return False
        errand = _Errand(item, work)
        self._undelivered.append(errand)
        self._queue.put(errand)
        return True

    def is_due(self) -> bool:
        """Whether to deliver the oldest item before another is submitted."""
        waiting = len(self._undelivered)
        return waiting > 2 * self._size or (waiting > 1 and self._undelivered[0].is_done)

    def deliver_oldest(self) -> Iterator[tuple[T, Iterator[U]]]:
        """Yields one item with its results. Whatever is not taken of them by then is dropped."""
        errand = self._undelivered[0]
        yield errand.item, errand.results()
        errand.drop()
        for _ in errand.results():  # waits for its thread to let go
            pass
        self._undelivered.popleft()

    def deliver_all(self) -> Iterator[tuple[T, Iterator[U]]]:
        while self._undelivered:
            yield from self.deliver_oldest()

    def close(self) -> None:
        """Ends all the work, and waits for the threads."""
        for errand in self._undelivered:
            errand.drop()
        self._queue.put(None)
        # A dropped generator can be collected on any thread, or after threads have stopped.
        is_own_thread = any(thread.ident == get_ident() for thread in self._threads)
        if not (is_own_thread or sys.is_finalizing()):
            for thread in self._threads:
                thread.join()

    def _add_thread(self) -> None:
        thread = Thread(target=self._serve, name="fastsolitario", daemon=True)
        try:
            thread.start()
        except RuntimeError:  # the system allows no more, so those that run will have to do
            self._size = len(self._threads)
        else:
            self._threads.append(thread)

    def _serve(self) -> None:
        while errand := self._queue.get():
            errand.run(self._weigh, self._most_ahead)
            del errand  # or its results would outlast their use
        # Each passes the word on. A count would miss a thread whose start Ctrl-C interrupted.
        self._queue.put(None)
