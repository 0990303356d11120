"""What a damaged input leaves in the output of a run with `--rejects`."""

import csv
import gzip
import json
import os
import tempfile
import zipfile
from pathlib import Path

import pytest
from packing import make, packed
from support import SAMPLE, SAMPLE_OUT, WIN, run

import fastsolitario as fs
from fastsolitario.cli import main
from fastsolitario.output import holding

ONE = WIN + b"0\n"
EIGHT = WIN.replace(b"7 E", b"8 E")
DAMAGED = WIN + EIGHT + SAMPLE + SAMPLE  # four verdicts and a bad deal come before the damage
FILES = {"a.in": SAMPLE, "b.in": DAMAGED, "c.in": EIGHT + ONE}
HEADER = b"deal,suits,verdict,placed,passes,file"
KINDS = ["folder", "zip", "tar", "tar:gz"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def places(name="r.csv"):
    """The file and the deal of each row in a table."""
    with open(name, newline="") as file:
        return [(row["file"], row["deal"]) for row in csv.DictReader(file)]


def inputs_of(kind, files):
    """Makes the files, and returns the arguments that name them."""
    make(Path("t"), "folder" if kind == "files" else kind, files)
    return [f"t/{name}" for name in files] if kind == "files" else ["t"]


@pytest.mark.parametrize("kind", ["files", *KINDS])
def test_it_adds_nothing_but_its_faults(kind):
    inputs = *inputs_of(kind, FILES), "--rejects", "r.csv"
    faults = [("t/b.in", "2"), ("t/b.in", ""), ("t/c.in", "1")]

    details = run(*inputs, "--details", "-o", "out.csv")
    assert (details.returncode, places()) == (1, faults)
    assert details.stderr == b"fastsolitario: 4 deals judged, 3 faults, listed in r.csv\n"
    assert places("out.csv") == [*(("t/a.in", n) for n in "123"), *(("t/c.in", n) for n in "12")]

    picked = run(*inputs, "--only", "gana")
    assert (picked.returncode, picked.stderr, places()) == (1, details.stderr, faults)
    assert picked.stdout == run("--only", "gana", stdin=SAMPLE[:-2] + ONE).stdout

    counted = run("stats", *inputs, "--json")
    assert (counted.returncode, counted.stderr, places()) == (1, details.stderr, faults)
    whole = json.loads(run("stats", "--json", stdin=SAMPLE[:-2] + ONE).stdout)
    assert json.loads(counted.stdout) == {**whole, "rejected": 3}


@pytest.mark.parametrize("order", ["ba", "ab", "bb", "abab"])
def test_wherever_it_comes_and_however_often(order):
    make(Path(), "folder", FILES)
    result = run(*(f"{name}.in" for name in order), "--details", "--rejects=r.csv", "-o", "out.csv")
    assert result.returncode == 1
    assert places("out.csv") == [("a.in", n) for n in "123"] * order.count("a")
    assert places() == [("b.in", "2"), ("b.in", "")] * order.count("b")


@pytest.mark.parametrize("kind", KINDS[1:])
def test_the_only_member_of_an_archive_waits_too(kind):
    result = run(*inputs_of(kind, {"b.in": DAMAGED}), "--details", "--rejects", "r.csv")
    assert (result.returncode, result.stdout.splitlines()) == (1, [HEADER])


def damaged_archive(harm):
    files = [(f"{number}.in", SAMPLE) for number in range(3)]
    if harm == "cut zip":
        return packed("zip", files)[:-5]
    if harm == "cut tar":
        return packed("tar", files)[: 4 * 512 + 100]
    if harm == "wrong checksum":
        return gzip.compress(packed("tar", files))[:-8] + bytes(8)
    if harm == "bytes after a tar":
        return packed("tar", files) + b"more"
    return packed(harm.split()[-1], [*files, files[0]])


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    "harm",
    ["cut zip", "cut tar", "wrong checksum", "bytes after a tar", "twice in zip", "twice in tar"],
)
def test_damage_to_an_archive_drops_all_its_members(harm):
    make(Path(), "folder", {"t": damaged_archive(harm), "a.in": ONE})
    result = run("t", "a.in", "--details", "--rejects", "r.csv")
    assert result.stdout.splitlines() == [HEADER, b"1,1,GANA,10,4,a.in"]
    assert (result.returncode, places()) == (1, [("t", "")])
    assert json.loads(run("stats", "t", "--json", "--rejects", "r.csv").stdout)["deals"] == 0


def test_a_wrong_checksum_in_a_zip_drops_just_that_member():
    with zipfile.ZipFile("t", "w") as archive:
        archive.writestr("a.in", ONE.lower())
        archive.writestr("b.in", ONE)
    Path("t").write_bytes(Path("t").read_bytes().replace(b"2 e 3 e", b"3 e 2 e"))
    result = run("t", "--details", "--rejects", "r.csv")
    assert result.stdout.splitlines() == [HEADER, b"1,1,GANA,10,4,t/b.in"]
    assert (result.returncode, places()) == (1, [("t/a.in", "")])


@pytest.mark.parametrize("options", [["--details"], ["--only", "pierde"]], ids=" ".join)
def test_results_too_many_for_memory_wait_in_a_file(options, monkeypatch):
    def temporary_file(real=tempfile.TemporaryFile):
        opened.append(real())
        return opened[-1]

    sizes = {"a.in": 30_000, "cut.in": 40_000, "b.in": 3, "c.in": 20_000}
    for name, size in sizes.items():
        text = fs.generate(size, seed=size).to_text().encode()
        Path(name).write_bytes(text[:-2] if name == "cut.in" else text)
    assert main(["a.in", "b.in", "c.in", *options, "-o", "expected"]) == 0

    opened = []
    monkeypatch.setattr(holding, "MOST_HELD", 2000)
    monkeypatch.setattr(tempfile, "TemporaryFile", temporary_file)
    assert main([*sizes, *options, "--rejects", "r.csv", "-o", "out"]) == 1
    assert Path("out").read_bytes() == Path("expected").read_bytes()
    assert (places(), [file.closed for file in opened]) == ([("cut.in", "")], [True])


@pytest.mark.parametrize("options", [[], ["--details"], ["--only", "gana"]], ids=" ".join)
def test_the_output_of_a_lone_input_is_not_saved(options):
    make(Path(), "folder", {"b.in": DAMAGED, "old": b"old"})
    for name in ("old", "new"):
        assert run("b.in", *options, "--rejects", "r.csv", "-o", name).returncode == 1
    assert (sorted(os.listdir()), Path("old").read_bytes()) == (["b.in", "old", "r.csv"], b"old")
    assert places() == [("b.in", "2"), ("b.in", "")]


def test_standard_output_has_what_came_before_the_damage_to_a_lone_input():
    result = run("--rejects", "r.csv", stdin=DAMAGED)
    assert (result.returncode, result.stdout) == (1, b"GANA\nERROR\n" + SAMPLE_OUT)
    picked = run("--only", "gana", "--rejects", "r.csv", stdin=DAMAGED).stdout
    assert picked + b"0\n" == run("--only", "gana", stdin=WIN + SAMPLE).stdout


def test_a_lone_input_adds_nothing_to_stats_and_gets_no_plot():
    result = run("stats", "--json", "--rejects", "r.csv", "--plot", "p.svg", stdin=DAMAGED)
    summary = json.loads(result.stdout)
    assert (result.returncode, summary["deals"], summary["rejected"]) == (1, 0, 2)
    assert os.listdir() == ["r.csv"]


def test_the_guard_does_not_warn_of_rows_that_were_dropped():
    row = b"id,deal\n%s," + WIN[2:]
    make(Path(), "folder", {"a.csv": row % b"=1" + b'"open', "b.csv": row % b"x"})
    result = run("a.csv", "b.csv", "--column=deal", "--keep=id", "--rejects", "r.csv")
    assert result.stdout.splitlines()[1:] == [b"1,1,GANA,10,4,x,b.csv"]
    assert result.stderr == b"fastsolitario: 1 deal judged, 1 fault, listed in r.csv\n"
