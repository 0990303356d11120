"""Lays out the tables of the compiled count, and has them filled from no cards upwards.

A position is taken just after a card is played, when that suit's new head is
still unknown. A layer holds the positions with one number of remaining cards,
in a table for each number of known heads. Two layers are in memory at a time.
"""

from __future__ import annotations

import mmap
from array import array
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial
from itertools import pairwise, product
from math import comb, factorial

from ..backend.native.count import fill_table
from ..hints import Progress
from ..system.machine import usable_memory
from ..system.threads import thread_map

DIGIT_BITS = 57  # as in count.pyx
TASK_CELLS = 1 << 20  # some milliseconds of work, so that Ctrl-C is seen soon

# The cards left in the suit just played, then in each known head's suit, by index.
Share = tuple[int, ...]


class Counts:
    """A row is each share's lowest digit, then each one's next digit..., then a cell of 0."""

    def __init__(self, remaining: int, known: int, shares: Iterable[Share] = ()) -> None:
        self.remaining = remaining
        self.known = known
        self.shares = {share: column for column, share in enumerate(shares)}
        self.digits = -(-factorial(max(remaining - known, 0)).bit_length() // DIGIT_BITS)
        self.width = self.digits * len(self.shares) + 1
        self.head_sets = comb(remaining, known) if self.shares else 0
        self.cells_per_set = (remaining + 1) * self.width
        self.size = self.head_sets * self.cells_per_set
        self.memory: bytes | mmap.mmap = bytes(8)  # all that is read of a table with no shares
        self.offset = 0

    @property
    def cells(self) -> memoryview:
        """A new view each time: without the GIL, threads must not share one."""
        return memoryview(self.memory).cast("Q")[self.offset : self.offset + max(self.size, 1)]

    def map_from(self, shares: list[Share | None], digits: int) -> list[int]:
        """The cell that holds each digit of each of these shares; for None, the cell of 0."""
        return [
            self.width - 1
            if share is None or digit >= self.digits
            else digit * len(self.shares) + self.shares[share]
            for digit in range(digits)
            for share in shares
        ] + [self.width - 1]


def count_wins(suits: int, ranks: int, threads: Callable[[], int], on_progress: Progress) -> int:
    layers = _plan(suits, ranks)
    _allocate(layers)
    layers[0][0].cells[0] = 1  # with no cards left, the game is won
    done, total = 0, sum(table.size for layer in layers[1:] for table in layer)
    for older, layer in pairwise(layers):
        tasks = (task for table in layer for task in _tasks(table, older))
        with closing(thread_map(lambda task: task(), tasks, threads)) as filled:
            for cells in filled:
                done += cells
                on_progress(done, total)

    # A deal starts with an empty waste, and its other suits' aces anywhere, in any order.
    start = layers[-1][-1]
    return factorial(suits - 1) * sum(
        sum(start.cells[digit :: start.cells_per_set]) << DIGIT_BITS * digit
        for digit in range(start.digits)
    )


def _plan(suits: int, ranks: int) -> list[list[Counts]]:
    deck = suits * ranks
    shares: list[list[list[Share]]] = [[[] for _ in range(suits)] for _ in range(deck + 1)]
    for known in range(suits):
        for share in product(range(ranks), *[range(1, ranks + 1)] * known):
            shares[sum(share)][known].append(share)
    shares[deck][-1].append((ranks,) * suits)
    return [
        [Counts(remaining, known, some) for known, some in enumerate(layer)]
        for remaining, layer in enumerate(shares)
    ]


def _allocate(layers: list[list[Counts]]) -> None:
    """Gives each table its cells. Even and odd layers take turns in two halves of the memory."""
    half = max(sum(table.size for table in layer) for layer in layers)
    size = 2 * 8 * half
    too_little = MemoryError(f"not enough memory: this count needs {size >> 20:,} MiB")
    if size > (usable_memory() or size):
        raise too_little
    try:
        memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError:
        raise too_little from None
    with suppress(AttributeError, OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)
    for remaining, layer in enumerate(layers):
        at = remaining % 2 * half
        for table in layer:
            if table.size:
                table.memory, table.offset = memory, at
                at += table.size


def _tasks(table: Counts, older: list[Counts]) -> Iterable[Callable[[], int]]:
    same, fewer = older[table.known], older[max(table.known - 1, 0)]
    maps = _maps(table, same, fewer)

    def fill(start: int, stop: int) -> int:
        fill_table(table, same, fewer, memoryview(maps).cast("H"), start, stop)
        return (stop - start) * table.cells_per_set

    step = TASK_CELLS // table.cells_per_set + 1
    for start in range(0, table.head_sets, step):
        yield partial(fill, start, min(start + step, table.head_sets))


def _maps(table: Counts, same: Counts, fewer: Counts) -> bytes:
    """What becomes of each share, for each card that may be played next."""
    shares = [(share[0], share[1:]) for share in table.shares]
    # The new head is played.
    maps = same.map_from([(new - 1, *old) if new else None for new, old in shares], table.digits)
    for head in range(table.known):
        played = [(new, old[head] - 1, old[:head] + old[head + 1 :]) for new, old in shares]
        # A known head is played, and the new one takes a slot among the others...
        for slot in range(table.known):
            maps += same.map_from(
                [(left, *o[:slot], new, *o[slot:]) if new else None for new, left, o in played],
                table.digits,
            )
        # ...unless its suit is finished.
        maps += fewer.map_from(
            [None if new else (left, *others) for new, left, others in played], table.digits
        )
    return array("H", maps).tobytes()
