"""`package`, by its own programs. `make check-package` asks problemtools."""

import os
import subprocess
import sys
import zipfile

import pytest
from graded import call, grade
from support import WIN, posix, run

import fastsolitario as fs
from fastsolitario.teaching import grader, packing
from fastsolitario.teaching.inquiry import Findings

RULES = {
    "": fs.Rules(),
    "--draw 3 --passes 4 --ranks 13": fs.Rules(3, 4, 13),
    "--draw 1": fs.Rules(1),
}


@pytest.fixture(scope="module", params=RULES)
def package(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package") / "solitario"
    result = call("package", folder, *request.param.split())
    is_constant = request.param == "--draw 1"
    assert (result.returncode, "answer is GANA" in result.stderr) == (0, is_constant)
    assert result.stderr.count("\n") == is_constant
    return folder, request.param.split(), RULES[request.param]


def validator_says(folder, text):
    command = [sys.executable, "-I", "-S", folder / "input_validators/validate.py"]
    return subprocess.run(command, input=text, capture_output=True).returncode


def test_the_data_is_valid_and_rightly_answered(package):
    folder, _, rules = package
    inputs = sorted(folder.glob("data/*/*.in"))
    assert {path.parent.name for path in inputs} == {"sample", "secret"}
    for path in inputs:
        assert validator_says(folder, path.read_bytes()) == 42
        assert path.with_suffix(".ans").read_text() == fs.judge_file(path, rules=rules).to_text()


def test_the_validator_refuses_every_change(package):
    folder, _, rules = package
    good = fs.generate(1, 1, rules=rules).to_text().encode()
    changed = [good[:at] + good[at + 1 :] for at in (0, 1, 3, 5, len(good) - 2, len(good) - 1)]
    others = (
        b"",
        good + b"\n",
        good.replace(b"7", b"6"),
        good.lower(),
        b"2" + good[1:],
        b"\xff" + good,
    )
    for text in (*changed, *others, good.replace(b"\n", b" \n", 2), good[:-2] * 3001 + b"0\n"):
        assert validator_says(folder, text) == 43, text


@posix
@pytest.mark.needs("c++")
def test_the_data_accepts_and_rejects_the_solutions(package, monkeypatch):
    monkeypatch.setattr(grader, "inquire", lambda *_, **__: Findings([], []))  # only results count
    folder, flags, _ = package
    kinds = [folder / "submissions" / kind for kind in ("accepted", "wrong_answer")]
    _, reports = grade(*kinds, "--tests", folder / "data", *flags)
    results = [report["result"] for report in reports.values()]
    assert results == ["AC", "AC", *["WA"] * max(len(results) - 2, 2)]


def test_the_statement_tells_the_rules(tmp_path):
    call("package", tmp_path, "--language", "en", "--draw", 3, "--passes", 4, "--ranks", 13)
    text = (tmp_path / "problem_statement/problem.en.tex").read_text()
    assert all(words in text for words in ("next 3 cards", "pass number 4", "13 cards", "7, 8, 9"))
    assert "They may be any of the four" in text


def test_a_folder_in_use_is_refused(tmp_path):
    (tmp_path / "mine").write_bytes(WIN)
    for target in (tmp_path, tmp_path / "mine"):
        assert run("package", target).returncode == 2
    assert os.listdir(tmp_path) == ["mine"]


def test_a_zip_has_what_domjudge_reads(tmp_path):
    assert run("package", tmp_path / "p.zip", "--passes", 1, "--ranks", 13).stderr == b""
    with zipfile.ZipFile(tmp_path / "p.zip") as archive:
        assert {"problem.yaml", "domjudge-problem.ini"} < set(archive.namelist())
        html, sample = archive.read("problem.html").decode(), archive.read("data/sample/1.in")
        assert archive.getinfo("input_validators/validate.py").external_attr >> 16 & 0o100
    assert all(words in html for words in ("<li>Pon las 2", "termina la partida", sample.decode()))
    assert "Pueden ser cualesquiera" in html
    assert not any(words in html for words in ("\\", "vuelta", "española"))
    assert run("package", tmp_path / "p.zip").returncode == 2


def test_the_newer_format(tmp_path):
    call("package", tmp_path, "--format", "2025-09", "--language", "en")
    assert "problem_format_version: 2025-09" in (tmp_path / "problem.yaml").read_text()
    assert (tmp_path / "statement/problem.en.tex").exists()
    check = [
        sys.executable,
        tmp_path / "answer_validators/answers.py",
        tmp_path / "data/sample/1.in",
    ]
    answers = b"GANA\nGANA\nPIERDE\n", b"GANA\n", b"GANA\nGANA\ngana\n"
    assert [subprocess.run(check, input=text).returncode for text in answers] == [42, 43, 43]


def test_a_zip_of_the_newer_format_holds_the_problems_folder(tmp_path):
    call("package", tmp_path / "solitario.zip", "--format", "2025-09")
    with zipfile.ZipFile(tmp_path / "solitario.zip") as archive:
        assert "solitario/problem.yaml" in archive.namelist()
        assert all(name.startswith("solitario/") for name in archive.namelist())


@pytest.mark.parametrize("folder", [".", "new/deeper"])
def test_a_failure_leaves_nothing_behind(folder, tmp_path):
    with pytest.raises(FileExistsError):
        packing.save_folder(str(tmp_path / folder), {"a/b": b"", "c": b"", "c/d": b""})
    assert os.listdir(tmp_path) == []
