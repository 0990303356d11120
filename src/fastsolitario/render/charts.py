"""Draws a statistics summary as text or as HTML."""

from itertools import zip_longest
from math import floor, log10

from ..aliases import Any
from ..errors import counted

BAR_WIDTH = 18
HISTOGRAMS = {"placed": "cards placed", "passes": "passes"}


def tabulate(summary: dict[str, Any]) -> str:
    """Plain text: Rich takes longer to import than a million deals take to count."""
    table = _table(summary)
    line = f"{{:>5}} {{:>17}} {{:>16}} {{:>{max(9, *(len(row[3]) + 1 for row in table))}}}   {{}}"
    lines = [line.format(*row).rstrip() for row in table]
    for suits, row in summary["suits"].items():
        lines += ["", counted(int(suits), "suit")]
        sides = zip_longest(*(_bars(row[key], key) for key in HISTOGRAMS), fillvalue="")
        lines += [f"{left:<40}{right}".rstrip() for left, right in sides]
    return "\n".join(lines)


def to_html(summary: dict[str, Any]) -> str:
    rows = (
        "".join(f"<{tag}>{cell}</{tag}>" for cell in row)
        for row, tag in zip_longest(_table(summary), ["th"], fillvalue="td")
    )
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _table(summary: dict[str, Any]) -> list[list[str]]:
    rows = {**summary["suits"], **({} if len(summary["suits"]) == 1 else {"all": summary})}
    table = [["suits", "deals", "wins", "rate", "95% interval"]]
    for name, row in rows.items():
        rate = [percent(row["rate"]), interval(row)] if row["deals"] else ["-", ""]
        table.append([name, f"{row['deals']:,}", f"{row['wins']:,}", *rate])
    return table


def _bars(counts: list[int], key: str) -> list[str]:
    first = next(value for value, count in enumerate(counts) if count)
    return [f"{key:>6} {'deals':>13}"] + [
        f"{value:>6} {count:>13,} {'#' * round(BAR_WIDTH * count / max(counts))}"
        for value, count in enumerate(counts[first:], first)
    ]


def interval(row: dict[str, Any]) -> str:
    return " to ".join(map(percent, row["interval"]))


def percent(share: float) -> str:
    """With three decimals, or as many as give three digits of a rare win or a rare loss."""
    rare = min(share, 1 - share)
    return f"{share:.{max(3, -floor(log10(rare))) if rare > 0 else 3}%}"
