"""Watches and ends the processes that another program starts.

All but `kill_group` need /proc, and find nothing on a system without it.
"""

import os
import signal
from collections.abc import Iterator
from contextlib import suppress
from glob import glob
from itertools import islice
from typing import NamedTuple

MOST_SWEEPS = 100  # for strays, which may fork while they are being killed

# Places among the fields of /proc/PID/stat, counted from the one after the program's name.
_STATE = 0
_CPU_TICKS = slice(11, 15)  # user and system time: its own, and that of its finished children
_RESIDENT_PAGES = 21
_BUSY_STATES = (b"R", b"D")  # running or ready to run, and waiting for a disk


class Usage(NamedTuple):
    """What a process and all those under it use."""

    processes: int
    seconds: float  # of CPU
    memory: int  # bytes
    stack: int  # bytes, in the largest of the processes' main stacks
    is_busy: bool  # whether any thread runs, or would if it could


def measure(pid: int, most_processes: int) -> Usage:
    """Returns the usage of a process and its descendants, of which it looks at only so many."""
    family = list(islice(_family(pid), most_processes))
    ticks = 0
    pages = 0
    memory_files: dict[int, int] = {}  # by inode, so that a shared one counts once
    is_busy = False
    for member in family:
        if fields := _stat_fields(f"/proc/{member}"):
            ticks += sum(int(field) for field in fields[_CPU_TICKS])
            pages += int(fields[_RESIDENT_PAGES])
        is_busy = is_busy or _has_busy_thread(member)
        memory_files.update(_memory_files(member))
    return Usage(
        processes=len(family),
        seconds=ticks / os.sysconf("SC_CLK_TCK"),
        memory=pages * os.sysconf("SC_PAGESIZE") + sum(memory_files.values()),
        stack=max(map(_stack_size, family)),
        is_busy=is_busy,
    )


def _family(ancestor: int) -> Iterator[int]:
    """Yields the id of a process, and those of all its descendants."""
    waiting = [ancestor]
    while waiting:
        pid = waiting.pop()
        yield pid
        for children in glob(f"/proc/{pid}/task/*/children"):
            waiting += [int(child) for child in _read(children).split()]


def _has_busy_thread(pid: int) -> bool:
    for thread in glob(f"/proc/{pid}/task/*"):
        fields = _stat_fields(thread)
        if fields and fields[_STATE] in _BUSY_STATES:
            return True
    return False


def _stack_size(pid: int) -> int:
    """Returns the bytes that a process's main stack has grown to, or 0 if it has ended."""
    for line in _read(f"/proc/{pid}/status").splitlines():
        if line.startswith(b"VmStk:"):
            return int(line.split()[1]) << 10
    return 0


def _stat_fields(proc_folder: str) -> list[bytes]:
    """Returns the fields of a process's or a thread's `stat`, or none if it has ended.

    They start after the program's name, which is in brackets and may hold anything.
    """
    _, _, after_name = _read(f"{proc_folder}/stat").rpartition(b")")
    return after_name.split()


def _memory_files(pid: int) -> dict[int, int]:
    """Returns the bytes in each file from `memfd_create` that a process has open, by inode.

    Such a file takes memory, but counts among the pages of no process.
    """
    sizes = {}
    for descriptor in glob(f"/proc/{pid}/fd/*"):
        with suppress(OSError):
            if os.readlink(descriptor).startswith("/memfd:"):
                status = os.stat(descriptor)
                sizes[status.st_ino] = 512 * status.st_blocks
    return sizes


def kill_group(pid: int) -> None:
    """Ends every process in the group that `pid` leads, if any is left."""
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)


def kill_strays(folder: str) -> None:
    """Ends every process that works in the folder, or has it as TMPDIR, whatever its group."""
    for _ in range(MOST_SWEEPS):
        pids = [int(os.path.basename(path)) for path in glob("/proc/[0-9]*")]
        strays = [pid for pid in pids if _uses_folder(pid, folder)]
        if not strays:
            return
        for pid in strays:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)


def _uses_folder(pid: int, folder: str) -> bool:
    """Whether a process's working folder or its TMPDIR is that folder, or lies under it."""
    with suppress(OSError):
        working_folder = os.readlink(f"/proc/{pid}/cwd")
        if f"{working_folder}/".startswith(f"{folder}/"):
            return True
    # With a slash to end each variable, one search finds both the folder and any under it.
    variables = _read(f"/proc/{pid}/environ").replace(b"\0", b"/")
    return os.fsencode(f"TMPDIR={folder}/") in variables


def _read(path: str) -> bytes:
    """Returns a file of /proc, or nothing if its process has ended or is another user's."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""
