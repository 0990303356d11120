"""Turns kept columns from Arrow's arrays into cells of CSV, and back, a whole column at a time."""

# pyarrow has no type annotations.
# mypy: allow-any-unimported

from collections.abc import Sequence

import pyarrow
from pyarrow import compute

from ..backend.results import Kept
from ..text.cells import CONTROL, FORMULA, NEEDS_QUOTES, NUMBER, guarded
from ..text.gaps import Damage
from .jobs import Options


class TypedKept(Kept):
    """Kept cells that have their own types, as `columns`, and are not spelt as CSV."""

    __slots__ = ("columns",)

    def __init__(self, columns: pyarrow.RecordBatch) -> None:
        super().__init__()
        self.columns = columns

    @property
    def nbytes(self) -> int:
        return int(self.columns.get_total_buffer_size())


def as_kept(columns: pyarrow.RecordBatch, options: Options) -> Kept:
    """Returns the columns in the form that the output wants. Raises `Damage` for invalid text."""
    texts = []
    for name, column in zip(columns.schema.names, columns.columns, strict=True):
        try:
            _decoded(column).validate(full=True)
            if not options.typed:
                texts.append(_as_text(column))
        except pyarrow.ArrowInvalid as error:
            reason = f"expected UTF-8 or another valid value in the kept column {name!r}"
            raise Damage(0, f"{reason}, found none ({error}): leave the column out") from None
    if options.typed:
        return TypedKept(columns)
    rows, changed = _as_csv(texts, guards=not options.raw)
    sizes = compute.binary_length(rows).cast("uint32")
    return Kept(_end_to_end(rows), sizes.buffers()[1].to_pybytes()[: 4 * len(rows)], changed)


def cells_of_rows(columns: pyarrow.RecordBatch, indices: list[int], guards: bool) -> list[bytes]:
    """Returns the CSV of each of those rows. A column that has no text gives empty cells."""
    texts = []
    for column in columns.columns:
        try:
            texts.append(_as_text(column).take(indices))
        except (pyarrow.ArrowInvalid, pyarrow.ArrowNotImplementedError):
            texts.append(pyarrow.repeat(b"", len(indices)).cast("large_binary"))
    rows: list[bytes] = _as_csv(texts, guards)[0].to_pylist()
    return rows


def as_columns(kept: Kept, width: int) -> list[pyarrow.Array]:
    """Returns so many kept columns as arrays. Cells of CSV are `binary`, and null if empty."""
    if isinstance(kept, TypedKept):
        return [_decoded(column) for column in kept.columns.columns]
    from pyarrow import csv

    rows = len(kept.sizes) // 4
    sizes = [None, pyarrow.py_buffer(bytes(4) + kept.sizes)]
    offsets = compute.cumulative_sum(pyarrow.Array.from_buffers(pyarrow.int32(), rows + 1, sizes))
    buffers = [None, offsets.buffers()[1], pyarrow.py_buffer(kept.cells)]
    cells = pyarrow.Array.from_buffers(pyarrow.binary(), rows, buffers).cast("large_binary")
    text = _end_to_end(_joined(cells, b"\n"))
    names = [str(place) for place in range(1 + width)]  # each row starts with a comma
    table = csv.read_csv(
        pyarrow.BufferReader(text),
        csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=names),
        csv.ParseOptions(newlines_in_values=True),
        csv.ConvertOptions(
            column_types=dict.fromkeys(names, pyarrow.binary()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    return [column.combine_chunks() for column in table.columns[1:]]


def has_text(kind: pyarrow.DataType) -> bool:
    """Whether pyarrow can cast values of this type to text."""
    try:
        _as_text(pyarrow.nulls(1, kind))
    except (pyarrow.ArrowInvalid, pyarrow.ArrowNotImplementedError):
        return False
    return True


def _decoded(column: pyarrow.Array) -> pyarrow.Array:
    """The column's own values, if it has indices into a dictionary of them."""
    if pyarrow.types.is_dictionary(column.type):
        return column.dictionary_decode()
    return column


def _as_text(column: pyarrow.Array) -> pyarrow.Array:
    """The bytes of each value's text, which are none for a null."""
    texts = _decoded(column).cast("large_string").cast("large_binary")
    return texts.fill_null(b"") if texts.null_count else texts


def _as_csv(columns: Sequence[pyarrow.Array], guards: bool) -> tuple[pyarrow.Array, int]:
    """Returns each row's cells with a comma before each, and how many the guard has changed."""
    pieces = []
    changed = 0
    for cells in columns:
        fields = cells
        if guards:
            fields = _guarded(cells)
            changed += compute.not_equal(fields, cells).true_count
        needs_quotes = compute.match_substring_regex(fields, NEEDS_QUOTES)
        if needs_quotes.true_count:
            quoted = _joined(b'"', compute.replace_substring(fields, b'"', b'""'), b'"')
            fields = compute.if_else(needs_quotes, quoted, fields)
        pieces += [b",", fields]
    return _joined(*pieces), changed


def _guarded(cells: pyarrow.Array) -> pyarrow.Array:
    """Does what `guarded` does to each cell. Only the rare ones with controls go through that."""
    safe = cells
    is_formula = compute.match_substring_regex(cells, b"^" + FORMULA)
    if is_formula.true_count:
        is_number = compute.match_substring_regex(cells, b"^%s$" % NUMBER)
        safe = compute.if_else(compute.and_not(is_formula, is_number), _joined(b"'", cells), cells)
    has_control = compute.match_substring_regex(cells, CONTROL)
    if has_control.true_count:
        escaped = [guarded(cell) for cell in cells.filter(has_control).to_pylist()]
        safe = compute.replace_with_mask(safe, has_control, pyarrow.array(escaped, cells.type))
    return safe


def _joined(*pieces: pyarrow.Array | bytes) -> pyarrow.Array:
    """Joins the pieces of each row. Bytes are the same for every row."""
    kind = pyarrow.large_binary()
    typed = (pyarrow.scalar(one, kind) if isinstance(one, bytes) else one for one in (*pieces, b""))
    return compute.binary_join_element_wise(*typed)


def _end_to_end(rows: pyarrow.Array) -> bytes:
    """The bytes of all the rows of an array that `_joined` has made."""
    data = memoryview(rows.buffers()[2] or b"")
    return bytes(data[: rows.total_values_length])
