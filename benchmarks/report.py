"""The closing tables and chart of `make bench`, and their copies in the README and the manual."""

import re
from itertools import groupby
from statistics import median_high
from typing import NamedTuple

from chart import Bar, draw, rounded
from programs import MIB, ROOT, WORK, start_up_note
from spreading import MOST_ON_CALLER, MOST_ON_ONE, MOST_WITH_GIL, THREADS

README = ROOT / "README.md"
MANUAL = ROOT / "docs/performance.md"
CHART = re.compile(r"(?<=<!-- chart -->\n```text\n).*?(?=\n```)", re.DOTALL)
TABLE = re.compile(r"<!-- (?P<heading>[^\n]*) -->\n(?P<lines>(?:\|.*\n)+)")


class Row(NamedTuple):
    heading: str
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
    faults: int = 0  # if there are any, the time beyond the reference's is shared among them
    duckdb: float = 0  # the seconds that each fault takes there
    target: float | None = None  # for the ratio, or for the seconds of each fault
    chart: str | None = None  # its label there
    curve: str | None = None  # its label in the plot of speed against threads
    shares: tuple[float, ...] = ()  # its CPU time over a plain file's, and where that time goes


class Figure(NamedTuple):
    """A measure that is no race, such as a wait or a peak of memory."""

    heading: str
    name: str
    value: float
    unit: str
    target: float


def show(rows, targets):
    """Prints a table for each heading, and then the chart."""
    for heading, own in groupby(rows, key=lambda row: row.heading):
        print(f"\n{heading}\n\n{table(list(own), targets, spread=True)}")
    rows = _races(rows)
    if bars := _bars(rows):
        print(f"\n{draw(bars)}")
    if curves := [row for row in rows if row.curve]:
        print(f"\nSpeed against threads is plotted in {plot_threads(curves)}")
    if note := _start_up_note(rows):
        print(f"\n{note}")


def update_readme(rows):
    if bars := _bars(_races(rows)):
        README.write_text(CHART.sub(lambda _: draw(bars), README.read_text("utf-8")), "utf-8")


def update_docs(rows):
    """Renews each table of the manual that follows a comment with its heading.

    A table's first column says which benchmarks it shows. It is left alone unless all have run.
    """
    measured = {(row.heading, row.name): row for row in rows}

    def renewed(found):
        names = [line.split("|")[1].strip() for line in found["lines"].splitlines()[2:]]
        own = [measured.get((found["heading"], name)) for name in names]
        if None in own:
            return found[0]
        return f"<!-- {found['heading']} -->\n{table(own)}\n"

    MANUAL.write_text(TABLE.sub(renewed, MANUAL.read_text("utf-8")), "utf-8")


def table(rows, targets=False, spread=False):
    """Returns Markdown, padded so that it reads well as it is. Empty columns are left out."""
    cells = [_cells(row, targets, spread) for row in rows]
    headings = [heading for heading in cells[0] if any(own[heading] for own in cells)]
    columns = []
    for heading in headings:
        texts = [heading, *(own[heading] for own in cells)]
        width = max(map(len, texts))
        is_words = heading in ("benchmark", "compared with its reference", "spread", "target")
        padded = [text.ljust(width) if is_words else text.rjust(width) for text in texts]
        rule = "-" * width if is_words else "-" * (width - 1) + ":"
        columns.append([padded[0], rule, *padded[1:]])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))


def _cells(row, targets, spread):
    if isinstance(row, Figure):
        target = f"{row.target:g}" if targets else ""
        return {"benchmark": row.name, row.unit: f"{row.value:.3g}", "target": target}
    if row.shares:
        return _cells_of_shares(row, targets)
    low, high = (ratio / row.ratio - 1 for ratio in row.spread)
    return {
        "benchmark": row.name,
        "seconds": f"{row.seconds:.3f}",
        "deals/s": rounded(row.deals / row.seconds) if row.deals else "",
        "GB/s": f"{row.size / row.seconds / 1e9:.2f}" if row.size else "",
        "peak MiB": f"{row.peak / MIB:.0f}" if row.peak else "",
        "compared with its reference": _comparison(row),
        "spread": f"{low:+.0%} to {high:+.0%}" if spread else "",
        "target": _target(row) if targets and row.target else "",
    }


def _cells_of_shares(row, targets):
    cost, caller, busiest, gil = row.shares
    most = f"{MOST_ON_CALLER:.0%}, {MOST_ON_ONE:.0%}, {MOST_WITH_GIL:.0%}"
    return {
        "benchmark": row.name,
        "deals/s": rounded(row.deals / row.seconds),
        "gain from threads": f"{row.ratio:.1f}",
        "CPU over a plain file's": f"{cost:.1f}",
        f"caller at -j {THREADS}": f"{caller:.0%}",
        "busiest thread": f"{busiest:.0%}",
        "GIL": f"{gil:.0%}",
        "target": most if targets else "",
    }


def _comparison(row):
    if row.faults:
        each = row.seconds * (1 - row.ratio) / row.faults
        theirs = f", and {row.duckdb * 1e6:.1f} in DuckDB" if row.duckdb else ""
        return f"{each * 1e6:.1f} µs a fault more than {row.against}{theirs}"
    return f"{in_words(row.ratio)} as {row.against}"


def _target(row):
    return f"{row.target * 1e6:.0f} µs" if row.faults else in_words(row.target)


def in_words(ratio):
    times = max(ratio, 1 / ratio)
    if times < 1.005:
        return "as fast"
    figure = f"{times:.3g}" if times < 999 else rounded(times)
    return f"{figure} times as {'fast' if ratio > 1 else 'slow'}"


def _races(rows):
    return [row for row in rows if isinstance(row, Row)]


def _bars(rows):
    return [Bar(row.chart, row.deals, row.seconds) for row in rows if row.chart]


def _start_up_note(rows):
    """It goes by the commands that read a usual input. Some others are short at any size."""
    commands = [row for row in rows if row.starts_up and row.size and row.backend != "python"]
    if not commands:
        return None
    usual = median_high(row.deals for row in commands)
    return start_up_note(min(row.seconds for row in commands if row.deals >= usual))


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
