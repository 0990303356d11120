"""Finds the smallest input on which a program fails: fewest deals, then suits, then passes."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import compress, groupby, islice

from .attempts import Attempt, Runner
from .cases import Case

BUDGET = 8  # time limits, after which the smallest so far will do
OVERHEAD = 0.02  # seconds that each run is charged besides its own
LONE_TRIES = 5  # wrong deals that are tried alone, before state is taken to leak between deals
PATIENCE = 2  # time limits that a program gets, before it is called stuck


def by_size(cases: Sequence[Case]) -> list[Case]:
    """Their deals in a case for each suit count, sorted by passes."""
    rows = {
        (suits, passes, deck)
        for case in cases
        for suits, passes, deck in zip(
            case.outcomes.suits, case.outcomes.passes, case.decks, strict=True
        )
    }
    groups = groupby(sorted(rows), key=lambda row: row[0])
    return [cases[0].having([deck for _, _, deck in group]) for _, group in groups]


def measure_slowness(attempt: Runner, case: Case, limit: float) -> Attempt | None:
    """A right run on the start of a case that took long enough to explain a time-out; or None."""
    first = latest = None
    size = 1
    while (
        size < len(case) and (tried := attempt(case.having(case.decks[:size]), 0.5)).result == "AC"
    ):
        first, latest, size = first or tried, tried, min(2 * size, max(len(case) - 1, size + 1))
    if not first or not latest:
        return None
    has_grown = latest.run.effort - first.run.effort > limit / 10
    return latest if has_grown or latest.run.effort > limit / 4 else None


class Shrinker:
    def __init__(self, attempt: Runner, failure: Attempt, limit: float, start_up: float) -> None:
        """`start_up` is the time of a short run, or 0 if none has finished."""
        self.attempt, self.failure, self.case = attempt, failure, failure.case
        self.limit, self.left = limit, BUDGET * max(limit, 2)
        self.was_cut_short = False
        # A hang is looked for with little time, and then confirmed with plenty.
        self.hangs = failure.result in ("TLE", "OLE")
        self.share = min((0.2 + 4 * start_up) / limit, 1) if self.hangs else 1

    def shrink(self, pools: Sequence[Case]) -> Attempt | None:
        """The smallest failure, run once more; None if the program does not fail twice alike."""
        failures = (self._fails(case.decks) for case in [*pools, self.case])
        failed = next(filter(None, failures), self.failure)
        smallest = self._reduce(failed)
        if len(smallest) > 1:
            smallest = self._simplest_pair(pools[0]) or smallest
        for decks in (smallest, self.case.decks):
            again = self.attempt(self.case.having(decks), PATIENCE if self.hangs else 1)
            if again.result != "AC" or again.run.effort > self.limit:
                return again
        return None

    def _fails(self, decks: Sequence[bytes]) -> Attempt | None:
        self.was_cut_short = self.left <= 0
        if self.was_cut_short:
            return None
        tried = self.attempt(self.case.having(decks), self.share)
        self.left -= tried.run.seconds + tried.run.waited + OVERHEAD
        return tried if tried.result != "AC" and (self.hangs or tried.result != "TLE") else None

    def _simplest_pair(self, pool: Case) -> list[bytes] | None:
        """Where state leaks, the quickest win given twice is often enough."""
        wins = compress(pool.decks, pool.outcomes.won)
        pairs = ([deck, deck] for deck in [*pool.decks[:1], *islice(wins, LONE_TRIES)])
        return next(filter(self._fails, pairs), None)

    def _reduce(self, failed: Attempt) -> list[bytes]:
        decks = failed.case.decks
        if failed.result == "WA":
            for deck in [*decks[:1], *failed.wrong_decks()[:LONE_TRIES]]:
                if self._fails([deck]):
                    return [deck]
        sizes = range(1, len(decks))
        decks = decks[
            : 1 + bisect_left(sizes, True, key=lambda size: bool(self._fails(decks[:size])))
        ]
        if self._fails(decks[-1:]):
            return decks[-1:]
        # The last deal needs some of those before it. Drop all others, in ever smaller pieces.
        piece = len(decks) // 2
        while piece and not self.was_cut_short:
            at = 0
            while at < len(decks) - 1:
                fewer = decks[:at] + decks[min(at + piece, len(decks) - 1) :]
                decks, at = (fewer, at) if self._fails(fewer) else (decks, at + piece)
            piece //= 2
        return decks
