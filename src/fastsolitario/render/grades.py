"""Draws grades with Rich. Whatever a program printed is escaped first."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ..aliases import Any
from ..errors import printable
from ..phrases import Phrase, translate

MOST_LINES, LONGEST_LINE = 12, 240
RESULTS = {
    "AC": Phrase("accepted"),
    "WA": Phrase("wrong answer"),
    "TLE": Phrase("time limit exceeded"),
    "RTE": Phrase("run-time error"),
    "OLE": Phrase("endless output"),
    "CE": Phrase("compile error"),
    None: Phrase("not graded"),
}


def sheet(reports: Sequence[dict[str, Any]], language: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    headings = (
        Phrase("program"),
        Phrase("result"),
        Phrase("passed"),
        Phrase("seconds"),
        Phrase("mistake"),
    )
    for heading in headings:
        justify: Any = "right" if heading in ("passed", "seconds") else "left"
        table.add_column(translate(heading, language), justify=justify, overflow="fold")
    folders = {os.path.dirname(report["program"]) for report in reports}
    folder = f"{folders.pop()}/" if len(folders) == 1 else ""  # the same in every row
    for report in reports:
        result = Text(report["result"] or "-", "green" if report["result"] == "AC" else "red")
        passed, seconds = f"{report['passed']}/{report['tests']}", f"{report['seconds']:.2f}"
        table.add_row(
            printable(report["program"].removeprefix(folder)),
            result,
            passed,
            seconds,
            report["mistake"] or "",
        )
    return table


def account(
    report: dict[str, Any], game: RenderableType | None, language: str
) -> Iterator[RenderableType]:
    """One program's report, with what matters most at its end. Each `Text` is left unwrapped."""
    say = partial(translate, language=language)
    result = RESULTS[report["result"]]
    if report["test"]:
        result = Phrase("{result}, first on the test {test}", result=result, test=report["test"])
    yield Text(printable(f"{report['program']}: {say(result)}"), "bold")
    if report["entry"]:
        template = (
            "Run as {entry}, it passed {passed} of {tests} tests; the slowest took {seconds} s."
        )
        facts = {name: report[name] for name in ("entry", "passed", "tests")}
        yield _lines(say(Phrase(template, **facts, seconds=f"{report['seconds']:.2f}")))
    if game:
        yield ""
        yield Text(say(Phrase("The game that it gets wrong, played by the rules:")), "bold")
        yield game
    if report["input"]:
        labels = {
            "input": Phrase("Smallest failing input:"),
            "expected": Phrase("Expected:"),
            "found": Phrase("Printed:"),
        }
        yield ""
        for name, label in labels.items():
            yield Text(say(label), "bold")
            yield _lines(report[name]) if report[name] else Text(say(Phrase("(nothing)")), "dim")
    seen = [say(Phrase("In these tests:"))] * bool(report["observed"])
    seen += [f"  {fact}" for fact in report["observed"]]
    remarks = [report["error"], report["detail"], *seen, report["mistake"]]
    if any(remarks):
        yield ""
        yield from map(_lines, filter(None, remarks))


def _lines(text: str) -> Text:
    lines = [printable(line[:LONGEST_LINE]) for line in text.removesuffix("\n").split("\n")]
    return Text("\n".join(lines[:MOST_LINES] + ["..."] * (len(lines) > MOST_LINES)))
