"""The whole process: from start-up to the last verdict."""

import hashlib
import shlex

import inputs
import pytest
import solutions
from programs import FAST, PYTHON, ROOT, YARDSTICKS, output, quoted, yardstick

import fastsolitario as fs

ONE, TWO = f"{FAST} -j 1 {{}}", f"{FAST} -j 2 {{}}"
CASES = {
    "four suits, one thread": ("four", ONE, {"chart": "fastsolitario, 1 thread"}),
    "four suits, two threads": ("four", TWO, {"chart": "fastsolitario, 2 threads"}),
    "three suits": ("three", ONE, {}),
    "two suits": ("two", ONE, {}),
    "one suit": ("one", ONE, {}),
    "mixed suit counts": ("mixed", ONE, {}),
    "all winning": ("winning", ONE, {}),
    "longest games": ("longest", ONE, {}),
    "CRLF, trailing spaces": ("crlf", ONE, {}),
    "all on one line": ("one-line", ONE, {}),
    "lower case": ("lower-case", ONE, {}),
    "commas": ("commas", ONE, {}),
    "tabs": ("tabs", ONE, {}),
    "a card a line": ("card-a-line", ONE, {}),
    "joined cards": ("joined", ONE, {}),
    "misleading widths": ("misleading", ONE, {}),
    "irregular spelling": ("irregular", ONE, {"target": 1}),
    "pipe, one thread": ("four", f"cat {{}} | {FAST} -j 1", {}),
    "pipe, two threads": ("four", f"cat {{}} | {FAST} -j 2", {"target": 5}),
    "baseline backend": ("four", f"{ONE} --backend baseline", {"target": 2}),
}


@pytest.mark.parametrize("name", CASES)
def test_judge(name, race, size):
    kind, command, options = CASES[name]
    made = inputs.make(kind, size)
    plain = f"{yardstick()} < {made.canonical}"
    race(name, command.format(made.name), plain, "scalar.c", made, digest=made.digest, **options)


@pytest.mark.parametrize("backend", fs.backends()[1:-2])
def test_the_best_backend(backend, race, size):
    """Where that is avx512. Each has a process of its own, since it may slow the clock."""
    made = inputs.make("four", size)
    ours, other = ONE.format(made.name), f"{ONE.format(made.name)} --backend {backend}"
    race(f"{fs.backends()[0]} backend", ours, other, backend, made, target=1.3)


@pytest.mark.parametrize("threads", [1, 2])
def test_against_wc(threads, race, size):
    made = inputs.make("four", size)
    ours, wc = f"{FAST} -j {threads} {made.name}", f"wc -l < {made.name}"
    race(f"four suits, -j {threads}", ours, wc, "wc -l", made, target=1, rounds=2)


@pytest.mark.parametrize("kind", ["gzip", "zstd"])
def test_archive(kind, race, size):
    made = inputs.make(kind, size)
    module = "isal.igzip" if kind == "gzip" else inputs.ZSTD
    script = f"import {module} as m\nfile = m.open({made.name!r})\nwhile file.read(1 << 20): pass"
    alone = f"{PYTHON} -c {shlex.quote(script)}"
    ours = TWO.format(made.name)
    race(
        f"{kind}, two threads",
        ours,
        alone,
        "decompressing",
        made,
        digest=made.digest,
        target=1 / 1.2,
    )


def test_fallback(race, size):
    made = inputs.make("four", size // 100)
    ours, textbook = (
        f"{ONE.format(made.name)} --backend python",
        f"{yardstick('textbook.py')} < {made.name}",
    )
    race("python backend", ours, textbook, "textbook.py", made, digest=made.digest, target=1.5)


def test_start_up(race):
    sample = ROOT / "tests/cases/sample"
    digest = hashlib.sha256(sample.with_suffix(".out").read_bytes()).hexdigest()
    ours, bare = f"exec {FAST} {quoted(sample)}.in", f"exec {PYTHON} -c pass"
    race("start-up", ours, bare, "python -c pass", digest=digest, target=1 / 3, rounds=10)


@pytest.mark.parametrize("source", ["file", "pipe"])
def test_ten_times_the_size(source, race, size):
    """Time is linear in size if this is as fast as ten runs on the usual input."""
    small, large = inputs.make("four", size), inputs.make("four", 10 * size)
    command = TWO if source == "file" else CASES["pipe, two threads"][1]
    ours, ten = command.format(large.name), "; ".join([command.format(small.name)] * 10)
    race(
        f"ten times the size, {source}",
        ours,
        ten,
        "ten runs",
        large,
        digest=large.digest,
        rounds=0.6,
    )
    if source == "pipe":
        inputs.remove(large)


@pytest.mark.parametrize("command", ["wc -l < {}", "cat {} | wc -l"])
def test_wc(command, race, size):
    made = inputs.make("four", size)
    name, chart = ("wc -l, pipe", None) if "|" in command else ("wc -l", "wc -l")
    assert int(output(command.format(made.name))) == 2 * made.deals + 1
    race(
        name,
        command.format(made.name),
        f"{yardstick()} < {made.name}",
        "scalar.c",
        made,
        chart=chart,
    )


@pytest.mark.parametrize("name", YARDSTICKS)
def test_yardstick(name, race, size):
    made = inputs.make("four", size // YARDSTICKS[name][1])
    theirs, plain = (f"{program} < {made.name}" for program in (yardstick(name), yardstick()))
    race(name, theirs, plain, "scalar.c", made, digest=made.digest, memory=None, chart=name)


def test_your_solution(solution, race, size):
    try:
        command, made = solutions.prepare(solution, size)
    except solutions.Rejected as reason:
        raise pytest.fail.Exception(str(reason), pytrace=False) from None
    theirs, plain = (f"{program} < {made.name}" for program in (command, yardstick()))
    race(solution, theirs, plain, "scalar.c", made, chart=f"yours: {solution}")
