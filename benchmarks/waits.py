"""How long a program waits for each verdict, when it writes deals to the command through a pipe."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import NamedTuple

from programs import FAST, WORK

import fastsolitario as fs

DEALS = 500
STEADY = 0.001  # seconds between two deals


class Feeding(NamedTuple):
    most: float  # the seconds that are aimed for
    is_steady: bool  # if not, each deal is written once the last one has its verdict
    is_bad: bool = False


CASES = {
    "a deal each millisecond": Feeding(0.005, is_steady=True),
    "a deal at a time": Feeding(0.001, is_steady=False),
    "a bad deal at a time": Feeding(0.001, is_steady=False, is_bad=True),
}


def median_wait(feeding):
    """Returns the seconds from the writing of a deal to the reading of its verdict."""
    deals = [fs.generate(1, seed=seed).to_text().encode()[:-2] for seed in range(DEALS + 1)]
    command = f"exec {FAST}"
    if feeding.is_bad:
        deals[1:] = [deal.replace(b"7 E", b"8 E") for deal in deals[1:]]
        command += " -q --rejects rejects.csv 2> /dev/null"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, shell=True, cwd=WORK, **pipes) as process:

        def write(deal):
            if feeding.is_steady:
                time.sleep(STEADY)
            now = time.perf_counter()
            process.stdin.write(deal)
            process.stdin.flush()
            return now

        def read(_):
            assert process.stdout.readline() in (b"GANA\n", b"PIERDE\n", b"ERROR\n")
            return time.perf_counter()

        read(write(deals.pop(0)))  # which waits for start-up
        if feeding.is_steady:
            with ThreadPoolExecutor(1) as reader:
                answered = reader.map(read, deals)
                times = list(zip([write(deal) for deal in deals], answered, strict=True))
        else:
            times = [(write(deal), read(deal)) for deal in deals]
        process.communicate(b"0\n")
    return median(answer - question for question, answer in times)
