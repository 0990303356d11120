"""The harness: each benchmark takes turns with a reference, and is reported as a ratio to it."""

import re
from itertools import count
from math import ceil
from statistics import median

import pytest
import report
from programs import FAST, MIB, call, digest_and_peak, seconds

import fastsolitario as fs
from fastsolitario.system.machine import usable_cpus

ROWS = []


def pytest_addoption(parser):
    group = parser.getgroup("fastsolitario")
    group.addoption("--size", type=float, default=1e9, help="bytes in a usual input (default: 1e9)")
    group.addoption("--rounds", type=int, help="exactly this many timed runs of each")
    group.addoption("--solution", action="append", default=[], help="a command to compare")
    group.addoption("--targets", action="store_true", help="show the ratios that are aimed for")
    group.addoption("--update-readme", action="store_true", help="redraw the README's chart")


def pytest_generate_tests(metafunc):
    options = metafunc.config.option
    if "size" in metafunc.fixturenames:  # as part of the name, so that only like is compared
        label = re.sub(r"e\+0?", "e", f"{options.size:g}B")
        metafunc.parametrize("size", [int(options.size)], ids=[label])
    if "solution" in metafunc.fixturenames:
        metafunc.parametrize("solution", options.solution)


def pytest_collection_modifyitems(config, items):
    if not config.option.solution:
        items[:] = [item for item in items if "solution" not in item.fixturenames]


def pytest_benchmark_update_machine_info(machine_info):
    machine_info.update(backend=fs.backends()[0], threads=usable_cpus())


def pytest_unconfigure(config):
    if ROWS:
        report.show(ROWS, config.option.targets, config.option.update_readme)


@pytest.fixture
def race(benchmark, request):
    """Times `ours` against `reference`, as A B B A. Each is a function or a shell command.

    A first run is not timed. With a `digest`, it must print those bytes, in at most `memory`.
    """
    settings = request.config.option

    def race(name, ours, reference, against, made=None, *, digest=None, **options):
        peaks, theirs, turn = [], [], count()
        facts = _resources(ours) | ({"deals": made.deals, "size": made.size} if made else {})
        untimed = options.pop("untimed", lambda: None)
        memory = options.pop("memory", (64 + 8 * max(facts["threads"] - 2, 0)) * MIB)

        def check():
            printed, peak = digest_and_peak(ours)
            assert printed == digest, f"wrong answer from: {ours}"
            assert peak <= (memory or peak), f"{peak // MIB} MiB used by: {ours}"
            peaks.append(peak)

        def catch_up(rounds):
            while len(theirs) < rounds:
                theirs.append(seconds(reference))

        def before_each():
            untimed()
            catch_up(done + 1 if (done := next(turn)) % 2 == 0 else 0)

        filling = ceil(float(settings.benchmark_max_time) / seconds(check if digest else ours))
        if benchmark.disabled:
            untimed()
            return benchmark.pedantic(lambda: call(ours))
        rounds = settings.rounds or max(settings.benchmark_min_rounds, filling)
        benchmark.group = request.module.__name__
        result = benchmark.pedantic(lambda: call(ours), setup=before_each, rounds=rounds)
        catch_up(rounds)
        times = benchmark.stats.stats.data
        ratios = [other / own for other, own in zip(theirs, times, strict=False)]
        spread = min(ratios), max(ratios)
        row = report.Row(
            name, median(times), median(ratios), spread, against, *peaks, **facts | options
        )
        benchmark.extra_info.update(row._asdict())
        ROWS.append(row)
        return result

    return race


def _resources(work):
    """What a command is run with. A function says so itself, or gets the defaults."""
    command = "" if callable(work) else work
    threads, backend = re.search(r"-j (\d+)", command), re.search(r"--backend (\w+)", command)
    return {
        "threads": int(threads[1]) if threads else usable_cpus(),
        "backend": backend[1] if backend else fs.backends()[0],
        "starts_up": FAST in command,
    }
