"""Typed rows, as Parquet and from `judge_table`; kept columns between formats; and `--only`."""

import base64
import csv
import datetime
import io
import random
from decimal import Decimal

import duckdb
import pandas
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import BAD, GOOD, run

import fastsolitario as fs

WINS = "12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E"
LOSES = "1 O 2 O 3 O 4 O 5 O 6 O 7 O 10 O 11 O 12 O"
KEEP = ("--column", "deal", "--keep", "id")
OWN = [
    ("deal", "int64"),
    ("won", "bool"),
    *((name, "int32") for name in ("suits", "placed", "passes")),
    ("error", "string"),
]
NOON = datetime.datetime(2024, 5, 6, 12)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()


def write_parquet(path, ids, deals=None):
    deals = pa.array([WINS] * len(ids) if deals is None else deals, "string")
    pq.write_table(pa.table({"id": ids, "deal": deals}), path)


def write_csv(path, ids, deals=None):
    with open(path, "w", newline="", encoding="utf-8", errors="surrogateescape") as file:
        rows = zip(ids, deals or [WINS] * len(ids), strict=True)
        csv.writer(file).writerows([("id", "deal"), *rows])


def rows_in(data):
    return list(csv.reader(io.StringIO(data.decode(), newline="")))[1:]


def ids_of(source):
    return fs.judge_table(source, column="deal", keep="id").read_all()["id"]


def odd_cells():
    rng = random.Random(3)
    pieces = [*"'=+-@ \t\r\n\",;.e5\0\x01\x7f\x85\xe9\ufeff", "12", "NA", "null"]
    return ["".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(4000)]


def test_a_plain_file_gives_the_columns_in_order():
    assert run(GOOD, "-o", "out.parquet").returncode == 0
    table = pq.read_table("out.parquet")
    assert table.schema == pa.schema([*OWN, ("file", "string")])
    assert table.select(range(1, 6)).equals(fs.judge_rows(fs.read_deals(GOOD)))
    assert table["deal"].to_pylist() == [1, 2, 3]
    assert table["file"].to_pylist() == [str(GOOD)] * 3
    assert fs.judge_table(GOOD).read_all().equals(table)


def test_a_folder_of_both_formats_reads_back_with_every_library():
    write_parquet("in/0.parquet", [1.5])
    with open("in/0.parquet", "r+b") as file:
        file.truncate(50)
    write_parquet("in/1.parquet", pa.array(["=1", None], "large_string"), [WINS, None])
    write_csv("in/2.csv", ["-x", "@y", ""], [LOSES, "", WINS])
    result = run("in", *KEEP, "--rejects", "bad.csv", "-o", "out.parquet")
    assert result.returncode == 1
    warning, summary = result.stderr.splitlines()
    assert b"changed 1 kept cell" in warning
    assert summary == b"fastsolitario: 3 deals judged, 3 faults, listed in bad.csv"
    expected = [(1, True, "=1"), (2, None, None), (1, False, "-x"), (2, None, "@y"), (3, True, "")]
    names = ["deal", "won", "id"]
    table = pq.read_table("out.parquet")
    assert [tuple(row.values()) for row in table.select(names).to_pylist()] == expected
    assert table["error"].is_valid().to_pylist() == [False, True, False, True, False]
    assert polars.read_parquet("out.parquet")[names].rows() == expected
    assert duckdb.sql("SELECT deal, won, id FROM 'out.parquet'").fetchall() == expected
    frame = pandas.read_parquet("out.parquet")
    assert list(frame[frame["won"]]["id"]) == ["=1", ""]
    with open("bad.csv", "rb") as file:
        rejects = [(*row[1:3], row[-1]) for row in rows_in(file.read())]
    assert rejects == [("", "", ""), ("2", "", ""), ("2", "3", "'@y")]


def test_the_bytes_do_not_depend_on_the_threads(tmp_path):
    assert run("generate", 300_000, "--suits", 1, "-o", "many.in").returncode == 0
    for threads in (1, 3):
        assert run("many.in", "-j", threads, "-o", f"{threads}.parquet").returncode == 0
    assert (tmp_path / "1.parquet").read_bytes() == (tmp_path / "3.parquet").read_bytes()
    table = pq.read_table("1.parquet")
    assert table["deal"].to_pylist() == list(range(1, 300_001))
    assert table["won"].to_pylist() == list(fs.judge_file("many.in"))


@pytest.mark.parametrize(
    "ids",
    [
        pa.array([2**63 - 1, None]),
        pa.array([Decimal("1.50")]),
        pa.array([NOON], pa.timestamp("ms", "UTC")),
        pa.array([[1, 2], None]),
        pa.array([{"a": 1}]),
        pa.array([b"\xff"]),
        pa.array([], "int16"),
    ],
    ids=lambda ids: str(ids.type),
)
def test_a_kept_column_has_its_own_type(ids):
    write_parquet("a.parquet", ids, [WINS, None][: len(ids)])
    run("a.parquet", *KEEP, "--rejects", "bad.csv", "-o", "out.parquet")
    assert pq.read_table("out.parquet")["id"].equals(pq.read_table("a.parquet")["id"])


@pytest.mark.parametrize("kind", ["large_string", "string_view", pa.dictionary("int8", "string")])
def test_every_kind_of_text_is_string(kind):
    """The kind is only a note in the file. It is added here, as old writers know no views."""
    table = pa.table({"id": ["a", None, "b"], "deal": [WINS] * 3})
    noted = table.schema.set(0, pa.field("id", kind)).serialize()
    with pq.ParquetWriter("a.parquet", table.schema, store_schema=False) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({"ARROW:schema": base64.b64encode(noted)})
    assert ids_of("a.parquet").equals(pa.chunked_array([["a", None, "b"]]))


@pytest.mark.parametrize(
    ("first", "fitting", "cast", "lossy"),
    [
        (pa.array([1], "int8"), [100], [100], 300),
        ([1], [2.0], [2], 2.5),
        ([1], ["7", None], [7, None], "007"),
        ([True], [0], [False], 2),
        (pa.array([1], "float32"), [0.5], [0.5], 0.1),
        (["a"], [b"b"], ["b"], b"\xff"),
        (pa.array([NOON], pa.timestamp("ms", "UTC")), [None], [None], NOON),
    ],
)
def test_later_inputs_are_cast_unless_that_loses_anything(first, fitting, cast, lossy):
    write_parquet("in/a.parquet", first)
    write_parquet("in/b.parquet", fitting)
    assert ids_of("in").to_pylist()[1:] == cast
    write_parquet("in/b.parquet", [*fitting, lossy])
    with pytest.raises(fs.InputError, match=f"first input, found a value for deal {len(cast) + 1}"):
        ids_of("in")


def test_a_kept_cell_that_does_not_fit_drops_its_file_alone():
    write_parquet("in/a.parquet", [1])
    write_csv("in/b.csv", ["2", "x"])
    write_csv("in/c.csv", ["3", "\udcff"])
    write_csv("in/d.csv", ["4", ""])
    result = run("in", *KEEP, "--rejects", "-", "-o", "out.parquet")
    assert [row[4][:14] for row in rows_in(result.stdout)] == ["expected int64", "expected UTF-8"]
    assert pq.read_table("out.parquet")["id"].to_pylist() == [1, 4, None]


def test_cells_of_csv_stay_exact():
    write_csv("a.csv", odd_cells())
    assert ids_of("a.csv").to_pylist() == odd_cells()


@pytest.mark.parametrize("options", [[], ["--raw"], ["--only", "pierde"]])
def test_parquet_is_guarded_and_quoted_just_as_csv_is(options):
    deals = [WINS, LOSES, "bad", LOSES] * 1000
    results = []
    for write in (write_csv, write_parquet):
        write("table", odd_cells(), deals)
        result = run("table", *KEEP, *options, "--rejects", "bad.csv")
        with open("bad.csv", "rb") as file:
            results.append((result.stdout, result.stderr, [r[-1] for r in rows_in(file.read())]))
    assert results[0] == results[1]
    assert len(rows_in(results[0][0])) == (2000 if "--only" in options else 4000)


def test_typed_values_become_pyarrows_text_in_csv():
    columns = {"deal": [WINS] * 2, "id": [-3, None], "at": [NOON.date()] * 2, "tags": [[1], []]}
    pq.write_table(pa.table(columns), "a.parquet")
    rows = rows_in(run("a.parquet", *KEEP, "--keep", "at").stdout)
    assert [row[5:] for row in rows] == [["-3", "2024-05-06"], ["", "2024-05-06"]]
    result = run("a.parquet", *KEEP, "--keep", "tags")
    assert result.returncode == 1
    assert b"that CSV can hold in the kept column 'tags'" in result.stderr


def test_only_chooses_rows():
    write_csv("a.csv", ["=a", "b\nc", "d", "e"], [WINS, LOSES, "", LOSES])
    options = ["a.csv", "--rejects", "bad.csv", "--only", "pierde"]
    result = run(*options, *KEEP)
    assert [(row[0], row[5]) for row in rows_in(result.stdout)] == [("2", "b\nc"), ("4", "e")]
    assert b"changed" not in result.stderr
    assert b"changed 1 kept cell" in run(*options[:-1], "gana", *KEEP).stderr
    run(*options, *KEEP, "-o", "out.parquet")
    assert pq.read_table("out.parquet")["deal"].to_pylist() == [2, 4]
    details = run(GOOD, "--details", "--only", "gana").stdout
    assert [row[0] for row in rows_in(details)] == ["2", "3"]


@pytest.mark.parametrize("options", [["--only=gana"], ["-o", "out.parquet"]])
def test_a_cell_that_is_changed_only_in_the_rejects_draws_the_warning(options):
    write_csv("a.csv", ["a", "=b", "=c"], [WINS, "", LOSES])
    assert b"changed 1 kept cell" in run("a.csv", *KEEP, "--rejects=r.csv", *options).stderr
    assert b"changed" not in run("a.csv", *KEEP, "--rejects=r.csv", "--raw", *options).stderr


def test_a_name_that_is_taken_is_numbered():
    write_parquet("a.parquet", [1])
    reader = fs.judge_table("a.parquet", column="deal", keep=["deal", "id", "id"])
    assert reader.schema.names[6:] == ["deal.1", "id", "id.1", "file"]
    assert reader.read_all()["deal.1"].to_pylist() == [WINS]


@pytest.mark.parametrize("options", [[], ["--rejects", "-"]])
def test_nothing_is_saved_from_a_lone_damaged_input(options, tmp_path):
    (tmp_path / "in/a.in").write_text(f"1\n{WINS}\n" * 140_000)
    assert run("in/a.in", *options, "-o", "out.parquet").returncode == 1
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_an_output_replaces_earlier_results_but_no_deals():
    write_parquet("a.parquet", [1])
    write_parquet("b.parquet", [2])
    for _ in range(2):
        assert run("a.parquet", *KEEP, "-o", "out.parquet").returncode == 0
    result = run(*KEEP, "-o", "a.parquet", "b.parquet")
    assert result.returncode == 2
    assert b"would replace a table that has deals" in result.stderr
    assert run(GOOD, "-o", "out.parquet.gz").returncode == 2


def test_judge_table_raises_damage_when_it_is_reached():
    write_csv("a.csv", ["1"])
    reader = fs.judge_table(["a.csv", GOOD], column="deal")
    assert len(reader.read_next_batch()) == 1
    with pytest.raises(fs.InputError, match="one column named 'deal'"):
        reader.read_next_batch()
    assert fs.judge_table(BAD).read_all()["error"].null_count == 1
    with pytest.raises(ValueError, match="keep= needs column="):
        fs.judge_table(GOOD, keep="id")
