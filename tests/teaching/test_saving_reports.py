"""The folder of `grade --save`: what is put there, and what is never lost from it."""

import os
import signal

import pytest
from graded import PYTHON, QUICK, UNLESS_CONFINED, as_bytes, call, grade, saved_in
from packing import make
from processes import start
from support import SAMPLE, posix, wait_until

from fastsolitario.teaching.grader import Grader
from fastsolitario.teaching.report_folder import RECORD

pytestmark = posix

WRONG = "print('GANA')"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_refused(folder, *arguments, because):
    """The run ends with code 2 before any program is graded, and changes no file."""
    before = contents(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Grader, "grade", lambda *_: pytest.fail("it was graded"))
        result = call("grade", *arguments)
    assert (result.returncode, result.stdout, because in result.stderr) == (2, "", True)
    assert contents(folder) == before


def test_reports_follow_the_latest_submission(tmp_path):
    make(tmp_path / "kept", "folder", {"other.py.txt": b"?"})
    for source, saved in [(WRONG, ["a.py.in", "a.py.txt"]), ("?", ["a.py.txt"]), (PYTHON, [])]:
        (tmp_path / "a.py").write_text(source)
        grade(tmp_path / "a.py", *QUICK, "--save", tmp_path / "kept")
        assert saved_in(tmp_path / "kept") == [*saved, "other.py.txt"]


@pytest.mark.parametrize("source", [WRONG, PYTHON], ids=["wrong", "right"])
@pytest.mark.parametrize("name", ["a.py.txt", "a.py.in", RECORD])
def test_another_file_is_never_lost(name, source, tmp_path):
    make(tmp_path, "folder", as_bytes({"a.py": source, name: "a.py: my notes"}))
    assert_refused(tmp_path, tmp_path, *QUICK, "--save", tmp_path, because=f"{name}: --save needs")


@pytest.mark.parametrize("change", ["edited", "link", "test"])
def test_a_saved_file_that_is_now_the_users(change, tmp_path):
    (tmp_path / "a.py").write_text(WRONG)
    arguments = [tmp_path / "a.py", "--save", tmp_path / "kept", *QUICK]
    grade(*arguments)
    report = tmp_path / "kept/a.py.txt"
    if change == "edited":
        report.write_text(report.read_text() + "Come and see me.")
    elif change == "link":
        report.symlink_to(report.rename(tmp_path / "elsewhere"))
    else:
        arguments.append(tmp_path / "kept/a.py.in")
    because = {"edited": "has changed", "link": "did not write", "test": "one of the tests"}
    assert_refused(tmp_path, *arguments, because=because[change])


def test_a_test_with_a_needed_name_is_kept(tmp_path):
    make(tmp_path, "folder", as_bytes({"a.py": PYTHON, "a.py.in": SAMPLE}))
    arguments = tmp_path / "a.py", "--tests", tmp_path / "a.py.in", "--save", tmp_path
    assert_refused(tmp_path, *arguments, because="a.py.in")


@pytest.mark.parametrize("place", [".", "kept"])
def test_saved_reports_are_no_submissions(place, tmp_path):
    make(tmp_path, "folder", as_bytes({"a.py": WRONG}))
    (tmp_path / place).mkdir(exist_ok=True)
    for _ in range(2):
        assert list(grade(tmp_path, *QUICK, "--save", tmp_path / place)[1]) == ["a.py"]


def test_a_students_folder_is_graded_even_if_reports_go_there(tmp_path):
    make(tmp_path, "folder", as_bytes({"ana/a.py.txt": PYTHON, "luis.py": PYTHON}))
    assert list(grade(tmp_path, *QUICK, "--save", tmp_path / "ana")[1]) == ["ana", "luis.py"]


def test_no_two_programs_share_a_report(tmp_path):
    names = ["a/b/m.py", "a-b/m.py", f"1{'x' * 220}.py", f"2{'x' * 220}.py"]
    make(tmp_path, "folder", as_bytes(dict.fromkeys(names, "?")))
    grade(*(tmp_path / name for name in names), *QUICK, "--save", tmp_path / "kept")
    saved = saved_in(tmp_path / "kept")
    assert (saved[:2], len(saved)) == (["a-b-m.py-2.txt", "a-b-m.py.txt"], 4)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "kill"])
def test_a_run_that_is_stopped_keeps_its_finished_reports(stop, tmp_path):
    slow = "import time; time.sleep(999)"
    make(tmp_path / "c", "folder", as_bytes({"a.py": slow, "b.py": "?"}))
    options = *QUICK, "--save", tmp_path / "kept"
    with start(
        "grade", *UNLESS_CONFINED, tmp_path / "c", "-j2", "--time-limit=500", *options
    ) as run:
        wait_until((tmp_path / "kept/b.py.txt").exists)
        run.send_signal(stop)
        assert run.wait(30) == 128 + stop
    assert saved_in(tmp_path / "kept") == ["b.py.txt"]
    assert "compile error" in (tmp_path / "kept/b.py.txt").read_text()
    (tmp_path / "c/b.py").write_text(PYTHON)
    assert grade(tmp_path / "c/b.py", *options)[0] == 0
    assert os.listdir(tmp_path / "kept") == [RECORD]
