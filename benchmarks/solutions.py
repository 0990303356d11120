"""Someone else's solution: finds how to run it, checks it, and sizes its input."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import inputs
from programs import FAST, WORK, output, quoted

from fastsolitario import InputError
from fastsolitario.files.packing import write_files
from fastsolitario.grading.building import Builder
from fastsolitario.grading.languages import DoesNotBuild, language_of
from fastsolitario.grading.sandbox import Limits, open_sandbox
from fastsolitario.grading.submissions import find_submissions

LIMITS = Limits(seconds=10, memory=4 << 30)
SHARES = (1000, 100, 10, 1)
PATIENCE = 25  # seconds that a run on the next share may be expected to take
FIRST_SIZE, FIRST_LIMIT = 100_000, 10  # bytes of deals of every size, and seconds for them
MOST_BLOCKS = 1 << 19  # of a file, so that endless output does not fill the disk
OUTPUT = WORK / "solution.out"
GRADE = f"\nTo find the smallest input that does so: {FAST} grade PROGRAM"


class Rejected(Exception):
    """The solution cannot be timed. The message is for its author."""


def prepare(solution, size):
    """A shell command for it, and the input of that size; or less, if it would take too long.

    `solution` is a source file, an executable or a shell command.
    """
    command = f"(cd {quoted(os.getcwd())} && exec sh -c {quoted(_command(solution))})"
    start_up = _check(command, inputs.make("mixed", FIRST_SIZE), FIRST_LIMIT)
    for share in SHARES:
        made = inputs.make("four", max(size // share, 1000))
        if start_up + 10 * (_check(command, made, 2 * PATIENCE) - start_up) > PATIENCE:
            break
    return command, made


def _command(solution):
    """A source is built as `grade` builds it, but with -O3."""
    if not os.path.isfile(path := os.path.expanduser(solution)):
        return solution
    has_interpreter = os.access(path, os.X_OK) and Path(path).read_bytes()[:2] == b"#!"
    if has_interpreter or not language_of(path):
        return quoted(Path(path).absolute())
    shutil.rmtree(folder := WORK.resolve() / "solution", ignore_errors=True)
    with open_sandbox([]) as sandbox, ExitStack() as stack:
        try:
            write_files(folder, files := find_submissions(path, stack)[0].gather())
            return shlex.join(Builder(sandbox, LIMITS, ["-O3"]).build(files, folder).command.words)
        except (DoesNotBuild, InputError, OSError) as error:
            raise Rejected(f"It could not be compiled.\n{error}") from None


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
            reason = f"It was still running after {limit} s on {_path(made)}."
            raise Rejected(reason + GRADE) from None
        finally:
            with suppress(OSError):
                os.killpg(run.pid, signal.SIGKILL)
    taken = time.perf_counter() - start
    if run.returncode in (126, 127):  # the shell has said why
        kinds = "an executable, a C, C++, Java or Python source, or a command"
        raise Rejected(f"It could not be started. Name {kinds}.")
    if run.returncode:  # it may have lost what it had buffered, so its output blames no deal
        raise Rejected(f"It exited with code {run.returncode} on {_path(made)}.{GRADE}")
    if faults := _faults(made):
        raise Rejected("\n".join(faults))
    return taken


def _faults(made):
    """Lines that show the first wrong deal of its output, if there is one."""
    printed = output(f"{FAST} check {made.name} {OUTPUT.name} --json; true")
    (graded,) = json.loads(printed)["outputs"]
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
