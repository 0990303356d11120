"""How much of this machine the process may use."""

import os
from collections.abc import Iterator
from functools import cache

CGROUPS = "/sys/fs/cgroup"
PROC = "/proc"
THREAD_SPACE = 160 << 20  # glibc reserves addresses for each thread's stack and heap


def usable_cpus() -> int:
    """Returns how many CPUs the affinity mask and the cgroups' quotas allow."""
    cpus = _allowed_by_affinity()
    for group in _cgroups("cpu"):
        quota = _cpu_quota(group)
        if quota is not None:
            cpus = min(cpus, quota)
    return max(cpus, 1)


def _allowed_by_affinity() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _cpu_quota(group: str) -> int | None:
    """Returns a cgroup's quota in CPUs, rounded up, or None if it has none."""
    words = _words(f"{group}/cpu.max")
    if not words:  # version 1 has a file for each number
        words = _words(f"{group}/cpu.cfs_quota_us") + _words(f"{group}/cpu.cfs_period_us")
    if len(words) != 2 or not words[0].isdigit():  # "max" and "-1" mean no quota
        return None
    quota, period = map(int, words)
    return (quota + period - 1) // period


def room_for_threads() -> int | None:
    """Returns how many threads fit under `ulimit -v`, beside the work; None for any number."""
    try:
        from resource import RLIM_INFINITY, RLIMIT_AS, getrlimit
    except ImportError:
        return None
    limit, _ = getrlimit(RLIMIT_AS)
    if limit == RLIM_INFINITY:
        return None
    return max(limit // THREAD_SPACE - 1, 1)


@cache
def keep_heap() -> None:
    """Frees a large block, after which glibc reuses its heap for chunks: fewer page faults.

    Each thread's heap may then keep twice that much free, so it is no larger than chunks need.
    It changes no setting, and any program that has freed such a block has had the same effect.
    """
    bytes(5 << 19)


def usable_memory() -> int | None:
    """Returns roughly how many bytes can be taken before the process is killed; None if unknown."""
    limits = []
    info = _words(f"{PROC}/meminfo")
    if "MemAvailable:" in info:
        kibibytes = info[info.index("MemAvailable:") + 1]
        limits.append(1024 * int(kibibytes))
    for group in _cgroups("memory"):
        limit = _words(f"{group}/memory.max") or _words(f"{group}/memory.limit_in_bytes")
        limits += [int(word) for word in limit if word.isdigit()]
    return min(limits, default=None)


def _cgroups(controller: str) -> Iterator[str]:
    """Yields the folders of this process's cgroup and its ancestors, in version 1 or 2."""
    # An entry is "4:cpu,cpuacct:/a/b" in version 1, and "0::/a/b" in version 2.
    for entry in _words(f"{PROC}/self/cgroup"):
        _, _, rest = entry.partition(":")
        controllers, _, path = rest.partition(":")
        if not controllers:
            folder = CGROUPS
        elif controller in controllers.split(","):
            folder = f"{CGROUPS}/{controller}"
        else:
            continue
        yield folder
        for name in path.rstrip("/").split("/")[1:]:
            folder = f"{folder}/{name}"
            yield folder


def _words(path: str) -> list[str]:
    """Returns the words of a file, or none if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read()).split()
    except OSError:
        return []
