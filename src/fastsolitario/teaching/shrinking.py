"""Finds the smallest input on which a program fails: fewest deals, then suits, then passes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, islice

from .attempts import Attempt, Runner
from .cases import Case

BUDGET = 8  # time limits, after which the smallest so far will do
OVERHEAD = 0.02  # seconds that each run is charged besides its own
LONE_TRIES = 5  # wrong deals that are tried alone, before state is taken to leak between deals
PATIENCE = 2  # time limits that a program gets, before it is called stuck


def by_size(cases: Sequence[Case]) -> list[Case]:
    """Regroups the deals of some cases: a case for each count of suits, the fewest first.

    Within a case, the deals are sorted by their passes, and none is repeated.
    """
    deals: set[tuple[int, int, bytes]] = set()
    for case in cases:
        deals.update(zip(case.outcomes.suits, case.outcomes.passes, case.decks, strict=True))
    decks_by_suits = defaultdict(list)
    for suits, _, deck in sorted(deals):
        decks_by_suits[suits].append(deck)
    return [cases[0].having(decks) for decks in decks_by_suits.values()]


def measure_slowness(runner: Runner, case: Case) -> Attempt | None:
    """Finds out whether a program that ran out of time on a case is only slow, and not stuck.

    It is run on more and more of the case's first deals. Returns its last right run, if that took
    long enough to explain the time-out.
    """
    right_runs = []
    size = 1
    while size < len(case):
        attempt = runner.attempt(case.having(case.decks[:size]), time_limits=0.5)
        if attempt.result != "AC":
            break
        right_runs.append(attempt)
        if size == len(case) - 1:
            break
        size = min(2 * size, len(case) - 1)
    if not right_runs:
        return None
    first, last = right_runs[0], right_runs[-1]
    limit = runner.limits.seconds
    has_grown = last.run.effort - first.run.effort > limit / 10
    is_long = last.run.effort > limit / 4
    return last if has_grown or is_long else None


class Shrinker:
    """Searches for a smaller input than that of a failure, within a budget of time.

    start_up: the seconds that a short run of the program takes, or 0 if none has finished.
    """

    def __init__(self, runner: Runner, failure: Attempt, start_up: float) -> None:
        self.runner = runner
        self.failure = failure
        self.was_cut_short = False
        self._seconds_left = BUDGET * max(runner.limits.seconds, 2)
        # Both are in time limits. A hang is looked for with little time, and confirmed with plenty.
        self._time_to_try = 1.0
        self._time_to_confirm = 1.0
        if failure.ran_on:
            self._time_to_try = min((0.2 + 4 * start_up) / runner.limits.seconds, 1)
            self._time_to_confirm = PATIENCE

    def shrink(self, pools: Sequence[Case]) -> Attempt | None:
        """Returns a run that confirms the smallest failure, or None if no failure comes back.

        The run is an accepted one if the program is right when it is given more than the limit.

        pools: deals to look among, as `by_size` gives them.
        """
        smallest = self._reduce(self._first_failure(pools))
        if len(smallest) > 1:
            smallest = self._failing_pair(pools[0]) or smallest
        case = self.failure.case
        for decks in (smallest, case.decks):
            again = self.runner.attempt(case.having(decks), self._time_to_confirm)
            if again.result != "AC" or again.run.effort > self.runner.limits.seconds:
                return again
        return None

    def _fails(self, decks: Sequence[bytes]) -> Attempt | None:
        """Runs the program on the decks, if there is time left. Returns the run if it failed."""
        if self._seconds_left <= 0:
            self.was_cut_short = True
            return None
        attempt = self.runner.attempt(self.failure.case.having(decks), self._time_to_try)
        self._seconds_left -= attempt.run.seconds + attempt.run.waited + OVERHEAD
        if attempt.result == "AC":
            return None
        if attempt.result == "TLE" and not self.failure.ran_on:  # which is another fault
            return None
        return attempt

    def _first_failure(self, pools: Sequence[Case]) -> Attempt:
        """Returns a failure on the first pool that gives one, or else on the original case."""
        for case in [*pools, self.failure.case]:
            if failed := self._fails(case.decks):
                return failed
        return self.failure

    def _failing_pair(self, pool: Case) -> list[bytes] | None:
        """Returns a simple deck that fails when it is given twice, as it may if state leaks."""
        wins = compress(pool.decks, pool.outcomes.won)
        for deck in [*pool.decks[:1], *islice(wins, LONE_TRIES)]:
            if self._fails([deck, deck]):
                return [deck, deck]
        return None

    def _reduce(self, failed: Attempt) -> list[bytes]:
        """Returns as few of a failed run's decks as still make the program fail."""
        decks = failed.case.decks
        likely = decks[:1]
        if failed.result == "WA":
            likely += failed.wrong_decks()[:LONE_TRIES]
        for deck in likely:
            if self._fails([deck]):
                return [deck]
        decks = self._shortest_failing_start(decks)
        if self._fails(decks[-1:]):
            return decks[-1:]
        return self._drop_needless(decks)

    def _shortest_failing_start(self, decks: list[bytes]) -> list[bytes]:
        """Returns the decks up to the first that makes the program fail, found by bisection."""

        def fails_by(index: int) -> bool:
            return self._fails(decks[: index + 1]) is not None

        last = bisect_left(range(len(decks) - 1), True, key=fails_by)
        return decks[: last + 1]

    def _drop_needless(self, decks: list[bytes]) -> list[bytes]:
        """Returns the last deck, after only those before it that it needs in order to fail.

        The others are dropped in ever smaller pieces.
        """
        before, last = decks[:-1], decks[-1:]
        piece = len(decks) // 2
        while piece and not self.was_cut_short:
            start = 0
            while start < len(before):
                fewer = before[:start] + before[start + piece :]
                if self._fails(fewer + last):
                    before = fewer
                else:
                    start += piece
            piece //= 2
        return before + last
