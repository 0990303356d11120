"""Parquet as an input: every writer's files, every kind of column, bad rows and damage."""

import gzip
import io
import json
import os
import subprocess
import sys
import tarfile
import zipfile

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from servers import object_store, small_cluster, web_site
from support import BACKENDS, WIN, canonical, events_of, oracle, random_decks, run

import fastsolitario as fs
from fastsolitario.backend.resources import Resources
from fastsolitario.files.inputs import Input
from fastsolitario.files.sources import Memory
from fastsolitario.pipeline.jobs import Options
from fastsolitario.pipeline.reader import Reader
from fastsolitario.pipeline.tasks import Judge

DECKS = random_decks(600, seed=5)
TEXTS = canonical(DECKS).decode().split("\n")[1:-1:2]
WON = [oracle(deck)[0] == len(deck) for deck in DECKS]
NAMES = [[" ".join(pair) for pair in zip(*[iter(t.split())] * 2, strict=True)] for t in TEXTS]
GOOD = WIN.decode().split("\n")[1]
COLUMN = ("--column", "deal")


def by_duckdb(table, path):
    duckdb.from_arrow(table).write_parquet(str(path))


WRITERS = {
    "pyarrow": lambda table, path: pq.write_table(table, path, row_group_size=70),
    "pandas": lambda table, path: table.to_pandas().to_parquet(path),
    "polars": lambda table, path: polars.from_arrow(table).write_parquet(path, row_group_size=99),
    "duckdb": by_duckdb,
}
COLUMNS = {
    "texts": pa.array(TEXTS),
    "categories": pa.array(TEXTS).dictionary_encode(),
    "bytes": pa.array(TEXTS, "binary"),
    "codes": pa.array(DECKS, pa.list_(pa.int8())),
    "packed codes": pa.array(map(bytes, DECKS), "binary"),
    "names": pa.array(NAMES),
}


def parquet(deals, rows=70, **options):
    file = io.BytesIO()
    table = pa.table({"id": range(len(deals)), "deal": deals})
    pq.write_table(table, file, row_group_size=rows, **options)
    return file.getvalue()


def saved(folder, data, name="t.parquet"):
    (folder / name).write_bytes(data)
    return folder / name


def found_in(data, **options):
    inputs = [Input.of(Memory(data), "t")]
    return [found for _, found in events_of(inputs, column="deal", **options)]


@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize("writer", WRITERS)
def test_every_writer_and_every_kind_of_column(writer, kind, tmp_path):
    path = tmp_path / "no suffix"
    WRITERS[writer](pa.table({"id": range(len(DECKS)), "Deal": COLUMNS[kind]}), path)
    assert list(fs.judge_file(path, column="deal")) == WON
    assert list(map(list, fs.read_deals(path, column="deal"))) == DECKS
    assert fs.stats(path, column="deal").wins == sum(WON)
    assert fs.validate(path, column="deal") == []


BAD_COLUMNS = {
    "texts": [GOOD, None, "", GOOD, " ", GOOD[:-4], GOOD + " 1 O", GOOD.replace("7", "8"), GOOD],
    "codes": [DECKS[0], None, [], DECKS[1], [1] * 10, [*range(9), 300], [*range(9), None]],
    "nulls": [None, None],
}


@pytest.mark.parametrize("kind", BAD_COLUMNS)
@pytest.mark.parametrize("backend", BACKENDS)
def test_bad_rows_have_the_reasons_of_judge_rows(backend, kind):
    column = pa.array(BAD_COLUMNS[kind] * 30)
    rows = fs.judge_rows(column).to_pylist()
    expected = [
        f"t: deal {number}: {row['error']}" if row["error"] else row["won"]
        for number, row in enumerate(rows, 1)
    ]
    first_bad = next(at for at, row in enumerate(rows) if row["error"])
    data = parquet(column, rows=25)
    for threads, chunk in [(1, None), (3, 64)]:
        means = {"backend": backend, "threads": threads, "chunk": chunk}
        assert found_in(data, goes_on=True, **means) == expected
        assert found_in(data, **means) == expected[: first_bad + 1]
    faults = fs.validate(io.BytesIO(data), column="deal", backend=backend)
    assert [(one.deal, one.line, one.column, one.reason) for one in faults] == [
        (number, None, None, row["error"]) for number, row in enumerate(rows, 1) if row["error"]
    ]
    assert len(fs.validate(io.BytesIO(data), column="deal", max_errors=3)) == 3


def test_one_row_group_comes_in_batches_and_moves_the_progress(tmp_path):
    path = saved(tmp_path, parquet([GOOD] * 30_000, rows=30_000))
    assert max(map(len, fs.iter_verdicts(path, column="deal"))) < 10_000
    shown = []
    reader = Reader(Resources(threads=1), on_progress=lambda _, *numbers: shown.append(numbers))
    assert sum(map(len, reader.results([Input.of(path)], Judge(), Options("deal")))) == 30_000
    assert shown[-1] == (path.stat().st_size,) * 2


def test_every_cut_is_damage():
    data = parquet(TEXTS[:3])
    for size in range(len("PAR1\x15"), len(data), 7):
        (fault,) = found_in(data[:size], goes_on=True)
        assert fault.startswith("t: expected a whole Parquet file, found that its footer cannot")


@pytest.mark.parametrize("threads", [1, 3])
def test_a_corrupt_row_group_is_damage_after_those_before_it(threads):
    data = bytearray(parquet(TEXTS, write_page_checksum=True))
    chunk = pq.read_metadata(io.BytesIO(data)).row_group(2).column(1)
    data[chunk.dictionary_page_offset + 200] ^= 1
    *verdicts, fault = found_in(bytes(data), threads=threads, chunk=64, goes_on=True)
    assert verdicts == WON[:140]
    assert fault.startswith("t: expected a whole Parquet file, found that row group 3 cannot")


def test_a_failure_to_read_is_not_blamed_on_the_file():
    class Failing(Memory):
        def read_at(self, offset, size):
            if 0 < offset < 100_000:
                raise OSError(5, "the disk failed")
            return super().read_at(offset, size)

    data = parquet(TEXTS * 20, compression="none")
    with pytest.raises(OSError, match="the disk failed"):
        fs.judge_file(Failing(data), column="deal")


@pytest.mark.parametrize(
    ("column", "reason"),
    [
        ("cards", "expected one column named 'cards', found the columns 'id', 'deal'"),
        ("id", "expected texts or lists of cards in the column 'id', found int64"),
        (None, "this is a Parquet file: give its column with column="),
    ],
)
def test_a_wrong_column(column, reason, tmp_path):
    with pytest.raises(fs.InputError, match=reason):
        fs.judge_file(saved(tmp_path, parquet(TEXTS)), column=column)


def test_a_file_object_is_read_from_where_it_stands():
    file = io.BytesIO(b"before" + parquet(TEXTS))
    file.seek(len("before"))
    assert list(fs.judge_file(file, column="deal")) == WON


@pytest.mark.parametrize("way", ["pipe", "gzip", "zip", "tar"])
def test_it_cannot_come_from_a_pipe_or_an_archive(way, tmp_path):
    data = parquet(TEXTS)
    path = tmp_path / way
    if way == "gzip":
        path.write_bytes(gzip.compress(data))
    elif way == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("t.parquet", data)
    elif way == "tar":
        with tarfile.open(path, "w") as archive:
            archive.add(saved(tmp_path, data), "t.parquet")
    result = run(*COLUMN, stdin=data) if way == "pipe" else run(*COLUMN, path)
    assert (result.returncode, result.stdout) == (1, b"")
    assert b"this is a Parquet file" in result.stderr
    assert b"not through a pipe, an archive" in result.stderr


@pytest.mark.parametrize("column", [None, "deal"])
@pytest.mark.parametrize("deal", [GOOD, DECKS[0]], ids=["text", "codes"])
def test_json_lines_are_named(deal, column):
    lines = f"{json.dumps({'id': 1, 'deal': deal})}\n".encode() * 3
    with pytest.raises(fs.InputError, match="JSON lines: convert them to Parquet or CSV"):
        fs.judge_file(io.BytesIO(lines), column=column)


def test_the_other_commands(tmp_path):
    path = saved(tmp_path, parquet(TEXTS))
    verdicts = b"".join(b"GANA\n" if won else b"PIERDE\n" for won in WON)
    assert run("judge", "--answers", tmp_path, *COLUMN).returncode == 0
    assert (tmp_path / "t.ans").read_bytes() == verdicts
    assert run("check", path, tmp_path / "t.ans", *COLUMN).returncode == 0
    assert run("validate", path, *COLUMN).stdout.endswith(b"valid, 600 deals\n")
    extracted = run("explain", path, *COLUMN, "--deal", 333, "--extract").stdout
    assert extracted == canonical([DECKS[332]])
    wins = [deck for deck, won in zip(DECKS, WON, strict=True) if won]
    assert run(path, *COLUMN, "--only", "gana").stdout == canonical(wins)


def test_stats_go_on_past_bad_rows_and_damaged_files(tmp_path):
    saved(tmp_path, parquet([None, *TEXTS, "7 E"]), "a.parquet")
    saved(tmp_path, parquet(TEXTS)[:-1], "b.parquet")
    result = run("stats", tmp_path, *COLUMN, "--json", "--rejects", tmp_path / "bad.txt")
    assert b"600 deals judged, 3 faults" in result.stderr
    rows = (tmp_path / "bad.txt").read_text().splitlines()[1:]
    assert [row.split(",")[1:4] for row in rows] == [["1", "", ""], ["602", "", ""], ["", "", ""]]


def test_without_the_extra_the_error_says_how_to_add_it(tmp_path):
    script = "import sys; sys.modules['pyarrow'] = None; import fastsolitario.__main__"
    path = saved(tmp_path, parquet(TEXTS))
    for arguments in [[path, *COLUMN], ["-o", tmp_path / "out.parquet"]]:
        command = [sys.executable, "-c", script, *arguments]
        result = subprocess.run(command, input=WIN, capture_output=True)
        assert result.returncode == 2
        assert b"needs the 'parquet' extra: run " in result.stderr
        assert result.stderr.rstrip().endswith(b" pyarrow")
    assert list(tmp_path.iterdir()) == [path]


def test_a_cluster_gives_the_same(tmp_path):
    corrupt = bytearray(parquet(TEXTS, write_page_checksum=True))
    corrupt[len(corrupt) // 2 : len(corrupt) // 2 + 2000] = bytes(2000)
    contents = [parquet([*TEXTS, None, *TEXTS]), parquet(TEXTS)[:-9], corrupt, parquet([GOOD])]
    inputs = [Input.of(saved(tmp_path, data, str(at))) for at, data in enumerate(contents)]
    options = {"column": "deal", "goes_on": True, "chunk": 64}
    with small_cluster() as client:
        assert events_of(inputs, client=client, **options) == events_of(inputs, **options)
        table = fs.judge_table(tmp_path / "0", column="deal", keep="id", client=client).read_all()
    assert table["id"].to_pylist() == list(range(1201))


@pytest.mark.parametrize("name", ["/a.parquet", "/a"])
def test_a_web_server(name):
    with web_site() as site:
        site.files[name] = parquet(TEXTS)
        assert list(fs.judge_file(site.address + name, column="deal")) == WON
        site.files[name] = parquet(TEXTS)[:-1]
        with pytest.raises(fs.InputError, match="expected a whole Parquet file"):
            fs.judge_file(site.address + name, column="deal")


def test_a_web_server_without_ranges():
    with web_site() as site:
        site.answer = lambda request: (200, {}, parquet(TEXTS))
        assert list(fs.judge_file(f"{site.address}/a.parquet", column="deal")) == WON


def test_other_columns_are_not_downloaded():
    file = io.BytesIO()
    pq.write_table(pa.table({"deal": TEXTS, "blob": [os.urandom(5000) for _ in TEXTS]}), file)
    with web_site() as site:
        site.files["/a.parquet"] = file.getvalue()
        assert list(fs.judge_file(f"{site.address}/a.parquet", column="deal")) == WON
    assert site.sent < len(file.getvalue()) / 5


def test_a_folder_in_an_object_store():
    with object_store() as store, small_cluster() as client:
        store.create_bucket(Bucket="lake")
        store.put_object(Bucket="lake", Key="night/a.parquet", Body=parquet(TEXTS))
        store.put_object(Bucket="lake", Key="night/b.csv", Body=f"id,deal\n600,{GOOD}\n".encode())
        store.put_object(Bucket="lake", Key="night/_SUCCESS", Body=b"")
        for where in (None, client):
            rows = fs.judge_table("s3://lake/night/", column="deal", keep="id", client=where)
            assert rows.read_all().select(["id", "won"]).to_pydict() == {
                "id": list(range(601)),
                "won": [*WON, True],
            }
