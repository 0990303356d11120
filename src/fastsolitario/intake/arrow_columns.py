"""Takes in a column in Arrow's layout, from any library, without a Python object for each row.

A slice of an array shares the whole array's buffers and dictionary, and many of pyarrow's
functions take time for all of those. Done for each batch, that would be quadratic. So whatever is
done to a batch here must cost no more than its own rows do.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, compress, pairwise
from typing import TYPE_CHECKING

from ..backend.blocks import Cells
from ..backend.interface import Backend
from ..backend.results import Decks
from ..errors import MissingExtra
from ..game.cards import pack_of
from ..game.rules import Rules
from ..text.notation import Bytes
from .batches import NO_CARD, WHAT_TO_PASS, Batch, suits_by_size
from .sequences import from_rows, pack_cells

if TYPE_CHECKING:
    from pyarrow import Array, ChunkedArray, DataType, RecordBatchReader

FEW_BATCHES = 8  # slicing a chunk this often is cheap, however many buffers it has
ROWS_PER_BUFFER = 8  # judging this many takes far longer than listing one buffer in a slice
ENTRIES_PER_ROW = 64  # casting this many of a dictionary takes as long as one row in Python

_TEXT_TYPES = ("string", "large_string", "string_view")
_LIST_TYPES = ("list", "large_list", "fixed_size_list", "list_view", "large_list_view")


def as_stream(given: object) -> RecordBatchReader | None:
    """Returns a reader of its record batches, or None if it is no stream of tables."""
    if hasattr(type(given), "__array__") or not hasattr(given, "__arrow_c_stream__"):
        return None
    try:
        import pyarrow
    except ImportError:
        raise MissingExtra.needed_for("a stream of Arrow batches", "pyarrow") from None
    try:
        return pyarrow.RecordBatchReader.from_stream(given)
    except pyarrow.ArrowInvalid:  # it is a stream of one column's chunks
        return None


def as_column(given: object) -> ChunkedArray | None:
    """Returns a column of texts or lists as Arrow's; None for anything else, or without pyarrow.

    Raises `TypeError` for a column of a type that Arrow lacks.
    """
    if str(getattr(given, "dtype", "")).lower() == "object":  # its rows are Python objects already
        return None
    is_pandas = hasattr(given, "iloc")
    is_arrow = hasattr(given, "__arrow_c_stream__") or hasattr(given, "__arrow_c_array__")
    if not (is_pandas or is_arrow):
        return None
    try:
        import pyarrow
    except ImportError:
        return None
    try:
        column = _as_chunked(pyarrow.array(given) if is_pandas else given)
    except OSError:  # older versions of Polars cannot hand over their categories
        return None
    except (pyarrow.ArrowException, TypeError):
        found = getattr(given, "dtype", type(given).__name__)
        raise TypeError(f"expected deals, found a column of {found}: {WHAT_TO_PASS}") from None
    if pyarrow.types.is_primitive(column.type) and column.type != "null":
        return None
    return column


def _as_chunked(column: object) -> ChunkedArray:
    import pyarrow

    if isinstance(column, pyarrow.ChunkedArray):
        return column
    if hasattr(column, "__arrow_c_stream__"):
        return pyarrow.chunked_array(column)
    return pyarrow.chunked_array([pyarrow.array(column)])


def from_column(column: ChunkedArray, size: int) -> Iterator[Batch]:
    """Yields batches of about `size` rows. In a rare layout, they are read as Python's values."""
    from pyarrow import types

    if types.is_dictionary(column.type) and types.is_string_view(column.type.value_type):
        yield from _from_dictionaries_of_views(column, size)
    elif _holds_texts(column.type):
        yield from map(TextColumn, in_parts(column, _batch_size(column, size)))
    elif _holds_lists_of_cards(column.type):
        yield from map(ListColumn, in_parts(column, size))
    else:
        for part in in_parts(column, size):
            yield from from_rows(part, size)


def in_parts(column: ChunkedArray, size: int) -> Iterator[ChunkedArray]:
    """Yields a column `size` rows at a time. Its own `slice` would start from the first chunk."""
    import pyarrow

    pieces = []
    room = size
    for chunk in column.iterchunks():
        length = len(chunk)
        start = 0
        while start < length:
            rows = min(room, length - start)
            pieces.append(chunk if rows == length else chunk.slice(start, rows))
            start += rows
            room -= rows
            if not room:
                yield pyarrow.chunked_array(pieces, column.type)
                pieces = []
                room = size
    if pieces:
        yield pyarrow.chunked_array(pieces, column.type)


def _batch_size(column: ChunkedArray, size: int) -> int:
    """Returns `size`, or more for a column of string views that has a great many buffers.

    Each slice copies its chunk's list of buffers, so it needs enough rows to pay for that.
    """
    if column.type != "string_view":
        return size
    long_chunks = (chunk for chunk in column.iterchunks() if len(chunk) > FEW_BATCHES * size)
    buffers = max((len(chunk.buffers()) for chunk in long_chunks), default=0)
    return max(size, ROWS_PER_BUFFER * buffers)


def _from_dictionaries_of_views(column: ChunkedArray, size: int) -> Iterator[Batch]:
    """Yields the batches of a column whose dictionaries hold string views, as Polars' do.

    pyarrow cannot `take` from views, so each chunk's dictionary is cast, once. Many short chunks
    may share a long one, though, and those are read row by row.
    """
    import pyarrow

    for chunk in column.iterchunks():
        if len(chunk.dictionary) > ENTRIES_PER_ROW * len(chunk):
            yield from from_rows(chunk, size)
        else:
            texts = chunk.dictionary.cast("large_string")
            plain = pyarrow.DictionaryArray.from_arrays(chunk.indices, texts, safe=False)
            yield from from_column(pyarrow.chunked_array([plain]), size)


def _holds_lists_of_cards(kind: DataType) -> bool:
    """Whether it is a type of lists of integers or of strings."""
    from pyarrow import types

    layout, _, _ = str(kind).partition("<")  # as in "list<item: int8>"
    if layout not in _LIST_TYPES:
        return False
    return types.is_integer(kind.value_type) or str(kind.value_type) in _TEXT_TYPES


def _holds_texts(kind: DataType) -> bool:
    from pyarrow import types

    if types.is_dictionary(kind):
        kind = kind.value_type
    return str(kind) in _TEXT_TYPES


class _Column(Batch):
    """Some rows of one Arrow column, with a deal in each."""

    def __init__(self, column: ChunkedArray) -> None:
        self.column = column

    def __len__(self) -> int:
        return len(self.column)

    def row(self, index: int) -> object:
        return self.column[index].as_py()

    def nulls(self) -> bytes:
        return _as_bytes(self.column.is_null().cast("uint8"))


class TextColumn(_Column):
    """Some rows of a column of strings, which may be indices into a dictionary of them."""

    def pack(self, backend: Backend, rules: Rules) -> Cells:
        import pyarrow

        try:
            texts = _in_one_piece(_with_offsets(self.column), for_nulls=b"")
        except (pyarrow.ArrowInvalid, pyarrow.ArrowCapacityError):  # too long for 32-bit offsets
            return pack_cells([(text or "").encode() for text in self.column.to_pylist()])
        _, _, text = texts.buffers()
        offsets = _wide_offsets(texts)
        return Cells(memoryview(text or b"").cast("B"), offsets[:-1], offsets[1:])


def has_empty_cell(cells: Cells) -> bool:
    """Whether any of the texts is empty, as that of a null is."""
    import pyarrow
    from pyarrow import compute

    def as_array(offsets: Bytes) -> Array:
        buffer = pyarrow.py_buffer(offsets)
        return pyarrow.Array.from_buffers(pyarrow.int64(), buffer.size // 8, [None, buffer])

    return bool(compute.equal(as_array(cells.starts), as_array(cells.stops)).true_count)


def _with_offsets(column: ChunkedArray) -> ChunkedArray:
    """Returns a column of texts in a layout that has them end to end, with their offsets."""
    import pyarrow

    if pyarrow.types.is_dictionary(column.type):
        chunks = [chunk.dictionary.take(chunk.indices) for chunk in column.iterchunks()]
        return pyarrow.chunked_array(chunks)
    if pyarrow.types.is_string_view(column.type):
        return column.cast("large_binary")
    return column


def _wide_offsets(texts: Array) -> memoryview:
    """Returns the 64-bit offsets at which the texts start, and at which the last one stops."""
    import pyarrow

    # A cast to `large_string` would also fill in an offset for each row before the slice.
    kind = pyarrow.int32() if pyarrow.types.is_string(texts.type) else pyarrow.int64()
    _, buffer, _ = texts.buffers()
    offsets = pyarrow.Array.from_buffers(kind, len(texts) + 1, [None, buffer], offset=texts.offset)
    return _values_of(offsets.cast("int64")).cast("q")


class ListColumn(_Column):
    """Some rows of a column of lists of card codes, or of card names."""

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        from pyarrow import compute, types

        cards = compute.list_flatten(self.column)
        if not types.is_integer(cards.type):
            cards = _codes_of_names(cards, rules.ranks)
        codes = _as_bytes(cards)
        sizes = compute.list_value_length(self.column)
        suits = _as_bytes(sizes).translate(suits_by_size(rules.ranks))
        if 0 in suits:  # the cards of such a row would be taken for those of the next
            bounds = pairwise(accumulate(sizes.fill_null(0).to_pylist(), initial=0))
            codes = b"".join([codes[start:stop] for start, stop in compress(bounds, suits)])
        return Decks(codes, suits, rules.ranks)


def _codes_of_names(names: ChunkedArray, ranks: int) -> ChunkedArray:
    """Returns the code for each name, or null if it is no card's."""
    import pyarrow
    from pyarrow import compute

    spellings = pack_of(ranks).spellings
    known = pyarrow.array(list(spellings), "large_string")
    places = compute.index_in(names.cast("large_string"), known)
    return compute.take(pyarrow.array(list(spellings.values()), "uint8"), places)


def _as_bytes(numbers: ChunkedArray) -> bytes:
    """Returns a byte for each integer: NO_CARD for one that is null, or does not fit."""
    from pyarrow import compute, scalar

    narrow = numbers.cast("uint8", safe=False)
    fits = compute.equal(narrow.cast(numbers.type, safe=False), numbers)
    checked = compute.if_else(fits, narrow, scalar(NO_CARD, "uint8"))
    return bytes(_values_of(_in_one_piece(checked, for_nulls=NO_CARD)))


def _values_of(numbers: Array) -> memoryview:
    """Returns the bytes of an array of integers, which may be a slice of its buffer."""
    _, buffer = numbers.buffers()
    width = numbers.type.byte_width
    start = width * numbers.offset
    return memoryview(buffer or b"").cast("B")[start : start + width * len(numbers)]


def _in_one_piece(column: ChunkedArray, for_nulls: bytes | int) -> Array:
    """Returns a column as one array with no nulls. It is copied only if it must be."""
    if column.null_count:
        column = column.fill_null(for_nulls)
    if column.num_chunks == 1:
        return column.chunk(0)
    return column.combine_chunks()
