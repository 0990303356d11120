"""The whole process: from start-up to the last verdict."""

import hashlib
import os
from functools import partial

import inputs
import pytest
import solutions
import waits
from programs import FAST, PYTHON, ROOT, YARDSTICKS, output, quoted, yardstick
from schedule import cases, costs, heading, quick

import fastsolitario as fs

pytestmark = [heading("Plain files"), costs(seconds=18)]
ONE, TWO = f"{FAST} -j 1 {{}}", f"{FAST} -j 2 {{}}"
CASES = {
    "four suits, one thread": ("four", ONE, {"chart": "fastsolitario, 1 thread"}),
    "four suits, two threads": ("four", TWO, {"chart": "fastsolitario, 2 threads"}),
    "one suit": ("one", ONE, {}),
    "mixed suit counts": ("mixed", ONE, {}),
    "all winning": ("winning", ONE, {}),
    "longest games": ("longest", ONE, {}),
    "CRLF, trailing spaces": ("crlf", ONE, {}),
    "commas": ("commas", ONE, {}),
    "irregular spelling": ("irregular", ONE, {"target": 1}),
    "pipe, one thread": ("four", f"cat {{}} | {FAST} -j 1", {}),
    "pipe, two threads": ("four", f"cat {{}} | {FAST} -j 2", {"target": 5}),
    "baseline backend": ("four", f"{ONE} --backend baseline", {"target": 2}),
}
MARKS = {
    "four suits, one thread": quick,
    "four suits, two threads": quick,
    "pipe, one thread": quick,
    "baseline backend": heading("Other backends"),
}


@pytest.mark.parametrize("name", [pytest.param(name, marks=MARKS.get(name, ())) for name in CASES])
def test_judge(name, race, size):
    kind, command, options = CASES[name]
    made = inputs.make(kind, size)
    plain = f"{yardstick()} < {made.canonical}"
    race(name, command.format(made.name), plain, "scalar.c", made, digest=made.digest, **options)


@heading("Other backends")
@costs(seconds=4)
def test_avx512(race, size):
    """Each has a process of its own, since AVX-512 may slow the clock."""
    if "avx512" not in fs.backends():
        pytest.skip("needs a CPU with AVX-512")
    made = inputs.make("four", size)
    ours, other = ONE.format(made.name), f"{ONE.format(made.name)} --backend avx2"
    race("avx512 backend", ours, other, "avx2", made, target=1.3)


@heading("Other backends")
def test_fallback(race, size):
    made = inputs.make("four", size // 100)
    ours, textbook = (
        f"{ONE.format(made.name)} --backend python",
        f"{yardstick('textbook.py')} < {made.name}",
    )
    race("python backend", ours, textbook, "textbook.py", made, digest=made.digest, target=1.5)


@quick
@costs(seconds=2)
def test_start_up(race):
    sample = ROOT / "tests/cases/sample"
    digest = hashlib.sha256(sample.with_suffix(".out").read_bytes()).hexdigest()
    ours, bare = f"exec {FAST} {quoted(sample)}.in", f"exec {PYTHON} -c pass"
    race("start-up", ours, bare, "python -c pass", digest=digest, target=1 / 2.5)


@heading("The wait on a pipe")
@quick
@costs(seconds=1, fixed=1)
@pytest.mark.parametrize("name", waits.CASES)
def test_wait_on_a_pipe(name, figure):
    feeding = waits.CASES[name]
    figure(name, lambda: 1000 * waits.median_wait(feeding), "median ms", 1000 * feeding.most)


@heading("Ten times the size")
@costs(seconds=60, disk=11)
@pytest.mark.parametrize("source", ["file", "pipe"])
def test_ten_times_the_size(source, race, size):
    """Time is linear in size if this is as fast as ten runs on the usual input."""
    small, large = inputs.make("four", size), inputs.make("four", 10 * size)
    command = TWO if source == "file" else CASES["pipe, two threads"][1]
    ours, ten = command.format(large.name), "; ".join([command.format(small.name)] * 10)
    race(f"ten times the size, {source}", ours, ten, "ten runs", large, digest=large.digest)


@pytest.mark.parametrize("command", cases(["wc -l < {}", "cat {} | wc -l"], ["wc -l < {}"]))
def test_wc(command, race, size):
    made = inputs.make("four", size)
    name, chart = ("wc -l, pipe", None) if "|" in command else ("wc -l", "wc -l")
    assert int(output(command.format(made.name))) == 2 * made.deals + 1
    plain = f"{yardstick()} < {made.name}"
    race(name, command.format(made.name), plain, "scalar.c", made, chart=chart)


@costs(seconds=8)
@pytest.mark.parametrize("threads", [1, 2])
def test_from_the_disk(threads, race, size):
    if not hasattr(os, "posix_fadvise"):
        pytest.skip("needs a system that can drop a file from its cache")
    made = inputs.make("four", size)
    uncache = partial(inputs.uncache, made)
    name = f"not in the page cache, -j {threads}"
    ours, wc = f"{FAST} -j {threads} {made.name}", f"wc -l < {made.name}"
    options = {"before_ours": uncache, "before_reference": uncache}
    race(name, ours, wc, "wc -l", made, digest=made.digest, **options)


@quick
@pytest.mark.parametrize("name", YARDSTICKS)
def test_yardstick(name, race, size):
    made = inputs.make("four", size // YARDSTICKS[name][1])
    theirs, ours = (f"{program} < {made.name}" for program in (yardstick(name), yardstick()))
    against = "scalar.c"
    if name == against:
        ours, against = ONE.format(made.name), "one thread"
    race(name, theirs, ours, against, made, digest=made.digest, memory=None, chart=name)


@quick
@costs(seconds=60)
def test_your_solution(solution, race, size):
    try:
        command, made = solutions.prepare(solution, size)
    except solutions.Rejected as reason:
        raise pytest.fail.Exception(str(reason), pytrace=False) from None
    theirs, plain = (f"{program} < {made.name}" for program in (command, yardstick()))
    race(solution, theirs, plain, "scalar.c", made, chart=f"yours: {solution}")
