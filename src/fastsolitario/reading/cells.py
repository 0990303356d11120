"""Reads one row of CSV slowly, to say what is wrong with it.

`csv` and pandas tell neither where a cell lies nor that a quote was left open, and they hold all
the cells of a row at once.
"""

from collections.abc import Iterator
from itertools import islice

from ..text.cells import LONGEST_ROW, Cell, cell_pattern, row_pattern
from ..text.notation import Bytes
from .tokens import Fault, Incomplete

DELIMITERS = b",", b";", b"\t"


class Row:
    """The row of a text from `start` to `end`, where its line end is.

    With no `delimiter`, all of it is one cell. Raises `Incomplete` if the text may be too short
    to hold it, and `Fault` if it never ends.
    """

    def __init__(self, text: Bytes, ended: bool, start: int, delimiter: bytes) -> None:
        self.text = text
        self.start = start
        self.delimiter = delimiter
        limit = start + LONGEST_ROW
        cells = row_pattern(delimiter).match(text, start, limit + 1)
        self.end = cells.end() if cells else start
        after = text[self.end : min(self.end, limit) + 1]
        is_open = not cells or after not in (b"\r", b"\n", b"")  # only an open quote stops it
        reach = len(text) if is_open else self.end
        if reach == len(text) <= limit and not ended:
            raise Incomplete
        if is_open or reach > limit:
            found = "a quote that is not closed" if is_open else "one that does not end"
            if reach > limit:
                found += " within 4 MiB"
            raise Fault(start, f"expected a row of CSV, found {found}")

    def __bytes__(self) -> bytes:
        return bytes(self.text[self.start : self.end])

    def __iter__(self) -> Iterator[Cell]:
        pattern = cell_pattern(self.delimiter)
        at = self.start
        while at <= self.end and (cell := pattern.match(self.text, at, self.end)):
            yield cell
            at = cell.end() + 1

    def cell(self, place: int) -> Cell | None:
        """Returns the cell in that column, or None if the row is shorter."""
        return next(islice(self, place, None), None)
