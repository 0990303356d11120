"""`--rejects` and `--raw`, as a data engineer uses them."""

import csv
import gzip
import io
import json
import os
import shutil
import zipfile

import pytest
from packing import packed
from support import BACKENDS, CASES, SAMPLE, WIN, posix, run

BULK = CASES / "bulk"
CARDS = WIN[2:-1]
EIGHT = WIN.replace(b"7 E", b"8 E")
HEADER = "file,deal,line,column,reason"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, data):
    with open(name, "wb") as file:
        file.write(data)
    return name


def rows_in(text):
    return list(csv.DictReader(io.StringIO(text.decode(), newline="")))


def rejected(name="r.csv"):
    with open(name, "rb") as file:
        return rows_in(file.read())


def places(name="r.csv"):
    return [(row["file"], row["deal"]) for row in rejected(name)]


@pytest.mark.parametrize("name", ["extra-card.in", "null-deal.in", "empty-deal.in"])
def test_a_bad_deal_keeps_its_place(name):
    result = run(BULK / name, "--rejects", "r.csv")
    assert result.stdout.split() == [b"PIERDE", b"ERROR", b"GANA", b"PIERDE", b"ERROR", b"GANA"]
    assert result.returncode == 1
    assert result.stderr == b"fastsolitario: 4 deals judged, 2 faults, listed in r.csv\n"
    listed = ["{file}:{line}:{column}: deal {deal}: {reason}".format_map(row) for row in rejected()]
    assert listed == run("validate", BULK / name).stdout.decode().splitlines()[:-1]
    assert [row["deal"] for row in rejected()] == ["2", "5"]


def test_with_no_fault_the_file_is_just_its_header():
    result = run("--rejects", "r.csv", "-q", stdin=SAMPLE)
    assert (result.returncode, result.stdout) == (0, run(stdin=SAMPLE).stdout)
    assert result.stderr == b"fastsolitario: 3 deals judged, 0 faults\n"
    with open("r.csv") as file:
        assert file.read() == HEADER + "\n"


def test_a_night_of_shards():
    options = "--column", "deal", "--keep", "id", "--rejects", "r.csv", "-o", "all.csv"
    assert run(BULK / "nightly", *options).returncode == 1
    rows = rejected("all.csv")
    (bad,) = [row for row in rows if row["verdict"] == "ERROR"]
    assert len(rows) == 15
    assert list(bad.values())[:-1] == ["3", "", "ERROR", "", "", "x1"]
    (fault,) = rejected()
    assert list(fault) == [*HEADER.split(","), "id"]
    assert (fault["file"], fault["deal"], fault["id"]) == (bad["file"], "3", "x1")


def test_only_and_stats_leave_it_out():
    save("a.in", WIN + EIGHT + SAMPLE)
    picked = run("a.in", "--only", "gana", "--rejects", "r.csv")
    assert picked.stdout == run("--only", "gana", stdin=WIN + SAMPLE).stdout
    assert b"4 deals judged, 1 fault" in picked.stderr
    counted = run("stats", "a.in", "--json", "--rejects", "r.csv")
    clean = json.loads(run("stats", "--json", stdin=WIN + SAMPLE).stdout)
    assert (counted.returncode, json.loads(counted.stdout)) == (1, {**clean, "rejected": 1})
    assert "rejected" not in clean


TABLE = b"id,deal\na,%s\n" % CARDS
WHOLE_FILE = {
    "damage": ("a.in.gz", gzip.compress(WIN * 900 + b"0\n")[:-9], "cut short|truncated|ends"),
    "no deal": ("a.in", WIN + b"?" * 200_000, "expected a suit count"),
    "no final 0": ("a.in", WIN * 101, "add the 0"),
    "empty": ("a.in", b"", "a lone 0"),
    "data after the 0": ("a.in", SAMPLE + SAMPLE, "after the final 0"),
    "text after the 0": ("a.in", SAMPLE + b"more\n" * 20_000, "after the final 0"),
    "no column": ("a.csv", b"id,cards\n", "one column named"),
    "an open quote": ("a.csv", TABLE + b'"b,' + CARDS, "not closed"),
    "a stray quote": ("a.csv", TABLE + b'"b,%s\nc",%s\n' % (CARDS, CARDS), "takes in a deal"),
    "cut BGZF": ("a.csv.gz", (BULK / "bgzf-cut.csv.gz").read_bytes(), "end marker"),
}


@pytest.mark.parametrize(("name", "data", "words"), WHOLE_FILE.values(), ids=WHOLE_FILE)
def test_a_fault_of_a_whole_file(name, data, words):
    is_table = ".csv" in name
    inputs = save(name, data), save("next", TABLE if is_table else WIN + b"0\n")
    options = ["--rejects", "r.csv", *(["--column", "deal"] if is_table else [])]
    result = run(*inputs, *options, "--details")
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert result.stdout.splitlines()[1:] == [b"1,1,GANA,10,4,next"]
    last = rejected()[-1]
    assert (last["file"], last["deal"]) == (name, "")
    assert any(one in last["reason"] for one in words.split("|"))
    assert run(*inputs, *options, "--only", "gana").stdout == WIN + b"0\n"


@pytest.mark.parametrize("start", [b"PAR1\x15", b"PK\3\4", "tar"], ids=["Parquet", "zip", "tar"])
def test_deals_inside_another_kind_of_file_get_no_verdict(start):
    data = packed("tar", [("a.in", SAMPLE)]) if start == "tar" else start + b"\0\1\n" + SAMPLE
    result = run("--rejects", "r.csv", stdin=data)
    assert (result.returncode, result.stdout, places()) == (1, b"", [("<stdin>", "")])


def test_a_table_with_no_column_named_is_damaged():
    result = run("--rejects", "r.csv", stdin=b"id,deal\nx,%s\ny,%s\n" % (CARDS, CARDS))
    assert (result.returncode, result.stdout) == (1, b"")
    assert [(row["deal"], row["line"]) for row in rejected()] == [("", "2")]
    assert "--column" in rejected()[0]["reason"]


def test_a_header_is_written_though_nothing_could_be_opened():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.in", SAMPLE)
    with open("a.zip", "r+b") as file:
        file.truncate(os.path.getsize("a.zip") - 5)
    result = run("a.zip", "--details", "--rejects", "r.csv")
    assert (result.returncode, places()) == (1, [("a.zip", "")])
    assert result.stdout.startswith(b"deal,suits,verdict,placed,passes")


@pytest.mark.parametrize("command", [["judge", "--only", "gana"], ["stats"]])
def test_strict_makes_the_first_warning_damage(command):
    save("a.in", b"Title\n" + WIN + b"# note\n" + WIN)
    lenient = run(*command, "a.in", "--rejects", "r.csv")
    assert (lenient.returncode, lenient.stderr.count(b"warning"), rejected()) == (0, 3, [])
    strict = run(*command, "a.in", "--rejects", "r.csv", "--strict")
    assert (strict.returncode, b"0 deals judged, 1 fault" in strict.stderr) == (1, True)
    assert [(row["deal"], row["line"]) for row in rejected()] == [("", "1")]
    stopped = run(*command, "a.in", "--strict")
    assert (stopped.returncode, stopped.stdout) == (1, b"")
    assert b"a.in:1:1" in stopped.stderr


def test_a_failure_to_read_ends_the_run_and_saves_nothing():
    save("a.in", EIGHT + SAMPLE)
    save("r.csv", b"old")
    result = run("a.in", "absent.in", "--details", "--rejects", "r.csv", "-o", "out.csv")
    assert (result.returncode, sorted(os.listdir())) == (2, ["a.in", "r.csv"])
    assert os.path.getsize("r.csv") == 3


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["a.in", "--rejects", "a.in"], "promises .in"),
        (["a.in", "--rejects", "r.csv", "-o", "./r.csv"], "a file of its own"),
        (["a.in", "--rejects", "r.csv", "-o", "R.csv"], "a file of its own"),
        (["a.in", "--rejects", "-"], "a file of its own"),
        (["stats", "a.in", "--rejects", "r.png", "--plot", "r.png"], "promises .png"),
        (["a.in", "--rejects", "r.csv", "--answers"], "--answers"),
        (["a.in", "a.in", "--rejects", "r.csv"], "--details, --keep or --only"),
        ([".", "--rejects", "r.csv"], "--details, --keep or --only"),
        ([CASES / "archives/v7.tar", "--rejects", "r.csv"], "--details, --keep or --only"),
        (["stats", "--random", "5", "--rejects", "r.csv"], "--random"),
        (["a.in", "--raw"], "--keep"),
    ],
)
def test_refusals(arguments, words):
    save("a.in", SAMPLE)
    result = run(*arguments)
    assert (result.returncode, result.stdout, os.listdir()) == (2, b"", ["a.in"])
    assert words in result.stderr.decode()
    assert os.path.getsize("a.in") == len(SAMPLE)


@pytest.mark.parametrize("command", ["judge", "stats"])
def test_the_file_may_not_be_an_input(command):
    result = run(command, save("a.csv", TABLE), "--column=deal", "--rejects", "a.csv")
    assert (result.returncode, os.path.getsize("a.csv")) == (2, len(TABLE))
    assert b"its own input" in result.stderr


@posix
def test_the_file_may_be_compressed_or_standard_output_or_thrown_away():
    save("a.in", EIGHT + SAMPLE)
    listed = run("a.in", "--rejects", "-", "-o", os.devnull).stdout
    assert run("a.in", "--rejects", "r.csv.gz").returncode == 1
    with gzip.open("r.csv.gz") as file:
        assert (file.read(), len(rows_in(listed))) == (listed, 1)
    assert run("a.in", "--rejects", os.devnull, "-o", os.devnull).returncode == 1


def test_the_same_on_every_backend_and_thread_count(large):
    lines = large.read_bytes().splitlines(keepends=True)[:30_000]
    for at in range(1, len(lines), 194):
        lines[at] = [b"\n", b"NULL\n", lines[at][:-1] + b" 5 O\n"][at % 3]
    save("a.in", b"".join(lines) + b"0\n")
    seen = set()
    for backend, threads in [*((backend, 2) for backend in BACKENDS), (BACKENDS[0], 1)]:
        result = run("a.in", "--details", "--rejects", "r.csv", "--backend", backend, "-j", threads)
        seen.add((result.stdout, result.stderr, str(rejected())))
    assert len(seen) == 1
    assert [int(row["deal"]) for row in rejected()] == list(range(1, 15_001, 97))


def test_the_header_names_files_even_if_none_could_be_opened():
    os.mkdir("f")
    save("f/a.in", SAMPLE)
    save("f/a.in.gz", gzip.compress(SAMPLE))
    result = run("f", "--details", "--rejects", "r.csv")
    assert (result.returncode, result.stdout) == (1, b"deal,suits,verdict,placed,passes,file\n")


def test_ids_survive_with_raw():
    options = BULK / "keep-ids.csv", "--column", "deal", "--keep", "id", "--strict", "-q"
    ids = [row["id"] for row in rejected(BULK / "keep-ids.csv")]
    guarded = run(*options)
    assert [row["id"] for row in rows_in(guarded.stdout)] == [ids[0], *(f"'{x}" for x in ids[1:])]
    assert (guarded.returncode, len(guarded.stderr.splitlines())) == (0, 1)
    assert b"changed 3 kept cells" in guarded.stderr
    assert b"--raw" in guarded.stderr
    raw = run(*options, "--raw")
    assert ([row["id"] for row in rows_in(raw.stdout)], raw.stderr) == (ids, b"")


def test_the_guard_covers_both_files(backend):
    cell = "=1\x1b\x85\x9b"
    save("-a.csv", f"id,deal\n{cell},{CARDS.decode()}\n{cell},\n".encode())
    options = "--column", "deal", "--keep", "id", "--rejects", "r.csv", "--backend", backend
    for flags, expected in [([], "'=1\\x1b\\x85\\x9b"), (["--raw"], cell)]:
        result = run(*options, *flags, "--", "-a.csv")
        assert [row["id"] for row in rows_in(result.stdout) + rejected()] == [expected] * 3
        assert (b"changed 2 kept cells" in result.stderr) == (not flags)
        assert result.stderr.splitlines()[-1].endswith(b"1 fault, listed in r.csv")
    assert places() == [("'-a.csv", "2")]


def test_kept_columns_get_names_of_their_own():
    save("a.csv", b"deal,verdict,file,line\n%s,x,y,z\n" % CARDS)
    kept = [f"--keep={name}" for name in ("deal", "verdict", "file", "line", "deal")]
    result = run("a.csv", "--column", "deal", *kept, "--rejects", "r.csv")
    own = b"deal,suits,verdict,placed,passes"
    assert result.stdout.splitlines()[0] == own + b",deal.1,verdict.1,file.1,line,deal.2"
    with open("r.csv") as file:
        assert file.read() == HEADER + ",deal.1,verdict,file.1,line.1,deal.2\n"


def test_tables_joined_by_cat():
    shutil.copy(BULK / "cat-tables.csv", "a.csv")
    assert run("a.csv", "--column", "deal", "--concatenated").stdout == b"GANA\nPIERDE\n"
    refused = run("a.csv", "--column", "deal")
    assert (refused.returncode, refused.stderr.split()[-1]) == (1, b"--concatenated")
