"""Which benchmarks a run has, in what order, and how much time and disk they need.

A benchmark says so with three marks: the `heading` that it is reported under; `quick`, if it is
one of the few that `make bench` runs; and `costs`, if it needs more than a usual one.
"""

import shutil
from typing import NamedTuple

import inputs
import pytest
from programs import WORK

HEADINGS = [
    "Plain files",
    "Messy input",
    "Bad deals",
    "Tables",
    "Parquet",
    "The wait on a pipe",
    "Compressed input",
    "Threads",
    "Where the CPU time goes",
    "Memory on eight threads",
    "Many files",
    "The library",
    "Other commands",
    "Other backends",
    "Ten times the size",
    "A cluster",
]
USUAL_SIZE = 1e9
SMALL_FILES = 2e8  # bytes of disk for whatever does not grow with the size

heading = pytest.mark.heading
quick = pytest.mark.quick
costs = pytest.mark.costs


class Costs(NamedTuple):
    """What one benchmark needs on two cores, with the making of its inputs.

    seconds: at the usual size; `fixed` of them are needed at any size.
    disk: as times the size.
    """

    seconds: float = 12
    fixed: float = 1.5
    disk: float = 2.8

    def time(self, size):
        return self.fixed + max(self.seconds - self.fixed, 0) * size / USUAL_SIZE


def cases(values, quick_ones):
    """Returns the values for `parametrize`, with those that `make bench` runs marked."""
    assert set(quick_ones) <= set(values)
    return [
        pytest.param(
            *(value if isinstance(value, tuple) else [value]),
            marks=[quick] if value in quick_ones else [],
        )
        for value in values
    ]


def heading_of(item):
    return item.get_closest_marker("heading").args[0]


def costs_of(item):
    mark = item.get_closest_marker("costs")
    return Costs(**mark.kwargs) if mark else Costs()


def choose(items, is_full, has_solution):
    """Returns the benchmarks to run, in the order of their headings."""
    chosen = [
        item
        for item in items
        if (is_full or item.get_closest_marker("quick"))
        and (has_solution or "solution" not in item.fixturenames)
    ]
    return sorted(chosen, key=lambda item: HEADINGS.index(heading_of(item)))


def announce(items, size):
    """Returns a line on what the run needs. Raises `UsageError` if the disk lacks the room."""
    seconds = sum(costs_of(item).time(size) for item in items)
    disk = SMALL_FILES + size * max(costs_of(item).disk for item in items)
    WORK.mkdir(parents=True, exist_ok=True)
    free = shutil.disk_usage(WORK).free + inputs.size_on_disk("four", size)
    if free < disk:
        raise pytest.UsageError(
            f"the benchmarks need {disk / 1e9:.1f} GB in {WORK}, which has {free / 1e9:.1f}: "
            "give a smaller --size in ARGS, or another folder in BENCH_DIR"
        )
    minutes = max(round(seconds / 60), 1)
    return (
        f"Benchmarks to run: {len(items)}. On two cores they need about {minutes} min, "
        f"and {disk / 1e9:.1f} GB in {WORK}."
    )
