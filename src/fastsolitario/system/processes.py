"""Watches and ends the processes that another program starts. Beyond one group, it needs /proc."""

import os
import signal
from collections.abc import Iterator
from contextlib import suppress
from glob import glob


def family(pid: int) -> Iterator[int]:
    """The process, and those under it."""
    waiting = [pid]
    while waiting:
        yield (pid := waiting.pop())
        for children in glob(f"/proc/{pid}/task/*/children"):
            waiting += map(int, _read(children).split())


def resident_bytes(pid: int) -> int:
    pages = _read(f"/proc/{pid}/statm").split()
    return int(pages[1]) * os.sysconf("SC_PAGESIZE") if pages else 0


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
