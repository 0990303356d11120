"""Arrow columns of every layout are read rightly, and with work in proportion to their rows."""

from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import fastsolitario as fs
from fastsolitario.backend import load
from fastsolitario.intake import arrow_columns as arrow
from fastsolitario.intake.columns import as_batches

SIZE = 50  # rows in a batch
FEW = 1000  # rows
DEALS = fs.generate(10 * FEW, suits=1)
TEXTS = DEALS.to_text().splitlines()[1::2]
LISTS = [list(deal) for deal in DEALS]
POOLS = []  # a pool must outlive whatever was allocated from it


def with_null_first(rows, kind):
    """The null is sliced away, but the array still has a bitmap of them."""
    return pa.array([None, *rows], kind)[1:]


def dictionary(rows, kind):
    indices = with_null_first(range(len(rows), 0, -1), pa.int32())
    return pa.DictionaryArray.from_arrays(indices, pa.array([None, *reversed(rows)], kind))


def run_ends(rows, kind):
    ends = pa.array(range(1, len(rows) + 1), pa.int32())
    return pa.RunEndEncodedArray.from_arrays(ends, pa.array(rows, kind))


TEXT_TYPES = [pa.string(), pa.large_string(), pa.string_view(), pa.binary()]
LIST_TYPES = [
    pa.list_(pa.uint8()),
    pa.large_list(pa.int64()),
    pa.list_(pa.int16(), 10),
    pa.list_view(pa.uint8()),
    pa.large_list_view(pa.int32()),
]
LAYOUTS = [
    *((make, TEXTS, kind) for make in (pa.array, with_null_first) for kind in TEXT_TYPES),
    *((make, LISTS, kind) for make in (pa.array, with_null_first) for kind in LIST_TYPES),
    *((dictionary, TEXTS, kind) for kind in TEXT_TYPES),
    (dictionary, LISTS, pa.list_(pa.uint8())),
    (run_ends, TEXTS, pa.string()),
    (run_ends, LISTS, pa.list_(pa.uint8())),
]
every_layout = pytest.mark.parametrize(
    ("make", "rows", "kind"),
    LAYOUTS,
    ids=[f"{make.__name__}-{kind}" for make, _, kind in LAYOUTS],
)


def one_chunk(array):
    return array


def small_chunks(array):
    return pa.chunked_array([array[start : start + 23] for start in range(0, len(array), 23)])


def stream(array):
    return pa.table({"deal": array}).to_reader(70)


every_shape = pytest.mark.parametrize("shape", [one_chunk, small_chunks, stream])


@contextmanager
def own_pool():
    """Has Arrow allocate from a new pool. In pyarrow 18 a pool tells its peak, but no total."""
    usual = pa.default_memory_pool()
    pool = pa.proxy_memory_pool(usual)
    POOLS.append(pool)
    pa.set_memory_pool(pool)
    try:
        yield pool
    finally:
        pa.set_memory_pool(usual)


def bytes_to_read(column, rows):
    """Checks that the column holds the first deals. Returns the sum of each batch's peak bytes."""
    batches = as_batches(column, SIZE)
    decks = []
    total = 0
    while len(decks) < rows:
        with own_pool() as pool:
            decks += load().read(next(batches).pack(load(), fs.Rules()))[1]
        total += pool.max_memory()
    assert [list(deck) for deck in decks] == LISTS[:rows]
    assert next(batches, None) is None
    return total


@every_layout
@every_shape
def test_memory_is_in_proportion_to_the_rows(make, rows, kind, shape):
    few, many = (bytes_to_read(shape(make(rows[:n], kind)), n) for n in (FEW, 10 * FEW))
    assert many <= 12 * few


@pytest.mark.parametrize("kind", TEXT_TYPES[:3], ids=str)
@pytest.mark.parametrize("make", [with_null_first, dictionary])
@every_shape
def test_a_null_among_texts(make, kind, shape):
    column = shape(make([*TEXTS[:250], None, *TEXTS[:9]], kind))
    with pytest.raises(fs.InputError, match=r"^deal 251: expected a deal, found a missing value"):
        fs.judge_array(column)


def test_a_short_chunk_does_not_cast_a_long_dictionary():
    column = dictionary(TEXTS, pa.string_view())[:20]
    assert bytes_to_read(column, 20) < sum(map(len, TEXTS)) / 100


def test_chunks_are_walked_once():
    column = pa.chunked_array([[], range(7), [], range(7, 130), range(130, 131)], pa.int64())
    only_once = SimpleNamespace(type=column.type, iterchunks=iter([column.iterchunks()]).__next__)
    parts = list(arrow.in_parts(only_once, SIZE))
    assert [len(part) for part in parts] == [50, 50, 31]
    assert [value for part in parts for value in part.to_pylist()] == list(range(131))


def test_views_in_many_buffers_get_longer_batches():
    column = pa.concat_arrays([pa.array([text], pa.string_view()) for text in TEXTS[:FEW]])
    batches = list(as_batches(column, SIZE))
    assert len(batches) * len(column.buffers()) <= 2 * FEW
    assert fs.Deals(column) == DEALS[:FEW]


@pytest.mark.parametrize("rows", [0, 1, SIZE, SIZE + 1, 7 * SIZE + 3])
def test_a_frame_in_many_chunks(rows):
    cards = np.array(DEALS).T
    table = pa.table({str(i): small_chunks(pa.array(card)) for i, card in enumerate(cards)})
    table = table.slice(0, rows)
    for frame in (table, table.to_pandas(types_mapper=pd.ArrowDtype)):
        bytes_to_read(frame, rows)
        assert all(len(batch) == SIZE for batch in list(as_batches(frame, SIZE))[:-1])
