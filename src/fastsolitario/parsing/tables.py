"""Reads the deals in one column of a CSV file."""

from __future__ import annotations

import csv
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import chain

from ..backend.results import Decks
from ..errors import InputError, printable
from ..game.notation import CTRL_Z, blanked, measure
from ..game.rules import Rules
from ..hints import TYPE_CHECKING
from . import hunches
from .cells import pack_cells, read_cells
from .tokens import Fault

if TYPE_CHECKING:
    from ..backend.interface import Backend

LONGEST_ROW = 1 << 22
MOST_LISTED = 30  # column names in a message
DELIMITERS = ",;\t"
NO_DELIMITER = "\x1f"  # for a table of one column, whose deals may hold any of those

Row = tuple[int, str, bytes]  # its first line's number, its text, and the cell that is wanted


class Lines:
    """Lines for the csv module, a character for each byte. Those of the latest row are kept."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self.row: list[str] = []
        self.row_size = 0
        self.before_row = 0  # lines
        self.ends_chunk = False  # if so, the next line may be long in coming
        self._lines = self._split(chunks)

    def __iter__(self) -> Lines:
        return self

    def __next__(self) -> str:
        self.row.append(line := next(self._lines).decode("latin-1"))
        self.row_size += len(line)
        self._check(self.row_size)
        return line

    def take_row(self) -> tuple[int, str]:
        first, text = self.before_row + 1, "".join(self.row)
        self.before_row += len(self.row)
        self.row, self.row_size = [], 0
        return first, text

    def again(self) -> None:
        """Makes the row so far come once more."""
        self._lines = chain([line.encode("latin-1") for line in self.row], self._lines)
        self.row, self.row_size = [], 0

    def _split(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        rest, mark = b"", BOM_UTF8
        for chunk in chunks:
            lines = (rest + chunk).splitlines(keepends=True)
            rest = lines.pop() if lines and not lines[-1].endswith(b"\n") else b""
            for number, line in enumerate(lines, 1):
                self.ends_chunk = number == len(lines)
                yield line.removeprefix(mark)
                mark = b""
            self._check(len(rest))
        if rest := rest.removeprefix(mark).removesuffix(CTRL_Z):
            yield rest

    def _check(self, size: int) -> None:
        if size > LONGEST_ROW:
            raise csv.Error("it is longer than 4 MiB")


class Table:
    """Yields the column's deals, many at a time, and an error for each cell that is none."""

    def __init__(
        self, chunks: Iterable[bytes], name: str, column: str, backend: Backend, rules: Rules
    ) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
        self.lines, self.name, self.column, self.backend = Lines(chunks), name, column, backend
        self.delimiter, self.index = NO_DELIMITER, 0
        self.rules, self.deals = rules, 0

    def __iter__(self) -> Iterator[Decks | InputError]:
        rows: list[Row] = []
        try:
            self._read_header()
            for row in self._rows():
                rows.append(row)
                if self.lines.ends_chunk or len(rows) == self.backend.chunk_size // 256:
                    yield from self._read_cells(rows)
                    rows = []
        except csv.Error as error:
            yield from self._read_cells(rows)
            reason = (
                f"expected a row of CSV, found one that cannot be read: {printable(str(error))}"
            )
            yield InputError(reason, self.name, self.lines.before_row + 1, 1, self.deals + 1)
        else:
            yield from self._read_cells(rows)

    def _read_header(self) -> None:
        # A spreadsheet may name its delimiter on a line of its own.
        while (line := next(self.lines, None)) and re.fullmatch(r"(sep=)?[\s,;]*", line):
            self.lines.take_row()
        readings = {delimiter: self._names(delimiter) for delimiter in DELIMITERS}
        self.delimiter = max(
            readings, key=lambda one: (self.column in readings[one], len(readings[one]))
        )
        names = self._names(self.delimiter)
        number, text = self.lines.take_row()
        if names.count(self.column) != 1:
            listed = ", ".join(repr(name[:40]) for name in names[:MOST_LISTED])
            found = f"the columns {listed}{', ...' * (len(names) > MOST_LISTED)}"
            start = text.encode("latin-1").strip()
            hint = "" if start.isdigit() else hunches.about_the_file(start)
            found = f"no header row{hint}" if hint or not names else found
            reason = f"expected one column named {self.column!r}, found {found}"
            raise InputError(reason, self.name, number, 1, 1)
        self.index = names.index(self.column)
        self.delimiter = self.delimiter if len(names) > 1 else NO_DELIMITER

    def _names(self, delimiter: str) -> list[str]:
        self.lines.again()
        cells = next(csv.reader(self.lines, delimiter=delimiter, skipinitialspace=True), [])
        return [_decoded(cell.encode("latin-1")).strip() for cell in cells]

    def _rows(self) -> Iterator[Row]:
        """Those that are to hold a deal."""
        empty = range(0)  # the latest lines that held nothing
        rows = csv.reader(self.lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        for cells in rows:
            number, text = self.lines.take_row()
            cell = cells[self.index].encode("latin-1") if self.index < len(cells) else b""
            if cell[:1].isdigit() or blanked(text.encode("latin-1")).strip():
                if self.delimiter == NO_DELIMITER:
                    yield from ((line, "", b"") for line in empty)
                    cell = NO_DELIMITER.join(cells).encode("latin-1")
                empty = range(0)
                yield number, text, cell
            else:
                empty = range(empty.start or number, number + 1)

    def _read_cells(self, rows: list[Row]) -> Iterator[Decks | InputError]:
        first = self.deals
        text, offsets = pack_cells([cell for _, _, cell in rows])
        for event in read_cells(self.backend, text, offsets, self.rules):
            if isinstance(event, Fault):
                yield self._error(rows[self.deals - first], event)
                self.deals += 1
            elif event:
                yield event
                self.deals += len(event)

    def _error(self, row: Row, fault: Fault) -> InputError:
        number, text, cell = row
        before = r' *+(?:"(?:[^"]|"")*+"|[^_\r\n]*+)_'.replace("_", self.delimiter) * self.index
        if start := re.match(f'{before} *+("?)', text):
            doubled = cell.count(b'"', 0, fault.offset) if start[1] else 0
            offset = start.end() + fault.offset + doubled
        else:  # the row ends before the column
            offset = len(text.rstrip("\r\n"))
        lines, last_line = measure(text[:offset].encode("latin-1"))
        empty = f"expected a deal in the column {self.column!r}, found an empty cell"
        reason = fault.reason if blanked(cell).strip() else empty
        return InputError(reason, self.name, number + lines, last_line + 1, self.deals + 1)


def _decoded(name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp1252", "replace")
