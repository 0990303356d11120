"""The harness: each benchmark takes turns with a reference, and is reported as a ratio to it."""

from statistics import median

import pytest
import report
from programs import MIB, call, digest_and_peak, seconds

ROWS = []


def pytest_addoption(parser):
    group = parser.getgroup("fastsolitario")
    group.addoption("--size", type=float, default=1e9, help="bytes in a usual input (default: 1e9)")
    group.addoption("--rounds", type=int, default=5, help="timed runs of each (default: 5)")
    group.addoption("--solution", action="append", default=[], help="a command to compare")
    group.addoption("--targets", action="store_true", help="show the ratios that are aimed for")
    group.addoption("--update-readme", action="store_true", help="redraw the README's chart")


def pytest_generate_tests(metafunc):
    if "solution" in metafunc.fixturenames:
        metafunc.parametrize("solution", metafunc.config.option.solution)


def pytest_unconfigure(config):
    if ROWS:
        report.show(ROWS, config.option.targets, config.option.update_readme)


@pytest.fixture
def size(request):
    return int(request.config.option.size)


@pytest.fixture
def race(benchmark, request):
    """Times `ours` against `reference`. Each is a function or a shell command.

    With a `digest`, a first run must print those bytes, in at most `memory`.
    """

    def race(name, ours, reference, against, made=None, *, digest=None, memory=64 * MIB, **options):
        peak = None
        if digest:
            printed, peak = digest_and_peak(ours)
            assert printed == digest, f"wrong answer from: {ours}"
            assert peak <= (memory or peak), f"{peak // MIB} MiB used by: {ours}"
        theirs, untimed = [], options.pop("untimed", lambda: None)

        def before_each():
            untimed()
            theirs.append(seconds(reference))

        rounds = max(round(request.config.option.rounds * options.pop("rounds", 1)), 1)
        result = benchmark.pedantic(lambda: call(ours), setup=before_each, rounds=rounds)
        times = benchmark.stats.stats.data
        ratio = median(other / own for other, own in zip(theirs, times, strict=True))
        amounts = {"deals": made.deals, "size": made.size} if made else {}
        row = report.Row(name, median(times), ratio, against, peak, **amounts | options)
        benchmark.extra_info.update(row._asdict())
        ROWS.append(row)
        return result

    return race
