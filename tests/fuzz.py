"""A differential fuzzer for the reader. `make fuzz` runs it under the sanitizers."""

import sys
import zlib
from array import array
from functools import cache

import atheris

# The compiled code has coverage of its own. Tracing the fallback too would only slow the search.
TRACED = ["fastsolitario.pipeline", "fastsolitario.text", "fastsolitario.files"]

with atheris.instrument_imports(include=TRACED):
    from packing import FRAMERS, framed, packed
    from support import (
        COMPILED,
        LOOSE_SPELLINGS,
        SPELLINGS,
        WIN,
        canonical,
        events_of,
        faults,
        in_memory,
        outcome,
        random_decks,
    )

    from fastsolitario import InputError, Rules, validate
    from fastsolitario.backend import load, python
    from fastsolitario.backend.blocks import Dialect, Rows, Skips, Text
    from fastsolitario.backend.results import Decks, Outcomes
    from fastsolitario.files.sources import Memory
    from fastsolitario.intake.sequences import pack_cells
    from fastsolitario.text.places import Ending, Extent

TABLES = [
    Dialect(b"deal,a", b",", 2, 0, (1, 0)),
    Dialect(b"a\tdeal", b"\t", 2, 1),
    Dialect(b"a,deal,b", b",", 3, 1, (2,)),
    Dialect(b"deal", b"", 1, 0, (0,)),
]


class Run:
    """Deals of one spelling. The scanner takes only a deal that has others around it, and these
    put the input in any lane. The fallback is slow, so it reads each start of a run only once."""

    def __init__(self, spell, sizes, rules):
        decks = random_decks(80, sizes=sizes, ranks=rules.ranks)
        self.deals = [spell(b"\n" + canonical([deck], rules.ranks)[:-3]) for deck in decks]
        self.rules, self.read_start = rules, cache(self._read_start)

    def _read_start(self, count):
        scan, decks = python.read(Text(b"".join(self.deals[:count]), Ending.END), self.rules)
        return scan.extent, decks, python.play(decks, True, self.rules)

    def ending(self, data, choice):
        first, *others = self.deals[-2 - choice % 3 :]
        if len(data) > 8:
            return b"".join([first, b"\n", data, *others, b" " * 16])
        # A few bytes alone are no deal, so they go over part of one.
        text = b"".join([first, *others, b" " * 16])
        at = 1 + (choice >> 2) % len(text)
        return text[:at] + data + text[at + len(data) :]


RUNS = [
    Run(spell, sizes, rules)
    for spell in (SPELLINGS | LOOSE_SPELLINGS).values()
    for sizes, rules in [
        *((sizes, Rules()) for sizes in ([1], [2], [4], [1, 2])),
        ([1], Rules(3, 4, 13)),
        ([1, 2], Rules(1, None, 12)),
    ]
]


def moved(fault, extent):
    """The fault's place in a text that has that extent before it."""
    place = extent.then(Extent(fault.deal, 0, fault.line, fault.column))
    return fault._replace(deal=place.deals, line=place.lines, column=place.last_line)


def as_block(text, choice):
    """Unlike bytes, an array has no spare byte to hide an overrun."""
    flags = [bool(choice & bit) for bit in (4, 8, 16)]
    return Text(array("B", text), Ending(choice % 3), *flags, Skips.COMMENTS * (choice >> 5 & 1))


def check_backends(run, before, ending, choice):
    """The fallback reads the ending after just one deal, since that may not stand by itself."""
    skipped = max(before - 1, 0)
    extent, decks, outcomes = run.read_start(skipped)
    short = as_block(b"".join([*run.deals[skipped:before], ending]), choice)
    more, rest = python.read(short, run.rules)
    outcomes = Outcomes.concatenate([outcomes, python.play(rest, True, run.rules)])
    decks = Decks.concatenate([decks, rest], rest.ranks)
    block = as_block(b"".join([*run.deals[:before], ending]), choice)
    for backend in map(load, COMPILED):
        scan, found = backend.read(block, run.rules)
        assert (scan.extent, scan.stop, found) == (extent.then(more.extent), more.stop, decks)
        assert list(scan.faults) == [moved(fault, extent) for fault in more.faults]
        assert scan.last_fault == (more.last_fault and moved(more.last_fault, extent))
        assert backend.judge(block, True, run.rules) == (scan._replace(ends=b""), outcomes)
        assert backend.judge(block, False, run.rules)[1].won == outcomes.won


def check_joint(run, data, choice):
    """The fallback passes no 0 by itself, so `check_joined` compares it with the others."""
    text = b"".join([run.deals[0], b"\n0\n"[: choice % 4], data, *run.deals[1:3], b"\n"])
    skips = Skips.ZEROS | (Skips.TITLES | Skips.COMMENTS) * (choice >> 2 & 1)
    block = as_block(text, choice >> 3)._replace(skips=skips)
    first, *others = (load(name).read(block, run.rules) for name in COMPILED)
    assert all(other == first for other in others)


def check_lone_deal(run, before, data):
    native, rules = load(COMPILED[0]), run.rules
    assert native.read_answers(array("B", data)) == python.read_answers(data)
    scan, (deck,) = python.read(pack_cells([data]), rules)
    if deck or max(data, default=0) >= ord("A"):  # or it is card codes
        assert native.play_one(data, rules) in (python.play_one(deck, rules), None)
    cells = pack_cells([*run.deals[:before], data, run.deals[0]])
    expected = [*run.read_start(before)[1], deck, *run.read_start(1)[1]]
    for backend in map(load, COMPILED):
        found, decks = backend.read(cells._replace(text=array("B", cells.text)), rules)
        assert list(decks) == expected
        assert list(found.faults) == [fault._replace(deal=before) for fault in scan.faults]


def check_reader(data, choice):
    whole, chunk = outcome(data, COMPILED[0]), 8 + choice % 499
    cut = outcome(data, COMPILED[-1], 1, chunk, choice & 1)
    if whole[2] and " stream" in whole[2]:  # how much comes before the damage is unspecified
        assert " stream" in cut[2]
        return
    assert cut == whole
    listed = list(map(str, faults(data, None, bool(choice & 2), 1)))
    assert listed or not (whole[1] or whole[2])
    assert listed == list(map(str, faults(data, None, bool(choice & 2), 1, chunk)))


def check_joined(data, choice):
    remarks = WIN + b"0\n# a\ntitle\n" if choice & 8 else b""  # after which backends pass others
    text = remarks + data.join([WIN + b"0\n"[: choice % 3], WIN + b"0\n"])
    options = {"concatenated": True, "goes_on": bool(choice & 4), "archives": False}
    whole = events_of([in_memory(text)], **options)
    assert events_of([in_memory(text)], 2, 8 + choice % 99, "python", **options) == whole


def check_table(data, choice):
    table = [b"a,deal\n", b"deal\r\n", b"deal;b\n", b""][choice >> 4 & 3] + data
    whole = outcome(table, COMPILED[0], column="deal")
    if not (whole[2] and " stream" in whole[2]):
        assert outcome(table, "python", 1, 1 + choice % 99, column="deal") == whole


def check_rows(data, choice):
    table = TABLES[choice % 4]._replace(guards=bool(choice & 4), is_joined=bool(choice & 8))
    text = array("B", b"\n" + data.replace(b"D", WIN[2:-1]).replace(b"H", table.header))
    block = Rows(text, Ending((choice >> 5) % 3), table, goes_on=bool(choice & 16))
    assert load(COMPILED[0]).judge(block, True) == python.judge(block, True)


@cache
def around(is_table):
    """Enough deals before and after the input that it lies in one of several pieces."""
    lines = canonical(random_decks(60, sizes=[1]))[:-2].splitlines(keepends=True)
    middle = b"".join(b"7," + line for line in lines[1::2]) if is_table else b"".join(lines)
    return (b"id,deal\n" + middle, middle) if is_table else (middle, middle + b"0\n")


def check_frames(data, choice):
    """The input as text in frames, and then as damage to them."""
    kind, column = list(FRAMERS)[choice % len(FRAMERS)], "deal" if choice >> 3 & 1 else None
    text, size, cut = data.join(around(bool(column))), 200 + (choice >> 4) % 300, (2, 128)
    expected = outcome(text, COMPILED[0], column=column)
    assert outcome(text, COMPILED[0], *cut, column=column) == expected
    stored = framed(kind, text, size)
    assert outcome(stored, None, *cut, column=column) == expected
    at = (choice >> 8) % len(stored)
    damaged = stored[:at] + data[:9] + stored[at + (choice & 3) :]
    whole, split = (outcome(damaged, None, *how, column=column) for how in [(), cut])
    assert split == whole or (whole[2] and split[2] == whole[2])


def check_bundles(data, choice):
    files = {"1.in": around(False)[1], "2.in": data, "3.in": around(False)[1]}
    archive = packed(["zip", "tar", "tar:gz"][choice % 3], files)
    alone = [
        events_of([in_memory(text, f"t/{name}")], archives=False) for name, text in files.items()
    ]
    if not any(" stream" in str(events) for events in alone):
        assert events_of([in_memory(archive)], 2, 256) == [one for some in alone for one in some]


def check_archive(data, _):
    assert all(isinstance(fault, InputError) for fault in validate(Memory(data), max_errors=3))


def check(data):
    choice = zlib.crc32(data)
    run, before = RUNS[choice % len(RUNS)], (choice >> 8) % 76
    check_backends(run, before, run.ending(data, choice >> 16), choice >> 5)
    check_backends(run, 0, data, choice >> 11)
    check_lone_deal(run, before, data)
    check_joint(run, data, choice >> 20)
    check_rows(data, choice)
    slow = check_reader, check_joined, check_table, check_archive, check_frames, check_bundles
    if choice >> 28 < len(slow):  # each gets one input in sixteen
        slow[choice >> 28](data, choice)


atheris.Setup(sys.argv, check)
atheris.Fuzz()
