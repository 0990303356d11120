"""Plays a seed's deals and counts the outcomes, without keeping either."""

from collections.abc import Iterator
from contextlib import closing

from ..aliases import Progress
from ..backend.results import Histogram
from ..game.rules import Rules
from ..resources import Resources
from ..system.threads import thread_map
from ..tallies import Stats, as_stats
from .recipes import Recipe, amount, recipe_of
from .seeded import batch_size


def simulate(
    n: int,
    suits: int | str = 4,
    seed: int = 0,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> Stats:
    """Returns `stats(generate(n, suits, seed))`, in constant memory and on all threads.

    The arguments and errors are those of `generate`.

    >>> simulate(1000)
    <Stats: 98 of 1,000 won>
    """
    recipe = recipe_of(suits, seed, rules=rules)
    return play_shuffled(amount("n", n), recipe, Resources(backend, threads))


def play_shuffled(
    n: int, recipe: Recipe, resources: Resources, on_progress: Progress = lambda done, total: None
) -> Stats:
    backend, size = resources.backend, 2 * batch_size(resources)

    def tally(first: int) -> Histogram:
        decks = recipe.shuffle(backend, first, min(size, n - first))
        return backend.tally(backend.play(decks, True, recipe.rules))

    def firsts() -> Iterator[int]:
        for first in range(0, n, size):
            on_progress(first, n)
            yield first

    with closing(thread_map(tally, firsts(), resources.threads, lambda _: n <= size)) as parts:
        return as_stats(Histogram.total(parts), recipe.rules.ranks)
