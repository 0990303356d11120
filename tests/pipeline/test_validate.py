import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    CASES,
    SAMPLE,
    SPELLINGS,
    WIN,
    canonical,
    faults,
    going_on,
    outcome,
    random_decks,
    respell,
    run,
    with_flags,
)

import fastsolitario as fs
from fastsolitario.backend import load

EIGHT = WIN.replace(b"7 E", b"8 E")


@pytest.mark.parametrize("chunk", [7, 300, 1 << 20])
def test_carries_on_after_each_bad_deal_and_stops_at_damage(backend, chunk, monkeypatch):
    monkeypatch.setattr(load(backend), "chunk_size", chunk)
    bad = [
        EIGHT,
        WIN.replace(b" 1 E", b""),
        WIN.replace(b"3 E", b"3"),
        WIN.replace(b"1 E\n", b"1 X\n"),
        b"5" + WIN[1:],
        b"6" + WIN[1:],
    ]
    text = b"title\n" + bad[0] + WIN * 20 + b"".join(bad[1:]) + b"0\nmore"
    assert [(fault.deal, fault.line, fault.column) for fault in faults(text, backend)] == [
        (1, 1, 1),
        (1, 3, 14),
        (22, 44, 1),
        (23, 47, 12),
        (24, 49, 42),
        (25, 50, 1),
    ]


def test_carries_on_after_each_warning():
    text = b"title\n" + EIGHT + b"# note\n" + EIGHT + b"0\nmore"
    assert [fault.line for fault in faults(text)] == [1, 3, 4, 6, 8]


def test_stops_at_a_bad_deal_that_shares_its_line():
    text = (WIN + EIGHT).replace(b"\n", b" ") * 3 + b"0"
    assert [fault.deal for fault in faults(text)] == [2]


def test_gives_up_on_endless_junk():
    (fault,) = faults(b"?" * (1 << 22))
    assert str(fault).startswith("t:1:1: deal 1: expected a suit count")


@given(st.integers(0, 2**32), st.integers(0, 9), st.sampled_from([0, 0.002, 0.02]))
def test_canonical_is_exactly_the_canonical_form(backend, seed, count, oddness):
    decks = random_decks(count, seed)
    text = respell(decks, random.Random(seed), oddness)
    assert not faults(text, backend)
    assert bool(faults(text, backend, canonical=True)) == (text != canonical(decks))


def test_every_insertion_and_deletion_is_not_canonical():
    for at in range(len(SAMPLE) + 1):
        changes = [SAMPLE[:at] + bytes([byte]) + SAMPLE[at:] for byte in b" \n\r0\x1a"]
        for text in (*changes, SAMPLE[:at] + SAMPLE[at + 1 :]):
            assert bool(faults(text, canonical=True)) == (text != SAMPLE)


def test_canonical_fault_deep_in_a_large_file(large):
    good = large.read_bytes()[:-2]
    assert not faults(good + b"0\n", canonical=True)
    found = faults(good + WIN[:-1] + b" \n" + good + b"0\n", canonical=True)
    assert [str(fault) for fault in found] == [
        "t:400002:43: deal 200001: expected LF for the canonical form, found a space"
    ]


@pytest.mark.parametrize("path", sorted(CASES.glob("[bf]*/*.in*")), ids=lambda path: path.name)
def test_first_fault_is_the_judges(path):
    _, warnings, error = outcome(path.read_bytes(), None)
    assert [str(fault) for fault in faults(path.read_bytes())][:1] == (
        [error] if error else warnings
    )
    assert faults(path.read_bytes(), canonical=True)


@pytest.mark.parametrize(
    ("text", "code"), [(SAMPLE, 42), (b"0\n", 42), (b"", 43), (SAMPLE[:-1], 43)]
)
def test_kattis(text, code):
    assert run("validate", "--kattis", stdin=text).returncode == code


def test_command():
    text = WIN.replace(b"7", b"8") * 30 + b"0\n"
    for limit, listed in [([], 20), (["--max-errors", 3], 3), (["--max-errors", 0], 30)]:
        result = run("validate", *limit, stdin=text)
        assert (result.returncode, result.stdout.count(b": deal ")) == (1, listed)
    result = run("validate", "absent", "-", stdin=SAMPLE)
    assert result.returncode == 2
    assert result.stdout == b"<stdin>: valid, 3 deals\n2 files: 1 valid, 0 invalid, 1 unreadable\n"


def test_quiet_prints_only_faults_and_the_total():
    result = run("validate", "-q", CASES / "sample.in", "-", stdin=EIGHT + b"0")
    fault, total = result.stdout.splitlines()
    assert (result.returncode, fault[:13], total) == (
        1,
        b"<stdin>:2:14:",
        b"2 files: 1 valid, 1 invalid",
    )


@pytest.mark.parametrize("layout", ["canonical", "one line", "a card a line", "a token a line"])
@pytest.mark.parametrize("bad", [0, 1, 2])
def test_one_mistake_is_found_in_its_own_deal(layout, bad):
    deals = [canonical([deck])[:-2].split() for deck in random_decks(3, seed=2, sizes=[1, 2])]
    tokens = deals[bad]
    for at, new in itertools.product(range(len(tokens)), [[], [b"?"], [b"0"], [b"3"], [b"9"]]):
        if new == [tokens[at]] or (at == 0 and new == [b"0"]):
            continue
        changed = [*deals[:bad], tokens[:at] + new + tokens[at + 1 :], *deals[bad + 1 :]]
        text = b"".join(deal[0] + b"\n" + b" ".join(deal[1:]) + b"\n" for deal in changed) + b"0\n"
        text = {
            "one line": text.replace(b"\n", b" "),
            "a card a line": SPELLINGS["a card a line"](text),
            "a token a line": text.replace(b" ", b"\n"),
        }.get(layout, text)
        # Unless a suit count follows it, the deal before does not end where it should.
        lost_count = at == 0 and new != [b"3"]
        count_has_suit = at == 1 and not new
        joins_previous = layout == "one line" and bad > 0 and (lost_count or count_has_suit)
        blamed = bad if joins_previous else bad + 1
        found = [fault.deal for fault in faults(text)]
        if layout in ("canonical", "one line"):
            assert found == [blamed], text
        else:  # the first of its lines may pass for a bad deal, but the rest are then damage
            rows, damage = going_on(text)
            assert (found[0], any(rows[bad:]), bool(damage)) == (blamed, False, True), text


@pytest.mark.parametrize(
    ("text", "is_canonical", "places"),
    [
        (EIGHT + b"x" + WIN[1:] + EIGHT, False, [(1, 2), (2, 3)]),
        (b"title\n" * 7 + EIGHT, False, [(1, 6)]),
        (b"# title\n" + EIGHT, True, [(1, 1), (1, 3)]),
        (b"\xef\xbb\xbf" + WIN + WIN.lower(), True, [(1, 1), (2, 4)]),
    ],
    ids=["bad count", "many titles", "title", "BOM"],
)
def test_only_damage_hides_the_next_fault(text, is_canonical, places):
    found = faults(text + b"0\n", canonical=is_canonical)
    assert [(fault.deal, fault.line) for fault in found] == places


def test_the_function(tmp_path):
    assert fs.validate(CASES / "sample.in") == []
    (tmp_path / "a.in").write_bytes(EIGHT * 30 + WIN)
    (tmp_path / "b.in").write_bytes(SAMPLE.lower())
    listed = run("validate", "--max-errors=0", "-q", tmp_path).stdout.decode().splitlines()
    assert list(map(with_flags, fs.validate(tmp_path))) == listed[:-1]
    assert len(listed[:-1]) == 31
    found = fs.validate(tmp_path, canonical=True, max_errors=2)
    assert [(type(fault), fault.name[-4:]) for fault in found[::2]] == [
        (fs.InputError, name) for name in ("a.in", "b.in")
    ]


@pytest.mark.parametrize("space", ["\xa0", "\u200b"])
def test_a_wide_space_after_a_canonical_deal(space):
    (fault,) = faults(WIN[:-1] + space.encode() + SAMPLE, canonical=True)[:1]
    assert (fault.line, fault.column, fault.reason[:11]) == (2, 43, "expected LF")


def test_a_negative_limit_is_named():
    with pytest.raises(ValueError, match="max_errors"):
        fs.validate(CASES / "sample.in", max_errors=-1)
