"""A differential fuzzer for the parsers. `make fuzz` runs it under the sanitizers."""

import sys
import zlib
from array import array
from functools import cache

import atheris

# The compiled code has coverage of its own. Tracing the fallback too would only slow the search.
with atheris.instrument_imports(include=["fastsolitario.reading", "fastsolitario.files"]):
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
    from fastsolitario.api.intake.sequences import pack_cells
    from fastsolitario.backend import load, python
    from fastsolitario.backend.results import PAST_TITLES, PAST_ZEROS, Decks, Outcomes
    from fastsolitario.files.sources import Memory
    from fastsolitario.game.cards import pack_of
    from fastsolitario.pipeline.lone import read_lone_deal
    from fastsolitario.pipeline.tokens import Fault


class Run:
    """Deals of one spelling. The scanner takes only a deal that has others around it, and these
    put the input in any lane. The fallback is slow, so it reads each start of a run only once."""

    def __init__(self, spell, sizes, rules):
        decks = random_decks(80, sizes=sizes, ranks=rules.ranks)
        self.deals = [spell(b"\n" + canonical([deck], rules.ranks)[:-3]) for deck in decks]
        self.rules, self.read_start = rules, cache(self._read_start)

    def _read_start(self, count):
        extent, decks = python.read(b"".join(self.deals[:count]) + b" ", self.rules)
        return extent, decks, python.play(decks, True, self.rules)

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


def check_backends(run, before, ending):
    extent, decks, outcomes = run.read_start(before)
    more, rest = python.read(ending, run.rules)
    outcomes = Outcomes.concatenate([outcomes, python.play(rest, True, run.rules)])
    extent, decks = extent + more, Decks.concatenate([decks, rest], rest.ranks)
    # Unlike bytes, an array has no spare byte to hide an overrun.
    exact = array("B", b"".join([*run.deals[:before], ending]))
    for backend in map(load, COMPILED):
        assert backend.judge(exact, True, run.rules) == (extent, outcomes)
        assert backend.judge(exact, False, run.rules)[1].won == outcomes.won
        assert backend.read(exact, run.rules) == (extent, decks)


def check_joint(run, data, choice):
    text = array(
        "B", b"".join([run.deals[0], b"\n0\n"[: choice % 4], data, *run.deals[1:3], b"\n"])
    )
    reach = PAST_TITLES if choice & 4 else PAST_ZEROS
    expected = python.read(text, run.rules, reach)
    for backend in map(load, COMPILED):
        assert backend.read(text, run.rules, reach) == expected


def check_lone_deal(run, before, data):
    native, rules = load(COMPILED[0]), run.rules
    assert native.read_answers(array("B", data)) == python.read_answers(data)
    try:
        deck = read_lone_deal(data, pack_of(rules.ranks))
    except Fault:
        deck = None
    if deck or max(data, default=0) >= ord("A"):  # or it is card codes
        assert native.play_one(data, rules) in (python.play_one(deck, rules), None)
    alone = list(python.read_cells(*pack_cells([data]), rules))
    assert alone in ([deck], [])
    text, *bounds = pack_cells([*run.deals[:before], data, run.deals[0]])
    expected = [*run.read_start(before)[1], *alone, *(run.read_start(1)[1] if alone else [])]
    for backend in map(load, COMPILED):
        assert list(backend.read_cells(array("B", text), *bounds, rules)) == expected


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
    text = data.join([WIN + b"0\n"[: choice % 3], WIN + b"0\n"])
    options = {"concatenated": True, "recovers": bool(choice & 4), "archives": False}
    whole = events_of([in_memory(text)], **options)
    assert events_of([in_memory(text)], 2, 8 + choice % 99, "python", **options) == whole


def check_table(data, choice):
    table = [b"a,deal\n", b"deal\r\n", b"deal;b\n", b""][choice >> 4 & 3] + data
    whole = outcome(table, COMPILED[0], column="deal")
    if not (whole[2] and " stream" in whole[2]):
        assert outcome(table, "python", 1, 1 + choice % 99, column="deal") == whole


def check_rows(data, choice):
    arguments = [(b",", 2, 0), (b"\t", 2, 1), (b",", 3, 1), (b"", 1, 0)][choice % 4]
    text = b"\n" + data.replace(b"D", WIN[2:-1])
    expected = python.split_rows(text, *arguments)
    assert load(COMPILED[0]).split_rows(array("B", text), *arguments) == expected
    kept = arguments[0], arguments[2], [1, 0], expected[0].deals, bool(choice & 4)
    assert load(COMPILED[0]).keep_cells(array("B", text), *kept) == python.keep_cells(text, *kept)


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
    check_backends(run, before, run.ending(data, choice >> 16))
    check_backends(run, 0, data)
    check_lone_deal(run, before, data)
    check_joint(run, data, choice >> 20)
    check_rows(data, choice)
    slow = check_reader, check_joined, check_table, check_archive, check_frames, check_bundles
    if choice >> 28 < len(slow):  # each gets one input in sixteen
        slow[choice >> 28](data, choice)


atheris.Setup(sys.argv, check)
atheris.Fuzz()
