"""What is saved, and the exit code, when one of a run's outputs fails or its reader goes away."""

import os
from pathlib import Path

import pytest
from support import SAMPLE, WIN, posix, run

pytestmark = posix

FAULTY = WIN + WIN.replace(b"7 E", b"8 E") + SAMPLE


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("good.in").write_bytes(SAMPLE)
    Path("bad.in").write_bytes(FAULTY)
    Path("titled.in").write_bytes(SAMPLE[:-2] + b"# note\n" + SAMPLE)
    Path("old").write_bytes(b"old")


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize("name", ["good.in", "bad.in"])
@pytest.mark.parametrize("options", ["--rejects old", "--rejects - -o old"])
def test_a_file_that_is_lost_with_a_pipe(name, options, closed_pipe):
    before = sorted(os.listdir())
    result = run(name, *options.split(), stdout=closed_pipe)
    message = b"fastsolitario: old: not saved, because the reader of <stdout> went away\n"
    assert (result.returncode, result.stderr) == (2, message)
    assert (sorted(os.listdir()), Path("old").read_bytes()) == (before, b"old")


def test_redirected_results_that_are_lost_with_a_pipe(closed_pipe):
    with open("out", "wb") as out:
        rejects = f"--rejects=/dev/fd/{closed_pipe}"
        assert run("good.in", rejects, stdout=out, pass_fds=[closed_pipe]).returncode == 2


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("good.in", 0),
        ("bad.in", 1),
        ("titled.in", 0),
        ("titled.in --strict", 1),
        ("good.in --rejects /dev/null", 0),
        ("bad.in --rejects /dev/null", 1),
        ("bad.in --rejects - -o /dev/null", 1),
        ("stats good.in", 0),
        ("stats bad.in --rejects r.csv", 1),
        ("validate bad.in", 1),
        ("generate 5", 0),
    ],
)
def test_a_closed_pipe_hides_no_fault(words, code, closed_pipe):
    assert run(*words.split(), stdout=closed_pipe).returncode == code


def test_the_faults_so_far_reach_a_reader_who_stays(closed_pipe):
    result = run("bad.in", "--rejects", "/dev/stderr", stdout=closed_pipe)
    assert (result.returncode, b"\nbad.in,2,4," in result.stderr) == (1, True)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    "words",
    [
        "bad.in -o old --rejects full.gz",
        "bad.in -o full.gz --rejects old",
        "stats bad.in --plot old.svg --rejects full.gz",
    ],
)
def test_an_output_that_fails_at_its_very_end_saves_neither(words):
    os.symlink("/dev/full", "full.gz")  # a short compressed text is first written as it ends
    before = sorted(os.listdir())
    result = run(*words.split())
    assert (result.returncode, b"full.gz: No space left" in result.stderr) == (2, True)
    assert (sorted(os.listdir()), Path("old").read_bytes()) == (before, b"old")
