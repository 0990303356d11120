"""A differential fuzzer for the parsers. `make fuzz` runs it under the sanitizers."""

import sys
import zlib
from array import array
from contextlib import suppress

import atheris

# The compiled code has coverage of its own. Tracing the fallback too would only slow the search.
with atheris.instrument_imports(include=["fastsolitario.parsing", "fastsolitario.sources"]):
    from support import COMPILED, SPELLINGS, canonical, faults, outcome, random_decks

    from fastsolitario.backend import load, python
    from fastsolitario.engine.reader import Reader
    from fastsolitario.engine.resources import Resources
    from fastsolitario.errors import InputError
    from fastsolitario.judging.validating import find_faults
    from fastsolitario.parsing.cells import pack_cells
    from fastsolitario.parsing.single import read_lone_deal
    from fastsolitario.parsing.tokens import Fault
    from fastsolitario.sources.files import Memory
    from fastsolitario.sources.inputs import Input

# The vector scanner takes only a deal that has others around it. These runs put the input in
# any lane, at the end of a run or inside one.
RUNS = [
    [spell(b"\n" + canonical([deck])[:-3]) for deck in random_decks(80, sizes=sizes)]
    for spell in SPELLINGS.values()
    for sizes in ([1], [1], [2], [4], [1, 2])
]


def among_others(data, choice):
    deals = RUNS[choice % len(RUNS)]
    before, after = 1 + (choice >> 8) % 72, 1 + (choice >> 16) % 8
    if len(data) > 4 or not data:
        return b"".join([*deals[:before], b"\n", data, *deals[-after:], b" " * 16])
    # A few bytes alone are no deal, so they go over part of one.
    text = b"".join(deals[: before + after]) + b" " * 16
    at = (choice >> 4) % len(text)
    return text[:at] + data + text[at + len(data) :]


def check_backends(text):
    exact = array("B", text)  # unlike bytes, it has no spare byte to hide an overrun
    extent, decks = python.read(text)
    expected = (extent, python.play(decks, True)), (extent, decks), python.read_answers(text)
    for backend in map(load, COMPILED):
        assert (
            backend.judge(exact, True),
            backend.read(exact),
            backend.read_answers(exact),
        ) == expected
        assert backend.judge(exact, False)[1].won == expected[0][1].won


def check_lone_deals(data, choice):
    try:
        deck = read_lone_deal(data)
    except Fault:
        deck = None
    if deck or max(data, default=0) >= ord("A"):  # or it is card codes
        assert load(COMPILED[0]).play_one(data) in (python.play_one(deck), None)
    others = [deal.lstrip(b"\n ,\r") for deal in RUNS[choice % len(RUNS)][: 2 + choice % 70]]
    text, offsets = pack_cells([*others[1:], data, others[0]])
    expected = python.read_cells(text, offsets)
    assert list(expected)[len(others) - 1 :][:1] in ([deck], [])
    for backend in map(load, COMPILED):
        assert backend.read_cells(array("B", text), offsets) == expected


def check_table(data, choice):
    table = [b"a,deal\n", b"deal\r\n", b"deal;b\n", b""][choice >> 4 & 3] + data
    whole = outcome(table, COMPILED[0], column="deal")
    if not (whole[2] and " stream" in whole[2]):
        assert outcome(table, "python", 1, 1 + choice % 99, column="deal") == whole


def check_archive(data):
    with suppress(InputError):
        for member in Input(Memory("t", data)).members():
            list(find_faults(Reader(Resources(None, 1)), member))


def check_reader(data, choice):
    whole = outcome(data, COMPILED[0])
    cut = outcome(data, COMPILED[-1], 1, 8 + choice % 499, choice & 1)
    if whole[2] and " stream" in whole[2]:  # how much comes before the damage is unspecified
        assert " stream" in cut[2]
        return
    assert cut == whole
    listed = list(map(str, faults(data, None, bool(choice & 2), 1)))
    assert listed or not (whole[1] or whole[2])
    assert listed == list(map(str, faults(data, None, bool(choice & 2), 1, 8 + choice % 499)))


def check(data):
    check_backends(among_others(data, choice := zlib.crc32(data)))
    check_lone_deals(data, choice)
    if choice >> 30 == 0:  # the reader is slow, so it gets one input in four
        check_backends(data)
        check_reader(data, choice)
        check_table(data, choice)
        check_archive(data)


atheris.Setup(sys.argv, check)
atheris.Fuzz()
