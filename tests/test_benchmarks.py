"""What the benchmarks and the gate conclude. No test here depends on how long anything takes."""

import importlib
import json
import os
import shutil
import subprocess
import sys

import pytest
from support import BACKENDS, ROOT, posix

pytestmark = posix
USUAL = (ROOT / "benchmarks/yardstick/textbook.py").read_text()


@pytest.fixture
def gate(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("gate")


@pytest.mark.parametrize(
    ("counts", "peak", "failure"),
    [
        ({"kernel": 104}, 30, None),
        ({"kernel": 106}, 30, "instructions a deal: kernel: was 100, now 106"),
        ({}, 30, "instructions a deal: kernel: was 100, now missing"),
        ({"kernel": 100, "new": 1}, 30, "instructions a deal: new: was not recorded, now 1"),
        ({"kernel": 100}, 32, "peak MiB: file: was 15, now 32"),
    ],
)
def test_figures_are_compared(counts, peak, failure, gate, monkeypatch):
    monkeypatch.setattr(gate, "recorded_instructions", lambda *_: {"kernel": 100})
    monkeypatch.setattr(gate, "count_instructions", lambda _: counts)
    monkeypatch.setattr(gate, "measure_memory", lambda: {"file": peak})
    monkeypatch.setattr(gate, "time_races", lambda _: [])
    monkeypatch.setattr(gate, "TARGETS", [])
    results = gate.check({"commit": "abc", "memory": {"file": 15}}, [])
    failures = [line for verdict, line in results if verdict != "passed"]
    assert failures == ([failure] if failure else [])


@pytest.mark.parametrize(("count", "verdict"), [(111, "passed"), (112, "regression")])
def test_clang_is_held_to_gcc(count, verdict, gate, monkeypatch, tmp_path):
    name = "avx2 (AVX2): scanner and kernel"
    monkeypatch.setattr(gate, "clang_build", lambda: tmp_path)
    monkeypatch.setattr(gate, "count_instructions", lambda *_: {name: count})
    assert [found for found, _ in gate.check_clang({name: 100})] == [verdict]


@pytest.mark.parametrize(
    ("caller", "busiest", "verdict"),
    [(0.09, 0.14, "passed"), (0.7, 0.04, "regression"), (0.01, 0.9, "regression")],
)
def test_work_that_falls_to_one_thread(caller, busiest, verdict, gate, monkeypatch):
    monkeypatch.setattr(gate.inputs, "make", lambda *_: None)
    monkeypatch.setattr(gate.spreading, "measure", lambda *_: (1, caller, busiest, 0))
    assert {found for found, _ in gate.check_spreading()} == {verdict}


@pytest.mark.parametrize(("times", "verdict"), [(1.1, "passed"), (3, "regression")])
def test_messy_input_that_leaves_the_fast_path(times, verdict, gate, monkeypatch):
    monkeypatch.setattr(gate.messy, "cost", lambda mess, _: times * mess.most)
    assert {found for found, _ in gate.check_messes()} == {verdict}


@pytest.mark.parametrize(("times", "verdict"), [(0.9, "passed"), (2, "regression")])
def test_faults_waits_and_peaks_are_held_to_their_targets(times, verdict, gate, monkeypatch):
    monkeypatch.setattr(gate.faults, "our_cost", lambda _: times * 8e-6)
    monkeypatch.setattr(gate.faults, "duckdb_cost", lambda _: 8e-6)
    monkeypatch.setattr(gate.waits, "median_wait", lambda feeding: times * feeding.most)
    monkeypatch.setattr(gate.memory, "peak_on_eight_threads", lambda *_: times * 112)
    for check in (gate.check_faults, gate.check_pipes, gate.check_eight_threads):
        assert {found for found, _ in check()} == {verdict}


# The seconds of an attempt's runs, over and over: the recorded commit, this tree twice, that again.
SAME, SLOW, NOISY = (1, 1.02, 1.02, 1), (1, 1.2, 1.2, 1), (1, 2, 2, 1, 1.4, 2, 2, 1.4)


@pytest.mark.parametrize(
    ("attempts", "verdict"),
    [
        ([SAME], "passed"),
        ([SLOW, SAME, SAME], "passed"),
        ([SLOW, NOISY, SAME], "inconclusive"),
        ([SLOW, NOISY, SLOW], "regression"),
        ([NOISY, SLOW, NOISY], "inconclusive"),
        ([(1, 1, 1, 1, 1.4, 1, 1, 1.4)] * 3, "inconclusive"),
        ([(1, 1.4)], "passed"),  # one CPU is the slower
    ],
)
def test_a_timing_counts_only_if_its_control_holds(attempts, verdict, gate, monkeypatch):
    timings = gate.timings
    times = (time for attempt in attempts for time in (attempt * 99)[: 4 * timings.ROUNDS])
    monkeypatch.setattr(timings, "seconds", lambda _: next(times))
    monkeypatch.setattr(timings.Race, "command", lambda *_: "")
    race = timings.RACES["one thread"]
    assert timings.decide(lambda: timings.speed(race, "ours", "recorded"))[0] == verdict


@pytest.mark.parametrize(
    ("ours", "control", "verdict"),
    [(1.8, 1.8, "passed"), (1.0, 1.8, "regression"), (1.0, 1.0, "inconclusive")],
)
def test_a_busy_machine_is_no_lost_thread(ours, control, verdict, gate, monkeypatch):
    timings = gate.timings
    monkeypatch.setattr(timings, "_busy", lambda figure: figure)
    monkeypatch.setattr(timings.Race, "command", lambda _, figure: figure)
    assert timings.decide(lambda: timings.cpus_kept_busy(ours, control))[0] == verdict


@pytest.mark.parametrize(
    ("verdicts", "code", "passed"),
    [("passed", 0, True), ("passed inconclusive", 0, False), ("inconclusive regression", 1, False)],
)
def test_the_gate_passes_only_what_it_saw(verdicts, code, passed, gate, capsys):
    assert gate.conclude((verdict, "a line") for verdict in verdicts.split()) == code
    assert ("The gate passed" in capsys.readouterr().out) == passed


def test_without_figures_the_recorded_commit_is_counted(gate, monkeypatch, tmp_path):
    recorded = {"commit": "abc", "toolchain": "another", "instructions": {"baseline x": 1}}
    monkeypatch.setattr(gate, "count_instructions", lambda *arguments: arguments[-1])
    monkeypatch.setattr(gate, "recorded_build", {"abc": tmp_path}.get)
    assert gate.recorded_instructions(recorded, ["baseline"]) == tmp_path
    with pytest.raises(SystemExit, match="2"):
        gate.recorded_instructions(recorded | {"commit": "lost"}, ["baseline"])


@pytest.fixture(scope="module")
def compare(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")

    def run(solution, source=""):
        if source:
            (folder / solution).write_text(source)
        command = [sys.executable, ROOT / "benchmarks/compare.py", solution, "--size", "1e6"]
        settings = os.environ | {"BENCH_DIR": str(folder / "bench")}
        result = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
        assert "Traceback" not in result.stderr
        return result

    return run


@pytest.mark.needs("c++")
def test_a_right_solution_is_in_the_chart(compare):
    result = compare("right.py", USUAL)
    names = {line.split("  ")[0] for line in result.stdout.splitlines()}
    others = {"fastsolitario, 1 thread", "scalar.c", "C++ with cin and stack", "textbook.py"}
    assert (result.returncode, "deals a second" in result.stdout) == (0, True)
    assert {"yours: right.py", "wc -l", *others} <= names


@pytest.mark.parametrize(
    ("solution", "source", "message"),
    [
        ("wrong.py", USUAL.replace("while waste and", "if waste and"), "at most 1 card"),
        ("echo PIERDE", "", "is for deal 2 of bench/mixed-100000:\n\n    "),
        ("extra.py", f"{USUAL}print('bye')", "printed 'bye' after its last verdict"),
        ("crash.py", f"{USUAL}sys.exit(3)", "exited with code 3"),
        ("broken.c", "int main(", "could not be compiled"),
        ("./absent", "", "could not be started"),
        pytest.param("Main.java", "class Main {}", "no main", marks=pytest.mark.needs("javac")),
    ],
    ids=lambda value: value[:12],
)
def test_a_wrong_solution_is_told_why(solution, source, message, compare):
    result = compare(solution, source)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


def test_a_wrong_option_is_refused_before_anything_is_built(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)  # with no package beside it to build
    shutil.copytree(ROOT / "benchmarks", tmp_path / "benchmarks")
    for wrong in ("--sise 1e8", "--size much"):
        command = ["make", "compare", f"ARGS={wrong}", f"PYTHON={sys.executable}"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (result.returncode, "make compare: error" in result.stderr) == (2, True)
    assert not (tmp_path / ".venv").exists()


def run_benchmarks(folder, *arguments):
    settings = {name: value for name, value in os.environ.items() if "XDIST" not in name}
    settings |= {"BENCH_DIR": str(folder), "COLUMNS": "200"}
    command = [sys.executable, "-m", "pytest", "-q", *arguments]
    return subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)


def test_a_plain_run_has_the_main_ones_and_names_reach_the_rest(tmp_path):
    def chosen(*options):
        listed = run_benchmarks(tmp_path, ROOT / "benchmarks", "--collect-only", *options).stdout
        return {line for line in listed.splitlines() if "::" in line}

    main, every, named = chosen(), chosen("--full"), chosen("-k", "test_cluster")
    assert 0 < 4 * len(main) < len(every)
    assert main < every
    assert named == {name for name in every if "test_cluster.py" in name} != set()
    assert not main & named


def test_a_run_refuses_to_fill_the_disk(tmp_path):
    result = run_benchmarks(tmp_path, ROOT / "benchmarks", "--size", "1e18")
    assert (result.returncode, "give a smaller --size" in result.stderr) == (4, True)
    assert not list(tmp_path.glob("four*"))


def test_inputs_give_way_to_later_ones(gate, monkeypatch, tmp_path):
    inputs = gate.inputs
    for module in (inputs, sys.modules["programs"]):
        monkeypatch.setattr(module, "WORK", tmp_path)
    inputs.make("four", 5000)
    inputs.make("crlf", 5000)
    inputs.release_all_but("four", 5000)
    made = inputs.make("commas", 5000)
    kept = {path.stem for path in tmp_path.glob("*-*")}
    assert kept == {"four-5000", "commas-5000", made.canonical}


def test_the_manual_takes_its_figures_from_a_run(gate, monkeypatch, tmp_path):
    report = importlib.import_module("report")
    page = "<!-- Tables -->\n| benchmark |\n| - |\n| %s |\n\nText.\n"
    monkeypatch.setattr(report, "MANUAL", tmp_path / "page.md")
    report.MANUAL.write_text(page % "shown" + page % "not run")
    rows = [report.Row("Tables", name, 0.5, 4, (3, 5), "cat") for name in ("other", "shown")]
    report.update_docs(rows)
    renewed = report.MANUAL.read_text()
    assert "| shown     |   0.500 | 4 times as fast as cat      |\n\nText." in renewed
    assert renewed.endswith(page % "not run")
    assert "other" not in renewed


def test_the_options_of_pytest_benchmark(tmp_path):
    def bench(*options, size="1e6"):
        chosen = ROOT / "benchmarks/test_bulk.py", "-k", "test_threads and table-1", "--size", size
        result = run_benchmarks(tmp_path, *chosen, "--benchmark-max-time=0", *options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    assert "1 passed" in bench("--benchmark-disable")
    assert "raise --size" in bench("--benchmark-min-rounds=3", "--benchmark-save=first")
    saved = json.loads(next(tmp_path.rglob("0001_first.json")).read_text())
    (run,) = saved["benchmarks"]
    assert (run["stats"]["rounds"], run["extra_info"]["threads"]) == (3, 1)
    assert run["extra_info"]["backend"] == saved["machine_info"]["backend"] == BACKENDS[0]
    assert (tmp_path / "threads.png").exists()
    assert "(0001_first" in bench("--benchmark-compare", "--rounds=1")
    other_size = bench("--benchmark-compare", "--rounds=1", size="2e6")
    assert "2e6B] (0001_first" not in other_size
