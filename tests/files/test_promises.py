"""Outputs that are refused: for what their names promise, or for the deals they would replace."""

import gzip
import os

import pytest
from support import GOOD, SAMPLE, SAMPLE_OUT, WIN, run

from fastsolitario.errors import UsageError
from fastsolitario.files.promises import CSV, DEALS, FOLDER, VERDICTS, check_name

TABLE = b"id,deal\na," + WIN[2:]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("path", "holds", "promised"),
    [
        ("x.parquet", CSV, ".parquet"),
        ("d.gz/x.XLSX", CSV, ".xlsx"),
        ("x.tsv", CSV, ".tsv"),
        ("x.IN", CSV, ".in"),
        ("x.in.zst", VERDICTS, ".in"),
        ("x.csv", DEALS, ".csv"),
        ("x.in.lz4", DEALS, ".lz4"),
        ("x.zstd", VERDICTS, ".zstd"),
        ("x.tar.gz", DEALS, ".tar"),
        ("x.tar.gz", FOLDER, ".gz"),
        ("x.in", FOLDER, ".in"),
    ],
)
def test_a_broken_promise(path, holds, promised):
    with pytest.raises(UsageError, match=f"promises {promised}, but the output is {holds};"):
        check_name(path, holds)


@pytest.mark.parametrize("name", ["zip", "x.zip/out", "x.json.txt", "x.csv", "x.tsv", "x.7"])
def test_other_names_promise_nothing_else(name, tmp_path):
    os.mkdir("x.zip")
    assert run(GOOD, "-o", name).stderr == b""
    assert (tmp_path / name).read_bytes() == SAMPLE_OUT


def test_deals_may_be_called_in(tmp_path):
    assert run("generate", 50, "-o", "a.in.gz").returncode == 0
    assert run("a.in.gz", "--only=gana", "-o", "b.in").returncode == 0
    assert set(run("b.in").stdout.split()) == {b"GANA"}


def test_a_folder_that_is_there_may_have_any_name(tmp_path):
    os.mkdir("x.in")
    assert run("--answers", GOOD, "-o", "x.in").returncode == 0
    assert (tmp_path / "x.in/sample.ans").read_bytes() == SAMPLE_OUT


@pytest.mark.parametrize(
    "words",
    [
        "absent.in -o x.parquet.gz",
        "absent.in --details -o x.in.gz",
        "absent.in --only=gana -o x.json",
        "absent.in -o out --rejects x.in",
        "absent.in --answers -o x.zip",
        "absent.in --answers -o memory://x",
        "stats absent.in --rejects x.xlsx",
        "stats absent.in --rejects r.csv --plot x.in",
        "generate 1 -o x.parquet",
        "package x.tar.gz",
        "package x.tgz",
        "package memory://x.zip",
    ],
)
def test_it_is_refused_before_anything_is_read_or_made(words):
    result = run(*words.split())
    assert (result.returncode, result.stdout, os.listdir()) == (2, b"", [])
    assert result.stderr.decode().startswith(f"fastsolitario: {words.split()[-1]}: ")


@pytest.mark.parametrize(
    ("words", "suffix", "data"),
    [
        ("-o", ".in", SAMPLE),
        ("-o", ".in.gz", gzip.compress(SAMPLE)),
        ("-o", ".txt", SAMPLE),
        ("--only=gana -o", ".in", SAMPLE),
        ("--only=pierde -o", ".in.gz", gzip.compress(SAMPLE)),
        ("--only=gana -o", ".in", WIN + b"0\n" + SAMPLE),
        ("--only=gana --rejects", "", SAMPLE),
        ("--column=deal -o", ".csv", TABLE),
        ("--column=deal --keep=id -o", ".csv.gz", gzip.compress(TABLE)),
        ("--column=deal --only=gana -o", ".txt", TABLE),
        ("--column=deal --rejects", ".csv", TABLE),
        ("stats --column=deal --rejects", ".csv", TABLE),
    ],
)
def test_a_forgotten_value_costs_no_shard(words, suffix, data, tmp_path):
    shards = [tmp_path / f"{number}{suffix}" for number in (1, 2)]
    for shard in shards:
        shard.write_bytes(data)
    result = run(*words.split(), *shards)
    assert (result.returncode, shards[0].read_bytes()) == (2, data)
    assert b"another name" in result.stderr


def test_the_results_of_an_earlier_run_are_replaced(tmp_path):
    (tmp_path / "a.csv").write_bytes(TABLE)
    words = "a.csv", "--column=deal", "--keep=deal", "-o", "out.csv", "--rejects", "r.csv"
    assert [run(*words).returncode for _ in range(2)] == [0, 0]
    for only in ("gana", "pierde"):
        assert [run(GOOD, "--only", only, "-o", only).returncode for _ in range(2)] == [0, 0]
