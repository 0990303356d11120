"""The exact chance of winning, counted over every deal. docs/odds.md gives the argument."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from math import factorial
from typing import TYPE_CHECKING, cast

from ..backend import resolve
from ..cards import RANKS, SUIT_COUNTS
from ..errors import BackendError
from ..jobs import Job
from . import layers, recursion

if TYPE_CHECKING:
    from ..backend.interface import CompiledBackend

MOST_CARDS_IN_PYTHON = 2 * RANKS


def odds(suits: int, *, threads: int | None = None, backend: str | None = None) -> Fraction:
    """The exact chance that a shuffled deal of this many suits wins."""
    suits = operator.index(suits)
    return Fraction(count_wins(suits, Job(backend, threads)), factorial(RANKS * suits))


def count_wins(
    suits: int,
    job: Job,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    ranks: int = RANKS,
) -> int:
    """How many of the (suits * ranks)! orders of the deck win."""
    if suits not in SUIT_COUNTS:
        raise ValueError(f"suits must be from 1 to 4, not {suits}")
    if resolve(job.backend_name) != "python":
        backend = cast("CompiledBackend", job.backend)
        return layers.count_wins(suits, ranks, backend, job.threads, on_progress)
    if suits * ranks > MOST_CARDS_IN_PYTHON:
        raise BackendError(f"the odds of {suits} suits need a compiled backend, not 'python'")
    return recursion.count_wins(suits, ranks)
