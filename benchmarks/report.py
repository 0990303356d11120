"""The closing chart and table of `make bench`."""

import re
from typing import NamedTuple

from chart import Bar, draw, rounded
from programs import MIB, ROOT, WORK, start_up_note
from rich import box
from rich.console import Console
from rich.table import Table
from spreading import MOST_ON_CALLER, MOST_ON_ONE, MOST_WITH_GIL, THREADS

README = ROOT / "README.md"
CHART = re.compile(r"(?<=<!-- chart -->\n```text\n).*?(?=\n```)", re.DOTALL)


class Row(NamedTuple):
    name: str
    seconds: float
    ratio: float  # of our speed to the reference's
    spread: tuple[float, float]  # the least and the greatest of that, over the turns
    against: str
    peak: int | None = None
    backend: str = ""
    threads: int = 0
    starts_up: bool = False
    deals: int = 0
    size: int = 0
    target: float | None = None  # for the ratio
    chart: str | None = None  # its label there
    curve: str | None = None  # its label in the plot of speed against threads
    shares: tuple[float, ...] = ()  # its CPU time over a plain file's, and where that time goes


def show(rows, targets, update_readme):
    console = Console(width=170, markup=False, highlight=False)
    console.print(table(rows, targets))
    if spread := [row for row in rows if row.shares]:
        console.print(table_of_shares(spread, targets))
    if bars := [Bar(row.chart, row.deals, row.seconds) for row in rows if row.chart]:
        console.print(drawn := draw(bars))
        if update_readme:
            README.write_text(CHART.sub(lambda _: drawn, README.read_text("utf-8")), "utf-8")
    if curves := [row for row in rows if row.curve]:
        console.print(f"Speed against threads is plotted in {plot_threads(curves)}")
    times = [
        row.seconds for row in rows if row.starts_up and row.size > 0 and row.backend != "python"
    ]
    if times and (note := start_up_note(min(times))):
        console.print(note)


def plot_threads(rows):
    from matplotlib.figure import Figure

    axes = Figure(layout="constrained").add_subplot()
    for name in dict.fromkeys(row.curve for row in rows):
        points = [(row.threads, row.deals / row.seconds / 1e6) for row in rows if row.curve == name]
        axes.plot(*zip(*points, strict=True), marker="o", label=name)
    axes.set(xlabel="threads", ylabel="million deals a second", ylim=0, title=rows[0].backend)
    axes.set_xticks(sorted({row.threads for row in rows}))
    axes.legend()
    axes.figure.savefig(path := WORK / "threads.png")
    return path


def table(rows, targets):
    made = Table("benchmark", box=box.MARKDOWN)
    for heading in ("seconds", "deals/s", "GB/s", "peak MiB"):
        made.add_column(heading, justify="right")
    for heading in ("compared with its reference", "spread", *["target"] * targets):
        made.add_column(heading)
    for row in rows:
        made.add_row(
            row.name,
            f"{row.seconds:.3f}",
            rounded(row.deals / row.seconds) if row.deals else "",
            f"{row.size / row.seconds / 1e9:.3f}" if row.size else "",
            f"{row.peak / MIB:.0f}" if row.peak else "",
            f"{in_words(row.ratio)} as {row.against}",
            "{:+.0%} to {:+.0%}".format(*(ratio / row.ratio - 1 for ratio in row.spread)),
            *[in_words(row.target)] if targets and row.target else [],
        )
    return made


def table_of_shares(rows, targets):
    made = Table(f"at -j {THREADS}", box=box.MARKDOWN)
    for heading in (
        "CPU, as times a plain file's",
        "on the caller",
        "on one thread",
        "with the GIL",
    ):
        made.add_column(heading, justify="right")
    for row in rows:
        cost, *shares = row.shares
        made.add_row(row.name, f"{cost:.1f}", *(f"{share:.1%}" for share in shares))
    if targets:
        most = (f"{share:.0%}" for share in (MOST_ON_CALLER, MOST_ON_ONE, MOST_WITH_GIL))
        made.add_row("target (GIL: plain and BGZF)", "table 3, quoted 4", *most)
    return made


def in_words(ratio):
    return f"{ratio:.3g} times as fast" if ratio >= 1 else f"{1 / ratio:.3g} times as slow"
