"""Win rates and distributions, by suit count."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from math import sqrt
from operator import add

from .cards import RANKS, SUIT_COUNTS
from .jobs import Job, join

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .backend.interface import Columns

BINS = 64  # in each histogram of a tally
Z_95 = 1.959963984540054


class Tally(Job):
    """Judges deals and passes on only their tally, in a single column."""

    def __init__(self, backend: str | None = None, threads: int | None = None) -> None:
        super().__init__(backend, threads, details=True)

    def merge(self, scans: list[Columns]) -> Columns:
        return (self.backend.tally(*join(scans)[1:]),)


def summarise(tallies: Iterable[Columns]) -> dict[str, Any]:
    """Adds up tallies into what `stats --json` prints."""
    counts = [0] * (len(SUIT_COUNTS) * 2 * BINS)
    for (tally,) in tallies:
        counts = list(map(add, counts, array("Q", tally)))
    by_suits: dict[str, Any] = {}
    for suits in SUIT_COUNTS:
        at = (suits - 1) * 2 * BINS
        placed, passes = counts[at : at + RANKS * suits + 1], counts[at + BINS : at + 2 * BINS]
        if any(placed):
            longest = max(number for number, count in enumerate(passes) if count)
            histograms = {"placed": placed, "passes": passes[: longest + 1]}
            by_suits[str(suits)] = _rate(placed[-1], sum(placed)) | histograms
    wins, deals = (sum(row[name] for row in by_suits.values()) for name in ("wins", "deals"))
    return _rate(wins, deals) | {"suits": by_suits}


def wilson(wins: int, deals: int) -> list[float]:
    """The 95% Wilson score interval."""
    centre = wins + Z_95**2 / 2
    reach = Z_95 * sqrt(wins * (deals - wins) / deals + Z_95**2 / 4)
    low, high = ((centre + sign * reach) / (deals + Z_95**2) for sign in (-1, 1))
    return [low if wins else 0.0, high if wins < deals else 1.0]


def _rate(wins: int, deals: int) -> dict[str, Any]:
    rate, interval = (wins / deals, wilson(wins, deals)) if deals else (None, None)
    return {"deals": deals, "wins": wins, "rate": rate, "interval": interval}
