"""The library's functions that make deals from a seed, or play them without keeping them."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import islice
from typing import Literal

from ..backend.resources import Resources
from ..backend.results import Decks, Histogram
from ..errors import NoSuchDeal
from ..game.rules import Rules
from ..generating.recipes import Recipe, always_wins, amount, recipe_of
from ..generating.seeded import Made, batch_size, shuffled_batches, sifted_batches
from ..system.machine import keep_heap
from ..system.threads import Progress, thread_map
from .deals import Deals, as_deals
from .stats import Stats, as_stats

TRAPS_AT_ONCE = 32  # or a compressed output would have a member for each


def generate(
    n: int,
    suits: int | str = 4,
    seed: int = 0,
    *,
    only: Literal["gana", "pierde", "GANA", "PIERDE"] | bool | None = None,
    traps: bool = False,
    start: int = 0,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> Deals:
    """Returns the `n` deals that `fastsolitario generate` writes.

    suits: 1 to 4, or a range of sizes to mix, such as "1-4".
    seed: from 0 to 2**64 - 1. It gives the same deals in every release, except with `traps`.
    only: "gana" or True keeps only wins, and "pierde" or False only losses.
    traps: whether to search for deals that break wrong solutions.
    start: how many deals to skip first. That takes no time, except with `only` or `traps`.
    rules, threads, backend: as for `judge_file`.

    Raises `ValueError` for an argument out of range, and for a verdict that is impossible, or is
    not seen in 10**8 deals.

    >>> generate(3, suits=1, seed=7)[0]
    (25, 22, 21, 23, 29, 26, 20, 28, 24, 27)
    """
    recipe = recipe_of(suits, seed, only, traps, rules)
    resources = Resources(backend, threads)
    made = batches(amount("n", n), recipe, resources, amount("start", start))
    return as_deals(Decks.concatenate((batch.decks for batch in made), recipe.rules.ranks))


def batches(
    n: int,
    recipe: Recipe,
    resources: Resources,
    start: int = 0,
    spell: Callable[[Decks], bytes] | None = None,
) -> Generator[Made, None, None]:
    """Yields the recipe's `n` deals after the first `start`, a batch at a time.

    spell: makes a batch's text, on any thread. Without it the texts are empty.
    """

    def finish(decks: Decks) -> Made:
        return Made(decks, spell(decks) if spell else b"")

    if n > batch_size(resources):
        keep_heap()
    if recipe.only is False and always_wins(recipe.rules):
        raise NoSuchDeal("no deal loses under these rules")
    if recipe.traps:
        yield from map(finish, _trap_batches(n, start, recipe, resources))
    elif recipe.only is None:
        yield from shuffled_batches(n, start, recipe, resources, finish)
    elif n:
        yield from sifted_batches(n, start, recipe, resources, finish)


def _trap_batches(n: int, start: int, recipe: Recipe, resources: Resources) -> Iterator[Decks]:
    from ..teaching.traps.search import traps

    found = islice(traps(recipe, resources), start, start + n)
    while decks := list(islice(found, TRAPS_AT_ONCE)):
        yield Decks.of(decks, recipe.rules.ranks)


def simulate(
    n: int,
    suits: int | str = 4,
    seed: int = 0,
    *,
    start: int = 0,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> Stats:
    """Returns `stats(generate(n, suits, seed, start=start))`, in constant memory.

    The arguments and errors are those of `generate`.

    >>> simulate(1000)
    <Stats: 98 of 1,000 won>
    """
    recipe = recipe_of(suits, seed, rules=rules)
    return play_shuffled(
        amount("n", n), amount("start", start), recipe, Resources(backend, threads)
    )


def play_shuffled(
    n: int,
    start: int,
    recipe: Recipe,
    resources: Resources,
    on_progress: Progress = lambda done, total: None,
) -> Stats:
    """Returns the statistics of the recipe's `n` deals after the first `start`."""
    backend = resources.backend
    size = 2 * batch_size(resources)

    def tally(first: int) -> Histogram:
        decks = recipe.shuffle(backend, start + first, min(size, n - first))
        return backend.tally(backend.play(decks, True, recipe.rules))

    def firsts() -> Iterator[int]:
        for first in range(0, n, size):
            on_progress(first, n)
            yield first

    parts = thread_map(tally, firsts(), resources.threads, inline=lambda _: n <= size)
    with closing(parts):
        return as_stats(parts, recipe.rules)
