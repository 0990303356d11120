"""Copies one row's cells in Python, as a backend's `keep_cells` does for many."""

import struct
from collections.abc import Iterable

from ..text.cells import Cell, as_field, contents, guarded
from .results import Kept


def keep_row(cells: Iterable[Cell | None], guards: bool) -> Kept:
    """Returns the cells as the output has them. A cell that the row lacks is None."""
    fields = b""
    changed = 0
    for text in map(contents, cells):
        written = guarded(text) if guards else text
        fields += f",{as_field(written)}".encode()
        if written != text:
            changed += 1
    return Kept(fields, struct.pack("I", len(fields)), changed)
