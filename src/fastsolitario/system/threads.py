"""Runs work side by side and gives the results back in order, in bounded memory.

Each call has threads of its own, and none outlives it, so a forked child inherits no pool.
`concurrent.futures` has no way to hand over part of a result, nor to stop work that has begun.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from .pool import Pool

T = TypeVar("T")
U = TypeVar("U")
Progress = Callable[[int, int], None]  # of the work done and the work in all, or 0 if unknown


def thread_map(
    function: Callable[[T], U],
    items: Iterable[T],
    threads: Callable[[], int],
    inline: Callable[[T], bool] = lambda item: False,
) -> Generator[U, None, None]:
    """Like `map`, on several threads. `ordered_map` describes the arguments."""

    def work(item: T) -> Generator[U, None, None]:
        yield function(item)

    with closing(ordered_map(work, items, threads, inline)) as worked:
        for _, results in worked:
            yield from results


def ordered_map(
    work: Callable[[T], Generator[U, None, None]],
    items: Iterable[T],
    threads: Callable[[], int],
    inline: Callable[[T], bool],
    weigh: Callable[[U], int] = lambda result: 0,
) -> Generator[tuple[T, Iterator[U]], None, None]:
    """Yields each item with the results of its work. To ask for the next item ends that work.

    items: only the caller's thread draws from them. An error there comes after earlier results.
    threads: says how many to use, and is not called until an item needs one.
    inline: whether the caller is to do an item's work, once all before it are given back.
    weigh: a result's size in bytes. Work that gets too far ahead of the caller waits.
    """
    pool: Pool[T, U] | None = None
    has_asked = False
    try:
        for item in items:
            is_inline = inline(item)
            if not (is_inline or has_asked):
                pool = _open_pool(threads(), weigh)
                has_asked = True
            if pool and not is_inline and pool.submit(item, work(item)):
                if pool.is_due():
                    yield from pool.deliver_oldest()
                continue
            if pool:
                yield from pool.deliver_all()
            with closing(work(item)) as results:
                yield item, results
    except Exception:
        if pool:
            yield from pool.deliver_all()
        raise
    else:
        if pool:
            yield from pool.deliver_all()
    finally:
        if pool:
            pool.close()


def _open_pool(size: int, weigh: Callable[[U], int]) -> Pool[T, U] | None:
    """For one thread there is none, since the caller can be that thread."""
    if size <= 1:
        return None
    from .pool import Pool

    return Pool(size, weigh)
