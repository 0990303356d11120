"""Makes deals from a seed."""

import operator
from collections.abc import Generator
from contextlib import closing
from itertools import count
from typing import NamedTuple

from ..backend.results import Decks
from ..deals import Deals
from ..engine.resources import Resources
from ..game.cards import RANKS, SUIT_COUNTS
from ..system.threads import thread_map

SEEDS = range(2**64)


class Recipe(NamedTuple):
    """What decides the deals. With `only`, those of the other verdict are dropped."""

    suits: range
    seed: int
    only: bool | None = None


def generate(
    n: int,
    suits: int | str = 4,
    seed: int = 0,
    *,
    threads: int | None = None,
    backend: str | None = None,
) -> Deals:
    """Returns the `n` deals that `fastsolitario generate` writes.

    suits: 1 to 4, or a range of sizes to mix, such as "1-4".
    seed: from 0 to 2**64 - 1. It gives the same deals in every release.
    threads, backend: as for `judge_file`.

    Raises `ValueError` for an argument out of range.

    >>> generate(3, suits=1, seed=7)[0]
    (25, 22, 21, 23, 29, 26, 20, 28, 24, 27)
    """
    n, seed = operator.index(n), operator.index(seed)
    if n < 0:
        raise ValueError(f"n must not be negative, not {n}")
    if seed not in SEEDS:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
    made = batches(n, Recipe(parse_suits(suits), seed), Resources(backend, threads))
    decks = Decks.concatenate(decks for decks, _ in made)
    return Deals(bytes(decks.cards), decks.suits)


def parse_suits(suits: int | str) -> range:
    fewest, dash, most = str(suits).partition("-")
    most = most if dash else fewest
    if {fewest, most} <= set(map(str, SUIT_COUNTS)) and fewest <= most:
        return range(int(fewest), int(most) + 1)
    raise ValueError(f"expected 1 to 4 suits, or a range such as 1-4, found {suits!r}")


def batches(
    n: int, recipe: Recipe, resources: Resources, spell: bool = False
) -> Generator[tuple[Decks, bytes], None, None]:
    """The first `n` deals, a batch at a time; each with its text, if `spell` asks for it."""
    size = max(resources.chunk_size // 128, 1)
    backend = resources.backend

    def finish(decks: Decks) -> tuple[Decks, bytes]:
        return decks, backend.spell_deals(decks) if spell else b""

    def make(first: int) -> tuple[Decks, bytes]:
        wanted = min(size, n - first + 1) if recipe.only is None else size
        decks = backend.shuffle(recipe.seed, first, wanted, recipe.suits[0], recipe.suits[-1])
        if recipe.only is not None:
            decks = backend.select(decks, backend.play(decks, False).won, recipe.only)
        return finish(decks)

    left = n
    firsts = range(1, n + 1, size) if recipe.only is None or not n else count(1, size)
    with closing(thread_map(make, firsts, resources.threads, lambda _: n <= size)) as made:
        for decks, text in made:
            if len(decks) > left:
                suits = decks.suits[:left]
                decks, text = finish(Decks(decks.cards[: RANKS * sum(suits)], suits))
            yield decks, text
            left -= len(decks)
            if not left:
                return
