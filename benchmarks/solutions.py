"""Someone else's solution: finds how to run it, checks it, and sizes its input."""

import json
import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import inputs
from programs import FAST, WORK, command_for, output, quoted

SOURCES = (".c", ".cpp", ".cc", ".cxx", ".py")
SHARES = (1000, 100, 10, 1)
PATIENCE = 25  # seconds that a run on the next share may be expected to take
FIRST_SIZE, FIRST_LIMIT = 100_000, 10  # bytes of deals of every size, and seconds for them
MOST_BLOCKS = 1 << 19  # of a file, so that endless output does not fill the disk
OUTPUT = WORK / "solution.out"


class Rejected(Exception):
    """The solution cannot be timed. The message is for its author."""


def prepare(solution, size):
    """A shell command for it, and the input of that size; or less, if it would take too long.

    `solution` is a source file, an executable or a shell command.
    """
    command = _command(solution)
    _check(command, inputs.make("mixed", FIRST_SIZE), FIRST_LIMIT)
    for share in SHARES:
        made = inputs.make("four", max(size // share, 1000))
        if 10 * _check(command, made, 2 * PATIENCE) > PATIENCE:
            break
    return command, made


def _command(solution):
    if os.path.isfile(solution):
        path = Path(solution).absolute()
        try:
            solution = command_for(path, "solution") if path.suffix in SOURCES else quoted(path)
        except (OSError, subprocess.CalledProcessError):
            raise Rejected("It could not be compiled.") from None
    return f"(cd {quoted(os.getcwd())} && {solution})"


def _check(command, made, limit):
    """Runs it, and returns the seconds that it took to be right."""
    start, line = time.perf_counter(), f"ulimit -f {MOST_BLOCKS}; {command} < {made.name}"
    with (
        OUTPUT.open("wb") as file,
        subprocess.Popen(line, shell=True, cwd=WORK, stdout=file, start_new_session=True) as run,
    ):
        try:
            run.wait(limit)
        except subprocess.TimeoutExpired:
            raise Rejected(f"It was still running after {limit} s on {_path(made)}.") from None
        finally:
            with suppress(OSError):
                os.killpg(run.pid, signal.SIGKILL)
    taken = time.perf_counter() - start
    if run.returncode in (126, 127):  # the shell has said why
        raise Rejected("It could not be started. Name an executable, a source or a command.")
    crash = [f"It exited with code {run.returncode} on {_path(made)}."] if run.returncode else []
    if faults := crash + _faults(made):
        raise Rejected("\n".join(faults))
    return taken


def _faults(made):
    """Lines that show the first wrong deal of its output, if there is one."""
    graded = json.loads(output(f"{FAST} check {made.name} {OUTPUT.name} --json; true"))["outputs"][
        0
    ]
    if graded["accepted"]:
        return []
    if not (deal := graded["first_wrong_deal"]):
        extra = f"It printed '{graded['first_extra']}' after its last verdict on {_path(made)}."
        return [f"Its output is unreadable: {graded['error']}." if graded["error"] else extra]
    text = output(f"{FAST} explain {made.name} --deal {deal} --extract").decode()
    found = "nothing" if graded["found"] is None else f"'{graded['found']}'"
    return [
        f"Its first wrong verdict is for deal {deal} of {_path(made)}:\n",
        *(f"    {line}" for line in text.splitlines()[:2]),
        f"\nThe verdict is {graded['expected']}, but it printed {found}.",
        *filter(None, [graded["mistake"]]),
        f"To see the game: {FAST} explain {quoted(_path(made))} --deal {deal}",
    ]


def _path(made):
    return os.path.relpath(WORK / made.name)
