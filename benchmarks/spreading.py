"""The work that must spread over threads, and what would stop it on a machine with many cores."""

import json
from typing import NamedTuple

from programs import HERE, PYTHON, output, quoted

THREADS = 8
MOST_ON_CALLER, MOST_ON_ONE, MOST_WITH_GIL = 0.10, 0.30, 0.08  # the shares that are aimed for
# The caller lists and orders the files, which is a larger share of the little that each one takes.
MORE_ON_CALLER = {"files of 500 deals": 0.15}

# A kind of input, and the options that go with it.
WORK = {
    "a plain file": ("four", ""),
    "files of 500 deals": ("small-files", ""),
    "files of 125,000 deals": ("large-files", ""),
    ".gz files of 500 deals": ("small-gzips", ""),
    ".gz files of 125,000 deals": ("large-gzips", ""),
    "a zip": ("zip", ""),
    "BGZF": ("bgzf", ""),
    "zstd frames": ("zstd-frames", ""),
    "xz blocks": ("xz-blocks", ""),
    "a table": ("table", "--column deal"),
    "a quoted table": ("quoted-table", "--column deal"),
    "--details": ("four", "--details"),
    "--keep": ("table", "--column deal --keep id"),
    "--only": ("four", "--only gana"),
    "--concatenated": ("concatenated", "--concatenated"),
    "-o x.gz": ("four", "-o verdicts.gz"),
}


class Shares(NamedTuple):
    """The CPU time of one run, and the shares of it that shares.py finds."""

    seconds: float
    caller: float
    busiest: float
    gil: float


def measure(made, options, seconds):
    arguments = f"{seconds} -q -j {THREADS} {options} {made.name}"
    return Shares(**json.loads(output(f"{PYTHON} {quoted(HERE / 'shares.py')} {arguments}")))
