"""What `grade` tells of programs whose bugs no model describes, and how it tells it."""

import ast
import csv
import io
import re
from pathlib import Path
from string import Formatter

import pytest
from graded import PYTHON, QUICK, UNLESS_CONFINED, C, by_language, call, grade, suite, words_of
from support import CASES, GOOD, oracle, posix, run

import fastsolitario as fs
from fastsolitario.cli import main
from fastsolitario.teaching import shrinking
from fastsolitario.teaching.phrases import amount
from fastsolitario.teaching.spanish import SPANISH

WRONG = CASES / "submissions/wrong"
LIKE = "Its verdicts in these tests are those of a program that"
WINS_ONLY = "It fails only on deals that win."
LONG_ONLY = "It fails only on games of more than one pass."
SEVERAL_ONLY = "It fails only with more than one suit."
CAPITALS = "The letter case is wrong: GANA and PIERDE must be in capitals."
SILENCE = (
    "It prints nothing. It must read the deals from standard input, "
    "and write the verdicts to standard output."
)
# A student's program, with its result, its `mistake`, its `detail` and what is `observed`.
STUDENTS = [
    ("off-by-one.c", "WA", "It printed PIERDE for every deal.", None, [WINS_ONLY]),
    (
        "case-count.py",
        "WA",
        None,
        "It printed 1 line for 2 deals.",
        ["Whenever it fails, it prints fewer lines than there are deals."],
    ),
    ("key-error.py", "RTE", None, "It exited with code 1: KeyError: 'B' (key-error.py:13)", []),
    ("first-king.cpp", "WA", None, None, [SEVERAL_ONLY, WINS_ONLY, LONG_ONLY]),
    (
        "cascade-of-8.c",
        "WA",
        f"{LIKE} places at most 8 cards after a turn, even if more would fit.",
        None,
        [SEVERAL_ONLY],
    ),
    (
        "short-copy.c",
        "WA",
        f"{LIKE} never redeals, and so wins only the games that take one pass.",
        None,
        [WINS_ONLY, LONG_ONLY],
    ),
    (
        "twenty-passes.c",
        "WA",
        f"{LIKE} gives up on any game that needs more than 20 passes.",
        None,
        [SEVERAL_ONLY, WINS_ONLY, LONG_ONLY],
    ),
    (
        "two-bugs.py",
        "WA",
        f"{LIKE} reverses the order of the pile when it turns the waste over.",
        CAPITALS,
        [],
    ),
    ("prints-to-a-file.py", "WA", SILENCE, None, []),
    ("never-calls-main.py", "WA", SILENCE, None, []),
]


@posix
@pytest.mark.parametrize("name", by_language(*(row[0] for row in STUDENTS)))
def test_facts_and_no_guesses(name):
    report = grade(WRONG / name)[1][name]
    assert (name, *(report[key] for key in ("result", "mistake", "detail", "observed"))) in STUDENTS


@posix
@pytest.mark.needs("asan")
@pytest.mark.parametrize(
    ("name", "result", "words"),
    by_language(
        ("short-array.c", "AC", "at short-array.c:11."),
        ("short-vector.cpp", "WA", "at short-vector.cpp:22."),
    ),
)
def test_what_the_sanitizers_find(name, result, words):
    report = grade(WRONG / name, sanitize=True)[1][name]
    finding = report["observed"][-1]
    assert (report["result"], report["mistake"]) == (result, None)
    assert words in finding
    assert "That line goes outside an array (a buffer overflow)." in finding
    assert ("It is still accepted" in finding) == (result == "AC")


@posix
@pytest.mark.needs("asan", "c++")
def test_a_function_without_its_return_is_told_in_spanish():
    options = *QUICK, "--language", "es", "--time-limit", 0.5
    report = grade(WRONG / "no-return.cpp", *options, sanitize=True)[1]["no-return.cpp"]
    assert report["observed"][-1] == (
        "Al ejecutarlo con comprobaciones adicionales aparece un error en no-return.cpp:4. "
        "Esa función termina sin devolver un valor."
    )
    assert "Busca" not in words_of(report)


@posix
@pytest.mark.needs("asan")
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("volatile int a = 7, b = 0; return a / b;", "That line divides by zero."),
        ("for (volatile int i = INT_MAX; ; i++);", "a number that does not fit its type."),
        ("char *volatile p = malloc(1); free(p); free(p);", "frees memory twice"),
    ],
)
def test_a_cause_that_is_found_replaces_the_hints(body, cause, tmp_path):
    (tmp_path / "a.c").write_text(
        f"#include <limits.h>\n#include <stdlib.h>\nint main() {{ {body} }}"
    )
    report = grade(tmp_path, *QUICK, "--time-limit", 0.3, sanitize=True)[1]["a.c"]
    assert "at a.c:3." in report["observed"][-1]
    assert cause in report["observed"][-1]
    assert "Look for" not in words_of(report)


@posix
@pytest.mark.parametrize(
    ("is_wrong", "facts"),
    [
        ("pass > 20", [SEVERAL_ONLY, LONG_ONLY]),
        ("pass > 20 && next['O']", ["It fails only when the suit O is in play.", LONG_ONLY]),
        ("++deals > 1000", ["It is always right on the first deal of an input."]),
    ],
)
def test_no_fact_is_an_accident_of_the_tests(is_wrong, facts, tmp_path, monkeypatch):
    """In these tests, every long game has the suit O, and the one long input has four suits."""
    monkeypatch.setattr(shrinking, "BUDGET", 0)  # since no smaller input is needed
    games = next(case for case in suite() if case.name == "long-games")
    with_oros = [deck for deck in games.decks if 0 in deck]
    (tmp_path / "1.in").write_bytes(games.having(with_oros).text)
    (tmp_path / "2.in").write_bytes(suite()[-1].text)
    source = C.replace("int suits;", "int suits, pass, deals = 0;").replace(
        "int pass = ", "pass = "
    )
    source = source.replace(
        "puts(placed == 10 * suits", f"puts((placed == 10 * suits) ^ ({is_wrong})"
    )
    (tmp_path / "a.c").write_text(source)
    report = grade(tmp_path / "a.c", "--tests", tmp_path / "1.in", tmp_path / "2.in")[1]["a.c"]
    assert [fact for fact in report["observed"] if fact != WINS_ONLY] == facts


def test_no_suit_is_in_every_long_game():
    games = next(case for case in suite() if case.name == "long-games")
    long = [deck for deck in games.decks if oracle(deck)[1] > 20]
    assert set.intersection(*(set(deck) for deck in long)) == set()


def test_the_suite_exposes_every_cap_on_a_cascade_that_can_be():
    """A cap of 38 leaves at most two cards, in the order in which the next pass places them."""
    (decks,) = (case.decks for case in suite() if case.name == "long-cascades")
    for some in (decks, fs.generate(200, traps=True)):
        wins = [deck for deck in some if oracle(deck)[0] == 40]
        exposed = [
            cap for cap in range(1, 40) if any(oracle(deck, cascade=cap)[0] < 40 for deck in wins)
        ]
        assert exposed == list(range(1, 38))


@posix
def test_a_later_hang_is_told_and_counts_against_a_model(tmp_path):
    source = C.replace("moved && n;", "pass < 1;").replace(
        "memset(", "while (*(volatile int *)&suits == 4); memset("
    )
    (tmp_path / "a.c").write_text(source)
    report = grade(tmp_path, "--time-limit", 0.3)[1]["a.c"]
    assert (report["result"], report["mistake"]) == ("WA", None)
    assert report["observed"][0].startswith(
        "On the test every-choice-of-suits: It was still running"
    )


@posix
def test_time_is_cpu_time(tmp_path):
    (tmp_path / "naps.py").write_text(f"import time; time.sleep(1.2)\n{PYTHON}")
    report = grade(tmp_path, *QUICK, "--time-limit", 1)[1]["naps.py"]
    assert (report["result"], 0 < report["seconds"] < 1) == ("AC", True)


@posix
@pytest.mark.parametrize(
    ("language", "ending"),
    [
        (
            "en",
            [
                "Expected:",
                "GANA",
                "Printed:",
                "PIERDE",
                "",
                "In these tests:",
                "  It fails only on deals that win.",
                "It printed PIERDE for every deal.",
            ],
        ),
        (
            "es",
            [
                "Salida esperada:",
                "GANA",
                "Salida obtenida:",
                "PIERDE",
                "",
                "En estas pruebas:",
                "  Solo falla en partidas que se ganan.",
                "Ha escrito PIERDE en todas las partidas.",
            ],
        ),
    ],
)
def test_the_report_ends_with_what_matters(language, ending, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")  # which must not wrap the input
    options = WRONG / "off-by-one.c", "--language", language
    text = call("grade", *options, "--save", tmp_path).stdout
    assert text.endswith((tmp_path / "off-by-one.c.in").read_text() + "\n".join(ending) + "\n")
    assert (tmp_path / "off-by-one.c.txt").read_text("utf-8").splitlines()[-8:] == ending
    (row,) = csv.DictReader(io.StringIO(call("grade", *options, "--csv").stdout))
    assert list(row.items())[-3:] == [
        ("observed", ending[-2].strip()),
        ("entry", "off-by-one.c"),
        ("student", "off-by-one.c"),
    ]


@posix
def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(shrinking, "BUDGET", 0)
    result = call("grade", WRONG / "off-by-one.c")
    assert result.returncode == 1
    assert "The search for a smaller input ran out of time." in result.stdout


@posix
def test_other_tests_need_no_suite_until_a_program_fails(tmp_path, monkeypatch):
    monkeypatch.setattr("fastsolitario.cli.grade.make_suite", lambda *_: pytest.fail("it was made"))
    (tmp_path / "a.py").write_text(PYTHON)
    assert main(["grade", str(tmp_path), "--tests", str(GOOD), *UNLESS_CONFINED]) == 0


def test_explain_in_spanish():
    text = run("explain", GOOD, "--language=es").stdout.decode()
    assert "PIERDE: 0 de 10 cartas colocadas en 1 vuelta." in text
    assert "Hace falta el 1 de bastos, pero lo tapa el 2 de bastos." in text


def test_in_spanish_only_the_verdict_is_called_losing():
    with_the_verb = [text for text in SPANISH.values() if re.search("[Pp]ierde|[Pp]erd", text)]
    assert with_the_verb == ["Solo falla en partidas que se pierden."]


def test_every_phrase_has_its_spanish():
    nouns = "card", "deal", "line", "pass", "suit", "test"
    templates = {amount(number, noun).template for noun in nouns for number in (1, 2)}
    for path in Path(fs.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in ("Phrase", "Hint"):
                templates.add(getattr(node.args[0], "value", None))
            elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "template":
                templates.add(getattr(node.value, "value", None))
    assert templates - {None} == SPANISH.keys()
    for pair in SPANISH.items():
        english, spanish = ({part[1] for part in Formatter().parse(text)} - {None} for text in pair)
        assert english == spanish
