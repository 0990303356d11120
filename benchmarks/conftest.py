"""The harness: each benchmark takes turns with a reference, and is reported as a ratio to it."""

import re
import time
from itertools import count
from math import ceil
from statistics import median

import inputs
import pytest
import report
import schedule
from programs import FAST, MIB, call, digest_and_peak, input_size, seconds

import fastsolitario as fs
from fastsolitario.system.machine import usable_cpus

ROWS = []
BEGAN = time.monotonic()
# With any of these, pytest-benchmark's own table is wanted beside our report.
OWN_TABLE = r"--benchmark-(compare|columns|sort|group-by|name|histogram|cprofile|verbose|time-unit)"


def pytest_addoption(parser):
    group = parser.getgroup("fastsolitario")
    group.addoption("--full", action="store_true", help="run all, and not just the main ones")
    group.addoption(
        "--size", type=input_size, default=10**9, help="bytes in a usual input (default: 1e9)"
    )
    group.addoption("--rounds", type=int, help="exactly this many timed runs of each")
    group.addoption("--solution", action="append", default=[], help="a command to compare")
    group.addoption("--targets", action="store_true", help="show the ratios that are aimed for")
    group.addoption("--update-readme", action="store_true", help="redraw the README's chart")
    group.addoption("--update-docs", action="store_true", help="renew the manual's figures")


def pytest_configure(config):
    config.addinivalue_line("markers", "heading(name): the part of the report that it is in")
    config.addinivalue_line("markers", "quick: make bench runs it")
    config.addinivalue_line("markers", "costs(seconds, fixed, disk): see schedule.Costs")
    if not any(re.match(OWN_TABLE, str(word)) for word in config.invocation_params.args):
        config.option.benchmark_quiet = True


def pytest_generate_tests(metafunc):
    options = metafunc.config.option
    if "size" in metafunc.fixturenames:  # as part of the name, so that only like is compared
        label = re.sub(r"e\+0?", "e", f"{options.size:g}B")
        metafunc.parametrize("size", [options.size], ids=[label])
    if "solution" in metafunc.fixturenames:
        metafunc.parametrize("solution", options.solution)


def pytest_collection_modifyitems(config, items):
    """Whoever names benchmarks, by -k or by their files, chooses among them all."""
    option = config.option
    has_files = any(word.endswith(".py") or "::" in word for word in config.args)
    is_named = option.keyword or option.markexpr or has_files
    items[:] = schedule.choose(items, option.full or is_named, bool(option.solution))


def pytest_collection_finish(session):
    if session.items and not session.config.option.collectonly:
        _say(session.config, schedule.announce(session.items, session.config.option.size))


@pytest.fixture(autouse=True)
def in_its_turn(request):
    """Shows the progress, and lets inputs that earlier benchmarks made give way to this one's."""
    items = request.session.items
    place = items.index(request.node)
    heading = schedule.heading_of(request.node)
    if place == 0 or heading != schedule.heading_of(items[place - 1]):
        _say(request.config, f"\n{heading}")
    minutes, rest = divmod(round(time.monotonic() - BEGAN), 60)
    _say(request.config, f"  {minutes}:{rest:02}  {place + 1}/{len(items)}  {request.node.name}")
    inputs.release_all_but("four", request.config.option.size)


def pytest_report_teststatus(report):
    """The lines of progress take the place of pytest's dots."""
    if report.passed and report.when == "call":
        return "passed", "", "PASSED"
    return None


def _say(config, line):
    with config.pluginmanager.get_plugin("capturemanager").global_and_fixture_disabled():
        config.pluginmanager.get_plugin("terminalreporter").write_line(line, flush=True)


def pytest_benchmark_update_machine_info(machine_info):
    machine_info.update(backend=fs.backends()[0], threads=usable_cpus())


def pytest_unconfigure(config):
    option = config.option
    inputs.release_all_but("four", option.size)
    inputs.remove_released()
    if ROWS:
        report.show(ROWS, option.targets)
    if ROWS and option.update_readme:
        report.update_readme(ROWS)
    if ROWS and option.update_docs:
        report.update_docs(ROWS)


@pytest.fixture
def race(benchmark, request):
    """Times `ours` against `reference`, as A B B A. Each is a function or a shell command.

    name, against: what the report calls them.
    made: the input, whose deals and bytes give the rates.
    digest: what `ours` must print in a first, untimed run, in at most `memory` bytes.
    before_ours, before_reference: what to do before each run, untimed.
    Any other keywords are fields of `report.Row`. Returns what `ours` did.
    """
    settings = request.config.option

    def race(
        name,
        ours,
        reference,
        against,
        made=None,
        *,
        digest=None,
        before_ours=lambda: None,
        before_reference=lambda: None,
        **fields,
    ):
        facts = _resources(ours)
        if made:
            facts |= {"deals": made.deals, "size": made.size}
        memory = fields.pop("memory", (64 + 8 * max(facts["threads"] - 2, 0)) * MIB)
        theirs = []
        turns = count()

        def first_run():
            if digest is None:
                call(ours)
                return
            printed, facts["peak"] = digest_and_peak(ours)
            assert printed == digest, f"wrong answer from: {ours}"
            assert memory is None or facts["peak"] <= memory, f"too much memory used by: {ours}"

        def catch_up(rounds):
            while len(theirs) < rounds:
                before_reference()
                theirs.append(seconds(reference))

        def before_each():
            turn = next(turns)
            if turn % 2 == 0:
                catch_up(turn + 1)
            before_ours()

        first_time = seconds(first_run)
        if benchmark.disabled:
            before_ours()
            return benchmark.pedantic(lambda: call(ours))
        catch_up(1)
        filling = ceil(float(settings.benchmark_max_time) / max(first_time, theirs[0]))
        rounds = settings.rounds or max(settings.benchmark_min_rounds, filling)
        benchmark.group = heading = schedule.heading_of(request.node)
        result = benchmark.pedantic(lambda: call(ours), setup=before_each, rounds=rounds)
        catch_up(rounds)
        times = benchmark.stats.stats.data
        ratios = [other / own for other, own in zip(theirs, times, strict=False)]
        spread = min(ratios), max(ratios)
        row = report.Row(
            heading, name, median(times), median(ratios), spread, against, **facts | fields
        )
        benchmark.extra_info.update(row._asdict())
        ROWS.append(row)
        return result

    return race


@pytest.fixture
def figure(benchmark, request):
    """Reports what one call of `measure` returns, in that unit."""

    def figure(name, measure, unit, target):
        benchmark.group = heading = schedule.heading_of(request.node)
        row = report.Figure(heading, name, benchmark.pedantic(measure), unit, target)
        benchmark.extra_info.update(row._asdict())
        ROWS.append(row)
        return row.value

    return figure


def _resources(work):
    """What a command is run with. A function says so itself, or gets the defaults."""
    command = "" if callable(work) else work
    threads = re.search(r"-j (\d+)", command)
    backend = re.search(r"--backend (\w+)", command)
    return {
        "threads": int(threads[1]) if threads else usable_cpus(),
        "backend": backend[1] if backend else fs.backends()[0],
        "starts_up": FAST in command,
    }
