"""Reads one row of CSV, as `csv` and pandas do when they are not strict.

Those tell neither where a cell lies nor that a quote was left open, and they hold all the cells of
a row at once.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from ..aliases import Bytes
from .tokens import Fault, Incomplete

LONGEST_ROW = 1 << 22
DELIMITERS = b",", b";", b"\t"

# What is in quotes, if the cell starts with one; and then anything up to the delimiter, "_".
_CELL = rb' *+(?:"((?:[^"]++|"")*+)"|(?!"))([^_\r\n]*+)'

Cell = re.Match[bytes]


class Row:
    """The row at `start`, up to its line end. With no `delimiter`, all of it is one cell."""

    def __init__(self, text: Bytes, ended: bool, start: int, delimiter: bytes) -> None:
        self._cell, whole = _patterns(delimiter)
        row = whole.match(text, start, start + LONGEST_ROW + 1)
        self.start, self.end = start, row.end() if row else start
        self.text, self.delimiter = text, delimiter
        after = text[: start + LONGEST_ROW + 1][self.end : self.end + 1]
        is_open = not row or after not in (b"\r", b"\n", b"")
        reach = len(text) if is_open else self.end
        if reach == len(text) <= start + LONGEST_ROW and not ended:
            raise Incomplete
        if is_open or reach > start + LONGEST_ROW:
            within = " within 4 MiB" * (reach > start + LONGEST_ROW)
            found = "a quote that is not closed" if is_open else "one that does not end"
            raise Fault(start, f"expected a row of CSV, found {found}{within}")

    def __bytes__(self) -> bytes:
        return bytes(self.text[self.start : self.end])

    def __iter__(self) -> Iterator[Cell]:
        at = self.start
        while at <= self.end and (cell := self._cell.match(self.text, at, self.end)):
            yield cell
            at = cell.end() + 1

    def cell(self, place: int) -> Cell | None:
        return next(islice(self, place, None), None)


def contents(cell: Cell | None) -> bytes:
    return bytes(cell[1] or b"").replace(b'""', b'"') + cell[2] if cell else b""


@cache
def _patterns(delimiter: bytes) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    """Before Python 3.11.5, `*+` keeps part of a try that fails, unless `|(?!)` follows it."""
    cell = _CELL.replace(b"_", delimiter)
    others = b"(?:%s%s|(?!))*+" % (delimiter, cell) if delimiter else b""
    return re.compile(cell), re.compile(re.sub(rb"\((?!\?)", b"(?:", cell + others))
