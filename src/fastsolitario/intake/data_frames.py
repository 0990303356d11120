"""Takes in a data frame of pandas, Polars or Arrow, with a card's code or name in each column."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, Protocol

from ..backend.interface import Backend
from ..backend.results import Decks
from ..errors import InputError
from ..game.cards import DECK_SIZES
from ..game.rules import Rules
from .arrow_columns import in_parts
from .batches import NO_CARD, WHAT_TO_PASS, Batch
from .sequences import Array, from_array, from_rows
from .values import in_order, is_name, is_null

MOST_LISTED = 8  # columns in a message

# The names of types, such as "int64", Polars' "UInt8" or pandas' "int16[pyarrow]".
_INTEGER = r"(?i)u?int(8|16|32|64)(\[pyarrow])?"
_NUMPY_INTEGER = r"u?int\d+"


class Series(Protocol):
    """One column of a frame."""

    def __len__(self) -> int: ...
    def __getitem__(self, rows: slice, /) -> Series: ...


def is_frame(given: object) -> bool:
    """Whether this is a data frame, or one of Arrow's tables or record batches."""
    kind: type = given.__class__
    return _is_frame_class(kind)


@cache
def _is_frame_class(kind: type) -> bool:
    return hasattr(kind, "columns") and hasattr(kind, "__array__")


class Frame:
    """Gives the three libraries' frames one face."""

    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self._is_pandas = hasattr(frame, "iloc")
        if self._is_pandas:  # whose names may repeat, so they cannot be looked up
            columns = [column for _, column in frame.items()]
        elif hasattr(frame, "get_columns"):  # Polars
            columns = list(frame.get_columns())
        else:
            columns = list(frame.columns)
        self.columns: list[Series] = columns
        self._types = [
            str(column.dtype if hasattr(column, "dtype") else column.type) for column in columns
        ]
        self._first_row: list[object] = []  # it stays empty if there are no rows
        for column in self.columns:
            self._first_row += in_order(_rows_of(column, 0, 1))

    def is_one_column_of_deals(self) -> bool:
        """Whether there is just one column, and it does not start with a number."""
        if len(self.columns) != 1:
            return False
        return all(is_null(value) or hasattr(value, "__len__") for value in self._first_row)

    def batches(self, size: int) -> Iterator[Batch]:
        """Returns batches of `size` rows. Raises unless each column can hold one card of a deal."""
        has_no_rows = bool(self.columns) and not self._first_row
        if len(self.columns) in DECK_SIZES or has_no_rows:
            if self._has_only_integers() and not self._is_one_numpy_array():
                return _from_integers(self.columns, size)
            if self._is_pandas and self._may_hold_cards():
                return from_array(self._frame, size)
        if len(self.columns) in DECK_SIZES and self._may_hold_names():
            return _from_names(self.columns, size)
        reason = f"expected a frame of deals, found {self._listed()}: {WHAT_TO_PASS}"
        if self.columns and self._has_only_integers():
            raise InputError(reason, deal=1)
        raise TypeError(reason)

    def _has_only_integers(self) -> bool:
        return all(re.fullmatch(_INTEGER, name) for name in self._types)

    def _is_one_numpy_array(self) -> bool:
        """Whether it is pandas' and has one of NumPy's integer types, so that it needs no copy."""
        if not self._is_pandas or len(set(self._types)) != 1:
            return False
        return re.fullmatch(_NUMPY_INTEGER, self._types[0]) is not None

    def _may_hold_cards(self) -> bool:
        """Whether a pandas frame starts with cards, or has a null, which makes floats of codes."""
        if all(map(_may_be_card, self._first_row)):
            return True
        return bool(self._frame.isna().any(axis=None))

    def _may_hold_names(self) -> bool:
        """Whether the first row has a card's name, or is a missing deal."""
        return any(map(is_name, self._first_row)) or all(map(is_null, self._first_row))

    def _listed(self) -> str:
        """Returns the columns' names and types, for a message."""
        if not self.columns:
            return "no columns"
        names = getattr(self._frame, "column_names", None) or list(self._frame.columns)
        columns = [f"{name!r} ({kind})" for name, kind in zip(names, self._types, strict=True)]
        listed = "the columns " + ", ".join(columns[:MOST_LISTED])
        if len(columns) > MOST_LISTED:
            listed += f" and {len(columns) - MOST_LISTED:,} more"
        return listed


def _may_be_card(value: object) -> bool:
    return hasattr(value, "__index__") or isinstance(value, tuple | list)


def _rows_of(column: Series, start: int, stop: int) -> Series:
    """Returns a slice of a column by position, which pandas does only through `iloc`."""
    by_position: Series = getattr(column, "iloc", column)
    return by_position[start:stop]


def _from_integers(columns: list[Series], size: int) -> Iterator[Batch]:
    """Returns batches of `size` rows from columns of card codes."""
    return map(IntegerColumns, _cut(columns, size))


def _from_names(columns: list[Series], size: int) -> Iterator[Batch]:
    """Yields batches of `size` rows from columns of card names."""
    for parts in _cut(columns, size):
        yield from from_rows(list(zip(*map(in_order, parts), strict=True)), size)


def _cut(columns: list[Series], size: int) -> Iterator[list[Series]]:
    """Yields all the columns, `size` rows at a time."""
    cut = in_parts if hasattr(columns[0], "iterchunks") else _by_halving
    for parts in zip(*(cut(column, size) for column in columns), strict=True):
        yield list(parts)


def _by_halving(column: Series, size: int) -> Iterator[Series]:
    """Yields a column of pandas or Polars, `size` rows at a time.

    A slice takes time for each chunk of the column that it is cut from, and there may be many.
    Halving has nearly every slice cut from a short column.
    """
    rows = len(column)
    if rows > size:
        middle = size * max(rows // size // 2, 1)
        yield from _by_halving(_rows_of(column, 0, middle), size)
        yield from _by_halving(_rows_of(column, middle, rows), size)
    elif rows:
        yield column


class IntegerColumns(Batch):
    """Some rows of a frame that has a column of integers for each card."""

    def __init__(self, columns: list[Series]) -> None:
        self.columns = columns

    def __len__(self) -> int:
        return len(self.columns[0])

    def row(self, index: int) -> list[object]:
        return [values[index] for values in self._values]

    @cached_property
    def _values(self) -> list[list[object]]:
        return [list(in_order(column)) for column in self.columns]

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        import numpy

        codes = numpy.empty((len(self.columns), len(self)), "uint8")
        for place, column in enumerate(self.columns):
            if hasattr(column, "iloc") and hasattr(column, "to_numpy"):  # pandas
                values = column.to_numpy("float32", na_value=NO_CARD)
            else:
                values = numpy.asarray(column)  # a null becomes NaN
            codes[place] = numpy.where((values >= 0) & (values < NO_CARD), values, NO_CARD)
        return Array(codes.T).pack(backend, rules)
