"""Deals from pandas, Polars and Arrow, and verdicts back to them."""

import pickle
import random
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import SPELLINGS, canonical, random_decks, respell

import fastsolitario as fs

DECKS = random_decks(300)
DEALS = fs.Deals(DECKS)
TEXTS = DEALS.to_text().splitlines()[1::2]
SAME = random_decks(200, sizes=[2])


def in_pieces(rows, kind):
    return pa.chunked_array([pa.array([rows[0], *rows[:99]], kind)[1:], [], rows[99:]], kind)


class OnlyTheInterface:
    def __init__(self, rows):
        self.__arrow_c_stream__ = pa.chunked_array([rows]).__arrow_c_stream__


COLUMNS = {
    "list": list,
    "numpy": lambda rows: np.fromiter(rows, object),
    "pandas": lambda rows: pd.Series(rows, index=range(len(rows), 0, -1)),
    "pandas objects": lambda rows: pd.Series(rows, dtype=object),
    "pandas on Arrow": lambda rows: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(rows))),
    "polars": pl.Series,
    "arrow": pa.array,
    "a frame of one column": lambda rows: pl.DataFrame({"deal": rows}),
    "another library": OnlyTheInterface,
}
OF_TEXTS = COLUMNS | {
    "pandas categories": lambda rows: pd.Series(rows, dtype="category"),
    "polars objects": lambda rows: pl.Series(rows, dtype=pl.Object),
    "polars categories": lambda rows: pl.Series(rows, dtype=pl.Categorical),
    "arrow in pieces": lambda rows: in_pieces(rows, pa.large_string()),
}
OF_LISTS = COLUMNS | {"arrow in pieces": lambda rows: in_pieces(rows, pa.large_list(pa.int16()))}
FRAMES = {
    "pandas": lambda rows: pd.DataFrame(rows, dtype="Int64", index=range(len(rows), 0, -1)),
    "pandas on Arrow": lambda rows: pd.DataFrame(rows, dtype="int64[pyarrow]"),
    "polars": lambda rows: pl.DataFrame(rows, orient="row"),
    "arrow": lambda rows: pl.DataFrame(rows, orient="row").to_arrow(),
    "polars arrays": lambda rows: pl.Series(rows, dtype=pl.Array(pl.Int64, 20)),
}


def refuses(column, number, words, backend=None):
    with pytest.raises(fs.InputError, match=f"^deal {number}: .*{words}") as raised:
        fs.judge_array(column, backend=backend)
    assert (raised.value.deal, raised.value.line) == (number, None)


@pytest.mark.parametrize("kind", OF_TEXTS)
def test_a_column_of_texts(kind, backend):
    make = OF_TEXTS[kind]
    assert fs.judge_array(make(TEXTS), backend=backend) == fs.judge_array(DEALS)
    assert fs.Deals(make(TEXTS)) == DEALS
    for bad, words in [(None, "missing value"), ("", "an empty text"), ("1 O 8 O", "no 8")]:
        refuses(make([*TEXTS[:250], bad, *TEXTS[250:]]), 251, words, backend)


@pytest.mark.parametrize("kind", OF_LISTS)
def test_a_column_of_lists(kind, backend):
    make = OF_LISTS[kind]
    assert fs.judge_array(make(DECKS), backend=backend) == fs.judge_array(DEALS)
    assert fs.Deals(make(DECKS)) == DEALS
    for bad, words in [
        (None, "missing value"),
        ([], "found 0"),
        ([None, *range(1, 10)], "missing value"),
        ([256, *range(1, 10)], "found 256"),
        ([*range(10)] * 26 + [0] * 6, "found 266"),
    ]:
        refuses(make([*DECKS[:250], bad, *DECKS[250:]]), 251, words, backend)


@pytest.mark.parametrize("kind", FRAMES)
def test_a_frame_of_integers(kind):
    make = FRAMES[kind]
    assert fs.Deals(make(SAME)) == fs.Deals(SAME)
    for card, words in [(None, "missing value"), (SAME[0][0] + 256, "from 0"), (-1, "found -1")]:
        refuses(make([*SAME[:150], [card, *SAME[0][1:]], *SAME]), 151, words)


def test_a_frame_is_not_one_deal():
    with pytest.raises(TypeError, match="found a dict"):
        fs.judge_array(pl.DataFrame({"deal": TEXTS}).to_struct())
    frame = pd.DataFrame(SAME)
    assert fs.play(frame.iloc[8]) == fs.play(SAME[8]) == fs.play(pa.array(SAME[8]))
    for kind in ("int64", ">i4", "category", "Sparse[int]"):
        assert fs.judge_array(frame.astype(kind)) == fs.judge_array(SAME)
    refuses(pd.DataFrame([SAME[0], [None, *SAME[1][1:]]]), 2, "missing value")
    for one_row in (frame.iloc[[8]], pl.DataFrame(SAME[:1], orient="row")):
        with pytest.raises(TypeError, match="found a frame"):
            fs.wins(one_row)
    for no_integers in (frame / 1, frame[[]]):
        with pytest.raises(TypeError, match="integers"):
            fs.judge_array(no_integers)


@pytest.mark.parametrize("spelling", [*SPELLINGS, "any"])
def test_texts_in_any_spelling_and_lane(spelling, compiled):
    def spell(deck):
        if spelling == "any":
            return respell([deck], random.Random(deck[0]), 0.1).decode()
        return SPELLINGS[spelling](canonical([deck])[2 * (deck[0] % 2) : -2]).decode()

    texts = list(map(spell, DECKS))
    texts[70] = f"{TEXTS[70][:2]}{' ' * 43}{TEXTS[70][2:]}"  # as wide as a deck of one suit more
    texts[71] += " " * 5000
    assert fs.Deals(pa.array(texts)) == DEALS
    for row in range(140):
        changed = [*texts[:row], texts[row].replace("7", "6"), *texts[row + 1 :]]
        refuses(changed, row + 1, "twice", compiled)


def test_many_batches():
    deals = fs.generate(70_000, "1-4")
    texts = deals.to_text().splitlines()[1::2]
    assert fs.judge_array(pl.Series(texts), threads=3) == fs.judge_array(deals)
    refuses(pa.array([*texts, "x"]), 70_001, "found 'x'")


def test_polars_without_pyarrow(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert fs.Deals(pl.Series(TEXTS)) == fs.Deals(pl.Series(DECKS)) == DEALS
    for kind in (pl.List(pl.Int8), pl.Array(pl.Int8, 20)):
        refuses(pl.Series([SAME[0], [None, *SAME[0][1:]]], dtype=kind), 2, "missing value")


@pytest.mark.parametrize("library", [pd, pl])
def test_verdicts_make_a_frame_whose_columns_choose_deals(library):
    verdicts = fs.judge_array(DEALS, details=True)
    frame = library.DataFrame(pickle.loads(pickle.dumps(verdicts.to_dict())))
    assert list(frame.columns) == ["won", "suits", "placed", "passes"]
    assert list(frame["passes"]) == list(verdicts.passes)
    assert len(DEALS[frame["won"]]) == verdicts.wins
    assert list(fs.judge_array(DEALS).to_dict()) == ["won"]


@pytest.mark.parametrize("ranks", [10, 13])
@pytest.mark.parametrize("n", [0, 5000])
def test_deals_and_verdicts_to_arrow(n, ranks):
    deals = fs.generate(n, "1-4", rules=fs.Rules(ranks=ranks))
    lists, texts = deals.to_arrow(), deals.to_arrow(text=True)
    assert (lists.type, texts.type) == (pa.list_(pa.uint8()), pa.string())
    assert lists.to_pylist() == list(map(list, deals))
    assert texts.to_pylist() == deals.to_text().splitlines()[1::2]
    for details in (False, True):
        verdicts = fs.judge_array(deals, details=details)
        table = verdicts.to_arrow()
        assert (table.to_pydict(), table["won"].type) == (verdicts.to_dict(), pa.bool_())
        assert table.schema.types[1:] == [pa.int32()] * (3 if details else 0)


def test_huge_arrays_get_wide_offsets(monkeypatch):
    monkeypatch.setattr("fastsolitario.output.arrow.LARGE", 99)
    lists, texts = DEALS.to_arrow(), DEALS.to_arrow(text=True)
    assert (lists.type, texts.type) == (pa.large_list(pa.uint8()), pa.large_string())
    assert fs.Deals(lists) == fs.Deals(texts) == DEALS


@pytest.mark.parametrize("stream", [pa.Table.to_reader, pa.Table.to_batches])
def test_a_stream_of_batches(stream):
    for rows in (TEXTS, DECKS):
        assert fs.Deals(stream(pa.table({"deal": rows}), 70)) == DEALS
        refuses(stream(pa.table({"deal": [*rows, None]}), 70), 301, "missing value")
    assert fs.Deals(stream(FRAMES["arrow"](SAME), 70)) == fs.Deals(SAME)


@pytest.mark.parametrize(
    "make", [pd.DataFrame, pl.DataFrame, pa.table, lambda d: pa.table(d).to_reader()]
)
def test_any_other_frame_is_listed(make):
    with pytest.raises(TypeError, match=r"the columns 'id' .*, 'deal' .*: pass a column"):
        fs.judge_array(make({"id": range(300), "deal": TEXTS}))
    with pytest.raises(fs.InputError, match="the columns 'id' "):
        fs.judge_array(make({"id": range(300)}))


@pytest.mark.parametrize(
    "make",
    [
        lambda: pl.DataFrame({"deal": TEXTS}).lazy(),
        lambda: pl.Series(DECKS).cast(pl.List(pl.Int128)),
        lambda: pd.Series([1j]),
        lambda: None,
    ],
)
def test_a_type_that_cannot_work_says_what_to_pass(make):
    with pytest.raises(TypeError, match=": pass "):
        fs.judge_array(make())
