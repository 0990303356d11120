"""Reads the deals in one column of a CSV file.

The backend takes the rows that are sure to be legal, and the parser any other, one at a time. Like
a deal, a row is taken with the line end that comes before it, so no CR is parted from its LF.
"""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from ..backend.cells import keep_row
from ..backend.results import NO_CELLS, Decks, Extent, Kept
from ..errors import InputError, UnjudgedDeals
from ..files.inputs import Input
from ..files.sources import Unread
from ..game.cards import pack_of
from ..text.cells import LONGEST_ROW, Cell
from ..text.notation import Bytes, blanked
from .cells import DELIMITERS, Row
from .endings import TRY_JOINED
from .events import BadDeal, Faulted, Result
from .grammars import Grammar
from .headers import Layout, find_header, names_in
from .jobs import Job
from .lone import read_lone_deal
from .parser import More, Parser
from .tasks import R
from .titles import holds_a_deal
from .tokens import GLANCE, LINE_END, Fault, Incomplete

if TYPE_CHECKING:
    from .parser import Steps

MOST_GUESSES = 256  # line ends that are tried, in search of one between two rows
FIRST_ROWS = 5  # if all of these are a cell too long, the header is to blame
SHORT_HEADER = (
    "expected a header with a name for each column, found one that is a cell short, as R writes "
    "it above row names: add a name at its start"
)
REPEATED_HEADER = (
    "expected a deal, found the header again; if tables are joined here, " + TRY_JOINED
)
REORDERED_HEADER = (
    "expected a deal, found the header again with its columns in another order: "
    "judge the tables separately"
)

_LINE_END_START = re.compile(rb"\r|(?<!\r)\n")
# A sheet may have a million.
_MORE_BLANK_ROWS = re.compile(rb"[ \t,;\r\n]*(?=%s)" % _LINE_END_START.pattern)


class TableGrammar(Grammar[R]):
    """The rows of a table whose header has been read."""

    longest = LONGEST_ROW

    def __init__(self, job: Job[R], layout: Layout) -> None:
        self.job = job
        self.layout = layout

    def find_boundary(self, text: Bytes) -> int | None:
        """Returns the end of the first legal row that starts at a line end.

        Its start would not do, since a cell's last line and the rest of its row can pass for one.
        """
        for line_end in islice(_LINE_END_START.finditer(text, 1), MOST_GUESSES):
            extent, _ = self._read(memoryview(text)[line_end.start() :], most=1)
            if extent.deals:
                return line_end.start() + extent.size
        return None

    def scan(self, text: Bytes | Unread) -> tuple[Extent, R]:
        """Has the backend split the rows, read their deals, and copy any kept cells."""
        text = text[:]
        extent, decks = self._read(text)
        result = self.job.take(decks)
        if self.layout.kept and decks:
            result = self.job.task.with_cells(result, self._keep(text, decks))
        return extent, result

    def _read(self, text: Bytes, most: int = -1) -> tuple[Extent, Decks]:
        extent, starts, stops = self._split(text, most)
        decks = self.job.resources.backend.read_cells(text, starts, stops, self.job.task.rules)
        if len(decks) < extent.deals:  # a cell is no deal, so the extent must end before its row
            extent = self._split(text, len(decks))[0]
        return extent, decks

    def _split(self, text: Bytes, most: int) -> tuple[Extent, bytes, bytes]:
        layout = self.layout
        return self.job.resources.backend.split_rows(
            text, layout.delimiter, layout.width, layout.column, most, self.job.task.rules.ranks
        )

    def _keep(self, text: Bytes, decks: Decks) -> Kept:
        layout = self.layout
        guards = not self.job.options.raw
        return self.job.resources.backend.keep_cells(
            text, layout.delimiter, layout.column, layout.kept, len(decks), guards, decks.ranks
        )


class TableParser(Parser[R]):
    """Reads a table's header, and then the deal in each row."""

    # These are known once the header has been read.
    _names: list[str]
    _layout: Layout

    def __init__(self, job: Job[R], file: Input, column: str) -> None:
        super().__init__(job, file)
        self._column = column
        self._pack = pack_of(job.task.rules.ranks)
        # In a table of one column, the latest lines that held nothing. They are empty cells if
        # another deal follows them.
        self._empty_lines = range(0)

    def _read(self) -> Steps[R, None]:
        yield from self._skip_byte_order_mark()
        try:
            yield from self._read_header()
            self.grammar = TableGrammar(self.job, self._layout)
            yield from self._read_rows(self.grammar)
        except Fault as fault:  # after which the rows cannot be told apart
            yield self._fault(fault.offset, fault.reason)

    def _read_header(self) -> Steps[R, None]:
        header, title = yield from self._when_known(
            lambda text, ended: find_header(text, ended, self._column)
        )
        self._names = header.names
        self._layout = header.layout(self._column, self.job.options.keep)
        if title is not None:
            yield self._title_warning(title, "a header")
        yield from self._warn_of_stray_quote(header.row)
        self._skip(header.row.end)

    def _read_rows(self, grammar: Grammar[R]) -> Steps[R, None]:
        window = LONGEST_ROW  # the bytes that the backend is given
        while self._text() or not self.ended:
            self.is_between_deals = not self._empty_lines
            if self.is_between_deals:
                extent, result = grammar.scan(self._start_of_text(window))
                if extent.deals:
                    self._advance(extent)
                    yield Result(self.file, result, extent.deals)
                    window = min(8 * window, LONGEST_ROW)
                    if len(self.pending) < GLANCE and not self.ended:  # most likely half a row
                        yield More()
                    continue
            try:
                row = self._next_row()
            except Incomplete:
                yield More()
                continue
            window = 4 * GLANCE  # or each odd row would cost a whole chunk
            if blanked(bytes(row)).strip():
                yield from self._read_row(row)
            else:
                self._skip_blank_rows(row)

    def _start_of_text(self, size: int) -> Bytes:
        """A backend takes a row only if a line end follows it, so the last row is given one."""
        if self.ended and len(self.pending) < size:
            return bytes(self._text()) + b"\n"
        return self.pending[:size]

    def _next_row(self, at: int = 0) -> Row:
        """The row after the line end at an offset."""
        text = self._text()[at:]
        start = 2 if bytes(text[:2]) == b"\r\n" else min(len(text), 1)
        return Row(text, self.ended, start, self._layout.delimiter)

    def _skip_blank_rows(self, row: Row) -> None:
        # The line end before the row is still pending, and lines count from 1.
        first = self._empty_lines.start or self.done.lines + 2
        more = _MORE_BLANK_ROWS.match(row.text, row.end)
        self._skip(more.end() if more else row.end)
        if not self._layout.delimiter:
            self._empty_lines = range(first, self.done.lines + 2)

    def _read_row(self, row: Row) -> Steps[R, None]:
        is_header = self._repeats_header(row)
        if is_header:  # the blank lines before it ended another table
            self._empty_lines = range(0)
        if is_header and self.job.options.concatenated:
            self._skip(row.end)
            return
        for line in self._empty_lines:
            error = InputError(self._no_deal(), self.file.name, line, 1, self.done.deals + 1)
            yield self._event_for(error, None)
            self.done += Extent(deals=1)
        self._empty_lines = range(0)
        yield from self._warn_of_stray_quote(row)
        if is_header:
            yield self._bad_deal(row, row.start, REPEATED_HEADER)
        elif self._layout.delimiter and self._is_shifted(row):
            yield from self._refuse_shifted(row)
        else:
            yield self._read_deal(row)
        self._skip(row.end, deals=1)

    def _repeats_header(self, row: Row) -> bool:
        """Whether the row has the header's names. Raises `Fault` if they are in another order."""
        if names_in(row, 1)[0] not in self._names:  # so most rows are spared the rest
            return False
        names = names_in(row, len(self._names) + 1)
        if names == self._names:
            return True
        if sorted(names) == sorted(self._names):
            raise Fault(row.start, REORDERED_HEADER)
        return False

    def _refuse_shifted(self, row: Row) -> Steps[R, None]:
        """Reports a row whose deal is a cell too late. Raises `Fault` if the header is to blame."""
        if not self.done.deals:
            if not self.job.options.recovers:
                raise Fault(row.start, SHORT_HEADER)
            if (yield from self._when_known(lambda *_: self._are_first_rows_shifted())):
                raise Fault(row.start, SHORT_HEADER)
        found = "a row with more cells than the header, and a deal in the next one"
        reason = f"expected a deal in the column {self._column!r}, found {found}"
        yield self._bad_deal(row, row.start, reason)

    def _are_first_rows_shifted(self) -> bool:
        at = 0
        for _ in range(FIRST_ROWS):
            try:
                row = self._next_row(at)
            except Fault:  # which is reported when its turn comes
                return False
            if blanked(bytes(row)).strip() and not self._is_shifted(row):
                return False
            at += row.end
        return True

    def _read_deal(self, row: Row) -> Result[R] | Faulted:
        cell = row.cell(self._layout.column)
        if cell is None:
            return self._bad_deal(row, row.end, self._no_deal())
        try:
            deck = read_lone_deal(bytes(cell[0]), self._pack)  # to a deal, quotes are separators
        except Fault as fault:
            offset = cell.start() + fault.offset
            return self._bad_deal(row, offset, self._why_bad(row, cell, fault))
        result = self.job.take(Decks.of([deck], self._pack.ranks))
        if self._layout.kept:
            result = self.job.task.with_cells(result, self._keep(row))
        return Result(self.file, result, deals=1)

    def _bad_deal(self, row: Row, offset: int, reason: str) -> Faulted:
        return self._event_for(InputError(reason, *self._place(offset)), row)

    def _event_for(self, error: InputError, row: Row | None) -> Faulted:
        """A bad deal ends the input, unless the run recovers. An empty line has no row."""
        if self.job.options.recovers:
            return BadDeal(self.file, error, self._keep(row))
        return Faulted(self.file, error)

    def _keep(self, row: Row | None) -> Kept:
        """The row's kept cells. With no row, they are empty."""
        if not self._layout.kept:
            return NO_CELLS
        cells = [row.cell(place) if row else None for place in self._layout.kept]
        return keep_row(cells, guards=not self.job.options.raw)

    def _why_bad(self, row: Row, cell: Cell, fault: Fault) -> str:
        if not self._layout.delimiter:  # a header of one name may be that of two columns
            for delimiter in DELIMITERS:
                with suppress(Fault):
                    if self._is_shifted(Row(bytes(row), True, 0, delimiter)):
                        return SHORT_HEADER
        return fault.reason if blanked(bytes(cell[0])).strip() else self._no_deal()

    def _is_shifted(self, row: Row) -> bool:
        """Whether the row is longer than the header, and has a deal just after the named column."""
        is_longer = row.cell(self._layout.width) is not None
        return is_longer and self._is_deal(row.cell(self._layout.column + 1))

    def _warn_of_stray_quote(self, row: Row) -> Steps[R, None]:
        """A stray quote takes in the lines up to the next quote, and the rest of that one's row."""
        if not LINE_END.search(bytes(row)):
            return
        is_longer = row.cell(self._layout.width) is not None
        start = None  # of the first cell that has several lines
        for place, cell in enumerate(row):
            text = bytes(cell[0])
            has_lines = bool(LINE_END.search(text))
            if has_lines and start is None:
                start = cell.start()
            if start is None or place == self._layout.column or not holds_a_deal(text):
                continue
            # Another column may rightly hold a deal, even over several lines.
            if is_longer or (has_lines and (row.delimiter in text or not self._is_deal(cell))):
                found = "a quoted cell of several lines that takes in a deal, which is not judged"
                reason = f"expected a row on each line, found {found}"
                yield self._warning(start, reason, UnjudgedDeals)
                return

    def _is_deal(self, cell: Cell | None) -> bool:
        if cell is None:
            return False
        try:
            read_lone_deal(bytes(cell[0]), self._pack)
        except Fault:
            return False
        return True

    def _no_deal(self) -> str:
        return f"expected a deal in the column {self._column!r}, found an empty cell"
