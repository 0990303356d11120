"""The vector paths against the fallback: a fault in every lane, and at each end of a run."""

import itertools
import random
from array import array

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    COMPILED,
    FOREIGN,
    JOINTS,
    LOOSE_SPELLINGS,
    SPELLINGS,
    WIN,
    canonical,
    events_of,
    in_memory,
    random_decks,
    rows_of,
)

from fastsolitario import Rules
from fastsolitario.backend import load, python
from fastsolitario.backend.blocks import Skips, Text
from fastsolitario.backend.results import BAD, Decks, Outcomes
from fastsolitario.intake.sequences import pack_cells
from fastsolitario.text.places import Ending, Extent

RUN = 140  # deals: more than a full load of the widest backend
ALL_SPELLINGS = SPELLINGS | LOOSE_SPELLINGS
TELLING_BYTES = b'\0\t\n\v\f\r !"#,/01234789:;@ABCDEFO_`bceo{\x80\xa0\xb1\xc2\xc5\xff'


def spelled(decks, spelling, ranks=10):
    """Each deal's text, from the end of the one before to its last letter."""
    return [ALL_SPELLINGS[spelling](b"\n" + canonical([deck], ranks)[:-3]) for deck in decks]


def whole(text):
    """A block that is all of a text."""
    return Text(text, Ending.END, skips=Skips.COMMENTS)


def judged(backend, text, rules):
    """How far the deals reach, their outcomes, and the fault after them if there is one."""
    scan, outcomes = backend.judge(whole(text), True, rules)
    return scan.extent, outcomes, scan.last_fault


def then(first, second):
    """What `judged` gives for two texts in a row, of which the first has no fault."""
    extent, fault = first[0], second[2]
    if fault:
        place = extent.then(Extent(fault.deal, 0, fault.line, fault.column))
        fault = fault._replace(deal=place.deals, line=place.lines, column=place.last_line)
    return extent.then(second[0]), Outcomes.concatenate([first[1], second[1]]), fault


SIZES = [(1, 10), (2, 10), (3, 10), (4, 10), (None, 10), (1, 12), (1, 13), (4, 13)]


@pytest.mark.parametrize(
    ("suits", "ranks", "spelling"),
    [(*size, spelling) for size in SIZES for spelling in SPELLINGS]
    + [(*size, spelling) for size in [(1, 10), (2, 13)] for spelling in LOOSE_SPELLINGS],
)
def test_one_changed_byte_in_each_lane(suits, ranks, spelling):
    rules = Rules(ranks=ranks)
    decks = random_decks(RUN, sizes=[suits] if suits else (1, 2, 3, 4), ranks=ranks)
    deals = spelled(
        decks + random_decks(10, sizes=[1 + (suits == 1)], ranks=ranks), spelling, ranks
    )
    results = [judged(python, deal, rules) for deal in deals]
    nothing = Extent(), Outcomes(), None
    before = list(itertools.accumulate(results, then, initial=nothing))
    after = list(itertools.accumulate(results[::-1], lambda a, b: then(b, a), initial=nothing))
    text = b"".join(deals) + b"\n"

    every_byte = (suits, ranks) == (1, 10) or (suits in (1, 4) and spelling == "canonical")
    changes = itertools.product(range(len(deals[0])), range(256) if every_byte else TELLING_BYTES)
    verdicts = set()
    for (place, byte), deal in zip(changes, itertools.cycle(range(1, RUN + 3))):
        at = before[deal][0].size + place % len(deals[deal])
        changed = text[:at] + bytes([byte]) + text[at + 1 :]
        if byte in FOREIGN and text[at] < 0x80:
            # Before the line end, it spoils the deal before.
            starts_line = set(text[before[deal][0].size : at]) & set(b"\r\n")
            expected = before[deal if starts_line else deal - 1][:2]
            for backend in COMPILED:
                extent, outcomes, fault = judged(load(backend), changed, rules)
                assert ((extent, outcomes), bool(fault)) == (expected, True), (deal, place, byte)
            continue
        # The fallback is slow, so it reads only the changed deal and its neighbours.
        near = judged(python, changed[before[deal - 1][0].size : before[deal + 2][0].size], rules)
        expected = then(before[deal - 1], near)
        verdicts.add(is_legal := near[0].deals == 3)
        if is_legal:
            expected = then(expected, after[len(deals) - deal - 2])
        for backend in COMPILED:
            assert judged(load(backend), changed, rules) == expected, (deal, place, byte)
    assert verdicts == {True, False}


@pytest.mark.parametrize("seed", range(20))
def test_runs_of_any_length_size_and_spelling(compiled, seed):
    rng = random.Random(seed)
    decks, text = [], b""
    for _ in range(12):
        length = rng.choice([1, 2, 5, 6, 7, 8, 31, 63, 64, 65, 71, 127, 128, 129, 135, 300])
        run = random_decks(length, rng.random(), rng.choice([[1], [2], [3], [4], [1, 2, 3, 4]]))
        decks += run
        text += b"".join(spelled(run, rng.choice(list(ALL_SPELLINGS))))
    block = whole(array("B", text + b"\n"))
    scan, listed = load(compiled).read(block)
    assert (scan, listed) == python.read(block)
    assert list(map(list, listed)) == decks
    for details in (True, False):
        expected = scan._replace(ends=b""), python.play(listed, details)
        assert load(compiled).judge(block, details) == expected


@pytest.mark.parametrize("sizes", [[1], [4], [1, 2, 3, 4]], ids=str)
def test_a_bad_row_in_each_lane(compiled, sizes):
    decks = [bytes(deck) for deck in random_decks(RUN, sizes=sizes)]
    won = bytes(row[0] for row in rows_of(decks))
    for row, deck in enumerate(decks):
        for card in (deck[1], 40, 64 + deck[0], 128 + deck[0]):
            changed = Decks.of([*decks[:row], bytes([card]) + deck[1:], *decks[row + 1 :]])
            scan, outcomes = load(compiled).judge(changed, False)
            assert outcomes.won == won[:row] + bytes([BAD]) + won[row + 1 :]
            (fault,) = python.read(changed.part(row, row + 1))[0].faults
            assert list(scan.faults) == [fault._replace(deal=row)]
            assert load(compiled).play(changed, False) == outcomes


@pytest.mark.parametrize("suits", [1, 4])
def test_one_changed_byte_in_a_lone_deal(compiled, suits):
    text = canonical(random_decks(1, sizes=[suits]))[:-2]
    for at, byte in itertools.product(range(len(text)), TELLING_BYTES):
        changed = text[:at] + bytes([byte]) + text[at + 1 :]
        if (outcome := load(compiled).play_one(changed)) is not None:
            _, expected = python.judge(whole(changed), True)
            if not expected:  # the count has become a separator, or a leading zero
                _, expected = python.judge(whole(b"%d %s" % (suits, changed)), True)
            assert outcome == (*expected.won, *expected.placed, *expected.passes)
        else:
            assert changed != text


@pytest.mark.parametrize("spelling", ["canonical", "joined", *LOOSE_SPELLINGS])
@pytest.mark.parametrize("form", [b"%s", b'"1\n%s"', b" %s 0 "])
def test_one_changed_byte_in_a_cell(form, spelling):
    """The cells lie end to end, so a neighbour's digits touch each."""
    decks = spelled(random_decks(3, sizes=[1]), spelling)
    before, cell, after = (form % deck.split(maxsplit=1)[1] for deck in decks)
    verdicts = set()
    for at, byte in itertools.product(range(len(cell)), TELLING_BYTES):
        cells = pack_cells([before, cell[:at] + bytes([byte]) + cell[at + 1 :], after, after])
        expected = python.read(cells)
        verdicts.add(expected[1].suits)
        for backend in COMPILED:
            assert load(backend).read(cells) == expected, (at, byte)
    assert verdicts == {b"\1\0\1\1", b"\1\1\1\1"}


def padding(length):
    """Separators of every usual kind, so that each kind of line end comes to lie in each lane."""
    return (b" ,\r\n\t;\r \n" * length)[length % 9 :][:length]


def test_padding_and_comments_of_any_length(compiled):
    """The text also stops after each, in memory of just that size, for AddressSanitizer."""
    cards = canonical(random_decks(1, sizes=[1])).splitlines()[1]
    start = b"1\n%s\n1\n%s\n" % (cards, cards)
    for length in range(1, RUN):
        gap, comment = padding(length), b"# " + b"x" * length
        for middle in (gap, b"1" + gap, comment, comment + b"\r\n" + gap):
            count = b"" if middle.startswith(b"1") else b"\n1\n"
            for ending in (b"", count + cards + b"\n" + start):
                block = whole(array("B", start + middle + ending))
                scan, decks = load(compiled).read(block)
                assert (scan, decks) == python.read(block), (middle, ending)
                assert len(decks) == (5 if ending else 2)


def test_a_cell_with_padding_of_any_length(compiled):
    decks = random_decks(1, sizes=[1])
    cards = canonical(decks).splitlines()[1]
    for length in range(1, RUN):
        gap = padding(length)
        legal = [gap + cards, cards + gap, cards + gap + b"0" + gap, b"1" + gap + cards]
        _, found = load(compiled).read(pack_cells([*legal, gap]))
        assert list(map(list, found)) == [*decks * len(legal), []], length
        _, found = load(compiled).read(pack_cells([gap, cards, cards]))
        assert list(map(list, found)) == [[], *decks * 2], length


@given(
    st.lists(st.lists(st.sampled_from(JOINTS), max_size=8).map(b"".join), max_size=4),
    st.sampled_from([b"", b"\n0\n"]),
    st.sampled_from([b"", b"# a\ntitle\n"]),
)
@settings(max_examples=600)
def test_whatever_lies_between_joined_inputs(joints, zero, remarks):
    """The fallback leaves each 0 to the pipeline, so only whole runs can be compared.

    After a first comment and a first title, the compiled backends may pass those too.
    """
    deals = [deal.lstrip() for deal in spelled(random_decks(4, sizes=[1]), "canonical")]
    text = b"".join(zero + joint + deal for joint, deal in zip(joints, deals, strict=False))
    text = WIN + b"0\n" + remarks + WIN[:-1] + text + b"\n" * 80
    options = {"concatenated": True, "archives": False}
    expected = events_of([in_memory(text)], backend="python", **options)
    exact = array("B", text)  # for AddressSanitizer
    block = Text(exact, Ending.END, skips=Skips.ZEROS | Skips.TITLES | Skips.COMMENTS)
    for backend in COMPILED:
        assert events_of([in_memory(text)], backend=backend, **options) == expected
        assert load(backend).read(block) == load(COMPILED[0]).read(block)
