"""Runs other people's code: in a fresh folder, within limits, and with nothing left behind."""

from __future__ import annotations

import os
import selectors
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice
from math import ceil
from pathlib import Path
from typing import NamedTuple

from ..system import processes
from ..system.signals import OnSignal

SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32")
# Of /etc, only what compilers and run-times need.
SETTINGS = ("alternatives", "ld.so*", "java*", "python3*", "localtime", "crypto-policies")
MOST_PROCESSES = 64
LARGEST_FILE = 1 << 28
KEPT_ERRORS = 4096  # bytes from each end of what a program writes to stderr
TICK = 0.02  # seconds between looks at its processes
# The arguments are seconds of CPU, blocks of a file, and KiB of address space and of stack.
_LIMITED = """{ ulimit -c 0; ulimit -t $1; ulimit -f $2; ulimit -v $3; ulimit -s $4; } 2>/dev/null
shift 4; exec "$@"
"""


class Command(NamedTuple):
    words: Sequence[str]
    readable: Sequence[Path] = ()  # folders that it needs, besides the system's
    reserves_addresses: bool = False  # as Java does, far past the memory that it uses


class Limits(NamedTuple):
    seconds: float
    memory: int
    output: int = 1 << 23


class Run(NamedTuple):
    output: bytes
    errors: bytes
    code: int
    seconds: float
    exceeded: str | None  # "time", "memory", "output" or "processes"


class Sandbox:
    def __init__(self, root: Path, hidden: Iterable[str]) -> None:
        self.root = root
        self.is_closed = False
        self._running: set[int] = set()
        self._bubblewrap = Bubblewrap(hidden)
        with self.folder() as scratch:
            self.confines = self._bubblewrap.works(scratch)

    @contextmanager
    def folder(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.root, ignore_cleanup_errors=True) as path:
            yield Path(path)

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
                    return _watch(process, limits)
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
        shutil.rmtree(self.root, ignore_errors=True)

    def _words(self, command: Command, limits: Limits, folder: Path) -> list[str]:
        kib = limits.memory >> 10
        space, stack = (
            ("unlimited", 8192) if command.reserves_addresses else (kib, min(kib // 4, 1 << 16))
        )
        numbers = ceil(4 * limits.seconds) + 1, LARGEST_FILE >> 9, space, stack
        confined = self._bubblewrap.command(folder, command.readable) if self.confines else []
        return [*confined, "/bin/sh", "-c", _LIMITED, "sh", *map(str, numbers), *command.words]


@contextmanager
def open_sandbox(hidden: Iterable[str]) -> Iterator[Sandbox]:
    sandbox = Sandbox(Path(tempfile.mkdtemp(prefix="fastsolitario-")).resolve(), hidden)
    with OnSignal(sandbox.close), closing(sandbox):
        yield sandbox


def _environment(command: Command, folder: Path) -> dict[str, str]:
    """None of the user's, which may hold secrets."""
    tools = [str(path / "bin") for path in command.readable]
    path = os.pathsep.join([*tools, "/usr/local/bin", os.defpath])
    return {"PATH": path, "HOME": str(folder), "TMPDIR": str(folder), "LANG": "C.UTF-8"}


def _watch(process: subprocess.Popen[bytes], limits: Limits) -> Run:
    output, errors, exceeded = bytearray(), bytearray(), None
    began = looked = time.monotonic()
    with selectors.DefaultSelector() as selector:
        for pipe, kept in ((process.stdout, output), (process.stderr, errors)):
            selector.register(pipe or 0, selectors.EVENT_READ, kept)
        while not exceeded:
            has_ended = process.poll() is not None
            ready = selector.select(0 if has_ended else TICK) if selector.get_map() else []
            if has_ended and not ready:
                break
            for key, _ in ready:
                key.data.extend(chunk := os.read(key.fd, 1 << 16))
                if not chunk:
                    selector.unregister(key.fileobj)
            if not selector.get_map():
                with suppress(subprocess.TimeoutExpired):
                    process.wait(TICK)
            del errors[KEPT_ERRORS:-KEPT_ERRORS]
            now = time.monotonic()
            if len(output) > limits.output:
                exceeded = "output"
            elif now - began > limits.seconds and process.poll() is None:
                exceeded = "time"
            elif has_ended:
                processes.kill_group(process.pid)  # a child may still hold the pipes
                exceeded = "time" if now - began > limits.seconds + 1 else None
            elif now - looked > TICK:
                looked, exceeded = now, _overuse(process.pid, limits)
    seconds = time.monotonic() - began
    return Run(bytes(output), bytes(errors), process.returncode or 0, seconds, exceeded)


def _overuse(pid: int, limits: Limits) -> str | None:
    family = list(islice(processes.family(pid), MOST_PROCESSES + 1))
    if len(family) > MOST_PROCESSES:
        return "processes"
    return "memory" if sum(map(processes.resident_bytes, family)) > limits.memory else None


class Bubblewrap:
    """`hidden` paths stay out of sight, even inside a folder that programs need."""

    def __init__(self, hidden: Iterable[str]) -> None:
        self.program = shutil.which("bwrap") or "bwrap"
        self.hidden = [Path(path).resolve() for path in hidden if os.path.exists(path)]

    def works(self, scratch: Path) -> bool:
        command = [*self.command(scratch, []), "/bin/sh", "-c", "true"]
        try:
            return subprocess.run(command, capture_output=True, timeout=20).returncode == 0
        except (OSError, subprocess.TimeoutExpired):
            return False

    def command(self, scratch: Path, readable: Iterable[Path]) -> list[str]:
        """What goes before a command, so that it may write only in `scratch`."""
        settings = (path for pattern in SETTINGS for path in Path("/etc").glob(pattern))
        roots = [*map(Path, SYSTEM), *settings, *readable]
        options: list[object] = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
        options += ["--proc", "/proc", "--dev", "/dev"]
        for root in roots:
            options += ["--ro-bind-try", root, root]
        locked: list[object] = ["/dev", "/"]
        for path in self.hidden:
            if any(root in path.parents for root in roots):
                options += ["--tmpfs", path] if path.is_dir() else ["--ro-bind", "/dev/null", path]
                locked += [path] * path.is_dir()
        options += ["--bind", scratch, scratch, "--chdir", scratch]
        for folder in locked:
            options += ["--remount-ro", folder]
        return [self.program, *map(str, options), "--"]
