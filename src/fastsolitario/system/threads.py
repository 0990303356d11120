"""Runs work side by side and gives the results back in order, in bounded memory.

Each call has threads of its own, and none outlives it, so a forked child
inherits no pool. `concurrent.futures` would add a quarter to the start-up time.
"""

import sys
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
            if len(waiting) > 2 * size:
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()
    finally:
        if pool:
            pool.close()


class _Pool:
    def __init__(self, function: Callable[[Any], Any], size: int) -> None:
        import queue
        import threading

        self._function = function
        self._size = size
        self._tasks: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._closed = False

    def submit(self, item: Any) -> Callable[[], Any]:
        """Queues the item. Returns a function that waits for its result."""
        import queue
        import threading

        if len(self._threads) < self._size:
            thread = threading.Thread(target=self._work, name="fastsolitario", daemon=True)
            thread.start()
            self._threads.append(thread)
        reply: queue.SimpleQueue[tuple[Any, BaseException | None]] = queue.SimpleQueue()
        self._tasks.put((item, reply))

        def wait() -> Any:
            result, error = reply.get()
            if error:
                raise error
            return result

        return wait

    def _work(self) -> None:
        while (task := self._tasks.get()) and not self._closed:
            item, reply = task
            try:
                reply.put((self._function(item), None))
            except BaseException as error:
                reply.put((None, error))

    def close(self) -> None:
        """Drops the tasks that have not begun, and waits for those that have."""
        import threading

        self._closed = True
        for _ in self._threads:
            self._tasks.put(None)
        # A dropped generator can be collected on any thread, or after threads have stopped.
        if threading.current_thread() not in self._threads and not sys.is_finalizing():
            for thread in self._threads:
                thread.join()
