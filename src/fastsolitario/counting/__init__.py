"""The exact chance of winning and the longest win, over every deal. See docs/odds.md."""

from __future__ import annotations

import operator
from fractions import Fraction
from math import factorial

from ..backend.resources import Resources
from ..errors import BackendError
from ..game.cards import SUIT_COUNTS
from ..game.rules import Rules, settle
from ..system.threads import Progress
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
    wins = count_wins(problem, Resources(backend, threads))
    return Fraction(wins, factorial(problem.size))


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
    win = find_longest(problem_of(suits, rules), Resources(backend, threads))
    return tuple(win.deck)


def problem_of(suits: int, rules: Rules | None) -> Problem:
    """Returns the problem that a caller's arguments set, once they are checked."""
    suits = operator.index(suits)
    if suits not in SUIT_COUNTS:
        raise ValueError(f"suits must be from 1 to 4, not {suits}")
    rules = settle(rules)
    return Problem(suits, rules.ranks, rules.draw, rules.passes)


def count_wins(
    problem: Problem, resources: Resources, on_progress: Progress = lambda done, total: None
) -> int:
    """Returns how many orders of the deck win."""
    if _is_in_python(problem, resources):
        return recursion.count_wins(problem)
    from . import layers

    return layers.count_wins(problem, resources.threads, on_progress)


def find_longest(
    problem: Problem, resources: Resources, on_progress: Progress = lambda done, total: None
) -> witness.Win:
    """Returns a win that takes the most passes."""

    def bound(most: bool) -> Bound:
        if _is_in_python(problem, resources):
            return recursion.bound_passes(problem, most)
        from . import layers

        return layers.bound_passes(problem, most, resources.threads, on_progress)

    check_memory(problem, resources, count=False, longest=True)
    most = bound(most=True)
    fewest = None
    if witness.most_passes(problem, most) > problem.pass_limit:
        fewest = bound(most=False)
    return witness.longest_win(problem, most, fewest)


def check_memory(problem: Problem, resources: Resources, count: bool, longest: bool) -> None:
    """Raises `MemoryError` at once if the count, or the search for the longest win, would not fit.

    count, longest: which of the two are to be done.
    """
    if not resources.is_compiled:
        return
    from .layers import memory_to_bound, memory_to_count
    from .storage import require_memory

    needed = 0
    if count:
        needed = memory_to_count(problem)
    if longest:
        bounds = 1 if problem.spare_passes is None else 2  # a limit may need the fewest passes too
        needed = max(needed, bounds * memory_to_bound(problem))
    require_memory(needed)


def _is_in_python(problem: Problem, resources: Resources) -> bool:
    """Whether the recursions must do the work. Raises `BackendError` if it is too much for them."""
    if resources.is_compiled:
        return False
    if problem.size > MOST_CARDS_IN_PYTHON:
        raise BackendError(
            f"the odds of {problem.suits} suits need a compiled backend, not 'python'"
        )
    return True
