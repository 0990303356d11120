"""Fails on a regression from recorded.json. With --record, writes today's figures there.

Times are too noisy to gate closely. So instruction counts catch slower code,
loose ratios catch what they cannot see, such as a lost thread, and memory has a limit.
"""

import argparse
import json
import os
import platform
import shutil
import sys
from pathlib import Path
from statistics import median

import inputs
import instructions
from programs import (
    FAST,
    HERE,
    MIB,
    PYTHON,
    TEXTBOOK,
    WORK,
    digest_and_peak,
    output,
    scalar,
    seconds,
)

from fastsolitario.backend.native import scalar as native
from fastsolitario.system.machine import usable_cpus

RECORDED = HERE / "recorded.json"
SIZE, ROUNDS = 400_000_000, 5
MORE_INSTRUCTIONS = 1.05
MOST_MEMORY, MORE_MEMORY = 64, 16  # MiB
# Below a ratio's floor, it fails. Each is about half of what a busy machine gives.
FLOORS = {
    "one thread, times scalar.c": {"avx2": 3.2, "baseline": 1.2},
    "two threads, times scalar.c": {"avx2": 3.6, "baseline": 1.3},
    "pipe, times scalar.c": {"avx2": 1.8, "baseline": 0.9},
    "python backend, times textbook.py": 0.9,
    "start-up, times python -c pass": 0.22,
    "CPUs kept busy": 1.3,
}


def expected_backends():
    """Told by the system, since the product's own choice is what is being checked."""
    cpuinfo = Path("/proc/cpuinfo")
    has_avx2 = " avx2" in cpuinfo.read_text() if cpuinfo.exists() else native.runs_avx2()
    return ["avx2", "baseline"] if has_avx2 else ["baseline"]


def measure_instructions(backends):
    figures = {}
    for backend in backends:
        counts, ran = instructions.count(backend)
        figures |= {f"{backend} ({ran}): {name}": round(count, 1) for name, count in counts.items()}
    return figures


def measure_processes():
    """Ratios of speed, and peak memory. Every command's answer is checked."""
    large, small, tiny = (inputs.make("four", size) for size in (SIZE, SIZE // 100, 1000))
    yardstick = f"{scalar()} < {large.name}"
    races = {
        "one thread": (large, f"{FAST} -j 1 {large.name}", "scalar.c", yardstick),
        "two threads": (large, f"{FAST} -j 2 {large.name}", "scalar.c", yardstick),
        "pipe": (large, f"cat {large.name} | {FAST} -j 2", "scalar.c", yardstick),
        "python backend": (
            small,
            f"{FAST} -j 1 --backend python {small.name}",
            "textbook.py",
            f"{TEXTBOOK} < {small.name}",
        ),
        "start-up": (tiny, f"{FAST} {tiny.name}", "python -c pass", f"{PYTHON} -c pass"),
    }
    ratios, memory = {}, {}
    for name, (made, ours, against, reference) in races.items():
        digest, peak = digest_and_peak(ours)
        if digest != made.digest:
            sys.exit(f"regression: {name}: wrong answer")
        memory[name] = round(peak / MIB)
        ratio = median(seconds(reference) / seconds(ours) for _ in range(ROUNDS))
        ratios[f"{name}, times {against}"] = round(ratio, 2)
    if usable_cpus() > 1:
        most = max(busy(f"{FAST} {large.name} {large.name}") for _ in range(ROUNDS))
        ratios["CPUs kept busy"] = round(most, 2)
    return ratios, memory


def busy(command):
    """CPU time over wall time. On one thread it cannot pass 1, however fast the machine."""
    before = os.times()
    wall = seconds(command)
    after = os.times()
    return (sum(after[2:4]) - sum(before[2:4])) / wall


def compare(kind, old, new, limit):
    """Prints each figure, and returns the failures. `limit` gives the bounds for one."""
    failures = []
    for name in {**old, **new}:
        if name not in new:
            failures.append(f"regression: {kind}: {name}: was {old[name]}, now missing")
        elif name not in old:
            failures.append(f"{kind}: {name}: is {new[name]}, and is not recorded")
        else:
            line = f"{kind}: {name}: was {old[name]}, now {new[name]}"
            print(line)
            low, high = limit(name, old[name])
            if not low <= new[name] <= high:
                failures.append(f"regression: {line} (limit {low or high:.4g})")
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true")
    record = parser.parse_args().record
    recorded = json.loads(RECORDED.read_text())
    WORK.mkdir(parents=True, exist_ok=True)
    backends = expected_backends()
    ran = json.loads(output(f"{FAST} info --json"))["backend"]
    if ran != backends[0]:
        sys.exit(f"regression: the wrong backend ran: expected {backends[0]}, found {ran}")

    failures = []
    build = f"{platform.machine()}, {native.compiler}"
    if not shutil.which("valgrind"):
        print("instructions NOT CHECKED: valgrind is not installed")
    elif build not in recorded["instructions"] and not record:
        print(f"instructions NOT CHECKED: none are recorded for {build}; run make bench-record")
    else:
        old = recorded["instructions"].get(build, {})
        old = {name: count for name, count in old.items() if name.split()[0] in backends}
        new = recorded["instructions"][build] = measure_instructions(backends)
        failures += compare(
            "instructions a deal", old, new, lambda _, was: (0, was * MORE_INSTRUCTIONS)
        )

    def floor(name, _):
        return FLOORS[name][ran] if isinstance(FLOORS[name], dict) else FLOORS[name], float("inf")

    if usable_cpus() == 1:
        print("threads NOT CHECKED: there is only one CPU")
        recorded["ratios"].pop("CPUs kept busy", None)
    ratios, memory = measure_processes()
    failures += compare("ratio", recorded["ratios"], ratios, floor)
    failures += compare(
        "peak MiB",
        recorded["memory"],
        memory,
        lambda _, was: (0, min(was + MORE_MEMORY, MOST_MEMORY)),
    )
    if record:
        RECORDED.write_text(
            json.dumps(recorded | {"ratios": ratios, "memory": memory}, indent=2) + "\n"
        )
    elif failures:
        sys.exit("\n".join(failures))
    print("recorded" if record else "the gate passed")


if __name__ == "__main__":
    main()
