"""The form of a CSV file that has its deals in one column."""

import re
from collections.abc import Iterator
from itertools import islice

from ..backend.blocks import Dialect, Rows
from ..backend.results import Stop
from ..text.headers import Header
from ..text.notation import CTRL_Z, Bytes
from ..text.places import Cut, Ending
from .forms import Form, Judged, Judging, Skipped
from .jobs import Job
from .tasks import R

MOST_GUESSES = 64  # line ends that are tried, in search of one between two rows

_LINE_END = re.compile(rb"\r|(?<!\r)\n")


class TableForm(Form[R]):
    """The rows under a header. Raises `Damage` unless that has each named column once."""

    def __init__(self, job: Job[R], header: Header, column: str) -> None:
        super().__init__(job)
        options = job.options
        width = len(header.names)
        self.table = Dialect(
            header.row,
            header.delimiter if width > 1 else b"",
            width,
            header.place_of(column),
            tuple(map(header.place_of, options.keep)),
            guards=not options.raw,
            is_joined=options.concatenated,
        )
        self.column_place = self.table.column

    def find_cut(self, text: Bytes) -> Cut | None:
        """Guesses at a line end, which may lie in quotes. Then the block before is unfinished.

        One that follows a legal row is the likeliest not to. Each line is tried as a row's start,
        since a wrong try may take a closing quote for an opening one, and run over a true start.
        """
        view = memoryview(text)
        backend = self.job.resources.backend
        for start in _line_ends(text, 0):
            for stop in _line_ends(text, start):
                row = Rows(view[start:stop], Ending.CUT, self.table)
                scan, _ = backend.read(row, self.job.task.rules)
                if scan.extent.deals:
                    return Cut(stop, False)
                if scan.stop != Stop.UNFINISHED:
                    break
        first = next(_line_ends(text, 0), None)
        return None if first is None else Cut(first, False)

    def judge(self, text: memoryview, ending: Ending, starts_line: bool) -> Judging[R]:
        if ending == Ending.END and text[-1:] == CTRL_Z:
            text = text[:-1]
        at = 0
        while True:
            scan, result = self.job.run(
                Rows(text[at:], ending, self.table, self.job.options.goes_on)
            )
            yield Judged(scan, result) if scan.extent.deals else Skipped(scan)
            at += scan.extent.size
            if scan.stop == Stop.FAULT:
                return None
            if scan.stop == Stop.FULL:
                continue
            if ending == Ending.END:
                return None
            return Cut(at, starts_line=False)


def _line_ends(text: Bytes, after: int) -> Iterator[int]:
    """Yields the offsets of the first few line ends after that offset."""
    for found in islice(_LINE_END.finditer(text, after + 1), MOST_GUESSES):
        yield found.start()
