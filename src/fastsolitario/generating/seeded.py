"""Shuffles a seed's deals a batch at a time, on threads."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import count
from typing import NamedTuple

from ..backend.resources import Resources
from ..backend.results import Decks
from ..errors import NoSuchDeal
from ..system.threads import thread_map
from ..text.notation import WORDS
from .recipes import Recipe, with_verdict

PATIENCE = 10**8  # deals in which a verdict must turn up
PATIENCE_IN_PYTHON = 10**5


class Made(NamedTuple):
    """A batch of deals, with its text if that is wanted."""

    decks: Decks
    text: bytes


def shuffled_batches(
    n: int, start: int, recipe: Recipe, resources: Resources, finish: Callable[[Decks], Made]
) -> Iterator[Made]:
    """Yields deals of either verdict. Those before `start` are never made."""
    size = batch_size(resources)
    stop = start + n

    def shuffle(skip: int) -> Made:
        return finish(recipe.shuffle(resources.backend, skip, min(size, stop - skip)))

    skips = range(start, stop, size)
    yield from thread_map(shuffle, skips, resources.threads, inline=lambda _: n <= size)


def sifted_batches(
    n: int, start: int, recipe: Recipe, resources: Resources, finish: Callable[[Decks], Made]
) -> Iterator[Made]:
    """Yields deals of the verdict `recipe.only`. Raises `NoSuchDeal` if it proves too rare."""
    won = bool(recipe.only)
    size = batch_size(resources)
    patience = PATIENCE if resources.is_compiled else PATIENCE_IN_PYTHON

    def sift(skip: int) -> Made:
        decks = recipe.shuffle(resources.backend, skip, size)
        return finish(with_verdict(resources.backend, decks, recipe.rules, won))

    to_skip = start
    to_yield = n
    misses = 0  # deals in a row that had the other verdict
    # The first batch is often enough, so no thread is started for it.
    made = thread_map(sift, count(0, size), resources.threads, inline=lambda skip: skip == 0)
    with closing(made):
        for batch in made:
            found = len(batch.decks)
            misses = 0 if found else misses + size
            if misses >= patience:
                raise NoSuchDeal(f"none of {patience:,} deals in a row gave {WORDS[won]}")
            if to_skip or found > to_yield:
                batch = finish(batch.decks.part(to_skip, to_skip + to_yield))
            yield batch
            to_skip = max(to_skip - found, 0)
            to_yield -= len(batch.decks)
            if not to_yield:
                return


def batch_size(resources: Resources) -> int:
    """Returns how many deals are made at a time: about a chunk's worth of text."""
    return max(resources.chunk_size // 128, 1)
