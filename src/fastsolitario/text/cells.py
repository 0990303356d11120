"""How a cell of CSV is read and written: the part of that format that everything shares.

A cell is read as `csv` and pandas read it when they are not strict. After any spaces, it has a
part in quotes if it starts with one, and then a bare part, up to the delimiter.
"""

import re
from functools import cache

LONGEST_ROW = 1 << 22  # bytes

_QUOTED = rb'(?:[^"]++|"")*+'
_BARE = rb"[^%s\r\n]*+"
_CELL = rb' *+(?:"%s"|(?!"))%s'
_CONTROL = r"[\0-\x08\v\f\x0e-\x1f\x7f-\x9f]"  # any but a tab or a line end
_SIGNED_NUMBER = (
    r"(?a)[-+]"
    r"(\d++([.,]\d*+)?|[.,]\d++)"  # with a decimal point or a decimal comma
    r"([eE][-+]?\d++)?"
)

Cell = re.Match[bytes]  # its groups are the two parts


@cache
def cell_pattern(delimiter: bytes) -> re.Pattern[bytes]:
    """Returns the pattern of a `Cell`. With no delimiter, it takes a whole row."""
    return re.compile(_CELL % (b"(%s)" % _QUOTED, b"(%s)" % (_BARE % delimiter)))


@cache
def row_pattern(delimiter: bytes) -> re.Pattern[bytes]:
    """Returns the pattern of a row. It stops at the line end, or at a quote that never closes."""
    cell = _CELL % (_QUOTED, _BARE % delimiter)
    if not delimiter:
        return re.compile(cell)
    # Before Python 3.11.5, `*+` keeps part of a try that fails, unless `|(?!)` follows it.
    return re.compile(b"%s(?:%s%s|(?!))*+" % (cell, delimiter, cell))


def contents(cell: Cell | None) -> str:
    """Returns what a cell says: in UTF-8 if it can be, and otherwise as Windows saves it."""
    if cell is None:
        return ""
    unquoted = bytes(cell[1] or b"").replace(b'""', b'"') + cell[2]
    try:
        return unquoted.decode()
    except UnicodeDecodeError:
        return unquoted.decode("cp1252", "replace")


def guarded(text: str) -> str:
    """Returns the text as it is safe to show on a terminal, or to open in a spreadsheet."""
    text = re.sub(_CONTROL, lambda control: f"\\x{ord(control[0]):02x}", text)
    may_be_formula = text.lstrip(" \t\r\n").startswith(("=", "+", "-", "@"))
    if may_be_formula and not re.fullmatch(_SIGNED_NUMBER, text):
        return f"'{text}"
    return text


def as_field(text: str) -> str:
    """Returns the text as a field of CSV, in quotes if it needs them."""
    if '"' in text or "," in text or ";" in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
