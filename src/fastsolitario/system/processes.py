"""Watches and ends the processes that another program starts. Beyond one group, it needs /proc."""

import os
import signal
from collections.abc import Iterator
from contextlib import suppress
from glob import glob
from itertools import islice
from typing import NamedTuple


class Usage(NamedTuple):
    """Of a process and those under it. They are busy if a thread runs, or would if it could."""

    processes: int
    seconds: float  # of CPU
    memory: int
    is_busy: bool


def measure(pid: int, most_processes: int) -> Usage:
    family, ticks, pages, is_busy = list(islice(_family(pid), most_processes)), 0, 0, False
    unmapped: dict[int, int] = {}
    for member in family:
        if fields := _status(f"/proc/{member}"):
            ticks += sum(map(int, fields[11:15]))  # its own, and those of its finished children
            pages += int(fields[21])
        threads = glob(f"/proc/{member}/task/*")
        is_busy = is_busy or any(_status(one)[:1] in ([b"R"], [b"D"]) for one in threads)
        unmapped.update(_memory_files(member))
    memory = pages * os.sysconf("SC_PAGESIZE") + sum(unmapped.values())
    return Usage(len(family), ticks / os.sysconf("SC_CLK_TCK"), memory, is_busy)


def _family(pid: int) -> Iterator[int]:
    waiting = [pid]
    while waiting:
        yield (pid := waiting.pop())
        for children in glob(f"/proc/{pid}/task/*/children"):
            waiting += map(int, _read(children).split())


def _status(home: str) -> list[bytes]:
    """The fields after the name, which may hold anything."""
    return _read(f"{home}/stat").rpartition(b")")[2].split()


def _memory_files(pid: int) -> Iterator[tuple[int, int]]:
    """The inode and the size of each from `memfd_create`, which belongs to no process's memory."""
    for descriptor in glob(f"/proc/{pid}/fd/*"):
        with suppress(OSError):
            if os.readlink(descriptor).startswith("/memfd:"):
                status = os.stat(descriptor)
                yield status.st_ino, 512 * status.st_blocks


def kill_group(pid: int) -> None:
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)


def kill_strays(folder: str) -> None:
    """Ends those that left their group, but still work in the folder, or have it as TMPDIR."""
    for _ in range(100):  # they may be forking meanwhile
        if not (strays := [int(home[6:]) for home in glob("/proc/[0-9]*") if _uses(home, folder)]):
            return
        for pid in strays:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)


def _uses(home: str, folder: str) -> bool:
    with suppress(OSError):
        if f"{os.readlink(f'{home}/cwd')}/".startswith(f"{folder}/"):
            return True
    settings = _read(f"{home}/environ").replace(b"\0", b"/")
    return os.fsencode(f"TMPDIR={folder}/") in settings


def _read(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:
        return file.read()
    return b""
