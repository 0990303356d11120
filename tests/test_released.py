"""What releases promised, written out in full. A line here may be added, but never changed."""

import csv
import hashlib
import inspect
import json
import pickle
import pickletools

import pytest
from support import CASES, ROOT, SAMPLE, posix, run

import fastsolitario as fs

V1 = ROOT / "tests/released/v1"
LOST = "11 O 10 O 5 O 1 O 3 O 12 O 4 O 2 O 6 O 7 O"
USUAL, OTHER = fs.Rules(2, None, 10), fs.Rules(3, 4, 13)

# Each is written as a function that takes the same arguments.
CALLS = {
    "backends": lambda: None,
    "explain": lambda deal, *, backend=None: None,
    "generate": lambda n, suits=4, seed=0, *, threads=None, backend=None: None,
    "iter_verdicts": lambda source, *, threads=None, backend=None, details=False, client=None: None,
    "judge_array": lambda decks, *, threads=None, backend=None, details=False: None,
    "judge_file": lambda source, *, threads=None, backend=None, details=False, client=None: None,
    "judge_text": lambda text, *, threads=None, backend=None, details=False: None,
    "odds": lambda suits, *, threads=None, backend=None: None,
    "read_deals": lambda source, *, threads=None, backend=None: None,
    "wins": lambda deal, *, backend=None: None,
    "Deals": lambda cards=b"", suits=b"": None,
    "Game": lambda cards, moves, stuck: None,
    "InputError": lambda reason, name=None, line=None, column=None, deal=None: None,
    "InputWarning": lambda reason, name=None, line=None, column=None, deal=None: None,
    "Verdicts": lambda won=b"", *details: None,
}
# What 2e8f4f1 added. Its keywords are listed apart, each with its default.
LATER_CALLS = {
    "longest": lambda suits, *, threads=None, backend=None: None,
    "play": lambda deal, *, backend=None: None,
    "simulate": lambda n, suits=4, seed=0, *, threads=None, backend=None: None,
    "stats": lambda source, *, threads=None, backend=None: None,
    "validate": lambda source, *, threads=None, backend=None: None,
    "Deals": lambda cards=b"", suits=b"", rules=None: None,
    "Game": lambda cards, moves, stuck, rules=USUAL: None,
    "Rules": lambda draw=2, passes=None, ranks=10: None,
    "Stats": lambda summary: None,
}
LATER_KEYWORDS = {
    **{name: {"rules": None} for name in {*CALLS, *LATER_CALLS} - {"backends"} if name.islower()},
    "generate": {"only": None, "traps": False, "start": 0, "rules": None},
    "validate": {"canonical": False, "max_errors": None, "rules": None},
}
MEMBERS = {
    "Deals": "count index to_text __array__ __getitem__ __len__",
    "Game": "passes placed won __rich__ _repr_html_",
    "InputWarning": "as_error",
    "Verdicts": "count index passes placed suits to_text wins __array__ __getitem__ __len__",
}
LATER_MEMBERS = {
    "Deals": "ranks __add__",
    "Game": "rules",
    "Rules": "draw passes ranks",
    "Stats": "deals interval rate to_dict wins _repr_html_",
    "Verdicts": "to_dict",
}
COMMON_FLAGS = "-h --help --version -j --threads --backend -q --quiet"
FLAGS = {
    "judge": "-o --output --details --strict --scheduler",
    "validate": "--canonical --kattis --max-errors",
    "check": "--json --csv",
    "explain": "--deal --extract --json",
    "generate": "--suits --seed --only --traps -o --output",
    "stats": "--json --plot --scheduler",
    "odds": "--suits --json",
    "info": "--json",
}
RULE_FLAGS = "--draw --passes --ranks"
LATER_FLAGS = {
    "judge": "--answers --column",
    "validate": "--column",
    "check": "--column",
    "grade": "--tests --seed --time-limit --memory-limit --save --json --csv",
    "package": "--seed --language",
    "explain": "--column",
    "generate": "",
    "stats": "--column --random --suits --seed",
    "odds": "--longest",
}
SHEET = "program result passed tests seconds input mistake test expected found detail error"
# The start of the SHA-256 of what `generate` writes.
SEEDS = {
    "1000 --ranks 12 --suits 2 --seed 5": "1d19e1264271a8cc077b908da3cea2c7",
    "1000 --ranks 13 --seed 9": "71b9c097c1ec82927e7fa537a4f36b55",
    "50 --ranks 13 --draw 3 --passes 5 --suits 1-2 --only gana": "40872a9536dfce24d25e3ee0e898b3ea",
    "200 --ranks 12 --draw 1 --passes 2 --only pierde": "5696de0e2961b61097133d1baa026d8b",
}
GRADE = "file accepted wrong missing extra first_wrong_deal expected found wrong_case explain error"
# The arguments, a path into the JSON, and the fields of the object there.
FIELDS = [
    (["check", "-", CASES / "sample.out"], [], "deals outputs"),
    (["check", "-", CASES / "sample.out"], ["outputs", 0], GRADE),
    (["explain"], [], "deal suits verdict won placed passes cards moves stuck"),
    (["explain"], ["moves", 0], "pass turned placed"),
    (["explain"], ["stuck", 0], "wanted under"),
    (["stats"], [], "deals wins rate interval suits"),
    (["stats"], ["suits", "1"], "deals wins rate interval placed passes"),
    (["odds", "--suits", 1], [], "suits wins deals probability"),
    (["info"], [], "version backend instructions backends threads"),
    (["check", "-", CASES / "sample.out"], ["outputs", 0], "first_extra mistake"),
    (["odds", "--suits", 1, "--longest"], ["longest"], "passes deal"),
    (["stats", "--random", 9], [], "deals wins rate interval suits"),
]


def stored(name):
    return pickle.loads((V1 / f"{name}.pickle").read_bytes())


def test_names():
    assert {*CALLS, *LATER_CALLS, "__version__"} <= set(fs.__all__) <= set(dir(fs))
    for name, members in [*MEMBERS.items(), *LATER_MEMBERS.items()]:
        assert set(members.split()) <= set(dir(getattr(fs, name)))
    assert issubclass(fs.InputError, ValueError)
    assert issubclass(fs.InputWarning, UserWarning)


@pytest.mark.parametrize(("name", "released"), [*CALLS.items(), *LATER_CALLS.items()])
def test_arguments(name, released):
    then, now = (inspect.signature(call).parameters for call in (released, getattr(fs, name)))
    for place, old in enumerate(then.values()):
        assert (now[old.name].kind, now[old.name].default) == (old.kind, old.default)
        assert old.kind == old.KEYWORD_ONLY or list(now)[place] == old.name
    assert all(now[new].default is not inspect.Parameter.empty for new in now.keys() - then.keys())


@pytest.mark.parametrize("name", sorted(LATER_KEYWORDS))
def test_later_keywords(name):
    now = inspect.signature(getattr(fs, name)).parameters
    assert {word: now[word].default for word in LATER_KEYWORDS[name]} == LATER_KEYWORDS[name]


@pytest.mark.parametrize("command", FLAGS | LATER_FLAGS)
def test_flags(command):
    words = run(command, "--help").stdout.decode().replace(",", " ").split()
    later = f"{RULE_FLAGS} {LATER_FLAGS[command]}" if command in LATER_FLAGS else ""
    assert set(f"{COMMON_FLAGS} {FLAGS.get(command, '')} {later}".split()) <= set(words)


@pytest.mark.parametrize("arguments", SEEDS)
def test_seeds(arguments, backend):
    result = run("generate", *arguments.split(), "--backend", backend)
    assert hashlib.sha256(result.stdout).hexdigest()[:32] == SEEDS[arguments]


@pytest.mark.parametrize(("arguments", "path", "fields"), FIELDS)
def test_json_fields(arguments, path, fields):
    value = json.loads(run(*arguments, "--json", stdin=SAMPLE).stdout)
    for step in path:
        value = value[step]
    assert set(fields.split()) <= set(value)


def test_csv():
    assert run("--details", stdin=SAMPLE).stdout == (V1 / "details.csv").read_bytes()
    table = run("check", "-", CASES / "sample.out", "--csv", stdin=SAMPLE).stdout
    assert table.decode().startswith(GRADE.replace(" ", ","))
    assert table.decode().startswith(f"{GRADE} first_extra mistake".replace(" ", ","))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t").mkdir()
    for name in ("a.in", "b.in"):
        (tmp_path / "t" / name).write_bytes(SAMPLE)
    return tmp_path


def test_csv_of_several_files(folder):
    assert run("--details", "t").stdout == (V1 / "details-files.csv").read_bytes()


@posix
def test_grade_sheets(folder):
    (folder / "right.py").write_text('print("PIERDE\\nGANA\\nGANA")')
    (folder / "wrong.py").write_text('print("PIERDE\\nGANA\\nPIERDE")')
    readers = {
        "csv": lambda text: list(csv.DictReader(text.splitlines(keepends=True))),
        "json": lambda text: json.loads(text)["programs"],
    }
    for kind, read in readers.items():
        graded = run("grade", "right.py", "wrong.py", "--tests", "t/a.in", f"--{kind}")
        then, now = read((V1 / f"grades.{kind}").read_text()), read(graded.stdout.decode())
        assert graded.returncode == 1
        for old, new in zip(then, now, strict=True):
            assert list(old) == list(new)[: len(old)] == SHEET.split()
            for field in ("program", "result", "passed", "tests", "test", "found", "error"):
                assert new[field] == old[field]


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
    assert type(stored("outcome")) is type(fs.play(LOST))


def test_stored_stats():
    stats = stored("stats")
    assert (stats.deals, stats.wins, stats.rate) == (3, 2, 2 / 3)
    assert stats.interval == pytest.approx((0.2076596, 0.9385081))
    assert stats.to_dict()["suits"]["1"]["passes"] == [0, 1, 0, 0, 1]
    assert str(stats) == str(fs.stats(CASES / "sample.in"))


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


@pytest.mark.parametrize("path", sorted(V1.glob("*.pickle")), ids=lambda path: path.stem)
def test_new_pickles_name_the_same_modules(path):
    """Any other module would have to stay where it is for good."""

    def modules(data):
        return {word for _, word, _ in pickletools.genops(data) if "fastsolitario" in str(word)}

    assert modules(pickle.dumps(stored(path.stem))) == modules(path.read_bytes())
