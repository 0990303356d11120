"""Finds a table's header among its first rows, and the named columns in it."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from unicodedata import normalize

from ..text.cells import LONGEST_ROW, contents
from ..text.notation import Bytes
from . import hints
from .cells import DELIMITERS, Row
from .titles import holds_a_deal
from .tokens import GLANCE, Fault, Incomplete

MOST_ROWS = 20
MOST_COLUMNS = 250_000
MOST_LISTED = 30  # column names in a message
LONGEST_LISTED = 40  # characters of each

# A spreadsheet may name its delimiter on a line of its own. `row_pattern` explains `|(?!)`.
_BLANK_ROWS = re.compile(rb"(?:(?:sep=)?[ \t\v\f,;\x1c-\x1f\x85\xa0]*+(?:\r\n?|\n|\Z)|(?!))*+")


class Layout:
    """What a header tells of its table.

    delimiter: empty for a table of one column, whose deals may hold any.
    width: how many columns it names.
    column, kept: the places of the column of deals, and of those to copy.
    """

    def __init__(self, delimiter: bytes, width: int, column: int, kept: list[int]) -> None:
        self.delimiter = delimiter
        self.width = width
        self.column = column
        self.kept = kept


class Header:
    """A row, read as the names of columns."""

    def __init__(self, row: Row) -> None:
        self.row = row
        self.names = names_in(row, MOST_COLUMNS + 1)
        if len(self.names) > MOST_COLUMNS:
            raise Fault(row.start, f"expected at most {MOST_COLUMNS:,} columns, found more")

    def layout(self, column: str, keep: Sequence[str]) -> Layout:
        """Returns the table's layout. Raises `Fault` unless each name is that of one column."""
        width = len(self.names)
        delimiter = self.row.delimiter if width > 1 else b""
        return Layout(delimiter, width, self._place(column), list(map(self._place, keep)))

    def places(self, name: str) -> list[int]:
        """Returns the columns that have just this name; or else, those that have it in any case."""
        exact = [place for place, own in enumerate(self.names) if own == name]
        folded = _folded(name)
        return exact or [place for place, own in enumerate(self.names) if _folded(own) == folded]

    def lacking(self, name: str) -> Fault:
        """Returns the fault that there is not just one column of that name."""
        listed = [repr(own[:LONGEST_LISTED]) for own in self.names[:MOST_LISTED]]
        if len(self.names) > MOST_LISTED:
            listed.append("...")
        return _lacking(name, self.row.start, f"the columns {', '.join(listed)}")

    def _place(self, name: str) -> int:
        places = self.places(name)
        if len(places) != 1:
            raise self.lacking(name)
        return places[0]


def names_in(row: Row, most: int) -> list[str]:
    """Returns a row's first cells as names. A table that was joined on may start with a BOM."""
    if bytes(row.text[row.start : row.start + len(BOM_UTF8)]) == BOM_UTF8:
        with suppress(Fault):
            row = Row(bytes(row).removeprefix(BOM_UTF8), True, 0, row.delimiter)
    return [contents(cell).strip() for cell in islice(row, most)]


def find_layout(start: bytes, column: str, keep: Sequence[str]) -> Layout | None:
    """Returns the layout of a table that starts so. None if that does not tell, or is wrong."""
    try:
        header, _ = find_header(start.removeprefix(BOM_UTF8), False, column)
        return header.layout(column, keep)
    except (Fault, Incomplete):
        return None


def find_header(text: Bytes, ended: bool, name: str) -> tuple[Header, int | None]:
    """Returns the first row with a column of that name, and where any titles above it start."""
    try:
        return _search(text, ended, name)
    except Fault:
        first_line = b"".join(bytes(text[:GLANCE]).strip().splitlines()[:1])
        hint = hints.about_the_file(first_line)
        if hint and not first_line.isdigit():  # it is no table at all
            raise _lacking(name, 0, f"no header row{hint}") from None
        raise


def _search(text: Bytes, ended: bool, name: str) -> tuple[Header, int | None]:
    title = None
    fault = _lacking(name, 0, "no header row")
    widest = 0
    for header in islice(_rows(text, ended, name), MOST_ROWS):
        if header.places(name):
            return header, title
        if holds_a_deal(bytes(header.row)):
            fault.reason += " before the first deal"
            break
        if title is None:
            title = header.row.start
        if len(header.names) > widest:  # the likeliest to be meant as the header
            widest = len(header.names)
            fault = header.lacking(name)
    raise fault


def _rows(text: Bytes, ended: bool, name: str) -> Iterator[Header]:
    """Yields each row that is not blank, read as a header."""
    at = _after_blank_rows(text, 0)
    while at < len(text):
        header = _best_reading(text, ended, at, name)
        yield header
        if header.row.end >= LONGEST_ROW:
            return
        at = _after_blank_rows(text, header.row.end)
    if not ended:
        raise Incomplete


def _after_blank_rows(text: Bytes, at: int) -> int:
    blank = _BLANK_ROWS.match(text, at, LONGEST_ROW)
    return blank.end() if blank else at


def _best_reading(text: Bytes, ended: bool, at: int, name: str) -> Header:
    """Reads a row with the delimiter that shows the name, or else gives the most columns."""
    best = None
    best_merit = (False, 0)
    fault = None
    for delimiter in DELIMITERS:
        try:
            header = Header(Row(text, ended, at, delimiter))
        except Fault as unreadable:
            fault = unreadable
            continue
        merit = (bool(header.places(name)), len(header.names))
        if merit > best_merit:
            best = header
            best_merit = merit
        del header  # its names may take many megabytes
    has_name = best_merit[0]
    if fault and not has_name:
        raise fault
    assert best is not None
    return best


def _lacking(name: str, offset: int, found: str) -> Fault:
    return Fault(offset, f"expected one column named {name!r}, found {found}")


def _folded(name: str) -> str:
    return normalize("NFD", name).casefold()
