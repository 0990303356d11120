"""`judge_rows` gives a row for each deal, good or bad, in whatever form they are held."""

import numpy
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
from support import canonical, random_decks, rows_of

import fastsolitario as fs
from fastsolitario.backend import load
from fastsolitario.output import arrow

DECKS = random_decks(300, sizes=[2])
BAD = {0, 7, 8, 63, 64, 150, 299}


def text_of(deck):
    return canonical([deck]).splitlines()[1].decode()


def with_bad(good, *bad):
    """Each deck as `good` makes it, but for the rows in BAD, which the others make in turn."""
    makers = {row: bad[place % len(bad)] for place, row in enumerate(sorted(BAD))}
    return [makers.get(row, good)(deck) for row, deck in enumerate(DECKS)]


def twice(deck):
    return [deck[1], *deck[1:]]


TEXTS = with_bad(text_of, lambda _: None, lambda _: "", lambda deck: text_of(deck) + " 5 O")
LISTS = with_bad(list, lambda _: None, twice, lambda deck: deck[:7], lambda d: [None, *d[1:]])
CODES = with_bad(list, twice, lambda deck: [-1, *deck[1:]], lambda deck: [256 + c for c in deck])
GAPS = with_bad(list, lambda deck: [*deck[:-1], None], twice)
FORMS = {
    "texts": lambda: TEXTS,
    "texts with no null": lambda: [text or "NULL" for text in TEXTS],
    "lists": lambda: LISTS,
    "an iterator": lambda: iter(LISTS),
    "a mixture": lambda: with_bad(text_of, lambda _: 3.5, lambda _: {1}, lambda _: ["x"] * 20),
    "NumPy": lambda: numpy.array(CODES),
    "NumPy floats": lambda: numpy.array(GAPS, float),
    "pandas texts": lambda: pandas.Series(TEXTS),
    "pandas objects": lambda: pandas.Series(LISTS, dtype=object),
    "pandas floats": lambda: pandas.DataFrame(GAPS),
    "pandas Int64": lambda: pandas.DataFrame(GAPS).astype("Int64"),
    "Polars texts": lambda: polars.Series(TEXTS),
    "Polars lists": lambda: polars.Series(LISTS),
    "Polars frame": lambda: polars.DataFrame(GAPS, orient="row"),
    "Arrow chunks": lambda: pyarrow.chunked_array([TEXTS[:8], TEXTS[8:]]),
    "Arrow dictionary": lambda: pyarrow.array(TEXTS).dictionary_encode(),
    "Arrow lists": lambda: pyarrow.array(LISTS),
    "Arrow stream": lambda: pyarrow.table({"deal": TEXTS}).to_reader(50),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_row_is_accounted_for(form, backend, monkeypatch):
    monkeypatch.setattr(load(backend), "chunk_size", 64 * 64)
    monkeypatch.setattr(arrow, "CHUNK", 100)
    table = fs.judge_rows(FORMS[form](), backend=backend, threads=2)
    table.validate(full=True)
    rows = [tuple(row.values()) for row in table.to_pylist()]
    assert len(rows) == len(DECKS)
    for number, (row, expected) in enumerate(zip(rows, rows_of(DECKS), strict=True)):
        if number in BAD:
            assert row[:4] == (None,) * 4
            assert row[4].startswith("expected ")
        else:
            assert row == (*expected, None)


@pytest.mark.parametrize("form", [form for form in FORMS if form != "a mixture"])
def test_the_reason_is_the_one_that_judge_array_raises(form):
    with pytest.raises(fs.InputError) as raised:
        fs.judge_array(FORMS[form]())
    assert fs.judge_rows(FORMS[form]())["error"][0].as_py() == raised.value.reason


@pytest.mark.parametrize(
    "given", [[], DECKS, fs.Deals(DECKS), [None], pandas.Series([numpy.nan] * 2)], ids=type
)
def test_the_columns_are_always_the_same(given):
    table = fs.judge_rows(given)
    assert len(table) == len(given)
    assert [(field.name, str(field.type)) for field in table.schema] == [
        ("won", "bool"),
        ("suits", "int32"),
        ("placed", "int32"),
        ("passes", "int32"),
        ("error", "string"),
    ]


def test_rules_apply():
    rules = fs.Rules(draw=3, passes=2, ranks=13)
    decks = random_decks(50, ranks=13)
    table = fs.judge_rows([*decks, DECKS[0]], rules=rules)
    assert [tuple(row.values())[:4] for row in table.to_pylist()[:-1]] == rows_of(decks, rules)
    assert table["error"].null_count == 50


@pytest.mark.parametrize("given", [text_of(DECKS[0]), 5, numpy.zeros((2, 10))], ids=type)
def test_what_cannot_hold_deals_is_still_refused(given):
    with pytest.raises(TypeError):
        fs.judge_rows(given)


def test_pandas_keeps_the_types_of_columns_with_bad_rows():
    frame = fs.judge_rows(TEXTS).to_pandas()
    assert list(map(str, frame.dtypes))[:4] == ["boolean", "Int32", "Int32", "Int32"]
    won = [row[0] for number, row in enumerate(rows_of(DECKS)) if number not in BAD]
    assert len(frame[frame["won"]]) == won.count(True)
    assert len(frame[~frame["won"]]) == won.count(False)


def test_a_table_with_bad_rows_keeps_those_types_in_parquet(tmp_path):
    table = fs.judge_rows(TEXTS).append_column("id", [range(len(TEXTS))])
    pyarrow.parquet.write_table(table, tmp_path / "rows.parquet")
    pandas.testing.assert_frame_equal(
        pandas.read_parquet(tmp_path / "rows.parquet"), table.to_pandas()
    )


@pytest.mark.parametrize("given", [numpy.array(DECKS), DECKS, polars.Series(TEXTS)], ids=type)
def test_stats_of_an_array_suggests_deals(given):
    with pytest.raises(TypeError, match="Deals"):
        fs.stats(given)


def test_stats_of_a_list_of_texts_suggests_it_too():
    with pytest.raises(OSError, match="Deals"):
        fs.stats([text_of(DECKS[0])])


def test_the_types_in_a_game_have_names():
    game = fs.explain(range(10))
    assert {type(move) for move in game.moves} == {fs.Move}
    assert {type(stuck) for stuck in game.stuck} == {fs.Stuck}
