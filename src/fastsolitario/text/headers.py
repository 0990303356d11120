"""Finds a table's header among its first rows, and the named columns in it."""

import re
from collections.abc import Iterator
from itertools import islice
from unicodedata import normalize

from . import hints
from .cells import LONGEST_ROW, cells_in, contents, may_hold_deal, row_pattern
from .gaps import Damage, Remark, check_title, holds_cards, title_remark
from .kinds import Kind
from .notation import LINE_END
from .wording import ROW_REASONS

DELIMITERS = b",", b";", b"\t"
LAST_RESORT = b"|"  # a delimiter only if no other shows the column's name
MOST_ROWS = 20
MOST_COLUMNS = 250_000
MOST_LISTED = 30  # column names in a message
LONGEST_LISTED = 40  # characters of each
FIRST_LINE = 1024  # bytes that are looked at to tell what kind of file is no table

# A spreadsheet may name its delimiter on a line of its own. `row_pattern` explains `|(?!)`.
_BLANK_ROWS = re.compile(rb"(?:(?:sep=)?[ \t\v\f,;|\x1c-\x1f\x85\xa0]*+(?:\r\n?|\n|\Z)|(?!))*+")


class _TooSoon(Exception):
    """More text is needed to tell."""


class ColumnNames:
    """The names of a table's columns. A fault in them is placed at the offset `start`."""

    def __init__(self, names: list[str], start: int = 0) -> None:
        self.names = names
        self.start = start

    def place_of(self, name: str) -> int:
        """Returns the place of the column with that name. Raises `Damage` unless there is one."""
        places = self.places(name)
        if len(places) != 1:
            raise self.lacking(name)
        return places[0]

    def places(self, name: str) -> list[int]:
        """Returns the columns that have just this name; or else, those that have it in any case."""
        exact = [place for place, own in enumerate(self.names) if own == name]
        folded = _folded(name)
        return exact or [place for place, own in enumerate(self.names) if _folded(own) == folded]

    def lacking(self, name: str) -> Damage:
        """Returns the fault that there is not just one column of that name."""
        listed = [repr(own[:LONGEST_LISTED]) for own in self.names[:MOST_LISTED]]
        if len(self.names) > MOST_LISTED:
            listed.append("...")
        return _lacking(name, self.start, f"the columns {', '.join(listed)}")


class Header(ColumnNames):
    """The row that starts at an offset, read with one delimiter as the names of columns.

    remarks: the warning about any titles above it.
    """

    def __init__(self, text: bytes, start: int, delimiter: bytes, is_all: bool) -> None:
        super().__init__([], start)
        self.end = _end_of_row(text, start, delimiter, is_all)
        self.row = text[start : self.end]
        self.delimiter = delimiter
        self.remarks: list[Remark] = []
        self.stray_quote: int | None = None  # where a cell of several lines takes in a deal
        for cell in islice(cells_in(text, start, self.end, delimiter), MOST_COLUMNS + 1):
            self.names.append(_decoded(contents(cell)).strip())
            if self.stray_quote is None and LINE_END.search(cell[0]) and may_hold_deal(cell[0]):
                self.stray_quote = cell.start()
        if len(self.names) > MOST_COLUMNS:
            raise Damage(start, f"expected at most {MOST_COLUMNS:,} columns, found more")


def find_header(text: bytes, is_all: bool, name: str) -> Header | None:
    """Returns the first row with a column of that name, or None if more text is needed to tell.

    is_all: whether the input ends with this text.
    """
    try:
        return _search(text, is_all, name)
    except _TooSoon:
        return None
    except Damage:
        first_line = b"".join(text[:FIRST_LINE].strip().splitlines()[:1])
        hint = hints.about_the_file(first_line)
        if hint and not first_line.isdigit():  # it is no table at all
            raise _lacking(name, 0, f"no header row{hint}") from None
        raise


def _search(text: bytes, is_all: bool, name: str) -> Header:
    titles: list[tuple[int, bytes]] = []
    fault = _lacking(name, 0, "no header row")
    widest = 0
    for header in islice(_rows(text, is_all, name), MOST_ROWS):
        if header.places(name):
            for start, title in titles:
                check_title(title, start)
            if header.stray_quote is not None:
                raise Damage(header.stray_quote, ROW_REASONS[Kind.STRAY_QUOTE])
            if titles:
                start, title = titles[0]
                header.remarks.append(title_remark(start, title.splitlines()[0], "a header"))
            return header
        if holds_cards(header.row + b" "):
            fault.reason += " before the first deal"
            break
        titles.append((header.start, header.row))
        if len(header.names) > widest:  # the likeliest to be meant as the header
            widest = len(header.names)
            fault = header.lacking(name)
    raise fault


def _rows(text: bytes, is_all: bool, name: str) -> Iterator[Header]:
    """Yields each row that is not blank, read as a header."""
    at = _after_blank_rows(text, 0)
    while at < len(text):
        header = _best_reading(text, at, is_all, name)
        yield header
        if header.end >= LONGEST_ROW:
            return
        at = _after_blank_rows(text, header.end)
    if not is_all:
        raise _TooSoon


def _after_blank_rows(text: bytes, at: int) -> int:
    blank = _BLANK_ROWS.match(text, at, LONGEST_ROW)
    return blank.end() if blank else at


def _best_reading(text: bytes, at: int, is_all: bool, name: str) -> Header:
    """Reads a row with the delimiter that shows the name, or else gives the most columns."""
    best = None
    best_merit = (False, 0)
    fault = None
    for delimiter in (*DELIMITERS, LAST_RESORT):
        if delimiter == LAST_RESORT and best_merit[0]:
            break
        try:
            header = Header(text, at, delimiter, is_all)
        except Damage as unreadable:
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


def _end_of_row(text: bytes, start: int, delimiter: bytes, is_all: bool) -> int:
    limit = min(start + LONGEST_ROW + 1, len(text))
    found = row_pattern(delimiter).match(text, start, limit)
    end = found.end() if found else start
    is_in_quote = not found or (end < limit and text[end] not in b"\r\n")
    if (limit if is_in_quote else end) - start > LONGEST_ROW:
        raise Damage(start, ROW_REASONS[Kind.LONG_QUOTE if is_in_quote else Kind.LONG_ROW])
    if not is_all and (is_in_quote or end == len(text)):
        raise _TooSoon
    if is_in_quote:
        raise Damage(start, ROW_REASONS[Kind.OPEN_QUOTE])
    return end


def _decoded(name: bytes) -> str:
    """A name must match what the user types, so it is read as UTF-8, or as Windows saves it."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp1252", "replace")


def _lacking(name: str, offset: int, found: str) -> Damage:
    return Damage(offset, f"expected one column named {name!r}, found {found}")


def _folded(name: str) -> str:
    return normalize("NFD", name).casefold()
