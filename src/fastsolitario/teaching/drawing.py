"""Draws reports with Rich. Whatever a program printed is escaped first."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import JustifyMethod, RenderableType
from rich.table import Table
from rich.text import Text

from ..errors import printable
from .phrases import Phrase, translate
from .report import Report

MOST_LINES = 12  # of an input, an output or a compiler's complaint
LONGEST_LINE = 240
RESULTS = {
    "AC": Phrase("accepted"),
    "WA": Phrase("wrong answer"),
    "TLE": Phrase("time limit exceeded"),
    "RTE": Phrase("run-time error"),
    "OLE": Phrase("endless output"),
    "CE": Phrase("compile error"),
    None: Phrase("not graded"),
}
COLUMNS: dict[Phrase, JustifyMethod] = {
    Phrase("program"): "left",
    Phrase("result"): "left",
    Phrase("passed"): "right",
    Phrase("seconds"): "right",
    Phrase("mistake"): "left",
}


def mark_sheet(reports: Sequence[Report], language: str) -> Table:
    """Returns a table with a row for each program."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading, justify in COLUMNS.items():
        table.add_column(translate(heading, language), justify=justify, overflow="fold")
    for report in reports:
        colour = "green" if report.result == "AC" else "red"
        table.add_row(
            printable(report.student),
            Text(report.result or "-", colour),
            f"{report.passed}/{report.tests}",
            f"{report.seconds:.2f}",
            report.mistake or "",
        )
    return table


def account(report: Report, game: RenderableType | None, language: str) -> Iterator[RenderableType]:
    """Yields the parts of one program's full report, with what matters most at the end.

    game: the game that the program gets wrong, if that is to be shown.
    """
    yield from _summary(report, language)
    if game:
        yield ""
        yield _heading(Phrase("The game that it gets wrong, played by the rules:"), language)
        yield game
    if report.input:
        yield ""
        yield from _listing(Phrase("Smallest failing input:"), report.input, language)
        yield from _listing(Phrase("Expected:"), report.expected, language)
        yield from _listing(Phrase("Printed:"), report.found, language)
    if report.result == "CE":
        yield ""
        yield _excerpt(report.detail or "")
        if report.mistake:
            yield ""
            yield Text(report.mistake)
    elif remarks := _remarks(report, language):
        yield ""
        for remark in remarks:
            yield Text(printable(remark))


def _summary(report: Report, language: str) -> Iterator[Text]:
    """Yields a line with the result, and one on the tests if the program was run."""
    result = RESULTS[report.result]
    if report.test:
        result = Phrase("{result}, first on the test {test}", result=result, test=report.test)
    yield Text(printable(f"{report.program}: {translate(result, language)}"), "bold")
    if report.entry:
        tally = Phrase(
            "Run as {entry}, it passed {passed} of {tests} tests; the slowest took {seconds} s.",
            entry=report.entry,
            passed=report.passed,
            tests=report.tests,
            seconds=f"{report.seconds:.2f}",
        )
        yield _excerpt(translate(tally, language))


def _listing(heading: Phrase, text: str | None, language: str) -> Iterator[Text]:
    """Yields an input or an output under its heading."""
    yield _heading(heading, language)
    if text:
        yield _excerpt(text)
    else:
        yield Text(translate(Phrase("(nothing)"), language), "dim")


def _remarks(report: Report, language: str) -> list[str]:
    """Returns whatever the report says in words, with the mistake last."""
    remarks = [report.error, *(report.detail or "").split("\n")]
    if report.observed:
        remarks.append(translate(Phrase("In these tests:"), language))
        remarks += [f"  {fact}" for fact in report.observed]
    remarks.append(report.mistake)
    return [remark for remark in remarks if remark]


def _heading(heading: Phrase, language: str) -> Text:
    return Text(translate(heading, language), "bold")


def _excerpt(text: str) -> Text:
    """Returns the start of a text, escaped, and with its long lines cut."""
    lines = text.removesuffix("\n").split("\n")
    shown = [printable(line[:LONGEST_LINE]) for line in lines[:MOST_LINES]]
    if len(lines) > MOST_LINES:
        shown.append("...")
    return Text("\n".join(shown))
