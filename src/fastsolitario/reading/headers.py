"""Finds a table's header among its first rows, and the named columns in it."""

import re
from collections.abc import Iterator
from itertools import islice
from unicodedata import normalize

from ..aliases import Bytes
from . import hints
from .cells import DELIMITERS, LONGEST_ROW, Row, contents
from .titles import holds_a_deal
from .tokens import GLANCE, Fault, Incomplete

MOST_ROWS = 20
MOST_COLUMNS = 250_000
MOST_LISTED = 30  # column names in a message

# A spreadsheet may name its delimiter on a line of its own.
_BLANK_ROWS = re.compile(rb"(?:(?:sep=)?[ \t\v\f,;\x1c-\x1f\x85\xa0]*+(?:\r\n?|\n|\Z)|(?!))*+")


class Header:
    """A row, read as the names of columns."""

    def __init__(self, row: Row) -> None:
        self.row = row
        self.names = [decoded(contents(cell)).strip() for cell in islice(row, MOST_COLUMNS + 1)]
        if len(self.names) > MOST_COLUMNS:
            raise Fault(row.start, f"expected at most {MOST_COLUMNS:,} columns, found more")

    def places(self, name: str) -> list[int]:
        """The columns that have just this name; or else, those that have it in any spelling."""
        exact = [place for place, own in enumerate(self.names) if own == name]
        folded = _folded(name)
        return exact or [place for place, own in enumerate(self.names) if _folded(own) == folded]

    def place(self, name: str) -> int:
        if len(places := self.places(name)) != 1:
            raise _lacking(name, self.row.start, self.listed())
        return places[0]

    def listed(self) -> str:
        names = ", ".join(repr(name[:40]) for name in self.names[:MOST_LISTED])
        return f"the columns {names}{', ...' * (len(self.names) > MOST_LISTED)}"


def find_header(text: Bytes, ended: bool, name: str) -> tuple[Header, int | None]:
    """The first row with a column of that name, and where the titles above it start, if any."""
    title, fault = None, _lacking(name, 0, "no header row")
    try:
        widest = 0
        for header in islice(_readings(text, ended, name), MOST_ROWS):
            if header.places(name):
                return header, title
            if holds_a_deal(bytes(header.row)):
                fault.reason += " before the first deal"
                break
            title = header.row.start if title is None else title
            if len(header.names) > widest:  # the likeliest to be meant as the header
                widest, fault = len(header.names), _lacking(name, header.row.start, header.listed())
    except Fault as unreadable:
        fault = unreadable
    line = b"".join(bytes(text[:GLANCE]).strip().splitlines()[:1])
    if not line.isdigit() and (hint := hints.about_the_file(line)):
        raise _lacking(name, 0, f"no header row{hint}")
    raise fault


def _readings(text: Bytes, ended: bool, name: str) -> Iterator[Header]:
    """Each row that is not blank, with the delimiter that shows the name, or the most columns."""
    at = 0
    while (at := _BLANK_ROWS.match(text, at, LONGEST_ROW).end()) < len(text):  # type: ignore[union-attr]
        best, rank, fault = None, (False, 0), None
        for delimiter in DELIMITERS:
            try:
                header = Header(Row(text, ended, at, delimiter))
            except Fault as unreadable:
                fault = unreadable
            else:
                if (own := (bool(header.places(name)), len(header.names))) > rank:
                    best, rank = header, own
                del header  # its names may take many megabytes
        if fault and not rank[0]:
            raise fault
        assert best
        yield best
        if (at := best.row.end) >= LONGEST_ROW:
            return
    if not ended:
        raise Incomplete


def _lacking(name: str, offset: int, found: str) -> Fault:
    return Fault(offset, f"expected one column named {name!r}, found {found}")


def _folded(name: str) -> str:
    return normalize("NFD", name).casefold()


def decoded(name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp1252", "replace")
