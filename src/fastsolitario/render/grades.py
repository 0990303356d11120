"""Draws grades with Rich. Whatever a program printed is escaped first."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..aliases import Any
from ..errors import printable

MOST_LINES, LONGEST_LINE = 8, 240
RESULTS = {
    "AC": "accepted",
    "WA": "wrong answer",
    "TLE": "time limit exceeded",
    "RTE": "run-time error",
    "OLE": "endless output",
    "CE": "compile error",
    None: "not graded",
}


def sheet(reports: Sequence[dict[str, Any]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in ("program", "result", "passed", "seconds", "mistake"):
        table.add_column(
            heading,
            justify="right" if heading in ("passed", "seconds") else "left",
            overflow="fold",
        )
    for report in reports:
        result = Text(report["result"] or "-", "green" if report["result"] == "AC" else "red")
        passed, seconds = f"{report['passed']}/{report['tests']}", f"{report['seconds']:.2f}"
        table.add_row(
            printable(report["program"]), result, passed, seconds, report["mistake"] or ""
        )
    return table


def failure(report: dict[str, Any], game: RenderableType | None) -> RenderableType:
    return Padding(Group(*_failure(report, game)), (0, 0, 1, 2), expand=False)


def _failure(report: dict[str, Any], game: RenderableType | None) -> Iterator[RenderableType]:
    for field in ("mistake", "detail"):
        if report[field]:
            yield _lines(report[field])
    if report["input"]:
        table = Table.grid(padding=(0, 2))
        table.add_column(style="dim")
        table.add_column(overflow="fold")
        for label, field in (("input", "input"), ("expected", "expected"), ("it printed", "found")):
            table.add_row(
                label, _lines(report[field]) if report[field] else Text("(nothing)", "dim")
            )
        yield from ("", table)
    if game:
        yield from ("", game)


def _lines(text: str) -> Text:
    lines = [printable(line[:LONGEST_LINE]) for line in text.removesuffix("\n").split("\n")]
    return Text("\n".join(lines[:MOST_LINES] + ["..."] * (len(lines) > MOST_LINES)))
