"""Runs other people's code: in a fresh folder, within limits, and with nothing left behind.

A run gets none of the user's environment variables. Time is CPU time, so waiting for a CPU costs
nothing. Memory is limited in what is reserved as well as in what is used, so a large static array
counts in full, which it does not on DOMjudge. The limits on memory in use and on processes need
/proc, which macOS lacks.
"""

from __future__ import annotations

import os
import selectors
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from math import ceil
from pathlib import Path
from typing import Literal, NamedTuple

from ..system.signals import OnSignal
from . import processes
from .bubblewrap import Bubblewrap

MOST_PROCESSES = 64
LARGEST_FILE = 1 << 28
FIXED_STACK = 1 << 26  # bytes, for a program whose addresses cannot be limited
KEPT_ERRORS = 1 << 15  # bytes from each end of what a program writes to stderr
TICK = 0.02  # seconds between looks at a program's processes
SYSTEM_PATH = f"/usr/local/bin{os.pathsep}{os.defpath}"
SIGNALLED = 128  # as in a shell, a signal's number is added to this to make an exit code

# A script that sets limits and runs a command. The shell stays as the command's parent, since a
# namespace's first process ignores signals. Its own stderr is discarded, or it would report them.
_LIMITED = """
exec 3>&2 2>/dev/null
ulimit -c 0
ulimit -t $1                             # seconds of CPU
ulimit -f $2                             # blocks of a file
ulimit -v $3                             # KiB of addresses
ulimit -s $4 || ulimit -s $(ulimit -Hs)  # KiB of stack
shift 4
(exec "$@" 2>&3 3>&-)
exit
"""

Resource = Literal["time", "memory", "output", "processes"]


class Command(NamedTuple):
    """A program with its arguments, and what it needs from the sandbox."""

    words: Sequence[str]
    readable: Sequence[Path] = ()  # files and folders that it needs, besides the system's
    reserves_addresses: bool = False  # as Java does, far past the memory that it uses
    variables: Mapping[str, str] = {}  # to add to its environment


class Limits(NamedTuple):
    """What one run may use."""

    seconds: float  # of CPU
    memory: int  # bytes
    output: int = 1 << 23  # bytes
    spare_addresses: int = 0  # bytes that it may reserve, but not use, on top of `memory`

    @property
    def waiting(self) -> float:
        """The seconds for which a program may sleep, or wait for something other than a CPU."""
        return 2 * self.seconds + 1


class Run(NamedTuple):
    """What a command wrote and used, and how it ended."""

    output: bytes
    errors: bytes
    code: int  # the exit code; for a signal, `SIGNALLED` plus its number
    seconds: float  # of CPU
    exceeded: Resource | None  # the limit that it went over
    waited: float = 0  # seconds
    stack: int = 0  # the most bytes that its stack was seen to take

    @property
    def effort(self) -> float:
        """The seconds that the run took, with waiting weighed as the limits weigh it."""
        return self.seconds + self.waited / 2


class Sandbox:
    """Runs commands in folders under `root`, for any number of threads. `open_sandbox` makes one.

    bubblewrap: what confines them. With None, they run with the user's rights.
    """

    def __init__(self, root: Path, bubblewrap: Bubblewrap | None) -> None:
        self.root = root
        self.is_closed = False
        self._running: set[int] = set()  # the ids of process groups
        self._bubblewrap = bubblewrap

    @contextmanager
    def folder(self) -> Iterator[Path]:
        """Gives an empty folder, and removes it afterwards."""
        path = Path(tempfile.mkdtemp(dir=self.root))
        try:
            yield path
        finally:
            _remove(path)

    def run(
        self, command: Command, limits: Limits, text: bytes = b"", folder: Path | None = None
    ) -> Run:
        """Runs a command in `folder`, or in a fresh one, with the text as its standard input."""
        if self.is_closed:
            raise InterruptedError("grading has stopped")
        with (
            self.folder() as fresh,
            self.folder() as shared_memory,
            tempfile.TemporaryFile(dir=self.root) as stdin,
        ):
            folder = folder or fresh
            stdin.write(text)
            stdin.seek(0)
            with subprocess.Popen(
                self._words(command, limits, folder, shared_memory),
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=_environment(command, folder),
                start_new_session=True,
            ) as process:
                self._running.add(process.pid)
                try:
                    return _Watch(process, limits).to_the_end()
                finally:
                    processes.kill_group(process.pid)
                    self._running.discard(process.pid)
                    if not self._bubblewrap:  # otherwise they end with their namespace
                        processes.kill_strays(str(folder))

    def close(self) -> None:
        """Ends every program that is running, and removes every folder."""
        self.is_closed = True
        for pid in list(self._running):
            processes.kill_group(pid)
        processes.kill_strays(str(self.root))
        _remove(self.root)

    def _words(
        self, command: Command, limits: Limits, folder: Path, shared_memory: Path
    ) -> list[str]:
        """Returns the command, inside a shell that sets its limits, inside any bubblewrap."""
        limited = ["/bin/sh", "-c", _LIMITED, "sh", *_ulimits(command, limits), *command.words]
        if self._bubblewrap:
            return self._bubblewrap.prefix(folder, shared_memory, command.readable) + limited
        return limited


@contextmanager
def open_sandbox(hidden: Iterable[str | Path], *, confines: bool = True) -> Iterator[Sandbox]:
    """Gives a sandbox that hides those paths. It is closed afterwards, or on a signal.

    confines: if false, nothing is hidden. If true, nothing runs without a working bubblewrap.
    """
    bubblewrap = Bubblewrap(hidden) if confines else None
    root = tempfile.mkdtemp(prefix="fastsolitario-", dir=_place_for_programs())
    sandbox = Sandbox(Path(root).resolve(), bubblewrap)
    with OnSignal(sandbox.close), closing(sandbox):
        yield sandbox


def _place_for_programs() -> str | None:
    """Returns a folder in which programs can be both written and run, if there is one."""
    no_exec = getattr(os, "ST_NOEXEC", 0)
    for folder in (tempfile.gettempdir(), "/tmp", "/var/tmp", os.path.expanduser("~")):
        if os.access(folder, os.W_OK) and not os.statvfs(folder).f_flag & no_exec:
            return folder
    return None


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):  # a program may lock its folders, or nest thousands
        script = 'chmod -R u+rwx "$0"; rm -rf "$0"'
        subprocess.run(["/bin/sh", "-c", script, folder], env={}, stderr=subprocess.DEVNULL)


def _ulimits(command: Command, limits: Limits) -> list[str]:
    """Returns the four limits that `_LIMITED` takes as its first arguments."""
    seconds = str(ceil(limits.seconds) + 1)
    blocks = str(LARGEST_FILE // 512)
    if command.reserves_addresses:
        addresses = "unlimited"
        stack = str(FIXED_STACK // 1024)
    else:
        addresses = str((limits.memory + limits.spare_addresses) // 1024)
        stack = "unlimited"  # with a figure here, each new thread would reserve that much
    return [seconds, blocks, addresses, stack]


def _environment(command: Command, folder: Path) -> dict[str, str]:
    """Returns a command's environment. It has none of the user's, which may hold secrets."""
    tools = dict.fromkeys(
        str(path.parent) for path in command.readable if path.parent.name == "bin"
    )
    return {
        "PATH": os.pathsep.join([*tools, SYSTEM_PATH]),
        "HOME": str(folder),
        "TMPDIR": str(folder),
        "LANG": "C.UTF-8",
        **command.variables,
    }


class _Watch:
    """Takes what a process writes, and keeps count of what it uses."""

    def __init__(self, process: subprocess.Popen[bytes], limits: Limits) -> None:
        self.process = process
        self.limits = limits
        self.output = bytearray()
        self.errors = bytearray()
        self.seconds = 0.0
        self.waited = 0.0
        self.stack = 0
        self.began = time.monotonic()
        self.last_look = self.began

    def to_the_end(self) -> Run:
        """Returns once the process has ended or gone over a limit. The caller must then kill it."""
        assert self.process.stdout
        assert self.process.stderr
        with selectors.DefaultSelector() as pipes:
            pipes.register(self.process.stdout, selectors.EVENT_READ, self.output)
            pipes.register(self.process.stderr, selectors.EVENT_READ, self.errors)
            while True:
                has_ended = self._has_ended()
                has_read = self._read(pipes, has_ended)
                exceeded = self._exceeded()
                if exceeded or (has_ended and not has_read):
                    break
        return Run(
            output=bytes(self.output),
            errors=bytes(self.errors),
            code=self.process.returncode or 0,
            seconds=self.seconds,
            exceeded=exceeded,
            waited=self.waited,
            stack=self.stack,
        )

    def _read(self, pipes: selectors.BaseSelector, has_ended: bool) -> bool:
        """Waits briefly for the pipes, and reads from them. Returns whether either was ready."""
        if has_ended:
            timeout = 0.0
        elif pipes.get_map():
            timeout = TICK
        else:  # both are closed, so the process is probably about to end
            timeout = TICK / 20
        ready = pipes.select(timeout)
        for pipe, _ in ready:
            if chunk := os.read(pipe.fd, 1 << 16):
                pipe.data.extend(chunk)  # the buffer that it was registered with
            else:
                pipes.unregister(pipe.fileobj)
        del self.errors[KEPT_ERRORS:-KEPT_ERRORS]
        return bool(ready)

    def _has_ended(self) -> bool:
        """Whether the process has ended. If it just has, its exit code and its time are noted."""
        if self.process.returncode is not None:
            return True
        pid, status, used = os.wait4(self.process.pid, os.WNOHANG)
        if not pid:
            return False
        code = os.waitstatus_to_exitcode(status)  # for a signal, minus its number
        self.process.returncode = code if code >= 0 else SIGNALLED - code
        self.seconds = max(self.seconds, used.ru_utime + used.ru_stime)
        processes.kill_group(pid)  # a child may still hold the pipes
        return True

    def _exceeded(self) -> Resource | None:
        """Returns the limit that the process has gone over, if any."""
        if len(self.output) > self.limits.output:
            return "output"
        now = time.monotonic()
        if now - self.last_look > TICK:
            used = self._look(now)
            if used.processes > MOST_PROCESSES:
                return "processes"
            if used.memory > self.limits.memory:
                return "memory"
        if self.seconds > self.limits.seconds or self.waited > self.limits.waiting:
            return "time"
        # A process that always seems busy, but never gets a CPU, must also end some day.
        if now - self.began > 100 * self.limits.waiting:
            return "time"
        return None

    def _look(self, now: float) -> processes.Usage:
        """Returns what the process and its children use, and brings both times up to date."""
        used = processes.measure(self.process.pid, MOST_PROCESSES + 1)
        if not used.is_busy:
            # After a long gap, the grader was the one held up, so the look tells little.
            self.waited += min(now - self.last_look, 5 * TICK)
        self.seconds = max(self.seconds, used.seconds)
        self.stack = max(self.stack, used.stack)
        self.last_look = now
        return used
