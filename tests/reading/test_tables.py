"""`--column`: the deals in one column of a CSV file."""

import csv
import gzip
import io
import json
import re
from array import array

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    CASES,
    SAMPLE_OUT,
    WIN,
    canonical,
    outcome,
    random_decks,
    rows_of,
    run,
    run_suggested,
)

from fastsolitario.backend import load

DECK = WIN[2:-1].decode()
INDEXED = CASES / "reported/pandas-index.csv"


@given(
    st.integers(0, 2**32),
    st.lists(st.text(',;\t"\r\n 0aé#', max_size=6), max_size=90),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.none() | st.integers(1, 999),
)
def test_whatever_the_csv_module_writes(backend, seed, notes, delimiter, quoting, encoding, chunk):
    decks, text = random_decks(len(notes), seed), io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerow(["a, b; c", "año", "z"])
    for number, (note, deck) in enumerate(zip(notes, decks, strict=True)):
        cell = canonical([deck]).decode()[2 * (number % 3 == 0) : -3]
        writer.writerows(
            [[note, cell.replace(" ", " ,"[seed % 2]), 0], *[["", "", ""]] * (number % 2)]
        )
    data = text.getvalue().encode(encoding)
    assert outcome(data, backend, chunk=chunk, column="año") == (rows_of(decks), [], None)


@pytest.mark.parametrize(
    "text",
    [
        f"deal\n{DECK.replace(' ', ',')}\n\n\n",
        f"\nsep=;\r\nid; deal \r\n1; {DECK}\r\n\x1a",
        f"id,deal\r7,{DECK} 0,more\r,\r",
    ],
)
def test_other_layouts(text):
    assert outcome(text.encode(), None, column="deal") == ([(1, 1, 10, 4)], [], None)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (
            "id,cards\n",
            "1:1: deal 1: expected one column named 'deal', found the columns 'id', 'cards'",
        ),
        ("deal;deal\n", "1:1: deal 1: expected one column named 'deal'"),
        ("", "1:1: deal 1: expected one column named 'deal', found no header row"),
        (
            f"id,deal\n1,{DECK}\n2,\n",
            "3:3: deal 2: expected a deal in the column 'deal', found an empty",
        ),
        (f"id,deal\n1,{DECK}\n22\n", "3:3: deal 2: expected a deal in the column"),
        (f"deal\n{DECK}\n\n{DECK}\n", "3:1: deal 2: expected a deal in the column"),
        (f'id,deal\n"a\nb","1\n{DECK.replace("7", "8")}"\n', "4:14: deal 1: expected a card value"),
        (f"id,deal\né,{DECK} 1 {DECK}\n", "2:49: deal 1: expected a suit"),
        (f'id,deal\n1,{DECK}\n"2,{DECK}\n3,{DECK}\n', "3:1: deal 2: expected a row of CSV"),
        (f"id,deal\n1,{DECK}\n{'x' * 5_000_000}", "3:1: deal 2: expected a row of CSV"),
    ],
    ids=range(10),
)
def test_faults(text, error, backend):
    for chunk in (len(text) // 50 + 1, None):
        rows, _, found = outcome(text.encode(), backend, chunk=chunk, column="deal")
        assert found.startswith(f"t:{error}")
        assert len(rows) == ("deal 2" in error)


def test_every_command_that_reads_takes_it():
    option = "--column", "cartas"
    assert run(*option, stdin=gzip.compress(INDEXED.read_bytes())).stdout == SAMPLE_OUT
    assert json.loads(run("stats", "--json", *option, INDEXED).stdout)["wins"] == 2
    assert run("validate", *option, INDEXED).stdout.endswith(b"valid, 3 deals\n")
    assert run("validate", "--canonical", *option, INDEXED).returncode == 2
    checked = run("check", INDEXED, "-", "--json", *option, stdin=b"PIERDE PIERDE GANA")
    command = json.loads(checked.stdout)["outputs"][0]["explain"]
    assert run_suggested(command, "--extract").stdout == WIN + b"0\n"


def test_validate_lists_every_bad_cell():
    text = "\n".join(["id,deal", f"1,{DECK}", "2,", f"3,{DECK}", f"4,{DECK[2:]}"])
    lines = run("validate", "--column=deal", stdin=text.encode()).stdout.splitlines()
    assert [line.split(b": ")[1] for line in lines] == [b"deal 2", b"deal 4", b"invalid, 2 faults"]


def test_the_limit_of_the_csv_module_is_left_alone():
    limit, text = csv.field_size_limit(), f'note,deal\n"{"x" * 1_000_000}",{DECK}\n'
    assert outcome(text.encode(), None, column="deal") == ([(1, 1, 10, 4)], [], None)
    assert csv.field_size_limit() == limit < 1_000_000


PIECES = [*'",;\t \r\n', "\r\n", '""', "a", DECK, f'"{DECK}"', f"\n{DECK},", f',"{DECK}"\n']


@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(",\t"), st.integers(0, 1))
@settings(max_examples=1000)
def test_rows_are_split_as_the_csv_module_does(pieces, delimiter, column):
    text = f"\n{DECK}{delimiter}{DECK}\n{''.join(pieces)}".encode()
    extent, starts, stops = found = load("python").split_rows(text, delimiter.encode(), column)
    assert load().split_rows(array("B", text), delimiter.encode(), column) == found
    assert load().split_rows(text, None, 0, 2) == load("python").split_rows(text, None, 0, 2)
    lines = io.StringIO(text[: extent.size].decode(), newline="")
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    cells = [text[a:b].decode() for a, b in zip(array("q", starts), array("q", stops), strict=True)]
    # Whether a cell was quoted is not known here, so doubled quotes cannot be undone.
    assert [re.sub('"+', '"', cell) for cell in cells] == [
        re.sub('"+', '"', row[column]) for row in rows if any(row)
    ]
    assert extent.deals >= 1


@pytest.mark.parametrize("length", [65534, 65535, 65536])
def test_the_longest_regular_row(length, backend):
    text = f"\n{DECK},".ljust(length, "x").encode() + b"\n"
    assert load(backend).split_rows(text, b",", 0)[0].deals == (length < 65536)
