"""Which files of a folder or an archive are judged, and what is said of the others."""

import gzip
import re
import warnings

import pytest
from packing import framed, make, packed
from support import WIN, events_of, posix, run

import fastsolitario as fs
from fastsolitario.files.inputs import Input

ONE = WIN + b"0\n"
PATHS = ["sub/deep/low.in", "sub/mid.in", "tests/train.in", "top.in"]
kinds = pytest.mark.parametrize("kind", ["folder", "zip", "tar"])


def chosen(path, **options):
    """The paths of the inputs, and the warnings about the other files."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        events = events_of([Input.of(path, "t")], **options)
    return [name.removeprefix("t/") for name, _ in events], [str(one.message) for one in caught]


@kinds
@pytest.mark.parametrize(
    ("globs", "expected"),
    [
        (["**/*.in"], PATHS),
        (["**/**/top.in"], ["top.in"]),
        (["**/te*.in"], []),
        (["**/op.in"], []),
        (["sub/**/*.in"], PATHS[:2]),
        (["**/sub/**/mid.in"], ["sub/mid.in"]),
        (["*/*.in"], PATHS[:3]),
        (["[^lm]*.in"], PATHS[2:]),
        (["[m[^]*.in"], ["sub/mid.in"]),
        (["top*", "LOW*"], ["sub/deep/low.in", "top.in"]),
        (("sub/deep/*", "mid.in", "low.in"), PATHS[:2]),
    ],
)
def test_patterns(kind, globs, expected, tmp_path):
    make(tmp_path / "t", kind, dict.fromkeys(PATHS, ONE))
    refused = ["t"]
    assert chosen(tmp_path / "t", globs=globs) == (expected or refused, [])


def test_the_option_may_be_repeated(tmp_path):
    make(tmp_path, "folder", {"test-1.in": ONE, "train-1.in": ONE, "other.in": b"?"})
    result = run(tmp_path, "--glob", "train*", "--glob", "test*")
    assert (result.returncode, result.stdout, result.stderr) == (0, b"GANA\n" * 2, b"")
    assert b"expected a or b files" in run(tmp_path, "--glob=a", "--glob=b").stderr


@pytest.mark.parametrize(
    ("glob", "error"), [([], ValueError), (b"*", TypeError), (["*", 1], TypeError), (1, TypeError)]
)
def test_what_is_no_pattern(glob, error, tmp_path):
    with pytest.raises(error, match="glob must"):
        fs.judge_file(tmp_path, glob=glob)


TABLE = b"id,deal\n1,\n2," + WIN[2:]
all_kinds = pytest.mark.parametrize("kind", ["folder", "zip", "tar", "tar:gz"])


def faults_in(path, **options):
    """The paths of the files that have a fault."""
    return [fault.name.removeprefix(f"{path}/") for fault in fs.validate(path, **options)]


@all_kinds
def test_a_file_that_looks_like_an_input_is_never_left_out(kind, tmp_path):
    others = {
        "2.txt": ONE,
        "a.in.1": gzip.compress(WIN * 9000),
        "d/more.ZIP": b"",
        "d/more.tar.gz": b"",
        "part-00001": b"Title\r\n" + ONE,
        "wide": ONE.decode().encode("utf-16"),
    }
    make(path := tmp_path / "t", kind, {"a.in": ONE, **others})
    assert faults_in(path) == list(others)
    result = run(path, "-q", "-o", tmp_path / "out")
    assert (result.returncode, (tmp_path / "out").exists()) == (1, False)
    assert re.search(b"2.txt: .* left out.* --glob", result.stderr)
    assert faults_in(path, glob="*.in") == []


@all_kinds
def test_any_other_file_is_left_out_in_silence(kind, tmp_path):
    others = {
        "a.ans": b"GANA\n",
        "README": b"12 deals, such as " + ONE,
        "notes.txt.gz": gzip.compress(b"12 O")[:-4],
        "empty.txt": b"",
        "marks.csv": TABLE,
        "b.parquet": b"PAR1",
        "_temporary/0/a.in": ONE,
    }
    make(tmp_path / "t", kind, {**others, "a.in": ONE})
    result = run(tmp_path / "t")
    assert (result.returncode, result.stdout, result.stderr) == (0, b"GANA\n", b"")


@all_kinds
def test_what_looks_like_a_table(kind, tmp_path):
    others = {"b.txt": TABLE, "c.parquet": b"PAR1", "d.txt": TABLE.replace(b"deal", b"other")}
    make(path := tmp_path / "t", kind, {"a.csv": b"deal\n" + WIN[2:], **others})
    assert faults_in(path, column="deal") == ["b.txt", "c.parquet"]


def test_the_faults_of_a_folder_come_before_any_verdict(tmp_path):
    make(tmp_path, "folder", {"a.in": ONE, "z.txt": ONE})
    assert (run(tmp_path).returncode, run(tmp_path).stdout) == (1, b"")


@all_kinds
def test_twins_are_both_faults_and_the_other_files_are_still_read(kind, tmp_path):
    files = {"a.in": ONE, "b.in": ONE, "a.in.gz": gzip.compress(ONE), "d/a.in": ONE, "z.txt": ONE}
    make(tmp_path / "t", kind, files)
    result = run("t", "--glob=*.in", cwd=tmp_path)
    assert (result.returncode, b"copy of a.in, found a.in.gz too" in result.stderr) == (1, True)
    result = run("t", "--details", "--rejects", "r.csv", cwd=tmp_path)
    assert re.findall(rb"t/.*", result.stdout) == [b"t/b.in", b"t/d/a.in"]
    listed = re.findall(r"(?m)^t/(.*?),,,,", (tmp_path / "r.csv").read_text())
    assert (result.returncode, listed) == (1, ["z.txt", "a.in", "a.in.gz"])


@posix
def test_a_link_to_an_input_of_the_same_folder_is_passed_over(tmp_path):
    make(tmp_path, "folder", {"t/run/a.in": ONE, "t/data.txt": ONE, "far/b.in": ONE})
    links = {
        "latest": "run",
        "a.in": "run/a.in",
        "newest": "a.in",
        "c.in": "data.txt",
        "far.in": "../far/b.in",
        "alias.in": "far.in",
        "broken": "nowhere",
    }
    for name, target in links.items():
        (tmp_path / "t" / name).symlink_to(target)
    assert chosen(tmp_path / "t") == (["c.in", "far.in", "run/a.in"], [])
    assert run("--answers", "t", "-o", "out", cwd=tmp_path).returncode == 0
    assert len(list(tmp_path.glob("out/**/*.ans"))) == 6


def test_bgz_is_a_suffix_of_gzip(tmp_path):
    make(tmp_path / "t", "folder", {"1.in": ONE, "2.in.BGZ": framed("bgzf", ONE, 20)})
    (tmp_path / "u.tar.bgz").write_bytes(framed("bgzf", packed("tar", {"3.in": ONE}), 999))
    result = run("--answers", "t", "u.tar.bgz", "-o", "out", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, b"")
    assert sorted(path.name for path in tmp_path.glob("out/*")) == ["1.ans", "2.ans", "3.ans"]
