"""The exact chance of winning, counted over every deal. docs/odds.md gives the argument."""

from __future__ import annotations

import operator
from fractions import Fraction
from math import factorial

from ..backend import name_of
from ..engine.resources import Resources
from ..errors import BackendError
from ..game.cards import RANKS, SUIT_COUNTS
from ..hints import Progress
from . import recursion

MOST_CARDS_IN_PYTHON = 2 * RANKS


def odds(suits: int, *, threads: int | None = None, backend: str | None = None) -> Fraction:
    """Returns the exact chance that a shuffled deal of 1 to 4 `suits` wins.

    The keywords are those of `judge_file`. Raises `MemoryError` if the count would not fit, and
    `ValueError` for more than two suits on the Python backend.

    >>> odds(1)
    Fraction(4729, 120960)
    """
    suits = operator.index(suits)
    return Fraction(count_wins(suits, Resources(backend, threads)), factorial(RANKS * suits))


def count_wins(
    suits: int,
    resources: Resources,
    on_progress: Progress = lambda done, total: None,
    ranks: int = RANKS,
) -> int:
    """How many of the (suits * ranks)! orders of the deck win."""
    if suits not in SUIT_COUNTS:
        raise ValueError(f"suits must be from 1 to 4, not {suits}")
    if name_of(resources.backend) != "python":
        from . import layers

        return layers.count_wins(suits, ranks, resources.threads, on_progress)
    if suits * ranks > MOST_CARDS_IN_PYTHON:
        raise BackendError(f"the odds of {suits} suits need a compiled backend, not 'python'")
    return recursion.count_wins(suits, ranks)
