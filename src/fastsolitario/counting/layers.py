"""The count and the bounds, compiled: has the tables filled from no cards upwards."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, pairwise
from math import factorial

from ..aliases import Progress
from ..backend.native.count import bound_rows, count_rows
from ..system.threads import thread_map
from .positions import Bound, Position, Problem
from .storage import DIGIT_BITS, Table, allocate, maps_for, new_layer, place, share_out

TASK_CELLS = 1 << 20  # some milliseconds of work, so that Ctrl-C is seen soon
WON = 128  # the cell of a finished game, in a table of bounds

Job = tuple[Table, Callable[[int, int], None]]  # and how to fill a range of its head sets
# A layer's tables, for each number of passes that may still begin. Without a limit that is None.
Layer = dict[int | None, list[Table]]


def memory_to_count(problem: Problem) -> int:
    """Even and odd layers take turns in two halves of it."""
    return 2 * max(sum(table.size for table in _all(layer)) for layer in _plan(problem))


def memory_to_bound(problem: Problem) -> int:
    """Every layer is kept, so that a deal can be traced through them."""
    return sum(table.size for table in chain(*_plan_bounds(problem)))


def count_wins(problem: Problem, threads: Callable[[], int], on_progress: Progress) -> int:
    layers, memory = _plan(problem), allocate(memory_to_count(problem))
    for remaining, layer in enumerate(layers):
        place(_all(layer), memory, remaining % 2 * len(memory) // 2)
    _all(layers[0])[0].cells[0] = 1  # with no cards left, the game is won

    def jobs(older: Layer, layer: Layer) -> Iterator[Job]:
        for known, table in enumerate(next(iter(layer.values()))):
            maps = maps_for(table, *_feeding(table, next(iter(older.values()))))
            for spare, tables in layer.items():
                now, later = (
                    _feeding(table, _with_spare(older, n)) for n in (spare, spare and spare - 1)
                )
                feeding = now, (None, None) if spare == 0 else later
                yield (
                    tables[known],
                    partial(count_rows, tables[known], maps, problem.draw, *feeding),
                )

    _fill([list(jobs(*pair)) for pair in pairwise(layers)], threads, on_progress)
    # A deal starts with an empty waste, and its other suits' aces anywhere, in any order.
    start = _all(layers[-1])[-1]
    return factorial(problem.suits - 1) * sum(
        sum(start.cells[digit :: start.cells_per_set]) << DIGIT_BITS * digit
        for digit in range(start.digits)
    )


def bound_passes(
    problem: Problem, most: bool, threads: Callable[[], int], on_progress: Progress
) -> Bound:
    layers, step = _plan_bounds(problem), 1 if most else -1
    place(chain(*layers), allocate(memory_to_bound(problem)), 0)
    layers[0][0].cells[0] = WON

    def job(table: Table, older: list[Table]) -> Job:
        feeding = _feeding(table, older)
        return table, partial(
            bound_rows, table, maps_for(table, *feeding), problem.draw, feeding, step
        )

    def bound(position: Position) -> int | None:
        cell = layers[position.remaining][len(position.heads)].lowest_digit(position)
        return (cell - WON) * step if cell else None

    jobs = [[job(table, older) for table in layer] for older, layer in pairwise(layers)]
    _fill(jobs, threads, on_progress)
    return bound


def _plan(problem: Problem) -> list[Layer]:
    layers: list[Layer] = []
    for remaining, shares in enumerate(share_out(problem)):
        spares: Iterable[int | None] = [None]
        if (limit := problem.spare_passes) is not None:  # each card begins at most one pass
            fewest = max(limit - (problem.size - remaining), 0)
            spares = range(min(fewest, remaining), min(limit, remaining) + 1)
        layers.append({spare: new_layer(remaining, shares, counts=True) for spare in spares})
    return layers


def _plan_bounds(problem: Problem) -> list[list[Table]]:
    layers = enumerate(share_out(problem))
    return [new_layer(remaining, shares, counts=False) for remaining, shares in layers]


def _all(layer: Layer) -> list[Table]:
    return list(chain(*layer.values()))


def _with_spare(layer: Layer, spare: int | None) -> list[Table]:
    """More spare passes than a layer has tables for are more than it can use."""
    return layer.get(spare) or list(layer.values())[-1]


def _feeding(table: Table, older: list[Table]) -> tuple[Table, Table]:
    return older[table.known], older[max(table.known - 1, 0)]


def _fill(layers: list[list[Job]], threads: Callable[[], int], on_progress: Progress) -> None:
    def parts(jobs: list[Job]) -> Iterator[tuple[Job, range]]:
        for table, fill in jobs:
            step = TASK_CELLS // table.cells_per_set + 1
            for start in range(0, table.head_sets, step):
                yield (table, fill), range(start, min(start + step, table.head_sets))

    def run(part: tuple[Job, range]) -> int:
        (table, fill), head_sets = part
        fill(head_sets.start, head_sets.stop)
        return table.size // table.head_sets * len(head_sets)

    done, total = 0, sum(table.size for table, _ in chain(*layers))
    for jobs in layers:
        with closing(thread_map(run, parts(jobs), threads)) as filled:
            for size in filled:
                on_progress(done := done + size, total)
