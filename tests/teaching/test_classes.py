"""Which rows `grade` makes of what it is given: every student gets one, and only one."""

import pytest
from graded import GAME, LOOP, PYTHON, QUICK, C, as_bytes, call, grade, saved_in
from packing import make, packed
from support import CASES, posix

from fastsolitario.teaching import gathering, grader
from fastsolitario.teaching.inquiry import Findings

pytestmark = posix

CLASSES = CASES / "classes"
WRONG = "print('GANA')"
LIBRARY = PYTHON.partition("\nif __name__")[0]
STARTS = "from game import main\nmain()"
ANA, LUIS = "Ana_11_assignsubmission_file", "Luis_12_assignsubmission_file"
MOODLE = as_bytes({f"{ANA}/main.py": PYTHON, f"{LUIS}/sol.py": WRONG})


@pytest.fixture(autouse=True)
def only_results(monkeypatch):
    """Why a program fails is no matter here, and takes long to find."""
    monkeypatch.setattr(grader, "inquire", lambda *_, **__: Findings([], []))


def rows(*arguments):
    """The exit code, and each row's result by its student."""
    code, reports = grade(*arguments, *QUICK, key="student")
    return code, {student: report["result"] for student, report in reports.items()}


def under(folder, files):
    return {f"{folder}/{path}": data for path, data in files.items()}


@pytest.mark.parametrize(
    ("name", "code", "results"),
    [
        ("wrapped-class", 1, {"Alumna Uno": "AC", "Alumno Dos": "WA"}),
        ("canvas", 0, {"dosalumno": "AC", "unoalumna": "AC"}),
        ("anonymous", 1, {"Participant (4001)": "AC", "Participant (4002)": "WA"}),
        ("tar-student", 1, {"dos.tar.gz": "WA", "uno.py": "AC"}),
    ],
)
def test_downloads(name, code, results):
    assert rows(CLASSES / name) == (code, results)


@pytest.mark.parametrize("name", ["canvas", "anonymous", "wrapped-class"])
def test_a_class_whose_entries_are_named_one_by_one(name):
    assert rows(*sorted((CLASSES / name).iterdir())) == rows(CLASSES / name)


@pytest.mark.parametrize("kind", ["folder", "zip", "tar:gz"])
@pytest.mark.parametrize(
    "files",
    [
        under("a/b/c", MOODLE),
        {"downloads/class.zip": packed("zip", under("Solitario", MOODLE))},
        {"class.tgz": packed("tar:gz", MOODLE)},
        under("a", as_bytes({"Ana_11_assignsubmission_file_a.py": PYTHON, f"{LUIS}_a.py": WRONG})),
    ],
    ids=["folders", "zip", "tar", "flat"],
)
def test_a_class_at_any_depth(files, kind, tmp_path):
    path = tmp_path / f"top.{kind.replace(':', '.')}"
    make(path, kind, {**files, "eva.py": PYTHON.encode()})
    results = {"Ana": "AC", "Luis": "WA", "eva.py": "AC"}
    assert rows(path, "--save", tmp_path / "kept") == (1, results)
    assert saved_in(tmp_path / "kept") == [f"{LUIS}_report.txt"]


@pytest.mark.parametrize("wrapper", ["a", "a/b"])
@pytest.mark.parametrize(
    ("files", "results"),
    [
        ({"x/sol.py": PYTHON, "y/main.py": "print('PIERDE')"}, {"x": "AC", "y": "WA"}),
        ({"x.py": PYTHON, "main.py": "print('PIERDE')"}, {"x.py": "AC", "main.py": "WA"}),
        ({"main.py": PYTHON, "test_it.py": "print('PIERDE')", "old/a.py": "PIERDE"}, {"a": "AC"}),
    ],
    ids=["folders", "files", "one student"],
)
def test_a_class_of_no_platform_that_lies_too_deep(wrapper, files, results, tmp_path):
    make(tmp_path, "folder", under(wrapper, as_bytes(files)))
    assert rows(tmp_path)[1] == results


def test_a_participant_cannot_hand_in_rows_for_others(tmp_path):
    make(tmp_path, "folder", under("Eva_13_assignsubmission_file", MOODLE))
    assert list(rows(tmp_path)[1]) == ["Eva"]


def test_one_participant_is_graded_again_under_the_same_name(tmp_path):
    make(tmp_path, "folder", MOODLE)
    assert rows(tmp_path / LUIS, "--save", tmp_path / "kept") == (1, {"Luis": "WA"})
    assert saved_in(tmp_path / "kept") == [f"{LUIS}_report.txt"]


def test_late_work_and_namesakes_in_canvas(tmp_path):
    files = {
        "gilana_LATE_7_901_main.py": STARTS,
        "gilana_LATE_7_902_game.py": LIBRARY,
        "gilana_8_903_p.zip": packed("zip", {"a.py": WRONG.encode()}),
        "pazluis_9_904_notes.txt": "?",
    }
    make(tmp_path, "folder", under("submissions", as_bytes(files)))
    assert rows(tmp_path) == (1, {"gilana (7)": "AC", "gilana (8)": "WA", "pazluis": None})


def test_names_that_only_look_like_those_of_canvas(tmp_path):
    files = {"lab_1_2026_ana.py": PYTHON, "lab_1_2026_luis.py": WRONG, "eva/a.py": PYTHON}
    pictures = {"eva/shot_0101_1200_a.png": "?", "eva/shot_0102_1300_a.png": "?"}
    make(tmp_path, "folder", as_bytes(files | pictures))
    assert rows(tmp_path)[1] == {"eva": "AC", "lab_1_2026_ana.py": "AC", "lab_1_2026_luis.py": "WA"}


def test_entries_of_one_name_are_told_apart_by_their_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make(tmp_path, "folder", as_bytes({"a/ana.py": PYTHON, "b/ana.py": WRONG, "b/eva.py": WRONG}))
    assert rows("a", "b")[1] == {"a/ana.py": "AC", "b/ana.py": "WA", "eva.py": "WA"}


@pytest.mark.parametrize(
    ("name", "code"),
    [
        *((name, 1) for name in ("b.rar", "b.7z", "b.tar.gz", "b.pdf", "b.ipynb", "b.cpp.txt")),
        *((name, 1) for name in ("b.txt", "b.md", "b")),
        *((name, 0) for name in ("README", "notes.txt", "marks.csv", "sample.in")),
    ],
)
def test_work_that_is_not_graded_fails_the_run(name, code, tmp_path):
    make(tmp_path, "folder", as_bytes({"a.py": PYTHON, name: "?"}))
    assert rows(tmp_path) == (code, {"a.py": "AC", name: None})


@pytest.mark.parametrize("kind", ["tar", "tar:gz", "tar:bz2", "tar:xz"])
def test_a_students_tar(kind, tmp_path):
    name = f"ana.{kind.replace(':', '.')}"
    files = {"./p/main.py": STARTS.encode(), "./p/game.py": LIBRARY.encode(), "p/x.py": "game.py"}
    make(tmp_path / name, kind, files)
    assert grade(tmp_path, *QUICK)[1][name]["entry"] == f"{name}/p/main.py"


def test_a_tar_keeps_to_the_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(gathering, "MOST_BYTES", 1 << 20)
    make(tmp_path / "a.tgz", "tar:gz", {"a.py": PYTHON.encode(), "zeros": bytes(1 << 21)})
    code, reports = grade(tmp_path, *QUICK)
    assert (code, "at most 1 MiB" in reports["a.tgz"]["error"]) == (1, True)


@pytest.mark.needs("c++")
@pytest.mark.parametrize("pattern", [None, "*.cpp", "*"])
def test_a_students_own_project(pattern):
    folder = CLASSES / "one-project"
    code, reports = grade(*(folder.glob(pattern) if pattern else [folder]), *QUICK)
    assert (code, [report["entry"] for report in reports.values()]) == (0, ["main.cpp"])


PROJECTS = {
    "linked": {"start.c": LOOP, "play.c": GAME, "Makefile": "?", "report.pdf": "?"},
    "src and include": {"src/a.c": f'#include "a.h"\n{LOOP}', "include/a.h": GAME, "doc/a": "?"},
    "built": {"a.c": C, "cmake-build-debug/id.c": "int main() {}"},
    "module that runs": {"start.py": STARTS, "game.py": PYTHON},
    "package": {
        "a.py": "import p.game\np.game.main()",
        "p/__init__.py": "",
        "p/game.py": PYTHON,
    },
    "with a test": {"game.py": PYTHON, "test_game.py": "import game\nprint(game)"},
}


@pytest.mark.parametrize(
    ("name", "kind"), [*((name, "folder") for name in PROJECTS), ("linked", "zip")]
)
def test_a_project_gets_the_same_mark_alone_and_in_a_class(name, kind, tmp_path):
    path = tmp_path / f"ana.{kind}"
    make(path, kind, as_bytes(PROJECTS[name]))
    assert rows(path) == rows(tmp_path) == (0, {path.name: "AC"})


@pytest.mark.parametrize(
    "files",
    [
        {"ana.c": C, "luis.c": GAME},
        {"ana.py": PYTHON, "luis.py": LIBRARY},
        {"ana.py": PYTHON, "prueba.py": WRONG},
        {"ana.c": C, "stdio.py": LIBRARY},
        {"ana/main.py": STARTS, "luis/game.py": LIBRARY},
        {"main.py": STARTS, "game.py": LIBRARY, "luis/a.py": PYTHON},
        {"main.py": STARTS, "game.py": LIBRARY, "luis.zip": packed("zip", {"a.py": b""})},
    ],
)
def test_several_peoples_sources_are_not_one_program(files, tmp_path):
    make(tmp_path, "folder", as_bytes(files))
    assert rows(tmp_path)[1].keys() == {path.partition("/")[0] for path in files}


def test_named_sources_that_are_no_program_together(tmp_path):
    make(tmp_path, "folder", as_bytes({"a.py": PYTHON, "b.py": WRONG}))
    assert rows(*tmp_path.iterdir()) == (1, {"a.py": "AC", "b.py": "WA"})


def test_a_folder_of_notes_is_no_class(tmp_path):
    (tmp_path / "notes.txt").touch()
    result = call("grade", tmp_path, *QUICK)
    assert (result.returncode, "expected programs in it" in result.stderr) == (2, True)
