"""A list of card names, as `explain --json` prints, is a deal wherever a list of codes is."""

import json
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import SAMPLE, canonical, random_decks, rows_of, run

import fastsolitario as fs
from fastsolitario.backend import load


def names_of(deck):
    words = canonical([deck]).decode().splitlines()[1].split()
    return [f"{value} {suit}" for value, suit in zip(words[::2], words[1::2], strict=True)]


DECKS = random_decks(120, sizes=[2])
NAMES = [names_of(deck) for deck in DECKS]


def arrow(kind):
    """Returns a function that makes a column of that type, in two slices of one array."""

    def make(rows):
        array = pa.array(rows, kind)
        return pa.chunked_array([array[:7], array[7:]])

    return make


# These hold deals of any size, and missing ones.
COLUMNS = {
    "lists": list,
    "pandas objects": pd.Series,
    "pandas arrays": lambda rows: pa.array(rows).to_pandas(),
    "pandas on Arrow": lambda rows: pd.Series(rows, dtype=pd.ArrowDtype(pa.list_(pa.string()))),
    "Polars": pl.Series,
    "Polars categories": lambda rows: pl.Series(rows).cast(pl.List(pl.Categorical)),
    "Arrow lists": arrow(pa.list_(pa.string())),
    "Arrow large lists": arrow(pa.large_list(pa.large_string())),
    "Arrow views": arrow(pa.list_view(pa.string_view())),
    "Arrow stream": lambda rows: pa.table({"cards": rows}).to_reader(50),
}
# These have a place for each card.
GRIDS = {
    "NumPy": lambda rows: np.array(rows, str),
    "NumPy bytes": lambda rows: np.array(rows, bytes),
    "NumPy objects": lambda rows: np.array(rows, object),
    "pandas frame": pd.DataFrame,
    "Polars frame": lambda rows: pl.DataFrame(rows, orient="row"),
    "Polars arrays": lambda rows: pl.Series(rows, dtype=pl.Array(pl.String, 20)),
    "Arrow table": lambda rows: pl.DataFrame(rows, orient="row").to_arrow(),
    "Arrow lists of one size": arrow(pa.list_(pa.string(), 20)),
}
FORMS = COLUMNS | GRIDS


def test_what_explain_prints_can_be_passed_back(backend):
    names = json.loads(run("explain", "--json", "--deal", 2, stdin=SAMPLE).stdout)["cards"]
    assert names[:2] == ["12 E", "2 E"]
    for make in (list, tuple, iter, np.array, pd.Series, pl.Series, pa.array):
        assert fs.play(make(names), backend=backend) == (True, 10, 4)
        assert fs.wins(make(names), backend=backend) is True
        assert fs.explain(make(names)) == fs.explain(" ".join(names))


@pytest.mark.parametrize("form", FORMS)
def test_many_deals(form, backend):
    rows = [*NAMES[:-1], [name.replace(" ", "").lower() for name in NAMES[-1]]]
    assert fs.Deals(FORMS[form](rows)) == fs.Deals(DECKS)
    assert fs.judge_array(FORMS[form](rows), backend=backend) == fs.judge_array(DECKS)


@pytest.mark.parametrize("form", FORMS)
def test_bad_rows_leave_the_others_in_place(form, backend, monkeypatch):
    monkeypatch.setattr(load(backend), "chunk_size", 64 * 32)
    bad = {
        0: (["8 O", *NAMES[0][1:]], "found '8 O' (for another pack"),
        9: ([NAMES[9][1], *NAMES[9][1:]], "twice"),
        31: ([f"{NAMES[31][0]} {NAMES[31][1]}", "", *NAMES[31][2:]], "a card such as '12 E'"),
    }
    if form in COLUMNS:
        bad[32] = None, "expected a deal, found a missing value"
        bad[33] = [None, *NAMES[33][1:]], "expected a card, found a missing value"
        bad[70] = NAMES[70] * 14, "found 280"
        bad[119] = [], "found 0"
    rows = [bad[number][0] if number in bad else names for number, names in enumerate(NAMES)]
    judged = fs.judge_rows(FORMS[form](rows), backend=backend).to_pylist()
    for number, (row, expected) in enumerate(zip(judged, rows_of(DECKS), strict=True)):
        if number in bad:
            assert row["won"] is None
            assert bad[number][1] in row["error"]
        else:
            assert tuple(row.values()) == (*expected, None)
    with pytest.raises(fs.InputError, match=r"^deal 9: .*twice"):
        fs.judge_array(FORMS[form](rows[1:]), backend=backend)


def test_every_reader_takes_the_same_spellings(backend):
    others = names_of(range(1, 10))
    spellings = ["".join(chars) for size in range(5) for chars in product("01 Oo/", repeat=size)]
    rows = [[spelling, *others] for spelling in spellings]
    for column in (rows, pa.array(rows)):
        errors = fs.judge_rows(column, backend=backend)["error"].to_pylist()
        taken = {name for name, error in zip(spellings, errors, strict=True) if error is None}
        assert taken == {"1 O", "1 o", "1O", "1o"}
    played = {row[0] for row in rows if load(backend).play_one(row) is not None}
    assert played <= taken


def test_names_follow_the_rules(backend):
    rules = fs.Rules(ranks=13)
    names = [f"{value} C" for value in range(13, 0, -1)]
    for column in ([names], pa.array([names])):
        assert list(fs.Deals(column, rules=rules)) == [tuple(range(25, 12, -1))]
    assert fs.play(names, rules=rules, backend=backend).placed == 13
