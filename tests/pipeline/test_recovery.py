"""After a fault, every other deal keeps its number and its verdict."""

import io
import random
import re
import textwrap

import pytest
from support import (
    VALUES,
    WIN,
    canonical,
    faults,
    in_memory,
    oracle,
    outcome,
    random_decks,
    respell,
)

from fastsolitario.backend.resources import Resources
from fastsolitario.files.inputs import Input
from fastsolitario.reading import deal_parser
from fastsolitario.pipeline.events import BadDeal, Faulted, Result, Warned
from fastsolitario.pipeline.jobs import Options
from fastsolitario.pipeline.reader import Reader
from fastsolitario.pipeline.tasks import Judge

CARDS = WIN[2:-1]
JUNK = [
    *(b"", b" ", b"NULL", b"NaN", b"?", b"-1", b"3.0", b"\0", b"\xff", b"\x1a", b",", b";", b"\t"),
    *(b"0", b"1", b"2", b"3", b"4", b"8", b"12", b"40", b"E", b"O", b"4 E", b"12 B", b"deal"),
]
LAYOUTS = {
    "two lines": b"%d\n%s\n",
    "two lines, CRLF": b"%d\r\n%s\r\n",
    "two lines, spaced": b"%d\n%s\n\n",
    "one line": b"%d %s\n",
    "one line, CR": b"%d\t%s\r",
    "one line, spaced": b"%d %s \n\n",
}


def cards_of(deck):
    return canonical([deck]).splitlines()[1]


def damaged(cards, rng):
    """The cards with one to three changes, none of which adds a line end, a comment or a quote."""
    for _ in range(rng.choice([1, 1, 2, 3])):
        start, stop = sorted(rng.randint(0, len(cards)) for _ in range(2))
        junk = rng.choice(JUNK)
        cards = rng.choice(
            [
                junk,
                cards[:start],
                cards[start:],
                cards[:start] + cards[stop:],
                cards[:start] + junk + cards[start + rng.randint(0, 2) :],
                cards[:stop] + cards[start:],
                junk + b" " + cards,
                cards + b" " + junk,
                cards + b" " + cards,
            ]
        )
    return cards


def spelled_deck(cards, size):
    """The deck that these cards start with, and what follows it. It shares no code with ours."""
    text = re.sub(rb"[,;\t]", b" ", cards) + b" "
    found = re.match(rb"( *0*(1[012]|[1-7]) *[OCEB] ){%d}" % size, text)
    if not found:
        return None, text
    names = re.findall(rb"(\d+) *([OCEB])", found[0])
    deck = [10 * b"OCEB".index(suit) + VALUES.index(int(value)) for value, suit in names]
    is_whole = len(set(deck)) == size and len({card // 10 for card in deck}) == size // 10
    return (deck if is_whole else None), text[found.end() :]


def wins(deck):
    return oracle(deck)[0] == len(deck)


def read(text, backend=None, threads=1, chunk=None, stream=False, **options):
    """A verdict or None for each deal in order, and every other problem."""
    source = Input.of(io.BytesIO(text), "t") if stream else in_memory(text)
    reader = Reader(Resources(backend, threads, chunk))
    verdicts, others = [], []
    for event in reader.events([source], Judge(), Options(recovers=True, **options)):
        if isinstance(event, Result):
            assert event.deals == len(event.value)
            verdicts += map(bool, event.value.won)
        elif isinstance(event, BadDeal):
            verdicts.append(None)
            assert event.error.deal == len(verdicts)
        elif isinstance(event, Faulted | Warned):
            others.append(event.error if isinstance(event, Faulted) else event.warning)
    return verdicts, others


def damaged_file(seed, layout, count=12):
    """A text, and the verdict that each of its deals must get."""
    rng = random.Random(seed)
    rate = rng.choice([0.1, 0.5, 1])
    text, expected = b"", []
    for deck in random_decks(count, seed):
        cards = cards_of(deck)
        verdict = wins(deck)
        if rng.random() < rate:
            changed = damaged(cards, rng)
            left, rest = spelled_deck(changed, len(deck))
            # What reads as the final 0 or as another deal after a whole one is not damage.
            is_followed = left and re.match(rb" *(0+[ \x1a]|0*[1-4] +(?![OCEB] ).)", rest)
            # Nor is a whole deal that starts later on a line with a count.
            holds_deal = re.search(rb"[1-4][ ,;\t]+" + cards, changed) and "one" in layout
            if not (is_followed or holds_deal):
                cards = changed
                verdict = wins(left) if left and not rest.strip() else None
        text += LAYOUTS[layout] % (len(deck) // 10, cards)
        expected.append(verdict)
    return text + b"0\n", expected


@pytest.mark.parametrize("layout", LAYOUTS)
def test_damage_stays_in_its_deal(layout):
    for seed in range(300):
        text, expected = damaged_file(seed, layout)
        assert read(text) == (expected, []), (seed, text)


@pytest.mark.parametrize("layout", ["two lines", "one line, spaced"])
@pytest.mark.parametrize(("threads", "chunk"), [(1, 1), (2, 97), (2, 1500), (1, 5000)])
def test_it_does_not_depend_on_how_the_text_is_cut(backend, layout, threads, chunk):
    for seed in range(4):
        text, expected = damaged_file(seed, layout, count=20 if chunk == 1 else 150)
        assert read(text, backend, threads, chunk, stream=seed % 2) == (expected, [])
        assert list(map(str, faults(text, backend, chunk=chunk))) == list(map(str, faults(text)))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_run_that_stops_names_the_same_deal(layout):
    for seed in range(60):
        text, expected = damaged_file(seed, layout, count=4)
        first = [str(fault) for fault in faults(text)[:1]]
        for chunk in (None, 50):
            assert [outcome(text, None, chunk=chunk)[2]] == (first or [None]), text
        assert bool(first) == (None in expected)


@pytest.mark.parametrize("delimiter", [b",", b";", b"\t"])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_damage_stays_in_its_row(delimiter, place):
    for seed in range(60):
        rng = random.Random(seed)
        decks = random_decks(12, seed)
        is_hit = [rng.random() < 0.4 for _ in decks]
        rows = [[b"id", b"note"]] + [[b"k%d" % number, b"x"] for number in range(len(decks))]
        rows[0].insert(place, b"deal")
        for row, deck, hit in zip(rows[1:], decks, is_hit, strict=True):
            row.insert(place, damaged(cards_of(deck), rng) if hit else cards_of(deck))
        text = b"".join(delimiter.join(row) + b"\n" for row in rows)
        verdicts, others = read(text, chunk=rng.choice([None, 200]), threads=2, column="deal")
        assert not others
        for verdict, deck, hit in zip(verdicts, decks, is_hit, strict=True):
            assert hit or verdict == wins(deck), text


@pytest.mark.parametrize("chunk", [1, 64, 1000, None])
def test_nothing_legal_becomes_a_fault(backend, chunk):
    decks = random_decks(25, seed=3)
    texts = [respell(decks, random.Random(seed), 0.3) for seed in range(3)]
    texts += [canonical(decks).replace(b"\n", gap) for gap in (b" ", b" " * 1500, b"\xc2\xa0")]
    for text in texts if chunk != 1 else texts[:4]:
        assert read(text, backend, 2, chunk) == (list(map(wins, decks)), [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (b"1\n\n" + WIN + b"0\n", [None, True]),
        (WIN + b"1\n" + WIN + b"0\n", [True, None, True]),
        (WIN + b"1\n0\n" + WIN + b"0\n", [True, None, True]),
        (WIN + b"1\n0\n", [True, None]),
        (WIN + b"1\nNULL 0", [True, None]),
        (WIN + b"1\n12 E 2", [True, None]),
        (WIN + CARDS + b"\n" + WIN + b"0\n", [True, None, True]),
        (b"1 %s 1 NULL 1 %s 0" % (CARDS, CARDS), [True, None, True]),
        (b"1 %s 3 E 1 %s 0" % (CARDS, CARDS), [None, True]),
        (b"1 NULL 1 %s\n1 %s\n0\n" % (CARDS, CARDS), [None, True, True]),
        (b"1 %s\n1 %s 1 12 E 2" % (CARDS, CARDS), [True, True, None]),
    ],
    ids=[
        "no cards in the first",
        "a lost line",
        "0 for cards",
        "no cards in the last",
        "the 0 on its line",
        "cut short",
        "a lost count",
        "all on one line",
        "too long on one line",
        "a shared line",
        "cut short on a shared line",
    ],
)
def test_odd_places(text, expected):
    for chunk in (None, 1):
        assert read(text, chunk=chunk) == (expected, [])


@pytest.mark.parametrize(
    ("text", "line"), [(b"2\n" + WIN * 2 + b"0\n", 1), (WIN + b"-----\n" + WIN + b"0\n", 3)]
)
def test_what_is_no_deal_takes_no_number(text, line):
    verdicts, (fault,) = read(text)
    assert (verdicts, fault.line) == ([True, True], line)


def test_joined_inputs_are_numbered_through():
    text = WIN + b"1\nNULL\n0\n" + b"1\n\n" + WIN + b"0\n" + WIN[:-1] + b" 5 O\n0\n" + WIN + b"0\n"
    assert read(text, concatenated=True) == ([True, None, None, True, None, True], [])


@pytest.mark.parametrize("canonical_only", [False, True])
def test_an_extra_card_is_one_fault_of_its_own_deal(canonical_only):
    text = WIN + WIN[:-1] + b" 5 O\n" + WIN + WIN.replace(b"7", b"8") + b"0\n"
    first, second = faults(text, canonical=canonical_only)
    assert (first.deal, first.line, first.column, second.deal) == (2, 4, 44, 4)
    assert first.reason.endswith("found '5 O': it has too many cards")


def test_the_parser_reads_only_around_each_fault(monkeypatch):
    """Or else the work would leave the threads."""
    decks = random_decks(20_000, sizes=[4])
    lines = canonical(decks).splitlines(keepends=True)
    for deal in range(500, len(decks), 1000):
        lines[2 * deal + 1] = b"NULL\n" if deal % 2000 == 500 else b"3 " + lines[2 * deal + 1]
    text = b"".join(lines)
    fed = []
    hold = deal_parser.DealParser.hold
    monkeypatch.setattr(
        deal_parser.DealParser, "hold", lambda self, chunk: (fed.append(chunk), hold(self, chunk))
    )
    verdicts, _ = read(text, threads=2, chunk=1 << 16)
    assert verdicts.count(None) == 20
    assert sum(map(len, fed)) < len(text) // 50


@pytest.mark.parametrize(
    ("rows", "verdicts", "whole"),
    [
        ([b"1,a,%s", b"2,b,%s"], [], 1),
        ([b"a,,%s", b"b,%s"], [None, True], 0),
        ([b"a,%s", b"b,,%s", b"c,%s"], [True, None, True], 0),
    ],
    ids=["every row", "the first row", "a later row"],
)
def test_the_header_is_blamed_only_if_every_row_is_longer(rows, verdicts, whole):
    text = b"id,deal\n" + b"".join(row % CARDS + b"\n" for row in rows)
    for chunk in (None, 1):
        found, others = read(text, chunk=chunk, column="deal")
        assert (found, len(others)) == (verdicts, whole)


@pytest.mark.parametrize("chunk", [None, 1, 100])
@pytest.mark.parametrize(
    "table",
    [
        b"id,deal\na,%s\n",
        b'\xef\xbb\xbf"id";"deal"\r\n"a";"%s"\r\n\r\n',
        b"deal\n%s\n\n",
    ],
    ids=["plain", "from a spreadsheet", "one column"],
)
def test_joined_tables(backend, table, chunk):
    text = table % CARDS * 3
    assert read(text, backend, 2, chunk, column="deal", concatenated=True) == ([True] * 3, [])
    rows, _, error = outcome(text, backend, chunk=chunk, column="deal")
    assert len(rows) == 1
    assert error.endswith("the header again; if tables are joined here, try concatenated=True")


def test_joined_tables_with_their_columns_in_another_order():
    text = b"id,note,deal\na,b,%s\nnote,id,deal\nb,a,%s\n" % (CARDS, CARDS)
    verdicts, (fault,) = read(text, column="deal", concatenated=True)
    assert (verdicts, fault.line) == ([True], 3)
    assert "in another order" in fault.reason


@pytest.mark.parametrize("width", [61, 80, 200])
def test_in_wrapped_text_a_bad_deal_is_not_blamed_on_the_one_before(width):
    decks = random_decks(20, seed=width)
    for bad in range(len(decks)):
        deals = [canonical([deck])[:-2].split() for deck in decks]
        deals[bad][-2] = b"9"
        text = textwrap.fill(b" ".join(map(b" ".join, deals)).decode() + " 0", width).encode()
        assert [fault.deal for fault in faults(text)] == [bad + 1]


@pytest.mark.parametrize("space", [b" ", "\u2009".encode()])
def test_a_bad_deal_that_starts_at_the_end_of_a_line_may_be_cut_anywhere(space):
    text = WIN[:-1] + b" 1 12 E 8 E\n" + CARDS[9:].replace(b" ", space) + b"\n0\n"
    assert read(text, chunk=1) == read(text) == ([True, None], [])
