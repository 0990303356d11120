"""Win rates and distributions, by suit count."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from itertools import zip_longest
from math import sqrt
from typing import TYPE_CHECKING

from ..backend.results import Histogram
from ..game.cards import SUIT_COUNTS
from ..game.rules import Rules
from ..output import charts
from ..output.summary import RuleSettings, SuitsRow, Summary, WinRate

if TYPE_CHECKING:
    from matplotlib.figure import Figure
else:
    Figure = object  # enough for `typing.get_type_hints`, without matplotlib

Z_95 = 1.959963984540054  # standard deviations that hold 95% of a normal distribution


class Stats:
    """How many of some deals win. A notebook shows it as a table, and `print` with histograms."""

    __module__ = "fastsolitario"  # where pickles look for it

    def __init__(self, summary: Summary) -> None:
        self._summary = summary.copy()
        self._summary.setdefault("rules", None)  # an older pickle has none

    @property
    def deals(self) -> int:
        """How many deals were played."""
        return self._summary["deals"]

    @property
    def wins(self) -> int:
        """How many of the deals win."""
        return self._summary["wins"]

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

    def plot(self) -> Figure:
        """Returns a matplotlib figure of each suit count's histograms. Needs the `plot` extra."""
        from ..output.plots import figure_of

        return figure_of(self._summary)

    def to_dict(self) -> Summary:
        """Returns what `fastsolitario stats --json` prints, with each suit count's histograms."""
        return deepcopy(self._summary)

    def __add__(self, other: Stats) -> Stats:
        if not isinstance(other, Stats):
            return NotImplemented
        rules = _common_rules(self._summary["rules"], other._summary["rules"])
        ours = self._summary["suits"]
        theirs = other._summary["suits"]
        rows = {}
        for suits in sorted(ours.keys() | theirs.keys()):
            rows[suits] = _sum_of_rows([side[suits] for side in (ours, theirs) if suits in side])
        return _from_rows(rows, rules)

    def __radd__(self, zero: int) -> Stats:
        return self if zero == 0 else NotImplemented  # with which `sum` starts

    def __eq__(self, other: object) -> bool:
        """Whether the counts are the same, and so are the rules if both sides know theirs."""
        if not isinstance(other, Stats):
            return NotImplemented
        ours = self._summary["rules"]
        theirs = other._summary["rules"]
        if ours and theirs and ours != theirs:
            return False
        return self._summary["suits"] == other._summary["suits"]

    def __hash__(self) -> int:
        return hash((self.deals, self.wins))

    def __reduce__(self) -> tuple[type[Stats], tuple[Summary]]:
        return Stats, (self._summary,)

    def __repr__(self) -> str:
        return f"<Stats: {self.wins:,} of {self.deals:,} won>"

    def __str__(self) -> str:
        return charts.tabulate(self._summary)

    def _repr_html_(self) -> str:
        return charts.to_html(self._summary)


def as_stats(histograms: Iterable[Histogram], rules: Rules) -> Stats:
    """Returns the statistics of all the games that a backend has counted under these rules."""
    histogram = Histogram.total(histograms)
    rows = {}
    for suits in SUIT_COUNTS:
        placed, passes = histogram.by_placed_and_passes(suits)
        if any(placed):
            cards = rules.ranks * suits
            longest = max(number for number, count in enumerate(passes) if count)
            rows[str(suits)] = _row(placed[: cards + 1], passes[: longest + 1])
    return _from_rows(rows, RuleSettings(draw=rules.draw, passes=rules.passes, ranks=rules.ranks))


def wilson(wins: int, deals: int) -> tuple[float, float]:
    """Returns the ends of the 95% Wilson score interval of a win rate."""
    centre = wins + Z_95**2 / 2
    reach = Z_95 * sqrt(wins * (deals - wins) / deals + Z_95**2 / 4)
    scale = deals + Z_95**2
    # At the extremes, rounding would keep an end from being exactly 0 or 1.
    low = (centre - reach) / scale if wins > 0 else 0.0
    high = (centre + reach) / scale if wins < deals else 1.0
    return low, high


def _from_rows(rows: dict[str, SuitsRow], rules: RuleSettings | None) -> Stats:
    wins = sum(row["wins"] for row in rows.values())
    deals = sum(row["deals"] for row in rows.values())
    return Stats({**_win_rate(wins, deals), "suits": rows, "rules": rules})


def _row(placed: list[int], passes: list[int]) -> SuitsRow:
    """Returns the row for one suit count's histograms. The last of `placed` counts the wins."""
    return {**_win_rate(placed[-1], sum(placed)), "placed": placed, "passes": passes}


def _win_rate(wins: int, deals: int) -> WinRate:
    if not deals:
        return WinRate(deals=deals, wins=wins, rate=None, interval=None)
    return WinRate(deals=deals, wins=wins, rate=wins / deals, interval=list(wilson(wins, deals)))


def _common_rules(ours: RuleSettings | None, theirs: RuleSettings | None) -> RuleSettings | None:
    """Returns the rules of a sum of statistics, which are unknown if those of either side are."""
    if not ours or not theirs:
        return None
    if ours != theirs:
        raise ValueError(f"statistics of different rules cannot be added: {ours} and {theirs}")
    return theirs


def _sum_of_rows(rows: list[SuitsRow]) -> SuitsRow:
    """Returns one row for all the deals in rows of the same suit count."""
    if len({len(row["placed"]) for row in rows}) > 1:
        raise ValueError("statistics of different ranks cannot be added")
    placed = _total(row["placed"] for row in rows)
    passes = _total(row["passes"] for row in rows)
    return _row(placed, passes)


def _total(histograms: Iterable[list[int]]) -> list[int]:
    """Returns the sum of histograms, which may differ in length."""
    return [sum(counts) for counts in zip_longest(*histograms, fillvalue=0)]
