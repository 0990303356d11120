"""The exact chance of winning and the longest win, over every deal. See docs/odds.md."""

from __future__ import annotations

import operator
from fractions import Fraction
from math import factorial

from ..aliases import Progress
from ..errors import BackendError
from ..game.cards import SUIT_COUNTS
from ..game.rules import Rules, settle
from ..resources import Resources
from . import recursion, witness
from .positions import Bound, Problem

MOST_CARDS_IN_PYTHON = 26  # two suits of any pack


def odds(
    suits: int,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> Fraction:
    """Returns the exact chance that a shuffled deal of 1 to 4 `suits` wins.

    The keywords are those of `judge_file`. Raises `MemoryError` if the count would not fit, and
    `ValueError` for more than two suits on the Python backend.

    >>> odds(1), odds(1, rules=Rules(draw=1))
    (Fraction(4729, 120960), Fraction(1, 1))
    """
    problem = problem_of(suits, rules)
    return Fraction(count_wins(problem, Resources(backend, threads)), factorial(problem.size))


def longest(
    suits: int,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> tuple[int, ...]:
    """Returns the card codes of a deal whose win takes more passes than any other, or as many.

    The arguments and errors are those of `odds`.

    >>> from fastsolitario import play
    >>> play(longest(1))
    Outcome(won=True, placed=10, passes=8)
    """
    return tuple(find_longest(problem_of(suits, rules), Resources(backend, threads))[1])


def problem_of(suits: int, rules: Rules | None) -> Problem:
    if (suits := operator.index(suits)) not in SUIT_COUNTS:
        raise ValueError(f"suits must be from 1 to 4, not {suits}")
    rules = settle(rules)
    return Problem(suits, rules.ranks, rules.draw, rules.passes)


def count_wins(
    problem: Problem, resources: Resources, on_progress: Progress = lambda done, total: None
) -> int:
    """How many orders of the deck win."""
    if _is_in_python(problem, resources):
        return recursion.count_wins(problem)
    from . import layers

    return layers.count_wins(problem, resources.threads, on_progress)


def find_longest(
    problem: Problem, resources: Resources, on_progress: Progress = lambda done, total: None
) -> tuple[int, bytes]:
    """The most passes that a win takes, and such a deck."""

    def bound(most: bool) -> Bound:
        if _is_in_python(problem, resources):
            return recursion.bound_passes(problem, most)
        from . import layers

        return layers.bound_passes(problem, most, resources.threads, on_progress)

    check_memory(problem, resources, count=False, longest=True)
    most = bound(most=True)
    is_limited = witness.most_passes(problem, most) > (problem.passes or problem.size)
    return witness.longest_win(problem, most, bound(most=False) if is_limited else None)


def check_memory(problem: Problem, resources: Resources, count: bool, longest: bool) -> None:
    """Raises `MemoryError` now, if that work would later."""
    if resources.is_compiled:
        from .layers import memory_to_bound, memory_to_count
        from .storage import require_memory

        bounds = longest * (1 if problem.spare_passes is None else 2)
        require_memory(max(count * memory_to_count(problem), bounds * memory_to_bound(problem)))


def _is_in_python(problem: Problem, resources: Resources) -> bool:
    if resources.is_compiled:
        return False
    if problem.size > MOST_CARDS_IN_PYTHON:
        raise BackendError(
            f"the odds of {problem.suits} suits need a compiled backend, not 'python'"
        )
    return True
