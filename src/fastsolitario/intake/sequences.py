"""Takes in many deals that a program holds in a list or an array, a batch at a time."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sized
from contextlib import suppress
from itertools import accumulate, islice
from typing import TYPE_CHECKING, Any, TypeGuard

from ..backend.blocks import Cells
from ..backend.interface import Backend
from ..backend.results import Decks
from ..errors import InputError
from ..game.cards import Pack, pack_of
from ..game.rules import Rules
from .batches import NO_CARD, Batch, suits_by_size
from .values import Text, as_deck, encoded, in_order, is_text

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

# Values of NumPy's `dtype.kind`.
_INTEGERS = ("i", "u")
_OBJECTS_AND_TEXTS = ("O", "S", "T", "U")
_FLOAT = "f"

NULLABLE = ("NoneType", "NAType", "float")  # the types of missing values in a column of texts


def from_rows(decks: object, size: int) -> Iterator[Batch]:
    """Yields batches of `size` rows from any iterable of deals."""
    remaining = iter(in_order(decks))
    if not isinstance(decks, list | tuple) and not hasattr(decks, "tolist"):
        # Each row is read as it comes, since taking the next may spoil it, as with `groupby`.
        remaining = map(_lasting, remaining)
    while rows := list(islice(remaining, size)):
        kinds = set(map(type, rows))
        if any(hasattr(kind, "__next__") for kind in kinds):
            rows = list(map(_lasting, rows))
        if _are_texts(rows, kinds):
            yield TextList(rows)
        elif str in kinds and all(kind is str or kind.__name__ in NULLABLE for kind in kinds):
            yield TextsAndNulls(rows)
        else:
            yield Values(rows)


def _lasting(row: object) -> object:
    """Returns the row, as a list if it is an iterator: a message may need to read it again."""
    if hasattr(row, "__next__"):
        return list(in_order(row))
    return row


def _are_texts(rows: list[object], kinds: set[type]) -> TypeGuard[list[Text]]:
    """Whether every row is a text. `kinds` are their types, which often settle it sooner."""
    return kinds == {str} or all(map(is_text, rows))


def from_array(given: Any, size: int) -> Iterator[Batch]:
    """Yields batches of `size` rows from a NumPy array, or from anything with `__array__`."""
    is_numpy = hasattr(type(given), "flat")
    is_polars = hasattr(given, "to_list") and not hasattr(given, "iloc")
    values = given if is_numpy else given.__array__()  # which would drop a NumPy array's mask
    kind = values.dtype.kind
    if values.ndim:
        # Polars gives floats for lists of integers that have a null among them.
        if kind in _OBJECTS_AND_TEXTS or (is_polars and kind == _FLOAT):
            yield from from_rows(given if is_polars else values, size)
            return
        if kind == _FLOAT and (values != values).any():  # as pandas has for a missing value
            yield from _from_floats(values, size)
            return
    if kind not in _INTEGERS:
        raise TypeError(f"expected an array of integers, found {values.dtype}")
    if values.ndim != 2:
        raise InputError(f"expected a 2-D array with a deal in each row, found {values.ndim}-D")
    for start in range(0, len(values), size):
        yield Array(values[start : start + size])


def _from_floats(values: NDArray[numpy.floating], size: int) -> Iterator[Batch]:
    """Yields the batches of an array that has floats because some of its values are NaN."""
    is_nan = values != values
    if values.ndim == 2:
        for start in range(0, len(values), size):
            yield Floats(values[start : start + size])
    elif values.ndim == 1 and is_nan.all():  # a column in which every deal is missing
        yield from from_rows(values, size)
    else:
        rows = is_nan.nonzero()[0]
        raise InputError("expected a card, found a missing value", deal=int(rows[0]) + 1)


class Values(Batch):
    """A list of anything that `as_deck` takes."""

    def __init__(self, rows: list[object]) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, index: int) -> object:
        return self.rows[index]

    def pack(self, backend: Backend, rules: Rules) -> Cells | Decks:
        packed = backend.pack_rows(self.rows, rules.ranks)
        if len(packed) == len(self.rows):
            return packed
        pack = pack_of(rules.ranks)
        rest = [_codes_of(row, pack) for row in self.rows[len(packed) :]]
        return Decks.concatenate([packed, Decks.of(rest, rules.ranks)], rules.ranks)


def _codes_of(row: object, pack: Pack) -> bytes:
    """Returns a row's card codes, perhaps unchecked; or none, which makes it bad."""
    if isinstance(row, list | tuple) and len(row) in pack.sizes:
        try:
            return bytes(row)
        except (TypeError, ValueError):
            pass
    with suppress(InputError, TypeError):
        return as_deck(row, pack)
    return b""


class Array(Batch):
    """A 2-D NumPy array of integers, which may be masked."""

    def __init__(self, rows: NDArray[numpy.integer]) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, index: int) -> object:
        return self.rows[index : index + 1].tolist()[0]

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        rows = self.rows
        if hasattr(rows, "filled"):  # it is masked
            rows = rows.filled(NO_CARD)
        codes = rows.__array__()
        may_overflow = codes.itemsize > 1 and codes.size > 0
        if may_overflow and (codes.min() < 0 or codes.max() > NO_CARD):
            # Narrowing alone would make an ace of 256.
            lowest = -1 if codes.dtype.kind == "i" else 0
            codes = codes.clip(lowest, NO_CARD)
        cards = codes.astype("uint8", order="C", copy=False).reshape(-1).data
        width = min(codes.shape[1], 255)
        suits = suits_by_size(rules.ranks)[width]
        return Decks(cards, bytes([suits]) * len(codes), rules.ranks)


class Floats(Batch):
    """A 2-D NumPy array of card codes as floats, which may be masked."""

    def __init__(self, rows: NDArray[numpy.floating]) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, index: int) -> object:
        values: list[float | None] = self.rows[index : index + 1].tolist()[0]
        return [int(one) if one is not None and one.is_integer() else one for one in values]

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        import numpy

        values = numpy.ma.filled(self.rows, NO_CARD)
        is_code = (values >= 0) & (values < NO_CARD) & (values == numpy.floor(values))
        return Array(numpy.where(is_code, values, NO_CARD).astype("uint8")).pack(backend, rules)


def pack_cells(cells: list[bytes]) -> Cells:
    """Returns the texts joined, in the form that backends take."""
    return _cells_in(b"".join(cells), cells)


def _cells_in(text: bytes, parts: Iterable[Sized]) -> Cells:
    """Returns the cells of a text that was joined from these parts."""
    offsets = memoryview(array("q", accumulate(map(len, parts), initial=0)))
    return Cells(text, offsets[:-1], offsets[1:])


class TextList(Batch):
    """A list of texts."""

    def __init__(self, rows: list[Text]) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, index: int) -> Text:
        return self.rows[index]

    def pack(self, backend: Backend, rules: Rules) -> Cells:
        if _are_strings(self.rows):
            is_ascii = all(map(str.isascii, self.rows))
            if is_ascii:  # a character is a byte, so all are encoded at once
                return _cells_in("".join(self.rows).encode(), self.rows)
            with suppress(UnicodeEncodeError):  # a lone surrogate
                return pack_cells(list(map(str.encode, self.rows)))
        return pack_cells(list(map(encoded, self.rows)))


class TextsAndNulls(Values):
    """A list of strings and missing values, as in a column of Python's objects."""

    def pack(self, backend: Backend, rules: Rules) -> Cells:
        return TextList([row if type(row) is str else "" for row in self.rows]).pack(backend, rules)

    def nulls(self) -> bytes:
        is_null = [
            row != row if type(row) is float else type(row) is not str  # NaN is unequal to itself
            for row in self.rows
        ]
        return bytes(is_null)


def _are_strings(rows: list[Text]) -> TypeGuard[list[str]]:
    return set(map(type, rows)) == {str}
