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
from fastsolitario.teaching.building import Builder
from fastsolitario.teaching.languages import language_of
from fastsolitario.teaching.languages.interface import DoesNotBuild
from fastsolitario.teaching.packing import write_files
from fastsolitario.teaching.sandbox import Limits, open_sandbox
from fastsolitario.teaching.submissions import find_submissions

LIMITS = Limits(seconds=10, memory=4 << 30)
DIVISORS = (1000, 100, 10, 1)  # of the size that is wanted, for inputs that grow tenfold
PATIENCE = 25  # seconds that a run on the next of those may be expected to take
FIRST_SIZE = 100_000  # bytes in the first input, which has deals of every size
FIRST_LIMIT = 10  # seconds for that input
MOST_BLOCKS = 1 << 19  # of a file, so that endless output does not fill the disk
OUTPUT = WORK / "solution.out"
GRADE = f"\nTo find the smallest input that does so: {FAST} grade PROGRAM"


class Rejected(Exception):
    """The solution cannot be timed. The message is for its author."""


def prepare(solution, size):
    """Returns a shell command for a solution, and an input that the solution gets right.

    The input has `size` bytes, or fewer if that many would take too long. `solution` is a source
    file, an executable or a shell command. Raises `Rejected` if it is wrong or does not run.
    """
    command = f"(cd {quoted(os.getcwd())} && exec sh -c {quoted(_command(solution))})"
    start_up = _time_and_check(command, inputs.make("mixed", FIRST_SIZE), FIRST_LIMIT)
    for divisor in DIVISORS:
        made = inputs.make("four", max(size // divisor, 1000))
        seconds = _time_and_check(command, made, 2 * PATIENCE)
        expected_for_next = start_up + 10 * (seconds - start_up)
        if expected_for_next > PATIENCE:
            break
    return command, made


def _command(solution):
    """Returns the shell command that runs a solution, which is built first if it is a source."""
    path = os.path.expanduser(solution)
    if not os.path.isfile(path):
        return solution
    is_script = os.access(path, os.X_OK) and Path(path).read_bytes().startswith(b"#!")
    if is_script or not language_of(path):
        return quoted(Path(path).absolute())
    return _build(path)


def _build(path):
    """Builds a source as `grade` does, but with -O3, and returns the command that runs it."""
    folder = WORK.resolve() / "solution"
    shutil.rmtree(folder, ignore_errors=True)
    # It is timed with the user's rights, so nothing would be gained by confining its build.
    with open_sandbox([], confines=False) as sandbox, ExitStack() as stack:
        try:
            [submission] = find_submissions(path, stack)
            files = submission.gather()
            write_files(folder, files)
            program = Builder(sandbox, LIMITS, ["-O3"]).build(files, folder)
        except (DoesNotBuild, InputError, OSError) as error:
            raise Rejected(f"It could not be compiled.\n{error}") from None
    return shlex.join(program.command.words)


def _time_and_check(command, made, limit):
    """Returns the seconds that a command takes on an input. Raises `Rejected` if it is wrong."""
    start = time.perf_counter()
    code = _run(command, made, limit)
    seconds = time.perf_counter() - start
    if code in (126, 127):  # the shell has said why
        kinds = "an executable, a C, C++, Java or Python source, or a command"
        raise Rejected(f"It could not be started. Name {kinds}.")
    if code:  # it may have lost what it had buffered, so its output blames no deal
        raise Rejected(f"It exited with code {code} on {_path(made)}.{GRADE}")
    _check_output(made)
    return seconds


def _run(command, made, limit):
    """Runs a command on an input, for at most `limit` seconds, and returns its exit code."""
    line = f"ulimit -f {MOST_BLOCKS}; {command} < {made.name}"
    with (
        OUTPUT.open("wb") as file,
        subprocess.Popen(line, shell=True, cwd=WORK, stdout=file, start_new_session=True) as run,
    ):
        try:
            return run.wait(limit)
        except subprocess.TimeoutExpired:
            reason = f"It was still running after {limit} s on {_path(made)}."
            raise Rejected(reason + GRADE) from None
        finally:
            with suppress(OSError):
                os.killpg(run.pid, signal.SIGKILL)


def _check_output(made):
    """Raises `Rejected` unless `OUTPUT` holds just the verdicts of an input."""
    printed = output(f"{FAST} check {made.name} {OUTPUT.name} --json; true")
    [checked] = json.loads(printed)["outputs"]
    if checked["accepted"]:
        return
    if checked["first_wrong_deal"]:
        raise Rejected(_describe_wrong_deal(made, checked))
    if checked["error"]:
        raise Rejected(f"Its output is unreadable: {checked['error']}.")
    extra = checked["first_extra"]
    raise Rejected(f"It printed '{extra}' after its last verdict on {_path(made)}.")


def _describe_wrong_deal(made, checked):
    """Returns a message that shows the first wrong deal. `checked` is from `check --json`."""
    deal = checked["first_wrong_deal"]
    text = output(f"{FAST} explain {made.name} --deal {deal} --extract").decode()
    found = "nothing" if checked["found"] is None else f"'{checked['found']}'"
    lines = [f"Its first wrong verdict is for deal {deal} of {_path(made)}:", ""]
    lines += [f"    {line}" for line in text.splitlines()[:2]]
    lines += ["", f"The verdict is {checked['expected']}, but it printed {found}."]
    if checked["mistake"]:
        lines.append(checked["mistake"])
    lines.append(f"To see the game: {FAST} explain {quoted(_path(made))} --deal {deal}")
    return "\n".join(lines)


def _path(made):
    """Returns an input's path, as the user would type it."""
    return os.path.relpath(WORK / made.name)
