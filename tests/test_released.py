"""What users stored with a release opens whole, and matches what is written today."""

import bz2
import csv
import gzip
import hashlib
import json
import lzma
import pickle
import subprocess
import sys

import pytest
from packing import zstd
from support import CASES, ROOT, SAMPLE, posix, run

import fastsolitario as fs

RELEASED = ROOT / "tests/released"
V1, V2, V3 = (RELEASED / version for version in ("v1", "v2", "v3"))
LOST = "11 O 10 O 5 O 1 O 3 O 12 O 4 O 2 O 6 O 7 O"
OTHER = fs.Rules(3, 4, 13)

# The start of the SHA-256 of what `generate` writes.
SEEDS = {
    "1000 --ranks 12 --suits 2 --seed 5": "1d19e1264271a8cc077b908da3cea2c7",
    "1000 --ranks 13 --seed 9": "71b9c097c1ec82927e7fa537a4f36b55",
    "50 --ranks 13 --draw 3 --passes 5 --suits 1-2 --only gana": "40872a9536dfce24d25e3ee0e898b3ea",
    "200 --ranks 12 --draw 1 --passes 2 --only pierde": "5696de0e2961b61097133d1baa026d8b",
    "1000 --seed 5 --start 123456789 --suits 1-4": "1dbbd267b125961466db9345f30e6cd8",
    "20 --seed 5 --start 1000 --only gana": "99716c660cfbec8e90dde3fa88eaa33a",
}
KEEP = "--column cards --keep note --keep id --keep cards"
UNPACKERS = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd}
RIGHT = 'print("PIERDE\\nGANA\\nGANA")'
WRONG = 'print("PIERDE\\nGANA\\nPIERDE")'
PROGRAMS = {
    "right.py": RIGHT,
    "wrong.py": WRONG,
    "class/Ana Ruiz_11_assignsubmission_file_/right.py": RIGHT,
    "class/Luis Gil_12_assignsubmission_file_/wrong.py": WRONG,
}
# Times, wording and the smallest input that fails may change from one release to the next.
FREE_FIELDS = {"seconds", "input", "expected", "mistake", "detail", "observed", "reason"}


def stored(name):
    return pickle.loads((V1 / f"{name}.pickle").read_bytes())


def records(text, kind="csv"):
    """The rows of a grade sheet or of a file of rejects."""
    if kind == "json":
        return json.loads(text)["programs"]
    return list(csv.DictReader(text.decode().splitlines(keepends=True)))


def assert_agree(then, now):
    """Today's rows must start with the stored fields, and have the same facts in them."""
    assert then
    for old, new in zip(then, now, strict=True):
        assert list(new)[: len(old)] == list(old)
        for field, value in old.items():
            if field not in FREE_FIELDS:
                assert new[field] == value, field
            elif value is not None:
                assert type(new[field]) is type(value), field


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t").mkdir()
    for name in ("a.in", "b.in"):
        (tmp_path / "t" / name).write_bytes(SAMPLE)
    return tmp_path


@pytest.mark.parametrize("arguments", SEEDS)
def test_seeds(arguments, backend):
    result = run("generate", *arguments.split(), "--backend", backend)
    assert hashlib.sha256(result.stdout).hexdigest()[:32] == SEEDS[arguments]


def test_csv():
    assert run("--details", stdin=SAMPLE).stdout == (V1 / "details.csv").read_bytes()


def test_csv_of_several_files(folder):
    assert run("--details", "t").stdout == (V1 / "details-files.csv").read_bytes()


@pytest.mark.parametrize(("name", "inputs"), [("keep", "a.csv"), ("keep-files", "a.csv b.csv")])
def test_csv_with_kept_cells(name, inputs, folder):
    for table in inputs.split():
        (folder / table).write_bytes((V1 / "table.csv").read_bytes())
    result, path = run(*inputs.split(), *KEEP.split()), V1 / f"{name}.csv"
    assert (result.returncode, result.stdout) == (0, path.read_bytes())
    assert fs.read_deals(path, column="cards") == fs.Deals([*stored("deals")] * len(inputs.split()))


def test_rejects(folder):
    run("faulty.in", "cut.in.gz", "--details", "--rejects", folder / "bad.csv", cwd=V3)
    then, now = (path.read_bytes() for path in (V3 / "rejects.csv", folder / "bad.csv"))
    assert_agree(records(then), records(now))


def test_rejects_with_kept_cells(folder):
    keep = "--column", "cards", "--keep", "id", "--keep", "cards"
    result = run("faulty.csv", *keep, "--rejects", folder / "bad.csv", cwd=V3)
    assert (result.returncode, result.stdout) == (1, (V3 / "keep-errors.csv").read_bytes())
    then, now = (path.read_bytes() for path in (V3 / "rejects-keep.csv", folder / "bad.csv"))
    assert_agree(records(then), records(now))
    faults = fs.validate(V3 / "rejects-keep.csv", column="cards")
    assert [fault.deal for fault in faults] == [1, 2]


@posix
@pytest.mark.needs("bwrap")
@pytest.mark.parametrize("kind", ["csv", "json"])
@pytest.mark.parametrize(
    ("version", "graded"),
    [("v1", "right.py wrong.py"), ("v2", "right.py wrong.py"), ("v3", "class")],
)
def test_grade_sheets(version, graded, kind, folder):
    for name, source in PROGRAMS.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)
    result = run("grade", *graded.split(), "--tests", "t/a.in", "--unconfined", f"--{kind}")
    assert result.returncode == 1
    sheet = (RELEASED / version / f"grades.{kind}").read_bytes()
    assert_agree(records(sheet, kind), records(result.stdout, kind))


def test_the_sheet_of_check():
    sheet = run("check", "-", CASES / "sample.out", "--csv", stdin=SAMPLE).stdout
    assert sheet.startswith(
        b"file,accepted,wrong,missing,extra,first_wrong_deal,expected,found,wrong_case,explain,"
        b"error,first_extra,mistake"
    )


def test_stored_verdicts():
    plain, detailed = stored("verdicts"), stored("verdicts-details")
    assert list(plain) == list(detailed) == [False, True, True]
    assert not hasattr(plain, "placed")
    columns = detailed.suits, detailed.placed, detailed.passes
    assert list(map(list, columns)) == [[1, 1, 2], [0, 10, 20], [1, 4, 1]]


def test_stored_deals():
    assert stored("deals").to_text() == SAMPLE.decode()
    assert stored("deals")[1] == (29, 21, 22, 26, 28, 27, 25, 24, 23, 20)


def test_stored_game():
    game = stored("game")
    assert game == fs.explain(LOST)
    assert (game.won, game.placed, game.passes, len(game.moves)) == (False, 4, 3, 12)
    assert game.moves[1]._asdict() == {"pass_number": 1, "turned": (4, 0), "placed": (0,)}
    assert game.stuck[0]._asdict() == {"wanted": 4, "under": 9}


def test_stored_rules_and_outcome():
    assert stored("rules") == OTHER
    assert stored("outcome")._asdict() == {"won": True, "placed": 10, "passes": 4}
    assert type(stored("outcome")) is fs.Outcome


def test_stored_stats():
    stats = stored("stats")
    assert (stats.deals, stats.wins, stats.rate) == (3, 2, 2 / 3)
    assert stats.interval == pytest.approx((0.2076596, 0.9385081))
    assert stats.to_dict()["suits"]["1"]["passes"] == [0, 1, 0, 0, 1]
    assert str(stats) == str(fs.stats(CASES / "sample.in"))


def test_stored_stats_with_rules():
    usual, other = (pickle.loads((V2 / f"{n}.pickle").read_bytes()) for n in ("stats", "stats-13"))
    assert usual == stored("stats") == fs.stats(CASES / "sample.in")
    assert usual.to_dict()["rules"] == {"draw": 2, "passes": None, "ranks": 10}
    assert (usual.placed, usual.passes) == ([1, *[0] * 9, 1, *[0] * 9, 1], [0, 2, 0, 0, 1])
    assert other == fs.simulate(100, "1-2", seed=1, start=5, rules=OTHER)
    assert other.to_dict()["rules"] == {"draw": 3, "passes": 4, "ranks": 13}
    assert (other.placed, other.passes) == ([49, 29, 7, 8, 5, 2, *[0] * 21], [0, 49, 39, 5, 7])
    assert sum([usual, fs.stats(CASES / "sample.in")]).to_dict()["rules"]["ranks"] == 10
    assert (usual + stored("stats")).to_dict()["rules"] is None
    with pytest.raises(ValueError, match="rules"):
        usual + other


def test_stored_other_decks():
    twelve, thirteen, game = stored("deals-12"), stored("deals-13"), stored("game-13")
    assert (twelve.ranks, twelve[1]) == (12, (36, 42, 45, 38, 44, 46, 41, 47, 39, 37, 43, 40))
    assert (thirteen.ranks, thirteen) == (13, fs.generate(3, "1-2", seed=1, rules=OTHER))
    assert thirteen[2] == (39, 49, 50, 44, 45, 41, 47, 51, 43, 46, 48, 42, 40)
    assert game == fs.explain(thirteen[0], rules=OTHER)
    assert (game.rules, game.won, game.placed, game.passes) == (OTHER, False, 3, 4)


def test_stored_errors():
    error, warning = stored("error"), stored("warning")
    assert (type(error), type(warning)) == (fs.InputError, fs.InputWarning)
    assert (error.name, error.line, error.column, error.deal) == ("<text>", 2, 1, 1)
    assert error.reason.endswith("this deck has no 8 or 9")
    assert str(warning) == "a.in:3:1: deal 2: why"


@pytest.mark.parametrize("name", ["unjudged-text", "unjudged-deals"])
def test_stored_kinds_of_warning(name):
    warning = pickle.loads((V3 / f"{name}.pickle").read_bytes())
    assert isinstance(warning, fs.InputWarning)
    assert str(warning) == "a.in:3:1: why"


def test_a_stored_pickle_opens_before_the_package_is_imported():
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).wins)"
    data = (V1 / "verdicts.pickle").read_bytes()
    assert subprocess.check_output([sys.executable, "-c", script], input=data).strip() == b"2"


@pytest.mark.parametrize("path", sorted(V1.glob("*.pickle")), ids=lambda path: path.stem)
def test_a_new_pickle_names_only_the_package(path):
    assert b"fastsolitario." not in pickle.dumps(pickle.loads(path.read_bytes()))


@pytest.mark.parametrize(
    "path", sorted(RELEASED.glob("*/*.pickle")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_a_stored_pickle_can_be_stored_again(path):
    value = pickle.loads(path.read_bytes())
    again = pickle.loads(pickle.dumps(value))
    assert (type(again), repr(again)) == (type(value), repr(value))


@pytest.mark.parametrize("suffix", UNPACKERS)
def test_stored_compressed_output(suffix):
    """Each has many frames. Today's output need not be the same bytes."""
    path = V1 / f"wins.in.{suffix}"
    text = SAMPLE.split(b"\n", 2)[2].removesuffix(b"0\n") * 12_000 + b"0\n"
    assert UNPACKERS[suffix].decompress(path.read_bytes()) == text
    for threads in (1, 3):
        assert fs.read_deals(path, threads=threads).to_text().encode() == text
    piped = run("--strict", stdin=path.read_bytes())
    assert (piped.returncode, piped.stdout, piped.stderr) == (0, b"GANA\n" * 24_000, b"")
