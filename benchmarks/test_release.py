"""This tree against a build of an earlier release, in the same run."""

import shlex

import inputs
import pytest
from programs import FAST, PYTHON, ROOT, build_commit, quoted

RELEASE = "2efe5a7"
SAMPLE = quoted(ROOT / "tests/cases/sample.in")
COMMANDS = {
    "four suits": ("four", "-j 1", 1.4),
    "CRLF, trailing spaces": ("crlf", "-j 1", 1.4),
    "two threads": ("four", "-j 2", 1.3),
    "one suit": ("one", "-j 1", 1.4),
    "mixed suit counts": ("mixed", "-j 1", 1.15),
    "baseline backend": ("four", "-j 1 --backend baseline", 1),
    "with details": ("four", "-j 1 --details", 1),
}
SET_UP = """
import fastsolitario as fs
deals = fs.generate(500)
lists, lines = list(map(list, deals)), deals.to_text().splitlines()[1::2]
"""
# Each runs for long enough that start-up is a small part.
CALLS = {
    "wins on a list": ("for cards in lists * 400: fs.wins(cards)", 10),
    "wins on text": ("for line in lines * 600: fs.wins(line)", 10),
    "judge_text on a deal": ("for line in lines * 60: fs.judge_text(f'4 {line} 0')", 8),
    "judge_array on a deal": ("for cards in lists * 60: fs.judge_array([cards])", 8),
    "Deals.to_text": ("for _ in range(4000): deals.to_text()", 10),
    "generate": ("for _ in range(10): fs.generate(10**6, threads=1)", 1.5),
}


@pytest.fixture(scope="module")
def released():
    """The folder of that release's programs."""
    folder = build_commit(RELEASE)
    assert folder, f"this clone lacks commit {RELEASE}"
    return quoted(folder / ".venv/bin")


@pytest.mark.parametrize("name", COMMANDS)
def test_command(name, released, race, size):
    kind, options, target = COMMANDS[name]
    made = inputs.make(kind, size)
    ours, theirs = (f"{at} {options} {made.name}" for at in (FAST, f"{released}/fastsolitario"))
    digest = None if "--details" in options else made.digest
    race(name, ours, theirs, RELEASE, made, digest=digest, target=target, rounds=3)


def test_start_up(released, race):
    ours, theirs = (f"exec {at} {SAMPLE}" for at in (FAST, f"{released}/fastsolitario"))
    race("start-up", ours, theirs, RELEASE, target=1.2, rounds=20)


@pytest.mark.parametrize("name", CALLS)
def test_call(name, released, race):
    script, target = CALLS[name]
    arguments = f"-c {shlex.quote(SET_UP + script)}"
    race(name, f"{PYTHON} {arguments}", f"{released}/python {arguments}", RELEASE, target=target)
