"""`grade --tests`: which inputs a program gets, and the answers that lie beside them."""

import gzip

import pytest
from graded import PYTHON, QUICK, call, grade
from packing import make
from support import SAMPLE, SAMPLE_OUT, posix

pytestmark = posix


@pytest.fixture
def program(tmp_path):
    (tmp_path / "a.py").write_text(PYTHON)
    return tmp_path / "a.py"


def test_the_option_may_be_repeated(program, tmp_path):
    make(tmp_path / "t", "folder", {"1.in": SAMPLE, "2.in": SAMPLE})
    code, reports = grade(program, "--tests", tmp_path / "t", *QUICK)
    assert (code, reports["a.py"]["passed"], reports["a.py"]["tests"]) == (0, 3, 3)


def test_concatenated_inputs_are_one_test(tmp_path):
    (tmp_path / "a.py").write_text(f"print({(SAMPLE_OUT * 2).decode()!r})")
    make(tmp_path, "folder", {"two.in": SAMPLE * 2, "two.ans": SAMPLE_OUT * 2})
    arguments = tmp_path / "a.py", "--tests", tmp_path / "two.in"
    refused = call("grade", *arguments)
    assert (refused.returncode, refused.stdout, "--concatenated" in refused.stderr) == (1, "", True)
    code, reports = grade(*arguments, "--concatenated")
    assert (code, reports["a.py"]["tests"]) == (0, 1)


@pytest.mark.parametrize("kind", ["file", "folder", "zip", "tar:gz"])
def test_answers_must_agree(kind, program, tmp_path):
    def graded(answers):
        files = {"d/1.ans": answers, "d/1.in.gz": gzip.compress(SAMPLE), "2.in": SAMPLE}
        make(tmp_path / "t", "folder" if kind == "file" else kind, files)
        tests = tmp_path / ("t/d/1.in.gz" if kind == "file" else "t")
        return call("grade", program, "--tests", tests)

    assert graded(SAMPLE_OUT.replace(b"\n", b"\r\n")).returncode == 0
    for answers, words in [
        (b"PIERDE PIERDE GANA", "t/d/1.ans: deal 2: expected GANA, found 'PIERDE'"),
        (b"PIERDE GANA", "deal 3: expected GANA, found nothing"),
        (SAMPLE_OUT * 2, "expected 3 verdicts, found more"),
    ]:
        result = graded(answers)
        assert (result.returncode, result.stdout) == (2, "")
        assert words in result.stderr
        assert "--draw, --passes or --ranks" in result.stderr


def test_a_package_for_other_rules(tmp_path):
    call("package", tmp_path, "--draw", 3)
    arguments = tmp_path / "submissions/accepted/solution.py", "--tests", tmp_path / "data"
    result = call("grade", *arguments)
    assert (result.returncode, result.stdout, "--draw" in result.stderr) == (2, "", True)
    assert grade(*arguments, "--draw", 3)[0] == 0
