"""Prints, as JSON, the instructions that each kind of work takes for a deal on the given backends.

It counts them by running itself under valgrind, with --work.
"""

import gc
import json
import os
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import fastsolitario as fs
from fastsolitario.backend import load
from fastsolitario.backend.blocks import Text
from fastsolitario.intake.sequences import pack_cells
from fastsolitario.text.places import Ending

DEALS, CALLS = 20_000, 500
KINDS = [
    *("four", "one", "mixed", "crlf", "lower-case", "commas", "card-a-line", "joined"),
    *("irregular", "misleading", "comma-and-space", "bgzf"),
]
IN_BULK = {  # and how to read them
    "small-files": {},
    "small-gzips": {},
    "three-deal-inputs": {"concatenated": True},
    "quoted-table": {"column": "deal"},
    "two-line-notes": {"column": "deal"},
}
ONLY_THE_CORE = "BENCH_ONLY_THE_CORE"  # a variable that leaves out all but the scanner and kernel
MARKER = "getppid"  # a call that Python never makes by itself: valgrind starts a new count at each


def main(backends):
    from concurrent.futures import ThreadPoolExecutor

    import inputs
    from programs import WORK

    paths = [WORK / inputs.make(kind, 174 * DEALS).name for kind in [*KINDS, *IN_BULK]]
    with ThreadPoolExecutor() as pool:
        parts = list(pool.map(lambda backend: count(backend, paths), backends))
    print(json.dumps({name: figure for part in parts for name, figure in part.items()}))


def count(backend, paths):
    with tempfile.TemporaryDirectory() as folder:
        options = [
            "--tool=callgrind",
            f"--dump-before={MARKER}",
            f"--callgrind-out-file={folder}/n",
        ]
        command = ["valgrind", "-q", *options, sys.executable, __file__, "--work", backend, *paths]
        printed = subprocess.check_output(
            command, env=os.environ | {"PYTHONHASHSEED": "0"}, text=True
        )
        ran, *lines = printed.splitlines()
        figures = {}
        for number, line in enumerate(lines, 1):
            name, deals = line.split("\t")
            total = re.search(
                r"^summary: (\d+)", Path(f"{folder}/n.{2 * number}").read_text(), re.M
            )
            figures[name] = int(total[1]) / int(deals)
    # The scanner never runs alone, and is too small a share of the whole for 10% of it to show.
    figures["scanner"] = figures["scanner and kernel"] - figures["kernel"]
    return {f"{backend} ({ran}): {name}": round(figure, 1) for name, figure in figures.items()}


def run_work(name, *paths):
    backend, options = load(name), {"backend": name, "threads": 1}
    print(backend.instructions)
    text = Path(paths[0]).read_bytes()
    block = Text(text, Ending.END)
    decks = backend.read(block)[1]
    deals = fs.generate(DEALS)
    lines = deals[:CALLS].to_text().splitlines()[1::2]
    lists, files = list(map(list, deals[:CALLS])), [f"4\n{line}\n0\n" for line in lines]
    thirteen = fs.Rules(ranks=13)
    larger = Text(fs.generate(DEALS, rules=thirteen).to_text().encode(), Ending.END)
    cells = pack_cells(text.splitlines()[1::2])
    work = {
        "kernel": lambda: backend.play(decks, False),
        "scanner and kernel": lambda: backend.judge(block, False)[1],
        "with details": lambda: backend.judge(block, True)[1],
        "draw 3": lambda: backend.judge(block, False, fs.Rules(draw=3))[1],
        "ranks 13": lambda: backend.judge(larger, False, thirteen)[1],
        "a column of texts": lambda: backend.judge(cells, False)[1],
        "generate": lambda: fs.generate(DEALS, **options),
        "to_text": lambda: deals.to_text() and deals,
        "wins, text": lambda: [fs.wins(line, backend=name) for line in lines],
        "wins, list": lambda: [fs.wins(cards, backend=name) for cards in lists],
        "judge_text, one deal": lambda: [fs.judge_text(file, backend=name) for file in files],
        "judge_array, one deal": lambda: [fs.judge_array([row], backend=name) for row in lists],
    }
    for kind, path in zip(KINDS, paths, strict=False):
        work[f"judge_file, {kind}"] = lambda path=path: fs.judge_file(path, **options)
    for (kind, how), path in zip(IN_BULK.items(), paths[len(KINDS) :], strict=True):
        work[kind] = partial(fs.judge_file, path, **how, **options)
    gc.disable()  # a collection would land in one count or another by chance
    for label, function in work.items():
        if os.environ.get(ONLY_THE_CORE) and "kernel" not in label:
            continue
        function()  # imports and caches are not counted
        os.getppid()
        result = function()
        os.getppid()
        print(label, len(result), sep="\t")


if __name__ == "__main__":
    if sys.argv[1] == "--work":
        run_work(*sys.argv[2:])
    else:
        main(sys.argv[1:])
