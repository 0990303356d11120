"""Win rates and distributions, by suit count."""

from __future__ import annotations

from copy import deepcopy
from math import sqrt

from .aliases import Any
from .backend.results import Histogram
from .game.cards import SUIT_COUNTS
from .render import charts

Z_95 = 1.959963984540054


class Stats:
    """How many of some deals win. A notebook shows it as a table, and `print` with histograms."""

    def __init__(self, summary: dict[str, Any]) -> None:
        self._summary = summary

    @property
    def deals(self) -> int:
        return int(self._summary["deals"])

    @property
    def wins(self) -> int:
        return int(self._summary["wins"])

    @property
    def rate(self) -> float | None:
        """The share that wins; None if there are no deals."""
        return self.wins / self.deals if self.deals else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The rate's 95% Wilson score interval; None if there are no deals."""
        return wilson(self.wins, self.deals) if self.deals else None

    def to_dict(self) -> dict[str, Any]:
        """What `fastsolitario stats --json` prints, with the histograms for each suit count."""
        return deepcopy(self._summary)

    def __eq__(self, other: object) -> bool:
        return self._summary == other._summary if isinstance(other, Stats) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.deals, self.wins))

    def __reduce__(self) -> tuple[type[Stats], tuple[dict[str, Any]]]:
        return Stats, (self._summary,)

    def __repr__(self) -> str:
        return f"<Stats: {self.wins:,} of {self.deals:,} won>"

    def __str__(self) -> str:
        return charts.tabulate(self._summary)

    def _repr_html_(self) -> str:
        return charts.to_html(self._summary)


def as_stats(histogram: Histogram, ranks: int) -> Stats:
    by_suits: dict[str, Any] = {}
    for suits in SUIT_COUNTS:
        placed, passes = histogram.by_placed_and_passes(suits)
        if any(placed):
            longest = max(number for number, count in enumerate(passes) if count)
            histograms = {"placed": placed[: ranks * suits + 1], "passes": passes[: longest + 1]}
            by_suits[str(suits)] = _rate(placed[ranks * suits], sum(placed)) | histograms
    wins, deals = (sum(row[name] for row in by_suits.values()) for name in ("wins", "deals"))
    return Stats(_rate(wins, deals) | {"suits": by_suits})


def wilson(wins: int, deals: int) -> tuple[float, float]:
    """The 95% Wilson score interval."""
    centre = wins + Z_95**2 / 2
    reach = Z_95 * sqrt(wins * (deals - wins) / deals + Z_95**2 / 4)
    low, high = ((centre + sign * reach) / (deals + Z_95**2) for sign in (-1, 1))
    return low if wins else 0.0, high if wins < deals else 1.0


def _rate(wins: int, deals: int) -> dict[str, Any]:
    rate, interval = (wins / deals, list(wilson(wins, deals))) if deals else (None, None)
    return {"deals": deals, "wins": wins, "rate": rate, "interval": interval}
