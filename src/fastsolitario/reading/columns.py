"""Takes in many deals that a program holds: lists, arrays, and the columns of data frames.

No library is imported unless the deals come from it, and a column in Arrow's layout is read
without a Python object for each row.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable, Iterator, Sized
from contextlib import suppress
from functools import cache
from itertools import accumulate, islice

from ..aliases import Any, Bytes
from ..backend.interface import Backend
from ..backend.results import Decks, Outcomes
from ..errors import InputError
from ..game.cards import SUIT_COUNTS, Pack, pack_of
from ..game.rules import Rules
from .tokens import Fault
from .values import as_deck, encoded, in_order, is_null, is_text, read_lone_deal

NO_CARD = 127  # stands for a value that is no code, in every integer type

_PROTOCOLS = ("__array__", "__arrow_c_array__", "__arrow_c_stream__")

Cells = tuple[Bytes, memoryview, memoryview]  # a text, and where each cell starts and stops


def as_batches(decks: Any, size: int) -> Iterator[Batch]:
    """The deals, `size` at a time."""
    if isinstance(decks, Decks):
        return from_decks(decks, size)
    if isinstance(decks, str | bytes | bytearray) and decks:
        raise TypeError("expected many deals, found one text: see judge_text, or wins")
    if isinstance(decks, list | tuple) or not any(hasattr(decks, name) for name in _PROTOCOLS):
        return from_rows(decks, size)
    if hasattr(decks, "columns"):
        if len(columns := columns_of(decks)) == 1:
            return as_batches(columns[0], size)
        if needs_columns(columns):
            return from_frame(columns, size)
    elif (column := as_column(decks)) is not None:
        return from_column(column, size)
    return from_array(decks, size)


@cache
def suits_by_size(ranks: int) -> bytes:
    """For `bytes.translate`: a deck's suit count, or 0, at which a backend stops."""
    return bytes(size // ranks if size in pack_of(ranks).sizes else 0 for size in range(256))


class Batch:
    """Some rows. `pack` and `play` may run on any thread."""

    def __init__(self, rows: Any) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, index: int) -> Any:
        """One row as it came, for a message."""
        return self.rows[index]

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        """The rows as card codes. At a bad row they end, or hold what no backend takes."""
        raise NotImplementedError

    def play(self, backend: Backend, details: bool, rules: Rules) -> Outcomes:
        """Plays up to the first bad row."""
        return backend.play(self.pack(backend, rules), details, rules)

    def check(self, played: int, before: int, rules: Rules) -> None:
        """Raises for the row that the backend stopped at, if any, after `before` earlier rows."""
        if played < len(self):
            row, number = self.row(played), before + played + 1
            if is_null(row):
                raise InputError("expected a deal, found a missing value", deal=number)
            try:
                as_deck(row, pack_of(rules.ranks), number)
            except InputError as error:  # a line and a column within one row would mislead
                raise InputError(error.reason, deal=number) from None
            except TypeError as error:
                raise TypeError(f"deal {number}: {error}") from None
            raise AssertionError(f"the backend refused a legal deal: {row!r}")


class Packed(Batch):
    rows: Decks

    def row(self, index: int) -> list[int]:
        return list(next(islice(self.rows, index, None)))

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        return self.rows


class Values(Batch):
    """A list of anything that `as_deck` takes."""

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        pack, plain = pack_of(rules.ranks), backend.pack_rows(self.rows, rules.ranks)
        if len(plain) == len(self):
            return plain
        others = Decks.of([_pack(row, pack) for row in self.rows[len(plain) :]], rules.ranks)
        return Decks.concatenate([plain, others], rules.ranks)


class Texts(Batch):
    def cells(self) -> Cells:
        if set(map(type, self.rows)) == {str} and (text := "".join(self.rows)).isascii():
            return text.encode(), *_bounds_of(self.rows)
        return pack_cells(list(map(encoded, self.rows)))

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        text, starts, stops = self.cells()
        parts, at = [], 0
        with suppress(Fault):
            while at < len(starts):
                parts.append(backend.read_cells(text, starts[at:], stops[at:], rules))
                if (at := at + len(parts[-1]) + 1) <= len(starts):  # an odd cell, or a bad one
                    cell = bytes(text[starts[at - 1] : stops[at - 1]])
                    parts.append(
                        Decks.of([read_lone_deal(cell, pack_of(rules.ranks))], rules.ranks)
                    )
        return Decks.concatenate(parts, rules.ranks)

    def play(self, backend: Backend, details: bool, rules: Rules) -> Outcomes:
        outcomes = backend.judge_cells(*self.cells(), details, rules)
        return outcomes if len(outcomes) == len(self) else super().play(backend, details, rules)


def from_decks(decks: Decks, size: int) -> Iterator[Batch]:
    at = 0
    for start in range(0, len(decks), size):
        suits = decks.suits[start : start + size]
        length = decks.ranks * sum(count * suits.count(count) for count in SUIT_COUNTS)
        yield Packed(Decks(memoryview(decks.cards)[at : at + length], suits, decks.ranks))
        at += length


def from_rows(decks: Any, size: int) -> Iterator[Batch]:
    remaining = iter(in_order(decks))
    if not isinstance(decks, list | tuple) and not hasattr(decks, "tolist"):
        remaining = map(_lasting, remaining)  # at once: the next row may depend on this one's use
    while rows := list(islice(remaining, size)):
        kinds = set(map(type, rows))
        if any(hasattr(kind, "__next__") for kind in kinds):
            rows = list(map(_lasting, rows))
        are_texts = kinds == {str} or all(map(is_text, rows))
        yield Texts(rows) if are_texts else Values(rows)


def _lasting(row: Any) -> Any:
    """An iterator can be read only once, and a message may need it again."""
    return list(row) if hasattr(row, "__next__") else row


def _pack(row: Any, pack: Pack) -> bytes:
    """The row's codes. A row that cannot be packed is left empty, for the backend to stop at."""
    if isinstance(row, list | tuple) and len(row) in pack.sizes:
        try:
            return bytes(row)
        except (TypeError, ValueError):
            pass
    with suppress(InputError, TypeError):
        return as_deck(row, pack)
    return b""


def from_array(given: Any, size: int) -> Iterator[Batch]:
    values = given if hasattr(type(given), "flat") else given.__array__()  # which would drop a mask
    is_polars = hasattr(given, "to_list") and not hasattr(given, "iloc")
    # These hold texts or lists. From Polars, so do floats: a null has made them that.
    if values.ndim and values.dtype.kind in "OSTU" + "f" * is_polars:
        yield from from_rows(given if is_polars else values, size)
        return
    if values.dtype.kind == "f" and values.ndim and (missing := values != values).any():
        row = int(missing.nonzero()[0][0])
        raise InputError("expected a card, found a missing value", deal=row + 1)
    if values.dtype.kind not in "iu":
        raise TypeError(f"expected an array of integers, found {values.dtype}")
    if values.ndim != 2:
        raise InputError(f"expected a 2-D array with a deal in each row, found {values.ndim}-D")
    for start in range(0, len(values), size):
        yield Array(values[start : start + size])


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

    def cells(self) -> Cells:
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
        return memoryview(text or b"").cast("B"), bounds[:-1], bounds[1:]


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
    whole = _in_one_piece(compute.if_else(fits, narrow, scalar(NO_CARD, "uint8")), NO_CARD)
    return bytes(memoryview(whole.buffers()[1] or b"")[whole.offset : whole.offset + len(whole)])


def _in_one_piece(column: Any, for_nulls: object) -> Any:
    column = column.fill_null(for_nulls) if column.null_count else column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def pack_cells(cells: list[bytes]) -> Cells:
    return b"".join(cells), *_bounds_of(cells)


def _bounds_of(cells: Iterable[Sized]) -> tuple[memoryview, memoryview]:
    offsets = memoryview(array("q", accumulate(map(len, cells), initial=0)))
    return offsets[:-1], offsets[1:]
