"""Draws a statistics summary as text or as HTML."""

from itertools import zip_longest
from math import floor, log10
from typing import NamedTuple

from ..errors import counted
from .summary import Summary, WinRate

BAR_WIDTH = 18
HISTOGRAM_WIDTH = 40  # of the left one of two, with the gap after it


class RateRow(NamedTuple):
    """The cells of one line of the table of win rates."""

    suits: str
    deals: str
    wins: str
    rate: str
    interval: str


HEADER = RateRow("suits", "deals", "wins", "rate", "95% interval")


def tabulate(summary: Summary) -> str:
    """Returns the table of win rates, and two histograms for each suit count, as plain text.

    Rich is not used, since it takes longer to import than a million deals take to count.
    """
    table = [HEADER, *_rows(summary)]
    rate_width = max(9, *(len(row.rate) + 1 for row in table))
    lines = [
        f"{row.suits:>5} {row.deals:>17} {row.wins:>16} {row.rate:>{rate_width}}   {row.interval}"
        for row in table
    ]
    for suits, counts in summary["suits"].items():
        lines += ["", counted(int(suits), "suit")]
        placed = _histogram("placed", counts["placed"])
        passes = _histogram("passes", counts["passes"])
        for left, right in zip_longest(placed, passes, fillvalue=""):
            lines.append(left.ljust(HISTOGRAM_WIDTH) + right)
    return "\n".join(line.rstrip() for line in lines)


def to_html(summary: Summary) -> str:
    """Returns the table of win rates as HTML."""
    header = _html_row(HEADER, "th")
    body = "".join(_html_row(row, "td") for row in _rows(summary))
    return f"<table>{header}{body}</table>"


def _html_row(row: RateRow, tag: str) -> str:
    cells = "".join(f"<{tag}>{cell}</{tag}>" for cell in row)
    return f"<tr>{cells}</tr>"


def _rows(summary: Summary) -> list[RateRow]:
    """Returns a row for each suit count, and one for them all unless that would repeat it."""
    rows = [_row(suits, counts) for suits, counts in summary["suits"].items()]
    if len(rows) != 1:
        rows.append(_row("all", summary))
    return rows


def _row(name: str, counts: WinRate) -> RateRow:
    return RateRow(
        name, f"{counts['deals']:,}", f"{counts['wins']:,}", rate(counts), interval(counts)
    )


def _histogram(heading: str, counts: list[int]) -> list[str]:
    """Returns a heading, and a line with a bar for each value from the first that occurs."""
    first = next(value for value, count in enumerate(counts) if count)
    tallest = max(counts)
    lines = [f"{heading:>6} {'deals':>13}"]
    for value, count in enumerate(counts[first:], first):
        bar = "#" * round(BAR_WIDTH * count / tallest)
        lines.append(f"{value:>6} {count:>13,} {bar}")
    return lines


def rate(counts: WinRate) -> str:
    """Returns the win rate, such as "9.800%", or "-" if there are no deals."""
    if counts["rate"] is None:
        return "-"
    return _percent(counts["rate"])


def interval(counts: WinRate) -> str:
    """Returns the rate's interval, such as "8.108% to 11.800%", or "" if there are no deals."""
    if counts["interval"] is None:
        return ""
    low, high = counts["interval"]
    return f"{_percent(low)} to {_percent(high)}"


def _percent(share: float) -> str:
    """Returns a percentage with three decimals, or enough for three digits of a rare outcome."""
    rarer = min(share, 1 - share)
    decimals = 3
    if rarer > 0:
        decimals = max(decimals, -floor(log10(rarer)))
    return f"{share:.{decimals}%}"
