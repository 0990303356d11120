"""Makes deals from a seed, or plays them without keeping them."""

import operator
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import count, islice
from typing import Literal

from ..aliases import Progress
from ..backend.results import Decks, Histogram
from ..deals import Deals, as_deals
from ..errors import NoSuchDeal
from ..game.notation import WORDS
from ..game.rules import Rules
from ..resources import Resources
from ..system.machine import keep_heap
from ..system.threads import thread_map
from ..tallies import Stats, as_stats
from .recipes import Recipe, always_wins, amount, recipe_of, with_verdict

PATIENCE, PATIENCE_IN_PYTHON = 10**8, 10**5  # deals in which a verdict must turn up
TRAPS_AT_ONCE = 32  # or a compressed output would have a member for each

Made = Generator[tuple[Decks, bytes], None, None]  # batches, each with its text if that is wanted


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
    recipe, resources = recipe_of(suits, seed, only, traps, rules), Resources(backend, threads)
    made = batches(amount("n", n), recipe, resources, amount("start", start))
    return as_deals(Decks.concatenate((decks for decks, _ in made), recipe.rules.ranks))


def batches(
    n: int,
    recipe: Recipe,
    resources: Resources,
    start: int = 0,
    spell: Callable[[Decks], bytes] | None = None,
) -> Made:
    """`n` deals after the first `start`, a batch at a time. `spell` runs on any thread."""
    backend, size, rules = resources.backend, batch_size(resources), recipe.rules

    def finish(decks: Decks) -> tuple[Decks, bytes]:
        return decks, spell(decks) if spell else b""

    def shuffle(skip: int) -> tuple[Decks, bytes]:
        return finish(recipe.shuffle(backend, skip, min(size, start + n - skip)))

    def sift(skip: int) -> tuple[Decks, bytes]:
        decks = recipe.shuffle(backend, skip, size)
        return finish(with_verdict(backend, decks, rules, bool(recipe.only)))

    if n > size:
        keep_heap()
    if recipe.only is False and always_wins(rules):
        raise NoSuchDeal("no deal loses under these rules")
    if recipe.traps:
        from .traps import traps

        found = islice(traps(recipe, resources), start, start + n)
        while some := list(islice(found, TRAPS_AT_ONCE)):
            yield finish(Decks.of(some, rules.ranks))
    elif recipe.only is None:
        yield from thread_map(
            shuffle, range(start, start + n, size), resources.threads, lambda _: n <= size
        )
    elif n:
        unseen, patience = 0, PATIENCE if resources.is_compiled else PATIENCE_IN_PYTHON
        with closing(thread_map(sift, count(0, size), resources.threads, operator.not_)) as made:
            for decks, text in made:
                if (unseen := 0 if decks else unseen + size) >= patience:
                    raise NoSuchDeal(
                        f"none of {patience:,} deals in a row gave {WORDS[recipe.only]}"
                    )
                is_wanted = not start and len(decks) <= n
                kept = decks if is_wanted else decks.part(start, start + n)
                yield (decks, text) if is_wanted else finish(kept)
                start, n = max(start - len(decks), 0), n - len(kept)
                if not n:
                    return


def batch_size(resources: Resources) -> int:
    return max(resources.chunk_size // 128, 1)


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
    backend, size = resources.backend, 2 * batch_size(resources)

    def tally(first: int) -> Histogram:
        decks = recipe.shuffle(backend, start + first, min(size, n - first))
        return backend.tally(backend.play(decks, True, recipe.rules))

    def firsts() -> Iterator[int]:
        for first in range(0, n, size):
            on_progress(first, n)
            yield first

    with closing(thread_map(tally, firsts(), resources.threads, lambda _: n <= size)) as parts:
        return as_stats(Histogram.total(parts), recipe.rules)
