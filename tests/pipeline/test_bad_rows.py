"""After a bad row of a table, every other keeps its number, its verdict and its kept cells."""

import random

import pytest
from harming import slipped
from support import WIN, canonical, going_on, outcome, random_decks, rows_of

CARDS = WIN[2:-1]
WON = (1, 1, 10, 4)


def with_cards(text):
    return text.replace(b"D", CARDS)


@pytest.mark.parametrize("delimiter", [b",", b";", b"\t", b"|"])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_slip_stays_in_its_row(delimiter, place):
    for seed in range(60):
        rng = random.Random(seed)
        decks = random_decks(12, seed)
        is_hit = [rng.random() < 0.4 for _ in decks]
        table = [[b"id", b"note"]] + [[b"k%d" % number, b"x"] for number in range(len(decks))]
        table[0].insert(place, b"deal")
        lines = canonical(decks).splitlines()[1::2]
        for row, cards, hit in zip(table[1:], lines, is_hit, strict=True):
            row.insert(place, slipped(cards, rng) if hit else cards)
        text = b"".join(delimiter.join(row) + b"\n" for row in table)
        rows, damage = going_on(text, chunk=rng.choice([None, 200]), threads=2, column="deal")
        assert damage is None
        for row, own, hit in zip(rows, rows_of(decks), is_hit, strict=True):
            assert hit or row == own, text


# D stands for a deal's cards. Each has the columns that are kept, and the rows.
TABLES = {
    "a cell too many": (b"id,deal\na,D\nb,D,x\nc,D\n", [], [WON, None, WON]),
    "a cell too many in the first": (b"id,deal\na,,D\nb,D\n", [], [None, WON]),
    "a cell too many in each": (b"id,deal\n1,a,D\n2,b,D\n", [], [None, None]),
    "a 0 too many": (b"id,deal\na,D,0\nb,D\n", [], [None, WON]),
    "two rows on a line": (b"id,deal\na,D,b,D\nc,D\n", [], [None, WON]),
    "blank cells too many": (b'id,deal\na,D,,, \nb,D,""\n', [], [WON, WON]),
    "too short for the deal": (b"id,n,deal\na,D\nb,c,D\n", [], [None, WON]),
    "too short for a kept cell": (b"deal,n,id\nD,a\nD,a,b\nD,a,\n", ["id"], [None, WON, WON]),
    "too short for another cell": (b"deal,id,n\nD,a\nD,a,b\n", ["id"], [WON, WON]),
    "an empty cell": (b"id,deal\na,\nb,D\n", [], [None, WON]),
    "an empty row": (b"id,deal\n\n,\nb,D\n", [], [WON]),
    "the header again": (b"id,deal\na,D\nid,deal\nb,D\n", [], [WON, None, WON]),
    "one column, with commas": (b"deal\n" + CARDS.replace(b" ", b",") + b"\n", [], [WON]),
    "one column, and more": (b"deal\nD,x\nD\n", [], [None, WON]),
    "one column, and an empty row": (b"deal\nD\n\nD\n\n", [], [WON, None, WON]),
    "bars": (b"id|deal\na,b|D\nc|D|d\n", ["id"], [WON, None]),
    "bars in a table of commas": (b"a|deal|b,deal\nx|y|z,D\n", [], [WON]),
    "no rows": (b"id,deal\n", [], []),
}


@pytest.mark.parametrize("name", TABLES)
def test_which_rows_are_bad(name, backend):
    text, keep, expected = TABLES[name]
    for chunk in (None, 1):
        found = going_on(with_cards(text), backend, chunk=chunk, column="deal", keep=keep)
        assert found == (expected, None)


@pytest.mark.parametrize(
    ("rows", "is_blamed"), [(b"1,a,D\n2,b,D\n", True), (b"a,D\nb,,D\n", False)]
)
def test_the_header_is_suspected_only_at_the_first_row(rows, is_blamed):
    _, _, error = outcome(with_cards(b"id,deal\n" + rows), None, column="deal")
    assert "expected 2 cells, as in the header, found 3" in error
    assert ("if the header is a cell short" in error) == is_blamed


@pytest.mark.parametrize("chunk", [None, 1, 100])
@pytest.mark.parametrize(
    "table",
    [b"id,deal\na,D\n", b'\xef\xbb\xbf"id";"deal"\r\n"a";"D"\r\n\r\n', b"deal\nD\n\n"],
    ids=["plain", "from a spreadsheet", "one column"],
)
def test_joined_tables(backend, table, chunk):
    text = with_cards(table) * 3
    assert going_on(text, backend, 2, chunk, column="deal", concatenated=True) == ([WON] * 3, None)
    rows, _, error = outcome(text, backend, chunk=chunk, column="deal")
    assert len(rows) == 1
    assert error.endswith("the header again; if tables are joined here, try concatenated=True")


@pytest.mark.parametrize("concatenated", [False, True])
def test_joined_tables_with_their_columns_in_another_order(concatenated, backend):
    text = with_cards(b"id,note,deal\na,b,D\nnote,id,deal\nb,a,D\n")
    rows, damage = going_on(text, backend, column="deal", concatenated=concatenated)
    assert (rows, damage.line) == ([WON], 3)
    assert "in another order" in damage.reason


def test_over_4_mib_of_empty_rows_in_one_column_is_damage(compiled):
    def table(size):
        return with_cards(b"deal\nD\n") + (b" " * 1023 + b"\n") * (size >> 10)

    assert going_on(table(1 << 22), compiled, column="deal") == ([WON], None)
    rows, damage = going_on(table((1 << 22) + 2048), compiled, column="deal")
    assert (rows, damage.line) == ([WON], 3)
    assert "more than 4 MiB of empty rows" in damage.reason
