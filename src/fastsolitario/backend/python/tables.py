"""Goes through a block of a table from row to row. `../native/csv.pxd` is its twin."""

import re
from array import array
from codecs import BOM_UTF8
from typing import NamedTuple

from ...game.cards import Pack
from ...text.cells import (
    LONGEST_ROW,
    Cell,
    as_field,
    cells_in,
    contents,
    guarded,
    may_hold_deal,
    row_pattern,
)
from ...text.kinds import Kind
from ...text.notation import LINE_END, blanked
from ...text.places import Ending, Fault, extent_of
from ..blocks import Dialect, Rows
from ..results import NO_CELLS, Kept, Scan, Stop
from .deals import Bad, read_cell
from .texts import Places, read_plain_cell
from .tokens import TooSoon

SHORTEST_DECK = len("1O 2O 3O 4O 5O 6O 7O 10O 11O 12O")

_STARTS_LIKE_DECK = re.compile(rb'[ "]*+\d')


class Unsplit(Bad):
    """After this fault, the rows cannot be told apart."""


class Row(NamedTuple):
    """The cells of a row, which lie from `start` to `end`, where its line end is."""

    start: int
    end: int
    cells: list[Cell]


def scan_rows(block: Rows, pack: Pack) -> tuple[Scan, list[bytes], Kept]:
    """Returns how far it could read, a deck for each row that counts, and their kept cells."""
    splitter = _Splitter(block, pack)
    places = Places(splitter.text)
    decks: list[bytes] = []
    copies: list[Kept] = []
    faults: list[Fault] = []
    at = 0

    def stop_for(why: Stop, fault: Fault | None = None) -> tuple[Scan, list[bytes], Kept]:
        scan = Scan(extent_of(splitter.text[:at], len(decks)), faults, why, fault)
        return scan, decks, Kept.concatenate(copies)

    while at < len(splitter.text):
        try:
            row = splitter.row_after(at)
            if (end := splitter.end_of_skipped(row)) is not None:
                at = end
                continue
            kept = _copy_cells(row, block.table)
            deck = splitter.deck_in(row)
        except TooSoon:
            return stop_for(Stop.UNFINISHED)
        except Bad as bad:
            if isinstance(bad, Unsplit) or not block.goes_on:
                return stop_for(Stop.FAULT, places.fault(len(decks), at, bad))
            faults.append(places.fault(len(decks), at, bad, kept.cells))
            deck = b""
        decks.append(deck)
        copies.append(kept)
        at = row.end
    return stop_for(Stop.GAP)


class _Splitter:
    """The rules for one block's rows."""

    def __init__(self, block: Rows, pack: Pack) -> None:
        self.text = bytes(block.text)
        self._ending = block.ending
        self._table = block.table
        self._pack = pack
        self._header = self._names_in(block.table.header)
        self._deal_ahead = 0  # in one column, where a row is known to follow some empty ones

    def row_after(self, line_end: int) -> Row:
        """Returns the row after the line end at that offset. Raises `Unsplit` or `TooSoon`."""
        text = self.text
        start = line_end + (2 if text.startswith(b"\r\n", line_end) else 1)
        limit = min(start + LONGEST_ROW + 1, len(text))
        found = row_pattern(self._table.delimiter).match(text, start, limit)
        end = found.end() if found else start
        is_in_quote = not found or (end < limit and text[end] not in b"\r\n")
        if (limit if is_in_quote else end) - start > LONGEST_ROW:
            raise Unsplit(start, Kind.LONG_QUOTE if is_in_quote else Kind.LONG_ROW)
        if is_in_quote and self._ending == Ending.END:
            raise Unsplit(start, Kind.OPEN_QUOTE)
        if is_in_quote or (end == len(text) and self._ending == Ending.OPEN):
            raise TooSoon
        cells = list(cells_in(text, start, end, self._table.delimiter))
        for place, cell in enumerate(cells):
            if place != self._table.column and self._hides_deal(cell[0]):
                raise Unsplit(cell.start(), Kind.STRAY_QUOTE)
        return Row(start, end, cells)

    def end_of_skipped(self, row: Row) -> int | None:
        """Returns where the rows end that do not count, if this is one of them.

        Those are blank rows, and in joined tables the header. In a table of one column, a blank
        row is an empty cell, unless no deal follows it in its table.
        """
        if not self._is_blank(self.text[row.start : row.end]):
            return row.end if self._table.is_joined and self._is_header(row) else None
        if self._table.delimiter:
            return row.end
        if row.end < self._deal_ahead:
            return None
        end = row.end
        while end - row.start <= LONGEST_ROW and end < len(self.text):
            try:
                following = self.row_after(end)
            except Unsplit:
                self._deal_ahead = end + 1
                return None
            if not self._is_blank(self.text[following.start : following.end]):
                if self._is_header(following):
                    return end
                self._deal_ahead = following.start
                return None
            end = following.end
        if end - row.start > LONGEST_ROW:
            raise Unsplit(row.start, Kind.LONG_BLANK)
        if self._ending != Ending.END:
            raise TooSoon
        return end

    def deck_in(self, row: Row) -> bytes:
        """Returns the deck of a row that counts. Raises `Bad`, or even `Unsplit`."""
        names = self._names_of(row)
        if names and names != self._header and sorted(names) == sorted(self._header):
            raise Unsplit(row.start, Kind.OTHER_HEADER)
        column = self._table.column
        cell = row.cells[column][0] if column < len(row.cells) else b""
        try:
            deck = read_plain_cell(cell, self._pack) or read_cell(cell, self._pack).deck
        except Bad as bad:
            if LINE_END.search(cell) and may_hold_deal(cell):
                raise Unsplit(row.cells[column].start(), Kind.STRAY_QUOTE) from None
            self._check_cells(row)
            bad.offset += row.cells[column].start()
            raise
        self._check_cells(row)
        return deck

    def _check_cells(self, row: Row) -> None:
        """A row must reach the deal and every kept cell, and be blank past the header's end."""
        table = self._table
        counts = len(row.cells), table.width
        if self._is_header(row):
            raise Bad(row.start, Kind.SAME_HEADER, b"", *counts)
        if len(row.cells) <= max((table.column, *table.kept)):
            raise Bad(row.end, Kind.MISSING_CELL, b"", *counts)
        for cell in row.cells[table.width :]:
            if not self._is_blank(cell[0]):
                raise Bad(cell.start(), Kind.EXTRA_CELL, b"", *counts)

    def _hides_deal(self, cell: bytes) -> bool:
        """Whether a cell of another column has several lines, and takes in a deal.

        It may rightly be one legal deal. With a delimiter before or after that, it is a row.
        """
        if not (LINE_END.search(cell) and may_hold_deal(cell)):
            return False
        try:
            end = read_cell(cell, self._pack).last.stop
        except Bad:
            return True
        before = re.split(rb"\d", cell, maxsplit=1)[0]
        return self._table.delimiter in before + cell[end:]

    def _is_blank(self, text: bytes) -> bool:
        return not blanked(text).strip(b" " + self._table.delimiter)

    def _is_header(self, row: Row) -> bool:
        return self._names_of(row) == self._header

    def _names_of(self, row: Row) -> list[bytes] | None:
        """The row's cells as names, or None if it is blank or its deal starts as a deck does."""
        column = self._table.column
        cell = row.cells[column][0] if column < len(row.cells) else b""
        text = self.text[row.start : row.end]
        if (len(cell) >= SHORTEST_DECK and _STARTS_LIKE_DECK.match(cell)) or self._is_blank(text):
            return None
        return self._names_in(text)

    def _names_in(self, row: bytes) -> list[bytes]:
        bare = row.removeprefix(BOM_UTF8).translate(None, b' "')
        return bare.split(self._table.delimiter or b"\n")


def _copy_cells(row: Row, table: Dialect) -> Kept:
    """Returns the row's kept cells as the output has them. One that it lacks is empty."""
    if not table.kept:
        return NO_CELLS
    fields = b""
    changed = 0
    for place in table.kept:
        text = contents(row.cells[place]) if place < len(row.cells) else b""
        written = guarded(text) if table.guards else text
        fields += b"," + as_field(written)
        changed += written != text
    return Kept(fields, array("I", [len(fields)]).tobytes(), changed)
