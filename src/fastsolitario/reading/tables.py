"""Reads the deals in one column of a CSV file.

The backend takes the regular rows, and `csv` any other, one at a time. Like a deal, a row is taken
with the line end that comes before it, so no cut falls between a CR and its LF.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import cache, partial
from importlib.util import find_spec, module_from_spec
from itertools import islice
from typing import Any, NamedTuple

from ..aliases import Bytes
from ..backend.results import Decks, Extent
from ..errors import InputError, printable
from ..game.cards import pack_of
from ..game.notation import LONGEST_DEAL, blanked
from . import hints
from .parser import MORE, Parser
from .scans import Grammar
from .tasks import Job
from .tokens import GLANCE, Fault, Incomplete
from .values import read_lone_deal

LONGEST_ROW = 1 << 22
MOST_LISTED = 30  # column names in a message
MOST_GUESSES = 8  # line ends that are tried as a cut
DELIMITERS = ",;\t"
NO_DELIMITER = "\x1f"  # for a table of one column, whose deals may hold any of those

_LINE = re.compile(rb"[^\r\n]*+(\r\n?|\n|)")
_LINE_END = re.compile(rb"\r|(?<!\r)\n")
# A spreadsheet may name its delimiter on a line of its own.
_BEFORE_HEADER = re.compile(rb"(?:(?:sep=)?[ \t\v\f,;\x1c-\x1f\x85\xa0]*+(?:\r\n?|\n|\Z))*+")


class Layout(NamedTuple):
    """What the header tells: what parts the cells, and which of them holds the deal."""

    delimiter: str
    column: int

    def grammar(self, job: Job) -> Grammar:
        return partial(self._find_cut, job), partial(self.scan, job)

    def scan(self, job: Job, text: Bytes, most: int = -1) -> tuple[Extent, Any]:
        backend = job.resources.backend
        delimiter = None if self.delimiter == NO_DELIMITER else self.delimiter.encode()
        extent, starts, stops = backend.split_rows(text, delimiter, self.column, most)
        decks = backend.read_cells(text, starts, stops, job.task.rules)
        if len(decks) < extent.deals:
            extent = backend.split_rows(text, delimiter, self.column, len(decks))[0]
        return extent, job.take(decks)

    def _find_cut(self, job: Job, text: Bytes) -> tuple[int, int] | None:
        for cut in islice(_LINE_END.finditer(text, 1, LONGEST_DEAL), MOST_GUESSES):
            after = memoryview(text)[cut.start() : cut.start() + LONGEST_DEAL]
            if self.scan(job, after, most=1)[0].deals:
                return cut.span()
        return None


class TableParser(Parser):
    grammar = None

    def _read(self) -> Generator[Any, None, None]:
        yield from self._skip_mark()
        try:
            layout, end = yield from self._when_known(_read_header, self.job.options.column)
            self.grammar = layout.grammar(self.job)
            self._skip(end)
            yield from self._read_rows(layout)
        except Fault as fault:  # after which the rows cannot be told apart
            yield self._error(fault.offset, fault.reason)

    def _read_rows(self, layout: Layout) -> Generator[Any, None, None]:
        empty = range(0)  # the latest lines that held nothing, in a table of one column
        window = LONGEST_ROW
        while self._text() or not self.ended:
            self.is_between_deals = not empty
            if not empty:
                extent, result = layout.scan(self.job, self.pending[:window])
                if extent.deals:
                    self._advance(extent)
                    yield result
                    window = min(8 * window, LONGEST_ROW)
                    yield from (MORE,) if len(self.pending) < GLANCE and not self.ended else ()
                    continue
            try:
                start = _LINE.match(self._text()).end()  # type: ignore[union-attr]
                cells, end = _read_row(self._text(), self.ended, start, layout.delimiter, True)
            except Incomplete:
                yield MORE
                continue
            window = 4 * GLANCE  # or each odd row would cost a whole chunk
            if not blanked(bytes(self.pending[start:end])).strip():
                line = self.done.lines + 2
                empty = range(empty.start or line, line + 1) if layout[0] == NO_DELIMITER else empty
                self._skip(end)
                continue
            for line in empty:
                yield InputError(self._no_deal(), self.name, line, 1, self.done.deals + 1)
                self.done += Extent(deals=1)
            empty = range(0)
            yield self._read_cell(layout, cells, start, end)
            self._skip(end, deals=1)

    def _read_cell(self, layout: Layout, cells: list[str], start: int, end: int) -> Any:
        delimiter, column = layout
        held = cells if delimiter == NO_DELIMITER else cells[column : column + 1]
        cell, pack = delimiter.join(held).encode("latin-1"), pack_of(self.job.task.rules.ranks)
        try:
            return self.job.take(Decks.of([read_lone_deal(cell, pack)], pack.ranks))
        except Fault as fault:
            offset, reason = fault.offset, fault.reason
        skipped = rb'(?: *+(?:"(?:[^"]++|"")*+"|[^_\r\n]*+)_){%d}+ *+("?)' % column
        if before := re.compile(skipped.replace(b"_", delimiter.encode())).match(
            self.pending, start, end
        ):
            offset += before.end() + (cell.count(b'"', 0, offset) if before[1] else 0)
        else:  # the row ends before the column
            offset = end
        return self._error(offset, reason if blanked(cell).strip() else self._no_deal())

    def _no_deal(self) -> str:
        return f"expected a deal in the column {self.job.options.column!r}, found an empty cell"


def find_layout(start: bytes, column: str) -> Layout | None:
    """For a table that starts like this. None if that does not tell, or the header is wrong."""
    with suppress(Fault, Incomplete):
        return _read_header(start.removeprefix(BOM_UTF8), False, column)[0]
    return None


def _read_header(text: Bytes, ended: bool, column: str) -> tuple[Layout, int]:
    """The layout, and where the header's last cell ends."""
    start = _BEFORE_HEADER.match(text, 0, LONGEST_ROW).end()  # type: ignore[union-attr]
    readings = {}
    for delimiter in DELIMITERS:
        cells, end = _read_row(text, ended, start, delimiter, strict=False)
        readings[delimiter] = [_decoded(cell.encode("latin-1")).strip() for cell in cells], end
    delimiter = max(readings, key=lambda one: (column in readings[one][0], len(readings[one][0])))
    names, end = readings[delimiter]
    if names.count(column) != 1:
        listed = ", ".join(repr(name[:40]) for name in names[:MOST_LISTED])
        found = f"the columns {listed}{', ...' * (len(names) > MOST_LISTED)}"
        row = bytes(text[start:end]).strip()
        hint = "" if row.isdigit() else hints.about_the_file(row)
        found = f"no header row{hint}" if hint or not names else found
        raise Fault(start, f"expected one column named {column!r}, found {found}")
    return Layout(delimiter if len(names) > 1 else NO_DELIMITER, names.index(column)), end


def _read_row(
    text: Bytes, ended: bool, start: int, delimiter: str, strict: bool
) -> tuple[list[str], int]:
    """The cells of the row at `start`, a character for each byte, and where the last ends."""
    csv, end = _own_csv(), start

    def lines() -> Iterator[str]:
        nonlocal end
        for line in _LINE.finditer(text, start):
            if line.end() - start > LONGEST_ROW:
                raise csv.Error("it is longer than 4 MiB")
            if not (line[1] or ended):
                raise Incomplete
            if line[0]:
                end = line.start(1)
                yield line[0].decode("latin-1")

    try:
        rows = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=strict)
        return next(rows, []), end
    except csv.Error as error:
        reason = f"expected a row of CSV, found one that cannot be read: {printable(str(error))}"
        raise Fault(start, reason) from None


@cache
def _own_csv() -> Any:
    """A copy of the module behind `csv`, so that its limit on a cell changes for nobody else."""
    spec: Any = find_spec("_csv")
    spec.loader.exec_module(module := module_from_spec(spec))
    module.field_size_limit(LONGEST_ROW)
    return module


def _decoded(name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp1252", "replace")
