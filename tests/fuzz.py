"""A differential fuzzer for the parsers. `make fuzz` runs it under the sanitizers."""

import sys
import zlib
from array import array

import atheris

# The compiled code has coverage of its own. Tracing the fallback too would only slow the search.
with atheris.instrument_imports(include=["fastsolitario.parsing", "fastsolitario.sources"]):
    from support import COMPILED, canonical, faults, outcome, random_decks

    from fastsolitario.backend import load, python

# The vector scanner takes only a deal that has others around it.
BEFORE, AFTER = canonical(random_decks(1, sizes=[1]))[:-2], b"1\n1" + b" " * 176


def check_backends(text):
    exact = array("B", text)  # unlike bytes, it has no spare byte to hide an overrun
    expected = python.judge(text, True), python.read(text), python.read_answers(text)
    for backend in map(load, COMPILED):
        assert (
            backend.judge(exact, True),
            backend.read(exact),
            backend.read_answers(exact),
        ) == expected


def check_reader(data, choice):
    whole = outcome(data, COMPILED[0])
    cut = outcome(data, COMPILED[-1], 1, 8 + choice % 499, choice & 1)
    if whole[2] and " stream is " in whole[2]:  # how much comes before the damage is unspecified
        assert " stream is " in cut[2]
        return
    assert cut == whole
    assert faults(data, None, bool(choice & 2), 1) or not (whole[1] or whole[2])


def check(data):
    check_backends(BEFORE + data + AFTER)
    if (choice := zlib.crc32(data)) >> 30 == 0:  # the reader is slow, so it gets one input in four
        check_backends(data)
        check_reader(data, choice)


atheris.Setup(sys.argv, check)
atheris.Fuzz()
