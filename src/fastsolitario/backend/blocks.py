"""What a backend is given to judge. A *block* holds all that is needed to read its deals."""

from enum import IntFlag
from typing import NamedTuple

from ..text.notation import Bytes
from ..text.places import Ending
from .results import Decks


class Skips(IntFlag):
    """What a backend may pass between two deals, besides separators. It may still stop there."""

    NOTHING = 0
    COMMENTS = 1
    ZEROS = 2  # the final 0 of each of several joined inputs
    TITLES = 4  # which only follow such a 0


class Text(NamedTuple):
    """Deals, each after its suit count. The text starts between two of them.

    starts_line: whether only separators come between its start and that of a line.
    two_lines: whether the input's first deal has its suit count on a line of its own.
    goes_on: whether to pass a bad deal that keeps to its line, or two, and not stop at it.
    """

    text: Bytes
    ending: Ending
    starts_line: bool = True
    two_lines: bool = True
    goes_on: bool = False
    skips: int = Skips.NOTHING


class Dialect(NamedTuple):
    """How the rows of a table are read.

    header: that row's own bytes, by which a row that repeats it is known.
    delimiter: empty for a table of one column, whose deals may hold any.
    width: how many columns the header names.
    column, kept: the places of the column of deals, and of those to copy.
    guards: whether copies are made safe for a spreadsheet and a terminal.
    is_joined: whether a row that repeats the header is skipped. If not, it is bad.
    """

    header: bytes
    delimiter: bytes
    width: int
    column: int
    kept: tuple[int, ...] = ()
    guards: bool = True
    is_joined: bool = False


class Rows(NamedTuple):
    """Rows of a table. Each starts with the line end before it, so no CR is parted from its LF.

    goes_on: whether to pass a bad row, and not stop at it.
    """

    text: Bytes
    ending: Ending
    table: Dialect
    goes_on: bool = False


class Cells(NamedTuple):
    """Many texts in one, with the 64-bit offsets at which each starts and stops.

    Each should be one deal, whose suit count and final 0 are optional. Bad ones are passed.
    """

    text: Bytes
    starts: Bytes
    stops: Bytes

    def part(self, start: int, stop: int) -> "Cells":
        """Returns the cells from one index to another."""
        starts, stops = (memoryview(own).cast("B").cast("q") for own in (self.starts, self.stops))
        return Cells(self.text, starts[start:stop], stops[start:stop])


Block = Text | Rows | Cells | Decks
