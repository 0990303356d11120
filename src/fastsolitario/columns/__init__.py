"""Takes in many deals that a program holds: lists, arrays, and the columns of data frames."""

from __future__ import annotations

from collections.abc import Iterator

from ..hints import Any
from .batches import Batch, from_rows

_PROTOCOLS = ("__array__", "__arrow_c_array__", "__arrow_c_stream__")


def as_batches(decks: Any, size: int) -> Iterator[Batch]:
    """The deals, `size` at a time. No library is imported unless they come from one."""
    if isinstance(decks, str | bytes | bytearray) and decks:
        raise TypeError("expected many deals, found one text: see judge_text, or wins")
    if isinstance(decks, list | tuple) or not any(hasattr(decks, name) for name in _PROTOCOLS):
        return from_rows(decks, size)
    from . import arrays, arrow

    if hasattr(decks, "columns"):
        if len(columns := arrays.columns_of(decks)) == 1:
            return as_batches(columns[0], size)
        if arrays.needs_columns(columns):
            return arrays.from_frame(columns, size)
    elif (column := arrow.as_column(decks)) is not None:
        return arrow.from_column(column, size)
    return arrays.from_array(decks, size)
