"""Runs work side by side and gives the results back in order, in bounded memory.

Each call has threads of its own, and none outlives it, so a forked child
inherits no pool. `concurrent.futures` would add a quarter to the start-up time.
"""

import sys
from _thread import get_ident
from collections import deque
from collections.abc import Callable, Generator, Iterable

from ..hints import Any, T, U


def thread_map(
    function: Callable[[T], U],
    items: Iterable[T],
    threads: Callable[[], int],
    inline: Callable[[T], bool] = lambda item: False,
) -> Generator[U, None, None]:
    """Like `map`, on several threads. Only the caller's thread draws from `items`.

    An item that is `inline` runs on the caller's thread, once all before it are given back.
    `threads` says how many to use, and is not called until another item comes.
    """
    pool, size = None, 0
    waiting: deque[Callable[[], U]] = deque()
    try:
        for item in items:
            if inline(item) or (size := size or threads()) == 1:
                while waiting:
                    yield waiting.popleft()()
                yield function(item)
                continue
            pool = pool or _Pool(function, size)
            waiting.append(pool.submit(item))
            if len(waiting) > 2 * pool.size:
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()
    finally:
        if pool:
            pool.close()


class _Pool:
    def __init__(self, function: Callable[[Any], Any], size: int) -> None:
        import queue

        self.size = size
        self._function = function
        self._new_queue: Callable[[], queue.SimpleQueue[Any]] = queue.SimpleQueue
        self._tasks: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads: list[Any] = []
        self._closed = False

    def submit(self, item: Any) -> Callable[[], Any]:
        """Queues the item. Returns a function that waits for its result."""
        if len(self._threads) < self.size:
            self._add_thread()
        if not self._threads:
            return lambda: self._function(item)
        self._tasks.put((item, reply := self._new_queue()))

        def wait() -> Any:
            result, error = reply.get()
            if error:
                raise error
            return result

        return wait

    def _add_thread(self) -> None:
        from threading import Thread

        thread = Thread(target=self._work, name="fastsolitario", daemon=True)
        try:
            thread.start()
        except RuntimeError:  # the system allows no more, so those that run will have to do
            self.size = len(self._threads)
        else:
            self._threads.append(thread)

    def _work(self) -> None:
        while (task := self._tasks.get()) and not self._closed:
            item, reply = task
            try:
                reply.put((self._function(item), None))
            except BaseException as error:
                reply.put((None, error))
        # Each passes the word on. A count would miss a thread whose start Ctrl-C interrupted.
        self._tasks.put(None)

    def close(self) -> None:
        """Drops the tasks that have not begun, and waits for those that have."""
        self._closed = True
        self._tasks.put(None)
        # A dropped generator can be collected on any thread, or after threads have stopped.
        if not sys.is_finalizing() and get_ident() not in [one.ident for one in self._threads]:
            for thread in self._threads:
                thread.join()
