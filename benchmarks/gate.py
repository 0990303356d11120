"""Fails on a regression from the commit in recorded.json. --record moves that to today's.

Instruction counts catch slower code, whatever else the machine is doing. Timings catch what they
cannot see, such as a lost thread. The exit code is 1 for a regression, 2 if it cannot count
instructions or run something, and 0 otherwise, even if a timing is inconclusive.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import faults
import inputs
import memory
import messy
import spreading
import timings
import waits
from instructions import ONLY_THE_CORE
from programs import FAST, HERE, MIB, ROOT, WORK, build_commit, build_tree, digest_and_peak, output
from timings import INCONCLUSIVE, PASSED, RACES, REGRESSION

RECORDED = HERE / "recorded.json"
OURS = Path(sys.executable).parent
CPU_FLAGS = {"avx512": ["avx512bw", "avx512vl", "bmi2"], "avx2": ["avx2"], "baseline": []}
LEAST_BY_CLANG = 0.9  # of GCC's speed, by instructions
MORE_INSTRUCTIONS = 1.05
MORE_MEMORY = 16  # MiB
MESSY_SIZE = messy.SIZE // 2
LEEWAY = 1.5  # over a share or a cost that is aimed for: a lost fast path would give far more


def give_up(reason):
    print(f"the gate cannot check: {reason}", file=sys.stderr)
    sys.exit(2)


def toolchain(programs):
    """What the instruction counts of the build in that folder depend on, besides its code."""
    script = "from fastsolitario.backend.native.scalar import compiler; print(compiler)"
    compiler = subprocess.check_output([programs / "python", "-c", script], text=True).strip()
    return f"{platform.machine()}, {compiler}, Python {sys.version}"


@cache
def recorded_build(commit):
    """The folder of the recorded commit, built as this tree is; None without its history."""
    ours = toolchain(OURS)
    folder = build_commit(commit, f"-{zlib.crc32(ours.encode()):08x}")
    if folder and (theirs := toolchain(folder / ".venv/bin")) != ours:
        shutil.rmtree(folder)
        give_up(f"this tree was built with {ours}, but {commit} with {theirs}; set CC to match")
    return folder


@cache
def clang_build():
    """The folder of this tree as Clang builds it; None unless we have Clang, and GCC built ours."""
    if not (shutil.which("clang") and "GCC" in toolchain(OURS)):
        return None
    return build_tree("clang", CC="clang", CFLAGS="-g0")  # valgrind may not read its DWARF


def prepare(commit):
    """Makes the other builds and the large inputs side by side, since none of that is timed."""
    with ThreadPoolExecutor() as pool:
        builds = [pool.submit(recorded_build, commit), pool.submit(clang_build)]
        for race in RACES.values():
            inputs.make(race.kind, race.size)
        for kind, _ in spreading.WORK.values():
            spread_input(kind)
        for mess in messy.IN_THE_GATE.values():
            mess.commands(MESSY_SIZE)
        for build in builds:
            build.result()


def spread_input(kind):
    """xz is so slow, to write and to read, that less of it will do."""
    return inputs.make(kind, timings.SIZE // 2 if kind == "xz-blocks" else timings.SIZE)


def expected_backends():
    """Told by the system where it can, since the product's own choice is being checked."""
    if (cpuinfo := Path("/proc/cpuinfo")).exists():
        flags = set(cpuinfo.read_text().split())
        return [name for name, needs in CPU_FLAGS.items() if flags.issuperset(needs)]
    return json.loads(output(f"{FAST} info --json"))["backends"][:-1]


def count_instructions(backends, programs=OURS, root=ROOT, only_the_core=False):
    """A build is counted by its own script, which knows its internals."""
    settings = os.environ | {"BENCH_DIR": str(WORK)}
    if only_the_core:
        settings[ONLY_THE_CORE] = "1"
    command = [programs / "python", root / "benchmarks/instructions.py", *backends]
    return json.loads(subprocess.check_output(command, env=settings))


def recorded_instructions(recorded, backends):
    figures = recorded["instructions"]
    counted = {name.split()[0] for name in figures}
    if recorded["toolchain"] == toolchain(OURS) and counted >= set(backends):
        return {name: count for name, count in figures.items() if name.split()[0] in backends}
    print(f"No figures are recorded for {toolchain(OURS)}, so {recorded['commit']} is counted.")
    if not (folder := recorded_build(recorded["commit"])):
        give_up(f"this clone lacks commit {recorded['commit']}; try git fetch --unshallow")
    return count_instructions(backends, folder / ".venv/bin", folder)


def measure_memory():
    """The peak MiB of each race. This is also where their answers are checked."""
    peaks = {}
    for name, race in RACES.items():
        digest, peak = digest_and_peak(race.command(OURS))
        if digest != race.input.digest:
            sys.exit(f"{REGRESSION}: {name}: wrong answer")
        peaks[name] = round(peak / MIB)
    return peaks | {name: memory.peak(name) for name in memory.CASES}


def compare(kind, old, new, limit):
    """A verdict and a line for each figure. `limit` gives the most that an old one may become."""
    for name in {**old, **new}:
        was, now = old.get(name, "not recorded"), new.get(name, "missing")
        is_within = name in old and name in new and now <= limit(was)
        yield PASSED if is_within else REGRESSION, f"{kind}: {name}: was {was}, now {now}"


def time_races(commit):
    if not (folder := recorded_build(commit)):
        yield INCONCLUSIVE, f"timings: this clone lacks commit {commit}, which is their control"
        return
    tests = {name: partial(timings.speed, race) for name, race in RACES.items()}
    for name, test in (tests | {"CPUs kept busy": timings.cpus_kept_busy}).items():
        verdict, figures = timings.decide(partial(test, OURS, folder / ".venv/bin"))
        yield verdict, f"timing: {name}: {figures}"


def check_spreading():
    """Shares of one process's CPU time need no control, since a busy machine slows all of it."""
    for name, (kind, options) in spreading.WORK.items():
        on_caller = spreading.MORE_ON_CALLER.get(name, spreading.MOST_ON_CALLER)
        most = LEEWAY * on_caller, LEEWAY * spreading.MOST_ON_ONE
        _, caller, busiest, _ = spreading.measure(spread_input(kind), options, 1)
        verdict = PASSED if caller <= most[0] and busiest <= most[1] else REGRESSION
        yield verdict, f"spreading: {name}: {caller:.0%} on the caller, {busiest:.0%} on one thread"


def check_messes():
    """Each is timed against its clean twin in the same run, so it needs no other control."""
    for name, mess in messy.IN_THE_GATE.items():
        cost = messy.cost(mess, MESSY_SIZE)
        verdict = PASSED if cost <= LEEWAY * mess.most else REGRESSION
        yield verdict, f"messy input: {name}: {cost:.1f} times the clean form's CPU time"


def check_faults():
    for name in faults.IN_THE_GATE:
        ours, theirs = faults.our_cost(faults.CASES[name]), faults.duckdb_cost(faults.CASES[name])
        verdict = PASSED if ours <= LEEWAY * theirs else REGRESSION
        yield verdict, f"a fault: {name}: {ours * 1e6:.1f} µs, and {theirs * 1e6:.1f} in DuckDB"


def check_pipes():
    for name, feeding in waits.CASES.items():
        wait = waits.median_wait(feeding)
        verdict = PASSED if wait <= LEEWAY * feeding.most else REGRESSION
        yield verdict, f"the wait on a pipe: {name}: {wait * 1000:.2f} ms"


def check_eight_threads():
    """How the threads happen to run moves these peaks, so they are held only to the limit."""
    for name in memory.ON_EIGHT:
        peak = memory.peak_on_eight_threads(name, timings.SIZE)
        verdict = PASSED if peak <= memory.MOST_ON_EIGHT else REGRESSION
        yield verdict, f"peak MiB on eight threads: {name}: {peak}"


def check_clang(counts):
    """Windows and Intel Macs get Clang's build of the avx2 backend."""
    names = [name for name in counts if name.startswith("avx2") and name.endswith("and kernel")]
    if not (names and (folder := clang_build())):
        print("Clang's build is not compared with GCC's: that needs both, and a CPU with AVX2.")
        return
    by_clang = count_instructions(["avx2"], folder / ".venv/bin", folder, True)
    for name in names:
        verdict = PASSED if counts[name] >= LEAST_BY_CLANG * by_clang[name] else REGRESSION
        yield verdict, f"instructions by Clang: {name}: {by_clang[name]}, and {counts[name]} by GCC"


TARGETS = [check_eight_threads, check_spreading, check_messes, check_faults, check_pipes]


def check(recorded, backends):
    old, new = recorded_instructions(recorded, backends), count_instructions(backends)
    yield from compare("instructions a deal", old, new, lambda was: was * MORE_INSTRUCTIONS)
    yield from check_clang(new)
    old, new = recorded["memory"], measure_memory()
    yield from compare("peak MiB", old, new, lambda was: min(was + MORE_MEMORY, memory.MOST))
    for check_targets in TARGETS:
        yield from check_targets()
    yield from time_races(recorded["commit"])


def conclude(results):
    """Prints the results as they come, and then what they come to. Returns the exit code."""
    lines = {PASSED: [], INCONCLUSIVE: [], REGRESSION: []}
    for verdict, line in results:
        print(f"{verdict}: {line}", flush=True)
        lines[verdict].append(line)
    for verdict, summary in [
        (REGRESSION, "The gate failed on:"),
        (INCONCLUSIVE, "The gate found no regression, but it is inconclusive on:"),
    ]:
        if lines[verdict]:
            print(f"\n{summary}", *lines[verdict], sep="\n  ")
            return int(verdict == REGRESSION)
    print("\nThe gate passed.")
    return 0


def record(backends):
    def git(*arguments):
        return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).strip()

    if git("status", "--porcelain", "src", "setup.py", "benchmarks/*.py"):
        give_up("commit your changes first, so that the figures belong to a commit")
    figures = {
        "commit": git("rev-parse", "--short=12", "HEAD"),
        "toolchain": toolchain(OURS),
        "instructions": count_instructions(backends),
        "memory": measure_memory(),
    }
    RECORDED.write_text(json.dumps(figures, indent=2) + "\n")
    print(f"The figures of {figures['commit']} are recorded.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true")
    args = parser.parse_args()
    if not shutil.which("valgrind"):
        give_up("valgrind is not installed")
    WORK.mkdir(parents=True, exist_ok=True)
    backends = expected_backends()
    if (ran := json.loads(output(f"{FAST} info --json"))["backend"]) != backends[0]:
        sys.exit(f"{REGRESSION}: the wrong backend ran: expected {backends[0]}, found {ran}")
    backends = [name for name in backends if name != "avx512"]  # valgrind cannot run it
    if args.record:
        return record(backends)
    recorded = json.loads(RECORDED.read_text())
    prepare(recorded["commit"])
    return conclude(check(recorded, backends))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        give_up(error)
