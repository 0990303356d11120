"""How much of this machine the process may use."""

import os
from collections.abc import Iterator
from functools import cache

CGROUPS = "/sys/fs/cgroup"
PROC = "/proc"
THREAD_SPACE = 160 << 20  # glibc reserves addresses for each thread's stack and heap


def usable_cpus() -> int:
    """The CPUs that affinity and the cgroup quota allow."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _cgroups("cpu"):
        limit = _words(f"{group}/cpu.max") or [
            *_words(f"{group}/cpu.cfs_quota_us"),
            *_words(f"{group}/cpu.cfs_period_us"),
        ]
        if len(limit) == 2 and limit[0].isdigit():  # "max" and "-1" mean no quota
            cpus = min(cpus, -(-int(limit[0]) // int(limit[1])))
    return max(cpus, 1)


def room_for_threads() -> int | None:
    """How many threads fit under `ulimit -v`, with room left for the work; None for any number."""
    try:
        from resource import RLIM_INFINITY, RLIMIT_AS, getrlimit
    except ImportError:
        return None
    limit = getrlimit(RLIMIT_AS)[0]
    return None if limit == RLIM_INFINITY else max(limit // THREAD_SPACE - 1, 1)


@cache
def keep_heap() -> None:
    """Frees a large block, after which glibc reuses its heap for chunks: fewer page faults.

    It changes no setting, and any program that has freed such a block has had the same effect.
    """
    bytes(1 << 23)


def usable_memory() -> int | None:
    """Roughly how many bytes can be taken before the process is killed; None if unknown."""
    limits = []
    info = _words(f"{PROC}/meminfo")
    if "MemAvailable:" in info:
        limits.append(1024 * int(info[info.index("MemAvailable:") + 1]))
    for group in _cgroups("memory"):
        limit = _words(f"{group}/memory.max") or _words(f"{group}/memory.limit_in_bytes")
        limits += [int(word) for word in limit if word.isdigit()]
    return min(limits, default=None)


def _cgroups(controller: str) -> Iterator[str]:
    """The directories of this process's cgroup and its ancestors, in version 1 or 2."""
    for entry in _words(f"{PROC}/self/cgroup"):
        controllers, _, path = entry.partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):
            parts = path.rstrip("/").split("/")
            for depth in range(len(parts)):
                yield "/".join([CGROUPS, controllers and controller, *parts[1 : depth + 1]])


def _words(path: str) -> list[str]:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read()).split()
    except OSError:
        return []
