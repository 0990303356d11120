"""The gate's timings: this tree in turns with a build of the recorded commit.

That build is also the control. It is put to each test in this tree's place, and when it fails
too, the machine is to blame.
"""

import os
import shlex
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import inputs
from programs import quoted, seconds

SIZE, ROUNDS, ATTEMPTS = 400_000_000, 5, 3
FLOOR = 0.87  # of the recorded commit's speed at the same work, on as many threads
LEAST_BUSY = 1.3  # CPU time over wall time, which on one thread cannot pass 1
PASSED, INCONCLUSIVE, REGRESSION = "passed", "inconclusive", "regression"

CALLS = shlex.quote("""import fastsolitario as fs, sys
lines = sys.stdin.read().splitlines()[1::2]
for _ in range(20): wins = list(map(fs.wins, lines))
print(*("GANA" if won else "PIERDE" for won in wins), sep="\\n")""")


class Race(NamedTuple):
    kind: str  # of input
    size: int
    template: str

    @property
    def input(self):
        return inputs.make(self.kind, self.size)

    def command(self, programs):
        """For the build whose programs are in that folder."""
        return self.template.format(bin=quoted(programs), file=self.input.name)


JUDGE = "{bin}/fastsolitario -q"
RACES = {
    "one thread": Race("four", SIZE, JUDGE + " -j 1 {file}"),
    "two threads": Race("four", 2 * SIZE, JUDGE + " -j 2 {file}"),
    "one suit": Race("one", SIZE, JUDGE + " -j 1 {file}"),
    "commas": Race("commas", SIZE, JUDGE + " -j 1 {file}"),
    "a pipe": Race("four", SIZE, "cat {file} | " + JUDGE + " -j 2"),
    "a folder of .gz files": Race("small-gzips", SIZE // 2, JUDGE + " -j 2 {file}"),
    "BGZF": Race("bgzf", SIZE, JUDGE + " -j 2 {file}"),
    "a table": Race("quoted-table", SIZE, JUDGE + " -j 2 --column deal {file}"),
    "python backend": Race("four", SIZE // 200, JUDGE + " -j 1 --backend python {file}"),
    "single calls": Race("four", SIZE // 400, "{bin}/python -c " + CALLS + " < {file}"),
    "start-up": Race("four", 1000, JUDGE + " {file}"),
}


class Attempt(NamedTuple):
    passed: bool
    control_passed: bool
    figures: str


def decide(attempt):
    """A verdict, and its figures. A regression must show twice, and a pass outnumber failures."""
    passes = failures = 0
    for _ in range(ATTEMPTS):
        passed, control_passed, figures = attempt()
        if control_passed:
            passes, failures = passes + passed, failures + (not passed)
        if passes > failures:
            return PASSED, figures
        if failures > 1 and not passes:
            return REGRESSION, figures
    return INCONCLUSIVE, figures


def speed(race, ours, recorded):
    """The control must keep its own speed, from one round to the next, with half the leeway."""
    own, other = _in_turns(seconds, race.command(ours), race.command(recorded))
    ratio = median(theirs / mine for mine, theirs in zip(own, other, strict=True))
    control = median(min(pair) / max(pair) for pair in pairwise(other))
    figures = f"{ratio:.2f} of the recorded speed (floor {FLOOR}, control {control:.2f})"
    return Attempt(ratio >= FLOOR, control >= FLOOR**0.5, figures)


def cpus_kept_busy(ours, recorded):
    race = Race("four", 2 * SIZE, JUDGE + " {file}")
    own, other = _in_turns(_busy, race.command(ours), race.command(recorded))
    # The best round shows that threads are used; the usual one, that CPUs were there to use.
    busy, control = max(own), median(other)
    figures = f"{busy:.2f} (floor {LEAST_BUSY}, control {control:.2f})"
    return Attempt(busy >= LEAST_BUSY, control >= LEAST_BUSY, figures)


def _in_turns(measure, ours, recorded):
    """Each one's mean in each round of A B B A.

    Successive runs tend to land on alternate CPUs, and one CPU can be the slower for minutes.
    """
    rounds = [list(map(measure, (recorded, ours, ours, recorded))) for _ in range(ROUNDS)]
    return [(b + c) / 2 for _, b, c, _ in rounds], [(a + d) / 2 for a, _, _, d in rounds]


def _busy(command):
    before = os.times()
    wall = seconds(command)
    after = os.times()
    return (sum(after[2:4]) - sum(before[2:4])) / wall
