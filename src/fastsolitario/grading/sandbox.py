"""Runs other people's code: in a fresh folder, within limits, and with nothing left behind."""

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
from typing import NamedTuple

from ..system import processes
from ..system.signals import OnSignal
from .bubblewrap import Bubblewrap

MOST_PROCESSES = 64
LARGEST_FILE = 1 << 28
KEPT_ERRORS = 1 << 15  # bytes from each end of what a program writes to stderr
TICK = 0.02  # seconds between looks at its processes
# The arguments are seconds of CPU, blocks of a file, and KiB of address space and of stack. The
# shell stays, since a namespace's first process ignores signals, but it says nothing of them.
_LIMITED = """exec 3>&2 2>/dev/null
ulimit -c 0; ulimit -t $1; ulimit -f $2; ulimit -v $3; ulimit -s $4 || ulimit -s $(ulimit -Hs)
shift 4; (exec "$@" 2>&3 3>&-); exit
"""


class Command(NamedTuple):
    words: Sequence[str]
    readable: Sequence[Path] = ()  # folders that it needs, besides the system's
    reserves_addresses: bool = False  # as Java does, far past the memory that it uses
    variables: Mapping[str, str] = {}


class Limits(NamedTuple):
    seconds: float  # of CPU
    memory: int
    output: int = 1 << 23

    @property
    def waiting(self) -> float:
        """The seconds for which a program may sleep, or wait for something other than a CPU."""
        return 2 * self.seconds + 1


class Run(NamedTuple):
    output: bytes
    errors: bytes
    code: int  # for a signal, 128 and its number
    seconds: float  # of CPU
    exceeded: str | None  # "time", "memory", "output" or "processes"
    waited: float = 0

    @property
    def effort(self) -> float:
        """Its time, with waiting weighed as the limits weigh it."""
        return self.seconds + self.waited / 2


class Sandbox:
    def __init__(self, root: Path, hidden: Iterable[str | Path]) -> None:
        self.root = root
        self.is_closed = False
        self._running: set[int] = set()
        self._bubblewrap = Bubblewrap(hidden)
        with self.folder() as scratch:
            self.trouble = self._bubblewrap.trouble(scratch)
        self.confines = not self.trouble

    @contextmanager
    def folder(self) -> Iterator[Path]:
        path = Path(tempfile.mkdtemp(dir=self.root))
        try:
            yield path
        finally:
            _remove(path)

    def run(
        self, command: Command, limits: Limits, text: bytes = b"", folder: Path | None = None
    ) -> Run:
        """Runs it in `folder`, or in a fresh one, with the text as its standard input."""
        if self.is_closed:
            raise InterruptedError("grading has stopped")
        with self.folder() as fresh, tempfile.TemporaryFile(dir=self.root) as stdin:
            folder = folder or fresh
            stdin.write(text)
            stdin.seek(0)
            with subprocess.Popen(
                self._words(command, limits, folder),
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
                    if not self.confines:  # otherwise they end with their namespace
                        processes.kill_strays(str(folder))

    def close(self) -> None:
        self.is_closed = True
        for pid in list(self._running):
            processes.kill_group(pid)
        processes.kill_strays(str(self.root))
        _remove(self.root)

    def _words(self, command: Command, limits: Limits, folder: Path) -> list[str]:
        # With a figure for the stack, each new thread would reserve that much.
        space = (
            ("unlimited", 1 << 16)
            if command.reserves_addresses
            else (limits.memory >> 10, "unlimited")
        )
        numbers = ceil(limits.seconds) + 1, LARGEST_FILE >> 9, *space
        confined = self._bubblewrap.command(folder, command.readable) if self.confines else []
        return [*confined, "/bin/sh", "-c", _LIMITED, "sh", *map(str, numbers), *command.words]


@contextmanager
def open_sandbox(hidden: Iterable[str | Path]) -> Iterator[Sandbox]:
    places = tempfile.gettempdir(), "/tmp", "/var/tmp", os.path.expanduser("~")
    root = tempfile.mkdtemp(prefix="fastsolitario-", dir=next(filter(_can_run_in, places), None))
    sandbox = Sandbox(Path(root).resolve(), hidden)
    with OnSignal(sandbox.close), closing(sandbox):
        yield sandbox


def _can_run_in(folder: str) -> bool:
    no_exec = getattr(os, "ST_NOEXEC", 0)
    return os.access(folder, os.W_OK) and not os.statvfs(folder).f_flag & no_exec


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):  # a program may lock its folders, or nest thousands
        script = 'chmod -R u+rwx "$0"; rm -rf "$0"'
        subprocess.run(["/bin/sh", "-c", script, folder], env={}, stderr=subprocess.DEVNULL)


def _environment(command: Command, folder: Path) -> dict[str, str]:
    """None of the user's, which may hold secrets."""
    tools = [str(path / "bin") for path in command.readable]
    path = os.pathsep.join([*tools, "/usr/local/bin", os.defpath])
    own = {"PATH": path, "HOME": str(folder), "TMPDIR": str(folder), "LANG": "C.UTF-8"}
    return {**own, **command.variables}


class _Watch:
    """Takes what a process writes, and keeps count of what it uses."""

    def __init__(self, process: subprocess.Popen[bytes], limits: Limits) -> None:
        self.process, self.limits = process, limits
        self.output, self.errors = bytearray(), bytearray()
        self.began = self.looked = time.monotonic()
        self.seconds = self.waited = 0.0

    def to_the_end(self) -> Run:
        exceeded = None
        with selectors.DefaultSelector() as pipes:
            pipes.register(self.process.stdout or 0, selectors.EVENT_READ, self.output)
            pipes.register(self.process.stderr or 0, selectors.EVENT_READ, self.errors)
            while not exceeded:
                has_ended = self._has_ended()
                ready = pipes.select(0 if has_ended else TICK if pipes.get_map() else TICK / 20)
                for key, _ in ready:
                    key.data.extend(chunk := os.read(key.fd, 1 << 16))
                    if not chunk:
                        pipes.unregister(key.fileobj)
                del self.errors[KEPT_ERRORS:-KEPT_ERRORS]
                exceeded = self._excess()
                if has_ended and not ready:
                    break
        code = self.process.returncode or 0
        return Run(
            bytes(self.output), bytes(self.errors), code, self.seconds, exceeded, self.waited
        )

    def _has_ended(self) -> bool:
        if self.process.returncode is None:
            pid, status, used = os.wait4(self.process.pid, os.WNOHANG)
            if pid:
                code = os.waitstatus_to_exitcode(status)
                self.process.returncode = code if code >= 0 else 128 - code
                self.seconds = max(self.seconds, used.ru_utime + used.ru_stime)
                processes.kill_group(pid)  # a child may still hold the pipes
        return self.process.returncode is not None

    def _excess(self) -> str | None:
        now, limits = time.monotonic(), self.limits
        if len(self.output) > limits.output:
            return "output"
        if now - self.looked > TICK:
            used = processes.measure(self.process.pid, MOST_PROCESSES + 1)
            # After a long gap, this process was the one held up, so the look tells little.
            self.waited += 0 if used.is_busy else min(now - self.looked, 5 * TICK)
            self.seconds, self.looked = max(self.seconds, used.seconds), now
            if used.processes > MOST_PROCESSES:
                return "processes"
            if used.memory > limits.memory:
                return "memory"
        is_late = self.waited > limits.waiting or now - self.began > 100 * limits.waiting
        return "time" if is_late or self.seconds > limits.seconds else None
