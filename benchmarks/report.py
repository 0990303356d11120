"""The closing table, and the README's chart."""

import re
from typing import NamedTuple

from programs import HERE, MIB
from rich import box
from rich.console import Console
from rich.table import Table

README = HERE.parent / "README.md"
CHART = re.compile(r"(?<=<!-- chart -->\n```text\n).*?(?=\n```)", re.DOTALL)
CHART_WIDTH = 48


class Row(NamedTuple):
    name: str
    seconds: float
    ratio: float  # of our speed to the reference's
    against: str
    peak: int | None
    deals: int = 0
    size: int = 0
    target: float | None = None
    chart: str | None = None  # its label there


def show(rows, update_readme):
    table = Table("benchmark", box=box.MARKDOWN)
    for heading in ("time", "deals/s", "GB/s", "peak MiB", "speed"):
        table.add_column(heading, justify="right")
    table.add_column("against")
    table.add_column("target")
    for row in rows:
        missed = " missed" if row.target and row.ratio < row.target else ""
        table.add_row(
            row.name,
            f"{row.seconds:.3f} s",
            _rate(row.deals / row.seconds) if row.deals else "",
            f"{row.size / row.seconds / 1e9:.3f}" if row.size else "",
            f"{row.peak / MIB:.0f}" if row.peak else "",
            f"{row.ratio:.3g}x",
            row.against,
            f"{row.target:.3g}x{missed}" if row.target else "",
        )
    console = Console(width=140, markup=False, highlight=False)
    drawn = chart([row for row in rows if row.chart])
    console.print(drawn, table)
    if update_readme and drawn:
        README.write_text(CHART.sub(drawn, README.read_text("utf-8")), "utf-8")


def chart(rows):
    longest = max((row.ratio for row in rows), default=1)
    return "\n".join(
        f"{row.chart:<27}{row.ratio:>6.2f}x {'█' * round(CHART_WIDTH * row.ratio / longest) or '▏'}"
        for row in sorted(rows, key=lambda row: -row.ratio)
    )


def _rate(rate):
    return f"{rate / 1e6:.1f} M" if rate >= 1e6 else f"{rate / 1e3:.0f} k"
