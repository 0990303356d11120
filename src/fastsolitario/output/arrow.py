"""Verdicts and deals in Arrow's layout, with no Python object for each."""

import json
from array import array
from collections.abc import Iterable

from ..backend import load
from ..backend.results import BAD, Decks, Outcomes
from ..errors import MissingExtra
from ..game.cards import SUIT_COUNTS
from ..text.notation import Bytes, spell_deal

try:
    import pyarrow
    from pyarrow import compute
except ImportError as error:
    raise MissingExtra.needed_for("an Arrow table or array", "pyarrow") from error

BATCH = 1 << 12  # deals, whose text stays in the cache
CHUNK = 1 << 20  # rows in a chunk of a table, whose reasons then fit in a `string` array
LARGE = 1 << 31  # bytes, from which offsets need 64 bits
COUNT_LINE = len(b"4\n")  # the bytes before a deal's cards in canonical form


def as_table(columns: dict[str, bytes]) -> pyarrow.Table:
    """Returns a table of these columns of bytes: `won` as `bool`, and the others as `int32`."""
    return pyarrow.table(
        {
            name: _as_array(column).cast("bool" if name == "won" else "int32")
            for name, column in columns.items()
        }
    )


def as_rows(played: Iterable[tuple[Outcomes, dict[int, str]]], missing: str) -> pyarrow.Table:
    """Returns the table that `judge_rows` gives.

    played: some outcomes at a time, with the reasons for the bad deals among them, by index.
    missing: the reason for any other bad deal.
    """
    tables = []
    parts: list[Outcomes] = []
    reasons: dict[int, str] = {}
    rows = 0
    for outcomes, own_reasons in played:
        if rows >= CHUNK:
            tables.append(_chunk_of_rows(Outcomes.concatenate(parts), reasons, missing))
            parts = []
            reasons = {}
            rows = 0
        parts.append(outcomes)
        reasons.update((rows + index, reason) for index, reason in own_reasons.items())
        rows += len(outcomes)
    tables.append(_chunk_of_rows(Outcomes.concatenate(parts), reasons, missing))
    table = pyarrow.concat_tables(tables)
    if table["won"].null_count:
        return table.replace_schema_metadata({"pandas": nullable_in_pandas()})
    return table


def nullable_in_pandas() -> str:
    """Returns the metadata that has `to_pandas` keep booleans and integers that have nulls.

    Without it, `won` would become objects, which are no mask, and the counts would become floats.
    """
    kinds = [("won", "bool", "boolean")]
    kinds += [(name, "int32", "Int32") for name in ("suits", "placed", "passes")]
    columns = [
        {"name": name, "pandas_type": plain, "numpy_type": nullable, "metadata": None}
        for name, plain, nullable in kinds
    ]
    return json.dumps({"index_columns": [], "columns": columns})


def _chunk_of_rows(outcomes: Outcomes, reasons: dict[int, str], missing: str) -> pyarrow.Table:
    return pyarrow.table(outcome_columns(outcomes, reasons, missing))


def outcome_columns(
    outcomes: Outcomes, reasons: dict[int, str], missing: str
) -> dict[str, pyarrow.Array]:
    """Returns the columns of `as_rows` for some outcomes, given the reasons by index."""
    columns = {
        "won": _as_array(outcomes.won).cast("bool"),
        "suits": _as_array(outcomes.suits).cast("int32"),
        "placed": _as_array(outcomes.placed).cast("int32"),
        "passes": _as_array(outcomes.passes).cast("int32"),
    }
    errors = pyarrow.nulls(len(outcomes), "string")
    if BAD in outcomes.won:
        is_bad = compute.equal(columns["suits"], 0)
        columns = {name: compute.if_else(is_bad, None, own) for name, own in columns.items()}
        errors = _errors(is_bad, reasons, missing)
    return {**columns, "error": errors}


def _errors(is_bad: pyarrow.Array, reasons: dict[int, str], missing: str) -> pyarrow.Array:
    """Returns the reason for each bad row, and null for the others."""
    choices = array("i", [0]) * len(is_bad)
    distinct = {missing: 0}
    for row, reason in reasons.items():
        choices[row] = distinct.setdefault(reason, len(distinct))
    buffers = [None, pyarrow.py_buffer(choices)]
    indices = pyarrow.Array.from_buffers(pyarrow.int32(), len(choices), buffers)
    return pyarrow.array(list(distinct), "string").take(compute.if_else(is_bad, indices, None))


def as_lists(decks: Decks) -> pyarrow.Array:
    """Returns an array with a list of card codes for each deck. The cards are not copied."""
    is_large = len(decks.cards) >= LARGE
    offset_type = "int64" if is_large else "int32"
    array_type = pyarrow.LargeListArray if is_large else pyarrow.ListArray
    offsets = _offsets(decks.suits, each_suit=decks.ranks, each_deal=0, kind=offset_type)
    return array_type.from_arrays(offsets, _as_array(decks.cards))


def as_texts(decks: Decks) -> pyarrow.Array:
    """Returns an array with each deck's line of the canonical form."""
    parts = [_lines_of(part) for part in decks.batches(BATCH)]
    is_large = sum(part.nbytes for part in parts) >= LARGE
    kind = "large_string" if is_large else "string"
    return pyarrow.chunked_array(parts, "string").cast(kind).combine_chunks()


def _lines_of(decks: Decks) -> pyarrow.Array:
    """Returns a few decks' lines, which are cut from the backend's text of the whole deals."""
    one_suit = spell_deal(bytes(range(decks.ranks)), decks.ranks)
    suit_width = len(one_suit) - COUNT_LINE
    offsets = _offsets(decks.suits, each_suit=suit_width, each_deal=COUNT_LINE, kind="int32")
    _, offsets_buffer = offsets.buffers()
    text = pyarrow.py_buffer(load().spell_deals(decks))
    deals = pyarrow.Array.from_buffers(pyarrow.binary(), len(decks), [None, offsets_buffer, text])
    return compute.binary_slice(deals, COUNT_LINE, -1).view("string")


def _offsets(suits: bytes, each_suit: int, each_deal: int, kind: str) -> pyarrow.Array:
    """Returns where deals of these suit counts start, and where the last ends, as that type.

    A deal's size is `each_deal`, plus `each_suit` for each of its suits.
    """
    sizes = bytes(each_deal + each_suit * count for count in SUIT_COUNTS)
    steps = b"\0" + suits.translate(bytes.maketrans(bytes(SUIT_COUNTS), sizes))
    return compute.cumulative_sum(_as_array(steps).cast(kind))


def _as_array(data: Bytes) -> pyarrow.Array:
    """Returns a view of the bytes as `uint8`."""
    return pyarrow.Array.from_buffers(pyarrow.uint8(), len(data), [None, pyarrow.py_buffer(data)])
