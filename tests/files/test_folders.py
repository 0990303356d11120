"""Folders, zips and tars as input, and `judge --answers`."""

import gzip
import io
import os
import random
import subprocess
import zipfile
from functools import partial

import pytest
from packing import ZIPS, make, packed
from processes import expect, start
from support import SAMPLE, SAMPLE_OUT, WIN, in_memory, posix, run

import fastsolitario as fs
from fastsolitario.backend.resources import Resources
from fastsolitario.files import archives
from fastsolitario.files.inputs import Input
from fastsolitario.game.rules import USUAL
from fastsolitario.output.answers import Answers
from fastsolitario.pipeline.jobs import Options
from fastsolitario.pipeline.reader import Reader, by_file, list_inputs
from fastsolitario.pipeline.tasks import Judge

ONE = WIN + b"0\n"
FILES = {
    "b/2.in.gz": gzip.compress(ONE, mtime=0),
    "a.in": SAMPLE,
    "a.ans": b"stale",
    ".hidden/3.in": b"?",
    "__MACOSX/a.in": b"?",
    "b/._2.in": b"?",
}
ARCHIVES = [*ZIPS, "tar", "tar:gz", "tar:bz2", "tar:xz"]


def tree(path):
    files = (file for file in path.rglob("*") if file.is_file())
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


def judged(data):
    reader = Reader(Resources())
    files = by_file(reader.events([in_memory(data)], Judge(), Options()))
    return [(file.name, b"".join(one.won for one in reader.results_in(own))) for file, own in files]


@pytest.mark.parametrize("kind", ["folder", *ARCHIVES])
def test_it_stands_for_its_inputs(kind, tmp_path):
    make(tmp_path / "t", kind, FILES)
    names = [row.rpartition(b",")[2] for row in run("--details", "t", cwd=tmp_path).stdout.split()]
    in_order = [b"t/a.in"] * 3 + [b"t/b/2.in.gz"]
    assert names == [b"file", *(in_order[::-1] if kind.startswith("tar") else in_order)]
    assert run("validate", "-q", tmp_path / "t").stdout == b"2 files: 2 valid, 0 invalid\n"
    assert b'"deals": 4' in run("stats", "--json", tmp_path / "t").stdout


@pytest.mark.parametrize("kind", ["folder", "zip", "tar:gz"])
def test_with_no_inputs_it_stands_for_its_only_file(kind, tmp_path):
    make(tmp_path / "one", kind, {"d/deals.txt": SAMPLE, ".DS_Store": b"?"})
    make(tmp_path / "two", kind, {"a.txt": SAMPLE, "b.txt": SAMPLE})
    assert run(tmp_path / "one").stdout == SAMPLE_OUT
    result = run(tmp_path / "two")
    assert (result.returncode, result.stdout) == (2 if kind == "folder" else 1, b"")
    assert b"expected *.in files, or just one file, found 2" in result.stderr


@pytest.mark.parametrize("kind", ARCHIVES)
def test_a_large_member(kind):
    deals = fs.generate(15_000)
    files = {"1.in": deals.to_text().encode(), "2.in": ONE}
    assert judged(packed(kind, files)) == [
        ("t/1.in", bytes(fs.judge_array(deals))),
        ("t/2.in", b"\1"),
    ]


@pytest.mark.parametrize("kind", ["zip", "tar", "tar:gz"])
def test_it_needs_a_seekable_file(kind, tmp_path):
    make(tmp_path / "t", kind, {"1.in": SAMPLE})
    with open(tmp_path / "t", "rb") as file:
        assert run(stdin=file).stdout == SAMPLE_OUT
    result = run(stdin=(tmp_path / "t").read_bytes())
    assert (result.returncode, b"as a file" in result.stderr) == (1, True)


@pytest.mark.filterwarnings("ignore::fastsolitario.InputWarning")
@pytest.mark.parametrize("kind", ARCHIVES)
def test_damage_never_loses_a_deal(kind):
    data = packed(kind, {"1.in": SAMPLE, "2.in": ONE})
    whole, rng = [won for _, won in judged(data)], random.Random(0)
    places = range(4, min(len(data), 2600))
    cut = [data[:at] for at in places]
    flipped = [
        data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :] for at in places
    ]
    refused = 0
    for damaged in cut + flipped:
        try:
            assert [won for _, won in judged(damaged)] == whole
        except fs.InputError:
            refused += 1
    assert refused > len(places) * 0.9


def test_damage_is_blamed_on_the_archive():
    for data in (gzip.compress(packed("tar", {"1.in": SAMPLE}), 0), stored_zip()):
        with pytest.raises(fs.InputError, match=r"corrupt|damaged"):
            judged(data.replace(b"12 E", b"13 E"))


def stored_zip():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("1.in", SAMPLE)
    return data.getvalue()


@pytest.mark.parametrize("kind", ["zip", "tar"])
def test_limits(kind, monkeypatch):
    with pytest.raises(fs.InputError, match="names of at most 1,024 characters"):
        judged(packed(kind, {"a" * 1022 + ".in": ONE}))
    monkeypatch.setattr(archives, "MOST_MEMBERS", 3)
    assert len(judged(packed(kind, {f"{n}.in": ONE for n in range(3)}))) == 3
    with pytest.raises(fs.InputError, match="at most 3 members"):
        judged(packed(kind, {f"{n}.in": ONE for n in range(4)}))


def test_a_huge_tar_header_is_not_read():
    with pytest.raises(fs.InputError, match="1 MiB of attributes"):
        judged(packed("tar:gz", {"a" * 2_000_000: ONE}))


@posix
def test_links_in_a_folder(tmp_path):
    make(tmp_path, "folder", {"data/a.in": ONE, "t/b.in": ONE})
    (tmp_path / "t/linked").symlink_to("../data")
    (tmp_path / "t/loop").symlink_to(".")
    assert run(tmp_path / "t").stdout == b"GANA\n" * 2
    os.mkfifo(tmp_path / "t/z.in")
    assert b"z.in: expected a regular file" in run(tmp_path / "t").stderr


def test_answers_beside_their_inputs(tmp_path):
    make(tmp_path, "folder", FILES)
    result = run("--answers", tmp_path)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
    assert tree(tmp_path) == FILES | {"a.ans": SAMPLE_OUT, "b/2.ans": b"GANA\n"}


@pytest.mark.parametrize("kind", ["zip", "tar:gz"])
def test_answers_go_on_past_bad_members_and_stay_in_their_folder(kind, tmp_path):
    files = {
        "../out.in": ONE,
        f"{tmp_path}/absolute.in": ONE,
        "a.in": SAMPLE,
        "a.txt": ONE,
        "bad.in": WIN + b"5",
        "link.in": "a.in",
        "z/last.in": ONE,
    }
    make(tmp_path / "t", kind, files)
    assert run("--answers", "t", cwd=tmp_path).returncode == 2
    result = run("--answers", "t", "--glob=*", "-o", "out", cwd=tmp_path)
    *faults, total = result.stderr.splitlines()
    assert (result.returncode, len(faults)) == (1, 5)
    assert total == b"fastsolitario: 2 files answered, 5 failed"
    written = {"out/a.ans": SAMPLE_OUT, "out/z/last.ans": b"GANA\n"}
    assert tree(tmp_path) == {"t": (tmp_path / "t").read_bytes(), **written}


@posix
def test_answers_change_no_other_file(tmp_path):
    inputs = {f"t/{name}.in": ONE for name in "abcd"}
    make(tmp_path, "folder", {**inputs, "precious": b"kept", "e.ans": ONE})
    (tmp_path / "t/a.ans").symlink_to("../precious")
    (tmp_path / "t/b.ans").hardlink_to(tmp_path / "precious")
    os.mkfifo(tmp_path / "t/c.ans")
    (tmp_path / "t/d.ans").symlink_to("a.in")
    before = tree(tmp_path)
    result = run("--answers", "t", "e.ans", cwd=tmp_path)
    assert tree(tmp_path) == before | {f"t/{name}.ans": b"GANA\n" for name in "abc"}
    assert (result.returncode, result.stderr[-27:]) == (1, b"3 files answered, 2 failed\n")


@posix
def test_answers_take_no_path_that_is_impossible_or_leads_out(tmp_path):
    make(tmp_path / "t", "tar", {"é\0.in": ONE, "away/a.in": ONE, "b.in": ONE})
    (tmp_path / "out").mkdir()
    (tmp_path / "out/away").symlink_to("..")
    assert run("--answers", "t", "-o", "out", cwd=tmp_path).returncode == 1
    assert (sorted(os.listdir(tmp_path)), (tmp_path / "out/b.ans").exists()) == (["out", "t"], True)


@posix
def test_a_very_deep_folder(tmp_path):
    inner = "d/" * 1100
    subprocess.run(["mkdir", "-p", f"t/{inner}"], cwd=tmp_path, check=True)
    try:
        (tmp_path / f"t/{inner}a.in").write_bytes(ONE)
        assert run("--answers", "t", "-o", "out", cwd=tmp_path).returncode == 0
        assert (tmp_path / f"out/{inner}a.ans").read_bytes() == b"GANA\n"
    finally:  # pytest's own way recurses
        subprocess.run(["rm", "-rf", "t", "out"], cwd=tmp_path, check=True)


@pytest.mark.parametrize("kind", ["folder", "zip"])
def test_no_answer_is_kept_for_an_input_that_changed(kind, tmp_path):
    make(tmp_path / "t", kind, {"a.in": ONE})
    reader = Reader(Resources())
    inputs = list_inputs([Input.of(tmp_path / "t")], Options(), USUAL, reader.resources)
    events = list(reader.events(inputs, Judge(), Options()))
    make(tmp_path / "t", kind, {"a.in": SAMPLE})
    (error,) = Answers(str(tmp_path / "out"), inputs).write(reader, iter(events))
    assert ("changed" in str(error), os.listdir(tmp_path / "out")) == (True, [])


@pytest.mark.parametrize("kind", ["folder", "zip"])
def test_old_answers_of_a_bad_input_are_called_stale(kind, tmp_path):
    inputs = {"a.in": b"?", "b.in": ONE, "b.txt": b"?", "c.in": b"?", "d.in": WIN}
    make(tmp_path / "t", kind, inputs)
    old = dict.fromkeys(["a.ans", "b.ans", "d.ans"], b"old")
    make(tmp_path / "out", "folder", old)
    result = run("--answers", "-q", "--strict", "--glob=*", "t", "-o", "out", cwd=tmp_path)
    assert [line for line in result.stderr.decode().splitlines() if "stale" in line] == [
        f"fastsolitario: warning: out{os.sep}{stem}.ans is stale: t/{stem}.in was not answered"
        for stem in "ad"
    ]
    assert (result.returncode, tree(tmp_path / "out")) == (1, old | {"b.ans": b"GANA\n"})


def test_answers_are_stale_if_their_input_cannot_be_opened(tmp_path):
    files = {"gone.ans": b"", "t.ans": b"", "t.zip": b"PK\3\4", "t/a": b"", "t/b": b""}
    make(tmp_path, "folder", files)
    result = run("--answers", "gone.in", "t.zip", "t", cwd=tmp_path)
    assert (result.returncode, result.stderr.count(b"stale")) == (2, 1)
    assert b"gone.ans is stale" in result.stderr


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("pack", [bytes, partial(gzip.compress, compresslevel=0)])
@pytest.mark.parametrize(("end", "more"), [(b"", b"0\n"), (WIN[:9], WIN[9:]), (b"0\n", b"\n")])
def test_a_file_that_only_grows(end, more, pack, threads, tmp_path):
    (path := tmp_path / "t").write_bytes(pack(WIN * 30_000 + end))
    reader = Reader(Resources(None, threads, 4096))
    next(batches := reader.results([Input.of(path)], Judge(), Options()))
    with path.open("ab") as file:
        file.write(pack(more))
    with pytest.raises(OSError, match="changed while it was being read"):
        list(batches)


@pytest.mark.parametrize("options", [[], ["--rejects", "r.csv"]])
def test_a_file_that_grows_ends_the_run(options, tmp_path):
    """The output is more than a pipe holds, so the command cannot finish before it is read."""
    (path := tmp_path / "t").write_bytes(WIN * 400_000 + b"0\n")
    with start("t", "--details", "-j1", *options, cwd=tmp_path) as process:
        expect(process.stdout, b"GANA")
        with path.open("ab") as file:
            file.write(b"\n")
        _, message = process.communicate(timeout=60)
    assert (process.returncode, os.listdir(tmp_path)) == (2, ["t"])
    assert message.splitlines() == [b"fastsolitario: t: the file changed while it was being read"]


@pytest.mark.parametrize("pack", [bytes, partial(gzip.compress, compresslevel=0, mtime=0)])
def test_a_file_that_is_rewritten_longer_with_its_old_date(pack, tmp_path):
    (path := tmp_path / "t").write_bytes(pack(WIN * 30_000 + b"0\n"))
    os.utime(path, (0, 0))
    reader = Reader(Resources(None, 1, 4096))
    next(batches := reader.results([Input.of(path)], Judge(), Options()))
    path.write_bytes(pack(WIN * 2000 + SAMPLE[:-2] * 9000 + b"0\n"))
    os.utime(path, (0, 0))
    with pytest.raises(OSError, match="changed while it was being read"):
        list(batches)


@pytest.mark.parametrize("more", [b"", b"\n\n"])
def test_a_file_that_is_written_over_in_mid_run(more, tmp_path):
    texts = [fs.generate(50_000, seed=seed).to_text().encode() for seed in (1, 2)]
    (path := tmp_path / "t").write_bytes(texts[0])
    os.utime(path, (0, 0))
    next(batches := fs.iter_verdicts(path, threads=1))
    with path.open("r+b") as file:
        file.write(texts[1] + more)
    with pytest.raises(OSError, match="changed while it was being read"):
        list(batches)


@pytest.mark.parametrize("members", [1, 30])
@pytest.mark.parametrize("kind", ["zip", "tar", "tar:gz"])
def test_a_rewritten_archive_is_not_called_damaged(kind, members, tmp_path, monkeypatch):
    monkeypatch.setitem(ZIPS, "zip", zipfile.ZIP_STORED)  # which is quick

    def archive(seed, count):
        text = fs.generate(count // members, seed=seed).to_text().encode()
        data = packed(kind[:3], {f"{number}.in": text for number in range(members)})
        return gzip.compress(data, 0) if kind == "tar:gz" else data

    (path := tmp_path / "t").write_bytes(archive(1, 75_000))
    reader = Reader(Resources(None, 1, 1 << 16))
    next(batches := reader.results([Input.of(path)], Judge(), Options()))
    path.write_bytes(archive(2, 80_000))
    with pytest.raises(OSError, match="changed while it was being read"):
        list(batches)
