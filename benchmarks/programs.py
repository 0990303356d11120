"""Builds the programs that are compared, and runs them."""

import hashlib
import os
import shlex
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
WORK = HERE.parent / "build" / "bench"
PYTHON = shlex.quote(sys.executable)
FAST = shlex.quote(str(Path(sys.executable).with_name("fastsolitario")))
TEXTBOOK = f"{PYTHON} {shlex.quote(str(HERE / 'yardstick/textbook.py'))}"
MIB = 1 << 20


@cache
def build(source, *flags):
    """Compiles a file of this folder, and returns the path of the result."""
    WORK.mkdir(parents=True, exist_ok=True)
    name, default = ("CXX", "c++") if source.endswith(".cpp") else ("CC", "cc")
    target = WORK / Path(source).stem
    compiler = shlex.split(os.environ.get(name, default))
    subprocess.run([*compiler, "-O3", *flags, HERE / source, "-o", target], check=True)
    return target


def scalar():
    return shlex.quote(str(build("yardstick/scalar.c")))


def run(command):
    """Runs a shell command in the folder of the inputs, and discards what it prints."""
    subprocess.run(command, shell=True, cwd=WORK, stdout=subprocess.DEVNULL, check=True)


def output(command):
    return subprocess.check_output(command, shell=True, cwd=WORK)


def digest_and_peak(command):
    """A digest of what the command prints, and the peak memory of its largest process."""
    arguments = [build("peak.c"), WORK / "peak.txt", "sh", "-c", command]
    with subprocess.Popen(arguments, cwd=WORK, stdout=subprocess.PIPE) as process:
        digest = hashlib.file_digest(process.stdout, "sha256").hexdigest()
    assert process.returncode == 0, f"failed: {command}"
    return digest, int((WORK / "peak.txt").read_text())


def call(work):
    """Runs a function, or a shell command."""
    return work() if callable(work) else run(work)


def seconds(work):
    start = time.perf_counter()
    call(work)
    return time.perf_counter() - start
