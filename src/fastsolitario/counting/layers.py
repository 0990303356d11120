"""The count and the bounds on a compiled backend, which fills tables from no cards upwards."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, pairwise
from math import factorial
from typing import NamedTuple

from ..backend.native.count import bound_rows, count_rows
from ..system.threads import Progress, thread_map
from .positions import Bound, Position, Problem
from .storage import DIGIT_BITS, Table, allocate, maps_for, new_layer, place, share_out

PORTION_CELLS = 1 << 20  # some milliseconds of work, so that Ctrl-C is seen soon
WON = 128  # the cell of a finished game, in a table of bounds

# A layer's tables, for each number of passes that may still begin. Without a limit that is None.
Layer = dict[int | None, list[Table]]


class Filling(NamedTuple):
    """A table, and the function that fills its head sets from a start to a stop."""

    table: Table
    fill: Callable[[int, int], None]


class Portion(NamedTuple):
    """The part of a filling that one thread does at a time."""

    filling: Filling
    head_sets: range


def memory_to_count(problem: Problem) -> int:
    """Returns the bytes that the count needs. Even and odd layers take turns in its two halves."""
    sizes = [sum(table.size for table in _tables_of(layer)) for layer in _plan_counts(problem)]
    return 2 * max(sizes)


def memory_to_bound(problem: Problem) -> int:
    """Returns the bytes that a bound needs. Every layer is kept, to trace a deal through them."""
    return sum(table.size for table in chain(*_plan_bounds(problem)))


def count_wins(problem: Problem, threads: Callable[[], int], on_progress: Progress) -> int:
    """Returns how many orders of the deck win."""
    layers = _plan_counts(problem)
    memory = allocate(memory_to_count(problem))
    for remaining, layer in enumerate(layers):
        offset = len(memory) // 2 if remaining % 2 else 0
        place(_tables_of(layer), memory, offset)
    no_cards = _tables_of(layers[0])[0]
    no_cards.cells[0] = 1  # with no cards left, the game is won

    fillings = [
        list(_count_fillings(older, layer, problem.draw)) for older, layer in pairwise(layers)
    ]
    _fill(fillings, threads, on_progress)

    # A deal starts with an empty waste, which is the first row of each set of heads.
    full_deck = _tables_of(layers[-1])[-1]
    wins = 0
    for digit in range(full_deck.digits):
        total = sum(full_deck.cells[digit :: full_deck.cells_per_set])
        wins += total << (DIGIT_BITS * digit)
    return factorial(problem.suits - 1) * wins  # the other suits' aces may come in any order


def _count_fillings(older: Layer, layer: Layer, draw: int) -> Iterator[Filling]:
    """Yields a filling for each table of a layer of counts. `older` has one card less."""
    # The maps are the same for any number of spare passes.
    maps = [maps_for(table, *_feeding(table, _most_spare(older))) for table in _most_spare(layer)]
    for spare, tables in layer.items():
        for table in tables:
            this_pass = _feeding(table, _with_spare(older, spare))
            next_pass: tuple[Table, Table] | tuple[None, None]
            if spare is None:
                next_pass = this_pass
            elif spare > 0:
                next_pass = _feeding(table, _with_spare(older, spare - 1))
            else:
                next_pass = (None, None)
            fill = partial(count_rows, table, maps[table.known], draw, this_pass, next_pass)
            yield Filling(table, fill)


def bound_passes(
    problem: Problem, most: bool, threads: Callable[[], int], on_progress: Progress
) -> Bound:
    """Returns the bound on a win's passes: from above if `most`, or else from below."""
    # A cell is WON plus a step for each pass, or 0 for a loss. So the best is always the greatest.
    step = 1 if most else -1
    layers = _plan_bounds(problem)
    place(chain(*layers), allocate(memory_to_bound(problem)), 0)
    no_cards = layers[0][0]
    no_cards.cells[0] = WON

    def filling_for(table: Table, older: list[Table]) -> Filling:
        feeding = _feeding(table, older)
        maps = maps_for(table, *feeding)
        return Filling(table, partial(bound_rows, table, maps, problem.draw, feeding, step))

    def bound(position: Position) -> int | None:
        table = layers[position.remaining][len(position.heads)]
        cell = table.lowest_digit(position)
        return (cell - WON) * step if cell else None

    fillings = [[filling_for(table, older) for table in layer] for older, layer in pairwise(layers)]
    _fill(fillings, threads, on_progress)
    return bound


def _plan_counts(problem: Problem) -> list[Layer]:
    """Returns a layer of counts for each number of remaining cards, with no memory yet."""
    layers = []
    for remaining, shares in enumerate(share_out(problem)):
        spares = _possible_spares(problem, remaining)
        layers.append({spare: new_layer(remaining, shares, counts=True) for spare in spares})
    return layers


def _possible_spares(problem: Problem, remaining: int) -> list[int | None]:
    """Returns the numbers of spare passes that a layer needs tables for, in ascending order."""
    most = problem.spare_passes
    if most is None:
        return [None]
    # Each card begins at most one pass, both among those played and among those that remain.
    played = problem.size - remaining
    fewest = max(most - played, 0)
    return list(range(min(fewest, remaining), min(most, remaining) + 1))


def _plan_bounds(problem: Problem) -> list[list[Table]]:
    """Returns the tables of bounds for each number of remaining cards, with no memory yet."""
    layers = enumerate(share_out(problem))
    return [new_layer(remaining, shares, counts=False) for remaining, shares in layers]


def _tables_of(layer: Layer) -> list[Table]:
    return list(chain(*layer.values()))


def _most_spare(layer: Layer) -> list[Table]:
    """Returns a layer's tables for the most spare passes that it has any for."""
    return list(layer.values())[-1]


def _with_spare(layer: Layer, spare: int | None) -> list[Table]:
    """Returns a layer's tables for this many spare passes, or for as many as it can use."""
    return layer.get(spare) or _most_spare(layer)


def _feeding(table: Table, older: list[Table]) -> tuple[Table, Table]:
    """Returns the older tables that feed one: with as many known heads, and with one fewer."""
    return older[table.known], older[max(table.known - 1, 0)]


def _fill(layers: list[list[Filling]], threads: Callable[[], int], on_progress: Progress) -> None:
    """Does the fillings on threads, and finishes each layer before it begins the next."""
    total = sum(filling.table.size for filling in chain(*layers))
    done = 0
    for fillings in layers:
        with closing(thread_map(_run, _portions(fillings), threads)) as sizes:
            for size in sizes:
                done += size
                on_progress(done, total)


def _portions(fillings: list[Filling]) -> Iterator[Portion]:
    """Yields the fillings in parts of about PORTION_CELLS."""
    for filling in fillings:
        head_sets = range(filling.table.head_sets)
        step = PORTION_CELLS // filling.table.cells_per_set + 1
        for start in head_sets[::step]:
            yield Portion(filling, head_sets[start : start + step])


def _run(portion: Portion) -> int:
    """Does a portion, and returns how many bytes it filled."""
    table, fill = portion.filling
    fill(portion.head_sets.start, portion.head_sets.stop)
    return len(portion.head_sets) * table.cells_per_set * table.cell_size
