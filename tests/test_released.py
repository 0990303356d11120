"""What releases promised, written out in full. A line here may be added, but never changed."""

import inspect
import json
import pickle
import pickletools

import pytest
from support import CASES, ROOT, SAMPLE, run

import fastsolitario as fs

V1 = ROOT / "tests/released/v1"
LOST = "11 O 10 O 5 O 1 O 3 O 12 O 4 O 2 O 6 O 7 O"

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
MEMBERS = {
    "Deals": "count index to_text __array__ __getitem__ __len__",
    "Game": "passes placed won __rich__ _repr_html_",
    "InputWarning": "as_error",
    "Verdicts": "count index passes placed suits to_text wins __array__ __getitem__ __len__",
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
]


def stored(name):
    return pickle.loads((V1 / f"{name}.pickle").read_bytes())


def test_names():
    assert {*CALLS, "__version__"} <= set(fs.__all__) <= set(dir(fs))
    for name, members in MEMBERS.items():
        assert set(members.split()) <= set(dir(getattr(fs, name)))
    assert issubclass(fs.InputError, ValueError)
    assert issubclass(fs.InputWarning, UserWarning)


@pytest.mark.parametrize("name", CALLS)
def test_arguments(name):
    then, now = (inspect.signature(call).parameters for call in (CALLS[name], getattr(fs, name)))
    for place, old in enumerate(then.values()):
        assert (now[old.name].kind, now[old.name].default) == (old.kind, old.default)
        assert old.kind == old.KEYWORD_ONLY or list(now)[place] == old.name
    assert all(now[new].default is not inspect.Parameter.empty for new in now.keys() - then.keys())


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    words = run(command, "--help").stdout.decode().replace(",", " ").split()
    assert set(f"{COMMON_FLAGS} {FLAGS[command]}".split()) <= set(words)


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
