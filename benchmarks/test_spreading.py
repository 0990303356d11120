"""Folders, compression and tables: their speed on two threads, and their shares on eight."""

import inputs
import pytest
import spreading
from programs import FAST


@pytest.mark.parametrize("name", spreading.WORK)
def test_spreading(name, race, size):
    kind, options = spreading.WORK[name]
    made, plain = inputs.make(kind, size), inputs.make("four", size)
    # In turns, since the CPU time of a deal is compared with that in a plain file.
    turns = [spreading.measure(*work, 2) for work in [(plain, ""), (made, options)] * 2]
    shares = spreading.Shares(*(sum(pair) / 2 for pair in zip(*turns[1::2], strict=True)))
    cost = 2 * shares.seconds / sum(turn.seconds for turn in turns[::2])
    ours, one = (f"{FAST} -j {threads} {options} {made.name}" for threads in (2, 1))
    digest = None if kind == "four" and options else made.digest
    race(name, ours, one, "one thread", made, digest=digest, shares=(cost, *shares[1:]), rounds=0.6)
