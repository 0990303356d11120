"""Runs a command in this process, and prints as JSON where its CPU time went.

Two cores cannot show what 64 would gain, but they can show what would prevent it: work that falls
to one thread, or that holds the GIL. A first run is not counted, which leaves out start-up.

usage: python shares.py SECONDS ARGUMENT...
"""

import ctypes
import json
import os
import sys
import threading
import time

from programs import HERE, build

from fastsolitario.cli import main, start


def measure(seconds):
    """Repeats the command for that much CPU time. Each share is of all of it."""
    sampler = ctypes.CDLL(build(HERE / "gil.c", "-shared", "-fPIC"))
    others, run = [], threading.Thread.run

    def timed(thread):
        run(thread)
        others.append(time.thread_time())

    threading.Thread.run = timed
    assert start() == 0
    began, caller, busiest, runs = time.process_time(), time.thread_time(), 0, 0
    sampler.sample_every(1000)
    while time.process_time() - began < seconds:
        others.clear()
        assert main() == 0
        busiest, runs = busiest + max(others, default=0), runs + 1
    sampler.sample_every(0)
    total, caller = time.process_time() - began, time.thread_time() - caller
    held, samples = (ctypes.c_long.in_dll(sampler, name).value for name in ("held", "samples"))
    shares = {"caller": caller / total, "busiest": busiest / total, "gil": held / max(samples, 1)}
    return {"seconds": total / runs, **shares}


if __name__ == "__main__":
    with open(os.dup(1), "w") as report:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        json.dump(measure(float(sys.argv.pop(1))), report)
