"""Makes deals from a seed."""

from __future__ import annotations

import operator
from collections.abc import Generator
from contextlib import closing
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from .cards import RANKS, SUIT_COUNTS
from .deals import Deals
from .jobs import Job, join
from .parallel import thread_map

if TYPE_CHECKING:
    from .backend.interface import Columns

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
    """The deals that `fastsolitario generate` writes. `suits` may be a range, such as "1-4"."""
    n, seed = operator.index(n), operator.index(seed)
    if n < 0:
        raise ValueError(f"n must not be negative, not {n}")
    if seed not in SEEDS:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
    made = batches(n, Recipe(parse_suits(suits), seed), Job(backend, threads))
    return Deals(*join(list(made))[:2])


def parse_suits(suits: int | str) -> range:
    fewest, dash, most = str(suits).partition("-")
    most = most if dash else fewest
    if {fewest, most} <= set(map(str, SUIT_COUNTS)) and fewest <= most:
        return range(int(fewest), int(most) + 1)
    raise ValueError(f"expected 1 to 4 suits, or a range such as 1-4, found {suits!r}")


def batches(
    n: int, recipe: Recipe, job: Job, spell: bool = False
) -> Generator[Columns, None, None]:
    """The first `n` deals, as columns: cards, suits and, with `spell`, their text."""
    size = max(job.chunk_size // 128, 1)
    backend = job.backend
    fewest, most = recipe.suits[0], recipe.suits[-1]

    def finish(cards: bytes, suits: bytes) -> Columns:
        return cards, suits, backend.spell_deals(cards, suits) if spell else b""

    def make(first: int) -> Columns:
        wanted = min(size, n - first + 1) if recipe.only is None else size
        cards, suits = backend.shuffle(recipe.seed, first, wanted, fewest, most)
        if recipe.only is not None:
            cards, suits = backend.select(cards, suits, backend.play(cards, suits)[0], recipe.only)
        return finish(cards, suits)

    left = n
    firsts = range(1, n + 1, size) if recipe.only is None or not n else count(1, size)
    with closing(thread_map(make, firsts, job.threads if n > size else 1)) as made:
        for cards, suits, text in made:
            if len(suits) > left:
                cards, suits, text = finish(cards[: RANKS * sum(suits[:left])], suits[:left])
            yield cards, suits, text
            left -= len(suits)
            if not left:
                return
