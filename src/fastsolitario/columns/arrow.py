"""Columns of texts or of lists in Arrow's layout, read without a Python object for each row."""

from __future__ import annotations

from collections.abc import Iterator

from ..backend.results import Decks
from ..game.rules import Rules
from ..hints import Any, Bytes
from .batches import NO_CARD, Batch, Texts, from_rows, suits_by_size


def as_column(given: Any) -> Any:
    """A `pyarrow.ChunkedArray` of texts or lists; None for anything else, or without pyarrow."""
    is_pandas = hasattr(given, "iloc")
    if str(getattr(given, "dtype", "")).lower() == "object":  # its rows are Python objects already
        return None
    if not (
        is_pandas or hasattr(given, "__arrow_c_stream__") or hasattr(given, "__arrow_c_array__")
    ):
        return None
    try:
        import pyarrow
    except ImportError:
        return None
    column = pyarrow.array(given) if is_pandas else given
    column = pyarrow.chunked_array(
        column if hasattr(column, "__arrow_c_stream__") else [pyarrow.array(column)]
    )
    return None if pyarrow.types.is_primitive(column.type) and column.type != "null" else column


def from_column(column: Any, size: int) -> Iterator[Batch]:
    import pyarrow

    items = getattr(column.type, "value_type", column.type)  # a list's, or a dictionary's
    is_list = "list" in str(column.type).partition("<")[0]
    for start in range(0, len(column), size):
        part = column.slice(start, size)
        if is_list and pyarrow.types.is_integer(items):
            yield ListColumn(part)
        elif (items == column.type or pyarrow.types.is_dictionary(column.type)) and "string" in str(
            items
        ):
            yield TextColumn(part)
        else:
            yield from from_rows(part, size)


class TextColumn(Texts):
    def row(self, index: int) -> Any:
        return self.rows[index].as_py()

    def cells(self) -> tuple[Bytes, memoryview]:
        import pyarrow

        column = self.rows
        if pyarrow.types.is_dictionary(column.type):
            parts = [
                part.dictionary.cast("large_binary").take(part.indices) for part in column.chunks
            ]
            column = pyarrow.chunked_array(parts)
        texts = _in_one_piece(column.cast("large_binary"), b"")
        _, offsets, text = texts.buffers()
        bounds = memoryview(offsets).cast("q")[texts.offset : texts.offset + len(texts) + 1]
        return memoryview(text or b"").cast("B"), bounds


class ListColumn(Batch):
    def row(self, index: int) -> Any:
        return self.rows[index].as_py()

    def pack(self, backend: object, rules: Rules) -> Decks:
        from pyarrow import compute

        sizes = _as_bytes(compute.list_value_length(self.rows))
        suits = sizes.translate(suits_by_size(rules.ranks))
        return Decks(_as_bytes(compute.list_flatten(self.rows)), suits, rules.ranks)


def _as_bytes(numbers: Any) -> bytes:
    """A byte for each, and NO_CARD for those that are null, or do not fit."""
    from pyarrow import compute, scalar

    narrow = numbers.cast("uint8", safe=False)
    fits = compute.equal(narrow.cast(numbers.type, safe=False), numbers)
    array = _in_one_piece(compute.if_else(fits, narrow, scalar(NO_CARD, "uint8")), NO_CARD)
    return bytes(memoryview(array.buffers()[1] or b"")[array.offset : array.offset + len(array)])


def _in_one_piece(column: Any, for_nulls: object) -> Any:
    column = column.fill_null(for_nulls) if column.null_count else column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
