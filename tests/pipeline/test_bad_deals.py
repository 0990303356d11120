"""After a bad deal in a text, every other keeps its number and its verdict, or it is damage."""

import random
import re
import textwrap

import pytest
from harming import slipped
from support import (
    VALUES,
    WIN,
    canonical,
    faults,
    going_on,
    outcome,
    random_decks,
    respell,
    rows_of,
)

CARDS = WIN[2:-1]
BAD_CARDS = CARDS.replace(b"7", b"8")
WON = (1, 1, 10, 4)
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


def is_one_bad_deal(cards, suits, layout):
    """Whether the rules are sure to take this line, which is no legal deal, for one bad one."""
    words = re.sub(rb"[,;\t]", b" ", cards).split()
    card_count = len(re.findall(rb"\d[ ,;\t]*[OCEB]", cards))
    if len(cards) > 490 or card_count > 10 * suits + 4:
        return False
    if "one" in layout:  # a suit after the count would make a card of it
        return not (words and words[0] in b"OCEB")
    if len(words) == 1 and words[0].isdigit():
        return False
    rest = b" ".join(words[1:])
    return not any(spelled_deck(rest, 10 * n)[0] for n in range(1, 5) if words[:1] == [b"%d" % n])


def file_with_bad_deals(seed, layout, count=12):
    """A text, and the row that each of its deals must get."""
    rng = random.Random(seed)
    rate = rng.choice([0.1, 0.5, 1])
    text, expected = b"", []
    for deck in random_decks(count, seed):
        cards = cards_of(deck)
        (row,) = rows_of([deck])
        if rng.random() < rate:
            changed = slipped(cards, rng)
            left, rest = spelled_deck(changed, len(deck))
            # After a whole deal, a 0 or a count is the end or the next deal.
            is_followed = left and re.match(rb" *(0+[ \x1a]|0*[1-4] +(?![OCEB] ))", rest)
            hides_layout = not text and "one" in layout and not changed.strip(b" ,;\t")
            if left and not rest.strip():
                cards, (row,) = changed, rows_of([left])
            elif not (is_followed or hides_layout) and is_one_bad_deal(
                changed, len(deck) // 10, layout
            ):
                cards, row = changed, None
        text += LAYOUTS[layout] % (len(deck) // 10, cards)
        expected.append(row)
    return text + b"0\n", expected


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_slip_stays_in_its_deal(layout):
    for seed in range(300):
        text, expected = file_with_bad_deals(seed, layout)
        assert going_on(text) == (expected, None), (seed, text)


@pytest.mark.parametrize("layout", ["two lines", "one line, spaced"])
@pytest.mark.parametrize(("threads", "chunk"), [(1, 1), (2, 97), (2, 1500), (1, 5000)])
def test_it_does_not_depend_on_how_the_text_is_cut(backend, layout, threads, chunk):
    for seed in range(4):
        text, expected = file_with_bad_deals(seed, layout, count=4 if chunk == 1 else 150)
        assert going_on(text, backend, threads, chunk, stream=seed % 2) == (expected, None)
        assert list(map(str, faults(text, backend, chunk=chunk))) == list(map(str, faults(text)))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_run_that_stops_names_the_same_deal(layout):
    for seed in range(60):
        text, expected = file_with_bad_deals(seed, layout, count=4)
        first = [str(fault) for fault in faults(text)[:1]]
        for chunk in (None, 50):
            assert [outcome(text, None, chunk=chunk)[2]] == (first or [None]), text
        assert bool(first) == (None in expected)


@pytest.mark.parametrize("chunk", [1, 64, 1000, None])
def test_nothing_legal_becomes_a_fault(backend, chunk):
    decks = random_decks(8 if chunk == 1 else 25, seed=3)
    texts = [respell(decks, random.Random(seed), 0.3) for seed in range(3)]
    texts += [canonical(decks).replace(b"\n", gap) for gap in (b" ", b" " * 1500, b"\xc2\xa0")]
    for text in texts if chunk != 1 else texts[:4]:
        assert going_on(text, backend, 2, chunk) == (rows_of(decks), None)


ONE_LINE = b"1 %s\n" % CARDS
END = b"0\n"

# Each has the rows up to any damage, and then the line that the damage is on.
PLACES = {
    "a wrong card, on two lines": (
        WIN + b"1\n%s\n" % BAD_CARDS + WIN + END,
        [WON, None, WON],
        None,
    ),
    "a wrong card, on one": (ONE_LINE + b"1 %s\n" % BAD_CARDS + WIN + END, [WON, None, WON], None),
    "no cards in the first": (b"1\n\n" + WIN + END, [None, WON], None),
    "no cards in the first, on one line": (b"1 \n" + ONE_LINE * 2 + END, [], 2),
    "no cards in the last": (WIN + b"1\n\n" + END, [WON, None], None),
    "a lost line": (WIN + b"1\n" + WIN + END, [WON], 5),
    "a lost last line": (WIN + b"1\n" + END, [WON], 4),
    "0 for cards": (WIN + b"1\n0\n" + WIN + END, [WON], 4),
    "a deal for cards": (WIN + b"2\n" + ONE_LINE + WIN + END, [WON], 4),
    "the 0 on its line": (WIN + b"1\nNULL 0", [WON], 4),
    "cut short": (WIN + b"1\n12 E 2", [WON], 3),
    "a lost count": (WIN + CARDS + b"\n" + WIN + END, [WON], 3),
    "a count of 5": (WIN + b"5" + WIN[1:] + WIN + END, [WON], 3),
    "a word for a count": (ONE_LINE + b"x %s\n" % CARDS + ONE_LINE + END, [WON], 2),
    "a stray count": (b"2\n" + WIN * 2 + END, [], 1),
    "a ruled line": (WIN + b"-----\n" + WIN + END, [WON], 3),
    "all on one line": (b"1 %s 1 NULL 1 %s 0\n" % (CARDS, CARDS), [WON], 1),
    "too long on one line": (b"1 %s 3 E 1 %s 0\n" % (CARDS, CARDS), [], 1),
    "the second on a line": (b"1 %s 1 NULL\n" % CARDS + ONE_LINE + END, [WON], 1),
    "cut short on a shared line": (ONE_LINE + b"1 %s 1 12 E 2" % CARDS, [WON, WON], 2),
    "one line, in a file of two": (WIN + b"1 %s\n" % BAD_CARDS + WIN + END, [WON], 3),
    "two lines, in a file of one": (ONE_LINE + b"1\n%s\n" % BAD_CARDS + END, [WON, None], 3),
    "three lines": (WIN + b"1\n12 E 8 E\n" + CARDS[9:] + b"\n" + WIN + END, [WON, None], 5),
    "legal deals in any layout": (WIN + ONE_LINE + WIN.replace(b" ", b"\n") + END, [WON] * 3, None),
    "a count or a 0 after a deal": (WIN[:-1] + b" " + WIN[:-1] + b" 0", [WON] * 2, None),
    "a word after a deal": (WIN[:-1] + b" GANA\n" + WIN + END, [None, WON], None),
    "a card too many": (WIN[:-1] + b" 1 O\n" + WIN + END, [None, WON], None),
    "four cards too many": (WIN[:-1] + b" 5 O" * 4 + b"\n" + WIN + END, [None, WON], None),
    "five cards too many": (WIN[:-1] + b" 5 O" * 5 + b"\n" + WIN + END, [], 2),
    "500 bytes": (WIN + b"1\n" + b"?" * 500 + b"\n" + WIN + END, [WON, None, WON], None),
    "501 bytes": (WIN + b"1\n" + b"?" * 501 + b"\n" + WIN + END, [WON], 4),
}


@pytest.mark.parametrize("name", PLACES)
def test_what_is_set_aside_and_what_is_damage(name, backend):
    text, expected, line = PLACES[name]
    for chunk in (None, 1):
        rows, damage = going_on(text, backend, chunk=chunk)
        assert (rows, damage and damage.line) == (expected, line)


def test_joined_inputs_are_numbered_through():
    text = WIN + b"1\nNULL\n0\n" + b"1\n\n" + WIN + END + WIN[:-1] + b" 5 O\n0\n" + WIN + END
    assert going_on(text, concatenated=True) == ([WON, None, None, WON, None, WON], None)


def test_the_first_of_joined_inputs_shows_the_layout_of_all(backend):
    rows, damage = going_on(WIN + END + b"1 %s\n" % BAD_CARDS + END, backend, concatenated=True)
    assert (rows, damage.line) == ([WON], 4)
    text = ONE_LINE + END + b"1 %s\n" % BAD_CARDS + WIN + END
    assert going_on(text, backend, concatenated=True) == ([WON, None, WON], None)


@pytest.mark.parametrize("extra", [b" 5 O", b" 1 O", b" 12E", b" x"])
def test_a_deal_with_more_on_its_line_gets_no_verdict_in_a_run_that_stops(extra, backend):
    rows, _, error = outcome(WIN + WIN[:-1] + extra + b"\n" + END, backend)
    assert (rows, error[:16]) == ([WON], "t:4:44: deal 2: ")


@pytest.mark.parametrize("canonical_only", [False, True])
def test_an_extra_card_is_one_fault_of_its_own_deal(canonical_only):
    text = WIN + WIN[:-1] + b" 5 O\n" + WIN + WIN.replace(b"7", b"8") + b"0\n"
    first, second = faults(text, canonical=canonical_only)
    assert (first.deal, first.line, first.column, second.deal) == (2, 4, 44, 4)
    assert first.reason.endswith("found '5 O': it has too many cards")


@pytest.mark.parametrize("width", [61, 80, 200])
def test_in_wrapped_text_a_bad_deal_is_not_blamed_on_the_one_before(width):
    decks = random_decks(20, seed=width)
    for bad in range(len(decks)):
        deals = [canonical([deck])[:-2].split() for deck in decks]
        deals[bad][-2] = b"9"
        text = textwrap.fill(b" ".join(map(b" ".join, deals)).decode() + " 0", width).encode()
        rows, damage = going_on(text)
        assert faults(text)[0].deal == bad + 1
        assert rows[:bad] == rows_of(decks[:bad])
        assert not any(rows[bad:]) if damage else rows[bad:] == [None, *rows_of(decks[bad + 1 :])]


@pytest.mark.parametrize("space", [b" ", "\u2009".encode()])
def test_a_bad_deal_that_starts_at_the_end_of_a_line_may_be_cut_anywhere(space):
    text = WIN[:-1] + b" 1 12 E 8 E\n" + CARDS[9:].replace(b" ", space) + b"\n0\n"
    for chunk in (None, 1):
        rows, damage = going_on(text, chunk=chunk)
        assert (rows, damage.deal, damage.line, damage.column) == ([WON], 2, 2, 51)
