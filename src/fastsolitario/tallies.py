"""Win rates and distributions, by suit count."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from itertools import zip_longest
from math import sqrt

from .aliases import Any
from .backend.results import Histogram
from .game.cards import SUIT_COUNTS
from .game.rules import Rules
from .render import charts

Z_95 = 1.959963984540054


class Stats:
    """How many of some deals win. A notebook shows it as a table, and `print` with histograms."""

    def __init__(self, summary: dict[str, Any]) -> None:
        self._summary = dict(summary)
        self._summary.setdefault("rules", None)  # an older pickle has none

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

    @property
    def placed(self) -> list[int]:
        """How many games end with each number of cards placed, from 0."""
        return _total(row["placed"] for row in self._summary["suits"].values())

    @property
    def passes(self) -> list[int]:
        """How many games begin each number of passes, from 0."""
        return _total(row["passes"] for row in self._summary["suits"].values())

    def plot(self) -> Any:
        """A matplotlib figure of the histograms for each suit count. Needs the `plot` extra."""
        from .render.plots import figure_of

        return figure_of(self._summary)

    def to_dict(self) -> dict[str, Any]:
        """What `fastsolitario stats --json` prints, with the histograms for each suit count."""
        return deepcopy(self._summary)

    def __add__(self, other: Stats) -> Stats:
        if not isinstance(other, Stats):
            return NotImplemented
        ours, theirs = self._summary["rules"], other._summary["rules"]
        if ours and theirs and ours != theirs:
            raise ValueError(f"statistics of different rules cannot be added: {ours} and {theirs}")
        both, histograms = (self._summary["suits"], other._summary["suits"]), {}
        for suits in sorted({*both[0], *both[1]}):
            rows = [one[suits] for one in both if suits in one]
            if len(rows[0]["placed"]) != len(rows[-1]["placed"]):
                raise ValueError("statistics of different ranks cannot be added")
            histograms[suits] = {key: _total(row[key] for row in rows) for key in charts.HISTOGRAMS}
        return _from_histograms(histograms, ours and theirs)

    def __radd__(self, zero: int) -> Stats:
        return self if zero == 0 else NotImplemented  # with which `sum` starts

    def __eq__(self, other: object) -> bool:
        """The counts are compared, and the rules are not."""
        if not isinstance(other, Stats):
            return NotImplemented
        return bool(self._summary["suits"] == other._summary["suits"])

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


def as_stats(histogram: Histogram, rules: Rules) -> Stats:
    histograms = {}
    for suits in SUIT_COUNTS:
        placed, passes = histogram.by_placed_and_passes(suits)
        if any(placed):
            longest = max(number for number, count in enumerate(passes) if count)
            placed, passes = placed[: rules.ranks * suits + 1], passes[: longest + 1]
            histograms[str(suits)] = {"placed": placed, "passes": passes}
    settings = {"draw": rules.draw, "passes": rules.passes, "ranks": rules.ranks}
    return _from_histograms(histograms, settings)


def _from_histograms(histograms: dict[str, dict[str, list[int]]], rules: object) -> Stats:
    rows: dict[str, Any] = {
        key: _rate(row["placed"][-1], sum(row["placed"])) | row for key, row in histograms.items()
    }
    wins, deals = (sum(row[name] for row in rows.values()) for name in ("wins", "deals"))
    return Stats(_rate(wins, deals) | {"suits": rows, "rules": rules})


def _total(histograms: Iterable[list[int]]) -> list[int]:
    return list(map(sum, zip_longest(*histograms, fillvalue=0)))


def wilson(wins: int, deals: int) -> tuple[float, float]:
    """The 95% Wilson score interval."""
    centre = wins + Z_95**2 / 2
    reach = Z_95 * sqrt(wins * (deals - wins) / deals + Z_95**2 / 4)
    low, high = ((centre + sign * reach) / (deals + Z_95**2) for sign in (-1, 1))
    return low if wins else 0.0, high if wins < deals else 1.0


def _rate(wins: int, deals: int) -> dict[str, Any]:
    rate, interval = (wins / deals, list(wilson(wins, deals))) if deals else (None, None)
    return {"deals": deals, "wins": wins, "rate": rate, "interval": interval}
