"""`--column`: the deals in one column of a CSV file."""

import csv
import gzip
import io
import json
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
from fastsolitario.backend.blocks import Dialect, Rows
from fastsolitario.text.cells import cells_in, contents, row_pattern
from fastsolitario.text.kinds import Kind
from fastsolitario.text.places import Ending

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
        f"id,deal\r7,{DECK} 0, \r,\r",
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
        (f'id,deal\n"a\nb","1\n{DECK.replace("7", "x")}"\n', "4:14: deal 1: expected a card value"),
        (f'id,deal\n"a\nb","1\n{DECK.replace("7", "8")}"\n', "3:4: deal 1: expected a row on each"),
        (f"id,deal\né,{DECK} 1 {DECK}\n", "2:49: deal 1: expected a suit"),
        (f'id,deal\n1,{DECK}\n"2,{DECK}\n3,{DECK}\n', "3:1: deal 2: expected a row of CSV"),
        (f"id,deal\n1,{DECK}\n{'x' * 5_000_000}", "3:1: deal 2: expected a row of CSV"),
    ],
    ids=range(11),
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


TABLES = CASES / "tables"


@pytest.mark.parametrize(
    ("name", "column", "verdicts", "code", "message"),
    [
        ("title-row.csv", "deal", "GPGP", 0, "1:1: deal 1: expected a header, found title"),
        ("ps-type.csv", "deal", "GPGP", 0, "found title lines, starting with '#TYPE"),
        ("header-case.csv", "deal", "GPGP", 0, ""),
        ("header-nfd.csv", "distribución", "GPGP", 0, ""),
        ("backslash-quote.csv", "deal", "GPGP", 0, ""),
        ("r-rownames-two-deals.tsv", "after", "", 1, "the header is a cell short"),
        ("r-rownames-two-deals.tsv", "before", "", 1, "the header is a cell short"),
        ("r-rownames.tsv", "deal", "", 1, "the header is a cell short"),
        ("ditto.csv", "deal", "G", 1, "3:46: deal 2: expected a row on each line"),
        ("open-quote.csv", "deal", "", 1, "found a quote that is not closed"),
        ("forgot-column.csv", None, "G", 1, "if this is a table, try --column"),
    ],
)
def test_tables_as_people_save_them(name, column, verdicts, code, message, backend):
    result = run(TABLES / name, "--backend", backend, *["--column", column] * bool(column))
    assert "".join(word[0] for word in result.stdout.decode().split()) == verdicts
    assert (result.returncode, bool(result.stderr)) == (code, bool(message))
    assert message in result.stderr.decode()
    data = (TABLES / name).read_bytes()
    whole = outcome(data, backend, column=column)
    for chunk in (1, 7, 60):
        assert outcome(data, backend, threads=2, chunk=chunk, column=column) == whole


@pytest.mark.parametrize(
    ("text", "deals", "warnings", "error"),
    [
        ("title\n" * 19 + f"id,deal\n1,{DECK}", 1, 1, None),
        ("title\n" * 20 + f"id,deal\n1,{DECK}", 0, 0, "expected one column named"),
        (f"title\n1,{DECK}\nid,deal\n1,{DECK}", 0, 0, "before the first deal"),
        (f"Notas\nid,cartas\n1,{DECK}", 0, 0, "t:2:1: deal 1: expected one column named"),
        (f"Deal,deal\nx,{DECK}", 1, 0, None),
        (f"Deal,DEAL\n{DECK},{DECK}", 0, 0, "found the columns 'Deal', 'DEAL'"),
        (f'"deal"\n"2"\t"{DECK}"', 0, 0, "t:2:2: deal 1: expected 20 cards"),
        (
            f"deal,note\n{DECK},a,{'long ' * 20}\n{DECK},{'long ' * 20},b\n",
            0,
            0,
            "expected 2 cells",
        ),
        (f'deal,"a\n{DECK},b"\n{DECK},c\n', 0, 0, "t:1:6: deal 1: expected a row on each"),
        (f'note,deal\n",{DECK}\n",{DECK}\n', 0, 0, "t:2:1: deal 1: expected a row on each"),
        (f'id,deal,note\n"1",{DECK},"x\n"2",{DECK},y\n"3",{DECK},z\n', 0, 0, "expected 3 cells"),
        (f'id,deal,note\n1,{DECK},"x\n",{DECK},y\n3,{DECK},z\n', 0, 0, "expected 3 cells"),
        (f'other,deal\n"1\n{DECK}",{DECK}\n', 1, 0, None),
        (f'deal,note\n{DECK},"a"b"\n{DECK},"c', 1, 0, "a quote that is not closed"),
        ("a," * 249_999 + "deal\n" + "," * 249_999 + "8 O", 0, 0, "t:2:250000: deal 1"),
        ("a," * 250_000 + "deal\n", 0, 0, "at most 250,000 columns"),
    ],
    ids=range(16),
)
def test_headers_and_stray_quotes(text, deals, warnings, error, backend):
    rows, warned, found = outcome(text.encode(), backend, column="deal")
    assert (len(rows), len(warned), bool(found)) == (deals, warnings, bool(error))
    assert (error or "") in (found or "")


PIECES = [*'",;\t \r\n', "\r\n", '""', "a", DECK, f'"{DECK}"', f"\n{DECK},", f',"{DECK}"\n']
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def unindented(cells):
    """To see a quote after spaces, `csv` must drop those before any cell. We keep a bare cell's."""
    return [cell.lstrip(" ") for cell in cells]


@given(TEXTS, st.sampled_from(",\t"))
@settings(max_examples=1000)
def test_any_row_is_read_as_the_csv_module_does(text, delimiter):
    lines = io.StringIO(f"a{delimiter}{text}\nend", newline="")
    expected, *later = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    data = lines.getvalue().encode()
    end = row_pattern(delimiter.encode()).match(data).end()
    is_whole = data[end : end + 1] in (b"\r", b"\n")  # or a quote never closes
    assert is_whole == bool(later)
    if is_whole:
        cells = cells_in(data, 0, end, delimiter.encode())
        assert unindented(contents(cell).decode() for cell in cells) == unindented(expected)


@given(TEXTS, st.sampled_from(",\t"), st.integers(0, 1), st.sampled_from(Ending))
@settings(max_examples=1000)
def test_rows_are_split_as_the_csv_module_does(text, delimiter, column, ending):
    text = f"\n{DECK}{delimiter}{DECK}\n{text}".encode()
    table = Dialect(b"x%sy" % delimiter.encode(), delimiter.encode(), 2, column, (0, 1), False)
    for layout in (Dialect(b"x", b"", 1, 0, (0,)), table):
        block = Rows(array("B", text), ending, layout, goes_on=True)
        scan, outcomes = load("python").judge(block, True)
        assert load().judge(block, True) == (scan, outcomes)
    lines = io.StringIO(text[: scan.extent.size].decode(), newline="")
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    expected = [[*row, ""][:2] for row in rows if "".join(row).strip('",;\t \r\n')]
    kept = [next(csv.reader([row.cells.decode()]))[1:] for row in outcomes.kept.slices(1)]
    assert list(map(unindented, kept)) == list(map(unindented, expected))
    assert scan.extent.deals >= 1


@pytest.mark.parametrize("length", [65536, 1 << 22, (1 << 22) + 1])
def test_the_longest_regular_row(length, backend):
    text = f"\n{DECK},".ljust(length + 1, "x").encode() + b"\n"
    scan, _ = load(backend).read(Rows(text, Ending.END, Dialect(b"deal,a", b",", 2, 0)))
    found = scan.extent.deals, scan.last_fault and scan.last_fault.cause.kind
    assert found == ((1, None) if length <= 1 << 22 else (0, Kind.LONG_ROW))
