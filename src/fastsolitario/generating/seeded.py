"""Makes deals from a seed."""

from collections.abc import Generator
from contextlib import closing
from itertools import count, islice

from ..backend.results import Decks
from ..deals import Deals, as_deals
from ..engine.resources import Resources
from ..system.threads import thread_map
from .recipes import Recipe, amount, recipe_of

Made = Generator[tuple[Decks, bytes], None, None]  # batches, each with its text if that is wanted


def generate(
    n: int,
    suits: int | str = 4,
    seed: int = 0,
    *,
    only: bool | str | None = None,
    traps: bool = False,
    start: int = 0,
    threads: int | None = None,
    backend: str | None = None,
) -> Deals:
    """Returns the `n` deals that `fastsolitario generate` writes.

    suits: 1 to 4, or a range of sizes to mix, such as "1-4".
    seed: from 0 to 2**64 - 1. It gives the same deals in every release, except with `traps`.
    only: "gana" or True keeps only wins, and "pierde" or False only losses.
    traps: whether to search for deals that break wrong solutions.
    start: how many deals to skip first. That takes no time, except with `only` or `traps`.
    threads, backend: as for `judge_file`.

    Raises `ValueError` for an argument out of range.

    >>> generate(3, suits=1, seed=7)[0]
    (25, 22, 21, 23, 29, 26, 20, 28, 24, 27)
    """
    recipe, resources = recipe_of(suits, seed, only, traps), Resources(backend, threads)
    made = batches(amount("n", n), recipe, resources, amount("start", start))
    return as_deals(Decks.concatenate(decks for decks, _ in made))


def batches(
    n: int, recipe: Recipe, resources: Resources, start: int = 0, spell: bool = False
) -> Made:
    """`n` deals after the first `start`, a batch at a time."""
    backend, size = resources.backend, batch_size(resources)

    def finish(decks: Decks) -> tuple[Decks, bytes]:
        return decks, backend.spell_deals(decks) if spell else b""

    def shuffle(first: int) -> tuple[Decks, bytes]:
        wanted = min(size, start + n - first) if recipe.only is None else size
        decks = backend.shuffle(recipe.seed, first + 1, wanted, recipe.suits[0], recipe.suits[-1])
        if recipe.only is not None:
            decks = backend.select(decks, backend.play(decks, False).won, recipe.only)
        return finish(decks)

    if recipe.traps:
        from .traps import traps

        for deck in islice(traps(recipe, backend), start, start + n):
            yield finish(Decks.of([deck]))
    elif recipe.only is None:
        firsts = range(start, start + n, size)
        yield from thread_map(shuffle, firsts, resources.threads, lambda _: n <= size)
    elif n:
        with closing(
            thread_map(shuffle, count(0, size), resources.threads, lambda at: not at)
        ) as made:
            for decks, text in made:
                is_wanted = not start and len(decks) <= n
                kept = decks if is_wanted else decks.part(start, start + n)
                yield (decks, text) if is_wanted else finish(kept)
                start, n = max(start - len(decks), 0), n - len(kept)
                if not n:
                    return


def batch_size(resources: Resources) -> int:
    return max(resources.chunk_size // 128, 1)
