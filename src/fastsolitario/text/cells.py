"""How a cell of CSV is read, and how every CSV that the package writes is guarded and quoted.

A cell is read as `csv` and pandas read it when they are not strict. It has a part in quotes if,
after any spaces, it starts with one; and then a bare part, up to the delimiter.
"""

import re
from collections.abc import Iterator
from functools import cache

LONGEST_ROW = 1 << 22  # bytes

# pyarrow matches these four too, so they keep to what its engine knows.
CONTROL = rb"[\x00-\x08\v\f\x0e-\x1f\x7f]|\xc2[\x80-\x9f]"  # any but a tab or a line end
FORMULA = rb"'*[ \t\r\n]*[-=+@]"  # how one starts
NUMBER = rb"'*[-+](\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?"  # which starts like one, and is none
NEEDS_QUOTES = rb'[",;\n\r]'

_ESCAPE = rb"\\x(0[0-8bcef]|[189][0-9a-f]|7f)"  # of a control
_QUOTED = rb'(?:[^"]++|"")*+'
_BARE = rb"[^%s\r\n]*+"
_CELL = rb'(?: *+"%s"|(?! *+"))%s'
_GAP = rb'[\t-\r ,;"\x80-\xff]'  # a byte that may be part of a separator
_TEN_CARDS = rb"\d%s*+[OCEBoceb](?:%s++\d++%s*+[OCEBoceb]){9}" % (_GAP, _GAP, _GAP)

Cell = re.Match[bytes]  # its groups are the two parts


@cache
def row_pattern(delimiter: bytes) -> re.Pattern[bytes]:
    """Returns the pattern of a row. It stops at the line end, or at a quote that never closes."""
    cell = _CELL % (_QUOTED, _BARE % delimiter)
    if not delimiter:
        return re.compile(cell)
    # Before Python 3.11.5, `*+` keeps part of a try that fails, unless `|(?!)` follows it.
    return re.compile(b"%s(?:[%s]%s|(?!))*+" % (cell, delimiter, cell))


@cache
def _cell_pattern(delimiter: bytes) -> re.Pattern[bytes]:
    return re.compile(_CELL % (b"(%s)" % _QUOTED, b"(%s)" % (_BARE % delimiter)))


def cells_in(text: bytes, start: int, end: int, delimiter: bytes) -> Iterator[Cell]:
    """Yields the cells of the row between two offsets. With no delimiter, it is one cell."""
    pattern = _cell_pattern(delimiter)
    while start <= end and (cell := pattern.match(text, start, end)):
        yield cell
        start = cell.end() + 1


def contents(cell: Cell) -> bytes:
    """Returns what a cell says, which is its own bytes without their quoting."""
    return (cell[1] or b"").replace(b'""', b'"') + cell[2]


def may_hold_deal(cell: bytes) -> bool:
    """Whether a number and a suit come ten times in a row."""
    return bool(re.search(_TEN_CARDS, cell))


def guarded(text: bytes) -> bytes:
    """Returns the text as it is safe to show on a terminal, or to open in a spreadsheet.

    A formula gets a ' before it. So does one that has some already, or the two would look alike.
    """
    text = re.sub(CONTROL, lambda control: b"\\x%02x" % control[0][-1], text)
    if re.match(FORMULA, text) and not re.fullmatch(NUMBER, text):
        return b"'" + text
    return text


def looks_guarded(text: bytes) -> bool:
    """Whether a text that came from `guarded` has the marks of a change."""
    return bool(re.search(_ESCAPE, text)) or guarded(text) != text


def as_field(text: bytes) -> bytes:
    """Returns the text as a field of CSV, in quotes if it needs them."""
    if re.search(NEEDS_QUOTES, text):
        return b'"%s"' % text.replace(b'"', b'""')
    return text
