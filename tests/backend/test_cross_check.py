"""The compiled backends against the fallback, however the input is spelled, damaged or cut."""

import random
from array import array

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import BACKENDS, COMPILED, FOREIGN, canonical, outcome, random_decks, respell, rows_of

import fastsolitario as fs
from fastsolitario.backend import load
from fastsolitario.backend.blocks import Skips, Text
from fastsolitario.text.places import Ending

seeds = st.integers(0, 2**32)
sizes = st.sets(st.integers(1, 4), min_size=1).map(sorted)
many_decks = st.builds(random_decks, st.integers(0, 140), seeds, sizes)
cuts = st.fixed_dictionaries(
    {
        "threads": st.integers(1, 4),
        "chunk": st.none() | st.integers(1, 64) | st.integers(65, 3000),
        "stream": st.booleans(),
    }
)
damage = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 6),
        st.binary(max_size=2)
        | st.text('0123478OCEBoX \n\r\xa0\x1a#,"\u200b', max_size=5).map(str.encode)
        | st.just(b"\n# "),
    ),
    min_size=1,
    max_size=3,
)


def outcome_at(cut, text, backend):
    """A deal is read again for each chunk that it spans, so only short texts get the least."""
    chunk = cut["chunk"] and max(cut["chunk"], len(text) // 200)
    return outcome(text, backend, cut["threads"], chunk, cut["stream"])


@given(many_decks, cuts)
def test_text(backend, decks, cut):
    assert outcome_at(cut, canonical(decks), backend) == (rows_of(decks), [], None)


@given(many_decks)
def test_arrays(compiled, decks):
    ours, fallback = (fs.judge_array(decks, backend=b, details=True) for b in (compiled, "python"))
    assert ours.to_dict() == fallback.to_dict()


@given(many_decks, seeds, st.sampled_from([0.001, 0.02, 0.5]), cuts)
def test_any_spelling_gives_the_same_verdicts(backend, decks, seed, oddness, cut):
    text = respell(decks, random.Random(seed), oddness)
    assert outcome_at(cut, text, backend) == (rows_of(decks), [], None)


@given(many_decks, seeds, st.sampled_from([0, 0.002, 0.3]), damage, cuts)
def test_any_damage_gives_the_same_message(decks, seed, oddness, edits, cut):
    text = respell(decks, random.Random(seed), oddness)
    for where, length, new in edits:
        at = int(where * len(text))
        text = text[:at] + new + text[at + length :]
    expected = outcome(text, "python")
    for backend in BACKENDS:
        assert outcome_at(cut, text, backend) == expected
    block = Text(text, Ending(seed % 3), True, bool(seed & 4), bool(seed & 8), Skips.COMMENTS)
    read = load("python").read(block)
    for backend in COMPILED:
        assert load(backend).read(block) == read


@pytest.mark.parametrize("suits", [1, 2, 3, 4])
def test_every_substitution_of_one_byte(suits):
    before, deck = random_decks(1, sizes=[1]), random_decks(1, seed=suits, sizes=[suits])
    start, stop = len(canonical(before)) - 3, len(canonical(before + deck)) - 2
    # The scanner takes neither the first deal of a text, nor one close to its end.
    text = canonical(before + deck + before + before + before + before)
    accepted = 0
    for at in range(start, stop):
        for byte in range(256):
            changed = Text(text[:at] + bytes([byte]) + text[at + 1 :], Ending.END)
            # The fallback is slow to find a fault, so it gets only some of the sure ones.
            is_sure = byte in FOREIGN and (at + byte) % 16
            expected = load(COMPILED[-1] if is_sure else "python").judge(changed, True)
            if byte in FOREIGN:
                assert (expected[0].extent.deals, bool(expected[0].last_fault)) == (
                    at > start,
                    True,
                )
            accepted += expected[0].extent.deals == 6
            for backend in COMPILED:
                assert load(backend).judge(changed, True) == expected, (at, byte)
    assert stop - start < accepted < 6 * (stop - start)


def test_two_deals_that_end_where_one_usual_deal_would(backend):
    first, four, one = random_decks(1), random_decks(1, sizes=[4]), random_decks(1, sizes=[1])
    joined = canonical(four + one)[:-2]
    for letter in b"OCEB":
        joined = joined.replace(b" %c" % letter, b"%c" % letter)
    joined = joined.replace(b"\n1\n", b"\n1\n" + b" " * (len(canonical(four)) - 2 - len(joined)))
    assert len(joined) == len(canonical(four)) - 2
    text = canonical(first)[:-2] + joined * 40 + b"5\n"
    rows, _, error = outcome(text, backend)
    assert rows == rows_of(first + (four + one) * 40)
    assert error.startswith("t:163:1: deal 82: ")


def test_a_text_may_stop_anywhere(compiled):
    text = canonical(random_decks(6, sizes=[4]) + random_decks(6, sizes=[1]))
    for size in range(len(text)):
        part = array("B", text[:size])  # memory of just that size, for AddressSanitizer to guard
        for ending in Ending:
            block = Text(part, ending, goes_on=True)
            assert load(compiled).judge(block, True) == load("python").judge(block, True)
