"""The whole process: from start-up to the last verdict."""

import hashlib
import shlex

import inputs
import pytest
from programs import FAST, HERE, PYTHON, TEXTBOOK, build, output, scalar

ONE, TWO = f"{FAST} -j 1 {{}}", f"{FAST} -j 2 {{}}"
CASES = {
    "four suits, one thread": ("four", ONE, {"chart": "fastsolitario, one thread"}),
    "four suits, two threads": ("four", TWO, {"chart": "fastsolitario, two threads"}),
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
    yardstick = f"{scalar()} < {made.canonical}"
    race(
        name, command.format(made.name), yardstick, "scalar.c", made, digest=made.digest, **options
    )


@pytest.mark.parametrize("kind", ["gzip", "zstd"])
def test_archive(kind, race, size):
    made = inputs.make(kind, size)
    module = "isal.igzip" if kind == "gzip" else inputs.zstd.__name__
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
    ours, textbook = f"{ONE.format(made.name)} --backend python", f"{TEXTBOOK} < {made.name}"
    race("python backend", ours, textbook, "textbook.py", made, digest=made.digest, target=1.5)


def test_start_up(race):
    sample = HERE.parent / "tests/cases/sample"
    digest = hashlib.sha256(sample.with_suffix(".out").read_bytes()).hexdigest()
    ours, bare = f"exec {FAST} {shlex.quote(f'{sample}.in')}", f"exec {PYTHON} -c pass"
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
        name, command.format(made.name), f"{scalar()} < {made.name}", "scalar.c", made, chart=chart
    )


@pytest.mark.parametrize(
    ("name", "share"), [("scalar.c", 1), ("C++ with cin and stack", 10), ("textbook.py", 100)]
)
def test_other_solution(name, share, race, size):
    usual = shlex.quote(str(build("yardstick/usual.cpp")))
    command = {"scalar.c": scalar(), "textbook.py": TEXTBOOK}.get(name, usual)
    compare(race, name, command, inputs.make("four", size // share), chart=name)


def test_your_solution(solution, race, size, request):
    here = shlex.quote(str(request.config.invocation_params.dir))
    compare(race, solution, f"(cd {here} && {solution})", inputs.make("four", size // 10))


def compare(race, name, command, made, **options):
    theirs, yardstick = (f"{program} < {made.name}" for program in (command, scalar()))
    race(name, theirs, yardstick, "scalar.c", made, digest=made.digest, memory=None, **options)
