"""`grade`, with real compilers, on right programs and on those with one thing changed."""

import csv
import io
import json
import shutil
import subprocess
import sys
from functools import cache

import pytest
from graded import QUICK, RIGHT, UNLESS_CONFINED, by_language, call, grade
from support import CASES, posix, run

import fastsolitario as fs

pytestmark = posix

VERDICT = 'puts(placed == 10 * suits ? "GANA" : "PIERDE");'
BURN = "long clock(void); for (long end = clock() + 2000; clock() < end;);"  # 2 ms of CPU time
# A program's name; the change that makes it; its result; words of its mistake; and the suits of
# each deal in its smallest failing input.
WRONG = {
    "reverses.c": ("hand[n] = waste[n]", "hand[n] = waste[top - 1 - n]", "WA", "reverses", [1]),
    "leaks.c": ("memset(next, 0, sizeof next);", "", "WA", "reset the foundations", [1, 1]),
    "cap.c": ("moved && n;", "moved && n && pass < 20;", "WA", "more than 20", [3]),
    "once.c": ("moved && n;", "pass < 1;", "WA", "never redeals", [1]),
    "pair.c": (
        "waste[top++] = hand[i];",
        "moved = 0, waste[top++] = hand[i];",
        "WA",
        "per pair",
        [1],
    ),
    "stale.c": ("if (i + 1 < n) waste", "waste", "WA", "stale card", [1]),
    "drops.c": ("i < n; i += 2", "i + 1 < n; i += 2", "WA", "lone last card", [1]),
    "counter.c": (
        "int n = 10 * suits, placed = 0,",
        "static int placed; int n = 10 * suits,",
        "WA",
        "not reset",
        [1, 1],
    ),
    "backwards.cpp": (
        "rbegin(); card != cards.rend()",
        "begin(); card != cards.end()",
        "WA",
        "wrong end",
        [1],
    ),
    "seven.c": ("value > 7 ? value - 3 : ", "", "WA", "printed PIERDE for every", [1]),
    "swapped.c": ("placed == 10", "placed != 10", "WA", "wrong way round", [1]),
    "constant.c": ('"PIERDE"', '"GANA"', "WA", "printed GANA for every", [1]),
    "skips.c": (VERDICT, f"static int seen; if (seen++) {VERDICT}", "WA", "skips the first", [1]),
    "odd.c": ("placed == 10 * suits", "placed == 10 * suits && hand[39] % 7 < 5", "WA", None, None),
    "crash.c": ("memset(", "if (suits == 2) *(volatile int *)0 = 0; memset(", "RTE", None, [2]),
    "stuck.c": ("moved && n;", "*(volatile int *)&n;", "TLE", None, [1]),
    "slow.c": ("memset(", f"{BURN} memset(", "TLE", "too slow", None),
    "flood.c": (VERDICT, f"for (;;) {VERDICT}", "OLE", None, [1]),
    "cascade.cpp": (
        "while (!waste.empty() && ",
        "if (!waste.empty() && ",
        "WA",
        "at most 1 card",
        [1],
    ),
    "single.cpp": ("i < 2", "i < 1", "WA", "printed GANA for every", [1]),
    "broken.cpp": ("return hand.empty();", "return hand.empty()", "CE", None, None),
    "case.java": ('"GANA"', '"Gana"', "WA", "letter case", [1]),
    "throws.java": ("if (!hand.isEmpty()) waste", "waste", "RTE", None, [1]),
    "broken.java": ("return hand", "retrun hand", "CE", None, None),
    "prompt.py": ("hand = []", "hand = []; print('=Cards:\\x1b[2J')", "WA", "text besides", [1]),
    "under.py": ("hand[i : i + 2]", "hand[i : i + 2][::-1]", "WA", "first card", [1]),
    "lone.py": (
        "while waste and",
        "while i + 1 < len(hand) and waste and",
        "WA",
        "never tries",
        [1],
    ),
    "hungry.py": ("hand = []", "hand = [0] * 10**9", "RTE", None, [1]),
    "broken.py": ("hand = []", "hand = [", "CE", None, None),
}


def write(folder, name):
    text = RIGHT[name.partition(".")[2]].read_text("utf-8")
    old, new = WRONG[name][:2] if name in WRONG else ("", "")
    assert old in text
    (folder / name).write_text(text.replace(old, new, 1), "utf-8")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Gives a program's folder and its report. Those of one language are graded as one class."""

    @cache
    def of_language(language):
        folder = tmp_path_factory.mktemp("class")
        names = [name for name in WRONG if name.endswith(f".{language}")]
        for name in [*names, f"right.{language}"]:
            write(folder, name)
        seconds = 0.5 if language == "c" else 2  # so that those that hang are soon stopped
        code, reports = grade(folder, "--save", folder / "kept", "--time-limit", seconds)
        assert (code, len(reports)) == (1, len(names) + 1)
        return folder, reports

    def of_program(name):
        folder, reports = of_language(name.partition(".")[2])
        return folder, reports[name]

    return of_program


@pytest.mark.parametrize("language", by_language(*RIGHT))
def test_a_right_program(language, graded):
    folder, report = graded(f"right.{language}")
    assert (report["result"], report["input"], report["mistake"]) == ("AC", None, None)
    assert (report["observed"], (folder / f"kept/right.{language}.txt").exists()) == ([], False)
    assert report["passed"] == report["tests"] > 5


@pytest.mark.parametrize("name", by_language(*WRONG))
def test_a_wrong_program(name, graded):
    (folder, report), (result, words, suits) = graded(name), WRONG[name][2:]
    assert report["result"] == result
    assert words in report["mistake"] if words else report["mistake"] is None
    if suits:
        assert list(fs.judge_text(report["input"], details=True).suits) == suits
        assert fs.validate(folder / f"kept/{name}.in", canonical=True) == []
        assert report["expected"] == fs.judge_text(report["input"]).to_text()
    assert (report["mistake"] or "") in (folder / f"kept/{name}.txt").read_text()
    assert bool(report["input"]) == (result != "CE" and name != "slow.c")


def test_the_smallest_input_has_the_fewest_passes(graded):
    for name, passes in [("cap.c", 21), ("once.c", 2), ("seven.c", 1)]:
        assert fs.play(graded(name)[1]["input"]).passes == passes
    assert list(fs.judge_text(graded("leaks.c")[1]["input"], details=True).passes) == [1, 1]


@pytest.mark.parametrize(
    ("name", "words"),
    by_language(
        ("crash.c", "SIGSEGV"),
        ("stuck.c", "stuck"),
        ("throws.java", "NoSuchElementException (throws.java:"),
        ("hungry.py", "MemoryError (hungry.py:"),
        ("broken.cpp", "broken.cpp:"),
        ("broken.java", " says:\nbroken.java:"),
    ),
)
def test_the_detail_tells_how_it_ended(name, words, graded):
    assert words in graded(name)[1]["detail"]


def test_text_and_csv_escape_what_a_program_prints(tmp_path):
    write(tmp_path, "prompt.py")
    text, table = (call("grade", tmp_path, *flags).stdout for flags in ([], ["--csv"]))
    assert "\x1b" not in text + table
    assert all(words in text for words in ("wrong answer", r"=Cards:\x1b[2J"))
    assert "Pass 1" not in text  # the game would not help
    (row,) = csv.DictReader(io.StringIO(table))
    assert (row["result"], row["found"][:2], len(fs.judge_text(row["input"]))) == ("WA", "'=", 1)


def test_subfolders_executables_and_other_tests(tmp_path):
    for name in ("ana", "empty"):
        (tmp_path / name).mkdir()
    shutil.copy(RIGHT["py"], tmp_path / "ana/game.py")
    (tmp_path / "ana/start.py").write_text("import game\ngame.main()\nexit()")
    (tmp_path / "script").write_text(f"#!{sys.executable}\n{RIGHT['py'].read_text()}")
    (tmp_path / "script").chmod(0o755)
    write(tmp_path, "reverses.c")
    _, reports = grade(
        tmp_path, "--tests", CASES / "agreed.in", CASES / "reported/numbered-member.tar.gz"
    )
    results = {name: (report["result"], report["tests"]) for name, report in reports.items()}
    assert results == {
        "ana": ("AC", 2),
        "empty": (None, 2),
        "reverses.c": ("WA", 2),
        "script": ("AC", 2),
    }
    assert reports["reverses.c"]["input"].startswith("1\n")


def test_the_backend_flag_overrides_the_variable_throughout(tmp_path, monkeypatch):
    monkeypatch.setenv("FASTSOLITARIO_BACKEND", "absent")
    (tmp_path / "wrong.py").write_text("print('GANA')")
    result = run("grade", tmp_path, "--backend", "baseline", *QUICK, *UNLESS_CONFINED)
    assert (result.returncode, b"Pass 1" in result.stdout) == (1, True)


def test_other_rules(tmp_path):
    write(tmp_path, "right.py")
    code, reports = grade(tmp_path, "--draw", 3)
    assert (code, "2 cards at a time" in reports["right.py"]["mistake"]) == (1, True)
    assert "ignores the limit" in grade(tmp_path, "--passes", 3)[1]["right.py"]["mistake"]
    (tmp_path / "single.py").write_text(
        RIGHT["py"].read_text().replace("), 2)", "), 1)").replace("i + 2", "i + 1")
    )
    assert grade(tmp_path / "single.py", "--draw", 1)[0] == 0


def test_a_missing_compiler_is_not_the_students_fault(tmp_path, monkeypatch):
    for name in ("right.java", "right.py"):
        write(tmp_path, name)
    monkeypatch.setenv("PATH", "")
    code, reports = grade(tmp_path, tmp_path / "absent.c", "--unconfined")
    assert (code, [report["result"] for report in reports.values()]) == (2, [None, "AC", None])
    assert "javac is not installed" in reports["right.java"]["error"]


@pytest.mark.parametrize(
    ("name", "hinted"), [("stale.c", True), ("skips.c", True), ("odd.c", False)]
)
def test_check_gives_the_same_hint(name, hinted, graded, tmp_path):
    folder, report = graded(name)
    subprocess.run(["cc", "-w", folder / name, "-o", tmp_path / "program"], check=True)
    (tmp_path / "in").write_text(fs.generate(6000, "1-4").to_text())
    output = subprocess.check_output(tmp_path / "program", input=(tmp_path / "in").read_bytes())
    (checked,) = json.loads(run("check", tmp_path / "in", "-", "--json", stdin=output).stdout)[
        "outputs"
    ]
    assert (checked["accepted"], bool(checked["mistake"])) == (False, hinted)
    assert checked["mistake"] == report["mistake"]
