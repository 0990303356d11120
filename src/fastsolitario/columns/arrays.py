"""Card codes in NumPy arrays, and in the integer frames of pandas, Polars and Arrow."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..backend.results import Decks
from ..errors import InputError
from ..game.rules import Rules
from ..hints import Any
from ..parsing.single import in_order
from .batches import NO_CARD, Batch, from_rows, suits_by_size


def from_array(given: Any, size: int) -> Iterator[Batch]:
    array = given if hasattr(type(given), "flat") else given.__array__()  # which would drop a mask
    is_polars = hasattr(given, "to_list") and not hasattr(given, "iloc")
    # These hold texts or lists. From Polars, so do floats: a null has made them that.
    if array.ndim and array.dtype.kind in "OSTU" + "f" * is_polars:
        yield from from_rows(given if is_polars else array, size)
        return
    if array.dtype.kind == "f" and array.ndim and (missing := array != array).any():
        row = int(missing.nonzero()[0][0])
        raise InputError("expected a card, found a missing value", deal=row + 1)
    if array.dtype.kind not in "iu":
        raise TypeError(f"expected an array of integers, found {array.dtype}")
    if array.ndim != 2:
        raise InputError(f"expected a 2-D array with a deal in each row, found {array.ndim}-D")
    for start in range(0, len(array), size):
        yield Array(array[start : start + size])


def needs_columns(columns: list[Any]) -> bool:
    """Whether they are integers that would not make an integer array: nullable, or of two types."""
    kinds = {str(column.dtype if hasattr(column, "dtype") else column.type) for column in columns}
    is_plain = (
        len(kinds) == 1 and hasattr(columns[0], "iloc") and re.fullmatch(r"u?int\d+", min(kinds))
    )
    are_integers = all(re.fullmatch(r"(?i)u?int(8|16|32|64)(\[pyarrow])?", kind) for kind in kinds)
    return bool(columns) and are_integers and not is_plain


def columns_of(frame: Any) -> list[Any]:
    if hasattr(frame, "iloc"):  # pandas, whose names may repeat
        return [column for _, column in frame.items()]
    return list(frame.get_columns() if hasattr(frame, "get_columns") else frame.columns)


def from_frame(columns: list[Any], size: int) -> Iterator[Batch]:
    for start in range(0, len(columns[0]), size):
        yield Frame([getattr(column, "iloc", column)[start : start + size] for column in columns])


class Array(Batch):
    def row(self, index: int) -> Any:
        return self.rows[index : index + 1].tolist()[0]

    def pack(self, backend: object, rules: Rules) -> Decks:
        codes = (
            self.rows.filled(NO_CARD) if hasattr(self.rows, "filled") else self.rows
        ).__array__()
        if codes.itemsize > 1 and codes.size and not 0 <= codes.min() <= codes.max() <= NO_CARD:
            codes = codes.clip(-1 if codes.dtype.kind == "i" else 0, NO_CARD)  # 256 must not be 0
        cards = codes.astype("uint8", order="C", copy=False).reshape(-1).data
        suits = suits_by_size(rules.ranks)[min(codes.shape[1], 255)]
        return Decks(cards, bytes([suits]) * len(codes), rules.ranks)


class Frame(Batch):
    """Its `rows` are a list of columns."""

    def __len__(self) -> int:
        return len(self.rows[0])

    def row(self, index: int) -> list[Any]:
        return [list(in_order(column))[index] for column in self.rows]

    def pack(self, backend: object, rules: Rules) -> Decks:
        import numpy

        codes = numpy.empty((len(self.rows), len(self)), "uint8")
        for place, column in enumerate(self.rows):
            if hasattr(column, "iloc"):
                values = column.to_numpy("float32", na_value=NO_CARD)
            else:
                values = numpy.asarray(column)  # a null becomes NaN
            codes[place] = numpy.where((values >= 0) & (values < NO_CARD), values, NO_CARD)
        return Array(codes.T).pack(backend, rules)
