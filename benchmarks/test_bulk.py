"""Folders, compression and tables: against other tools, and as the threads grow in number."""

import hashlib
import shlex
import shutil

import inputs
import memory
import pytest
import spreading
from programs import FAST, PYTHON, WORK, digest_and_peak
from schedule import cases, costs, heading

import fastsolitario as fs
from fastsolitario.system.machine import usable_cpus

CPUS = usable_cpus()
THREADS = sorted({min(2**power, CPUS) for power in range(CPUS.bit_length() + 1)})
CURVES = ["a plain file", ".gz files of 125,000 deals", "BGZF", "a table"]
READ = "import sys, {} as m\nfile = m.open(sys.argv[1])\nwhile file.read(1 << 20): pass"
# A kind of input, and the commands that only decompress it.
DECOMPRESSORS = {
    ("gzip", "isal"): f"{PYTHON} -c {shlex.quote(READ.format('isal.igzip'))}",
    ("gzip", "igzip"): "igzip -dc <",
    ("bgzf", "bgzip"): f"bgzip -dc -@ {CPUS} <",
    ("zstd", "Python's zstd"): f"{PYTHON} -c {shlex.quote(READ.format(inputs.ZSTD))}",
    ("zstd", "zstd"): "zstd -dc <",
    ("zstd-frames", "zstd"): "zstd -dc <",
}


@heading("Where the CPU time goes")
@costs(seconds=45)
@pytest.mark.parametrize("name", spreading.WORK)
def test_spreading(name, race, size):
    """On all threads against one; and where the time would go on a larger machine."""
    kind, options = spreading.WORK[name]
    if kind == "xz-blocks" and not shutil.which("xz"):
        pytest.skip("needs xz")
    made, plain = inputs.make(kind, size), inputs.make("four", size)
    works = (plain, ""), (made, options), (made, options), (plain, "")
    before, *ours, after = (spreading.measure(*work, size / 1e9) for work in works)
    shares = spreading.Shares(*(sum(pair) / 2 for pair in zip(*ours, strict=True)))
    figures = 2 * shares.seconds / (before.seconds + after.seconds), *shares[1:]
    every, one = (f"{FAST} -j {threads} {options} {made.name}" for threads in (CPUS, 1))
    digest = made.digest if options in ("", "--column deal", "--concatenated") else None
    race(name, every, one, "one thread", made, digest=digest, shares=figures)


@heading("Memory on eight threads")
@pytest.mark.parametrize("name", memory.ON_EIGHT)
def test_memory_on_eight_threads(name, figure, size):
    most = memory.MOST_ON_EIGHT
    assert figure(name, lambda: memory.peak_on_eight_threads(name, size), "peak MiB", most) <= most


@heading("Threads")
@costs(seconds=9)
@pytest.mark.parametrize("threads", THREADS)
@pytest.mark.parametrize("name", cases(CURVES, ["BGZF", "a table"]))
def test_threads(name, threads, race, size):
    kind, options = spreading.WORK[name]
    made = inputs.make(kind, size)
    ours, wc = f"{FAST} -j {threads} {options} {made.name}", f"wc -l < {made.canonical}"
    race(f"{name}, -j {threads}", ours, wc, "wc -l", made, digest=made.digest, curve=name)


@heading("Compressed input")
@costs(seconds=20)
@pytest.mark.parametrize(
    ("kind", "tool"), cases(DECOMPRESSORS, [("gzip", "isal"), ("zstd", "Python's zstd")])
)
def test_against_decompressing(kind, tool, race, size):
    if not shutil.which(shlex.split(command := DECOMPRESSORS[kind, tool])[0]):
        pytest.skip(f"needs {tool}")
    made = inputs.make(kind, size)
    ours, alone = f"{FAST} {made.name}", f"{command} {made.name}"
    race(
        f"{kind}, against {tool}",
        ours,
        alone,
        "decompressing",
        made,
        digest=made.digest,
        target=1 / 1.2,
    )


@heading("Other commands")
def test_picking_the_wins(race, size):
    made = inputs.make("four", size)
    wins = fs.judge_file(WORK / made.name).wins
    digest = digest_and_peak(f"{FAST} generate {wins} --seed 1 --only gana")[0]
    ours, judge = f"{FAST} --only gana {made.name}", f"{FAST} {made.name}"
    race("--only gana", ours, judge, "judge", made, digest=digest, target=1 / 1.5)


@heading("Many files")
@costs(seconds=4, fixed=4)
@pytest.mark.parametrize("name", ["many", "many.zip", "many.tar.gz"])
def test_two_thousand_small_files(name, race):
    deals = fs.generate(40_000, "1-4")
    (WORK / "many").mkdir(parents=True, exist_ok=True)
    for number in range(2000):
        (WORK / f"many/{number:04}.in").write_text(deals[20 * number : 20 * number + 20].to_text())
    for kind in ("zip", "gztar"):
        shutil.make_archive(WORK / "many", kind, WORK / "many")
    digest = hashlib.sha256(fs.judge_array(deals).to_text().encode()).hexdigest()
    race(f"2,000 files: {name}", f"{FAST} {name}", "cat many/*.in", "cat", digest=digest)
