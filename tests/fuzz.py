"""A differential fuzzer for the parsers. `make fuzz` runs it under the sanitizers."""

import sys
import zlib
from array import array

import atheris

with atheris.instrument_imports(include=["fastsolitario"]):
    from support import COMPILED, canonical, outcome, random_decks

    from fastsolitario.backend import load, python
    from fastsolitario.reading.sources import Memory
    from fastsolitario.validating import validate

# The vector scanner takes only a deal that has others around it.
BEFORE, AFTER = canonical(random_decks(1))[:-2], canonical(random_decks(2, sizes=[4]))


def faults(data, backend, canonical):
    found = validate(Memory("t", memoryview(data)), backend, 1, canonical)
    return [str(event) for event in found if not isinstance(event, int)]


def check(data):
    for text in (data, BEFORE + data + AFTER):
        exact = array("B", text)  # unlike bytes, it has no spare byte to hide an overrun
        expected = python.judge(text), python.read(text), python.read_answers(text)
        for backend in map(load, COMPILED):
            found = backend.judge(exact), backend.read(exact), backend.read_answers(exact)
            assert found == expected

    choice = zlib.crc32(data)
    whole = outcome(data, "python")
    cut = outcome(data, COMPILED[choice % len(COMPILED)], 1, 8 + choice % 499, choice & 2)
    if whole[2] and " stream is " in whole[2]:  # how much comes before the damage is unspecified
        assert " stream is " in cut[2]
    else:
        assert cut == whole
    is_canonical = bool(choice & 4)
    listed = faults(data, COMPILED[0], is_canonical)
    assert listed or not (whole[1] or whole[2])
    assert listed == faults(data, "python", is_canonical) or " stream is " in whole[2]


atheris.Setup(sys.argv, check)
atheris.Fuzz()
