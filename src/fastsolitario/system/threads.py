"""Runs work side by side and gives the results back in order, in bounded memory.

Each call has threads of its own, and none outlives it, so a forked child inherits no pool.
`concurrent.futures` has no way to hand over part of a result, nor to stop work that has begun.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing

from ..aliases import T, U


def thread_map(
    function: Callable[[T], U],
    items: Iterable[T],
    threads: Callable[[], int],
    inline: Callable[[T], bool] = lambda item: False,
) -> Generator[U, None, None]:
    """Like `map`, on several threads. `stream_map` describes the arguments."""

    def work(item: T) -> Generator[U, None, None]:
        yield function(item)

    with closing(stream_map(work, items, threads, inline)) as streams:
        for _, results in streams:
            yield from results


def stream_map(
    work: Callable[[T], Generator[U, None, None]],
    items: Iterable[T],
    threads: Callable[[], int],
    inline: Callable[[T], bool],
    weigh: Callable[[U], int] = lambda result: 0,
) -> Generator[tuple[T, Iterator[U]], None, None]:
    """Each item, with the results of its work. To ask for the next item ends that work.

    items: only the caller's thread draws from them. An error there comes after earlier results.
    threads: says how many to use, and is not called until an item needs one.
    inline: whether the caller is to do an item's work, once all before it are given back.
    weigh: a result's size in bytes. Work that gets too far ahead of the caller waits.
    """
    pool, size = None, 0
    try:
        for item in items:
            if not inline(item) and (size := size or threads()) > 1:
                if not pool:
                    from .pool import Pool

                    pool = Pool(size, weigh)
                if pool.submit(item, work(item)):
                    yield from pool.deliver(most=int(pool.is_due()))
                    continue
            if pool:
                yield from pool.deliver()
            with closing(work(item)) as results:
                yield item, results
    except Exception:
        if pool:
            yield from pool.deliver()
        raise
    else:
        if pool:
            yield from pool.deliver()
    finally:
        if pool:
            pool.close()
