"""The pure-Python backend. `interface.py` describes each function.

It plays with real piles, as the rules read. The kernel uses another method
altogether, so the two are a real check on each other.
"""

import re
from array import array
from itertools import pairwise, takewhile, zip_longest
from operator import add

from ..game.cards import DECK, RANKS, SUIT_COUNTS, SUITS, is_whole
from ..game.notation import LONGEST_DEAL, WORDS, blanked, blanked_with_comments, measure, spell_deal
from ..game.notation import spell_verdicts as spell_verdicts
from ..hints import Bytes
from .results import Decks, Extent, Histogram, Outcome, Outcomes

instructions = "Python"
chunk_size = 1 << 15

# These match text in upper case, with spaces for all its separators and LF for its comments.
_CARD = rb" ++0*+(?:1[012]|[1-7]) *+[OCEB]"
_DEAL = re.compile(
    rb"[ \n]*+0*+(?:%s)(?= )"
    % b"|".join(b"%d((?:%s){%d})" % (k, _CARD, RANKS * k) for k in SUIT_COUNTS)
)
_COUNT = re.compile(rb" *+\d++ ++\d")
# A value's digit becomes its rank, once 10, 11 and 12 are written 8, 9 and X; a suit's letter
# becomes its ace's code.
_TO_NUMBERS = bytes.maketrans(b"123456789XOCEB", bytes([*range(RANKS), *range(0, DECK, RANKS)]))
_GAMMA = 0x9E3779B97F4A7C15


def play_piles(deck: bytes) -> tuple[int, int]:
    """Plays one game. Returns the cards placed and the passes begun."""
    wanted = set(range(0, DECK, RANKS))
    hand = list(deck)
    passes = 0
    while hand:
        passes += 1
        waste: list[int] = []
        cards = iter(hand)
        for first, second in zip_longest(cards, cards):
            waste.append(first)
            if second is not None:
                waste.append(second)
                if second not in wanted:
                    continue  # the usual case, and quicker to see here than below
            while waste and waste[-1] in wanted:
                wanted.add(waste.pop() + 1)  # after a king this is an ace, wanted anyway
        if len(waste) == len(hand):
            break
        hand = waste
    return len(deck) - len(hand), passes


def judge(text: Bytes, details: bool) -> tuple[Extent, Outcomes]:
    extent, decks = _scan(bytes(text))
    return extent, _outcomes(decks, details)


def read(text: Bytes) -> tuple[Extent, Decks]:
    extent, decks = _scan(bytes(text))
    return extent, Decks.of(decks)


def judge_cells(text: Bytes, offsets: memoryview, details: bool) -> Outcomes:
    return play(read_cells(text, offsets), details)


def read_cells(text: Bytes, offsets: memoryview) -> Decks:
    decks = (_read_cell(bytes(text[start:stop])) for start, stop in pairwise(offsets))
    return Decks.of(list(takewhile(bool, decks)))


def play(decks: Decks, details: bool) -> Outcomes:
    return _outcomes(list(takewhile(is_whole, decks)), details)


def play_one(deal: object) -> Outcome | None:
    if isinstance(deal, str):
        deal = _read_cell(deal.encode(errors="surrogatepass"))
    if not isinstance(deal, bytes) or not is_whole(deal):
        return None
    placed, passes = play_piles(deal)
    return Outcome(placed == len(deal), placed, passes)


def spell_details(outcomes: Outcomes, first: int, ending: bytes) -> bytes:
    rows = zip(outcomes.won, outcomes.suits, outcomes.placed, outcomes.passes, strict=True)
    return b"".join(
        f"{deal},{suits},{WORDS[won]},{placed},{passes}".encode() + ending
        for deal, (won, suits, placed, passes) in enumerate(rows, first)
    )


def spell_deals(decks: Decks) -> bytes:
    return b"".join(map(spell_deal, decks))


def shuffle(seed: int, first: int, count: int, fewest: int, most: int) -> Decks:
    key = _mix(seed + _GAMMA)
    states = (_mix(key + number * _GAMMA) for number in range(first, first + count))
    return Decks.of([_shuffle_one(state, fewest, most) for state in states])


def select(decks: Decks, won: bytes, wanted: bool) -> Decks:
    return Decks.of([deck for deck, verdict in zip(decks, won, strict=True) if verdict == wanted])


def tally(outcomes: Outcomes) -> Histogram:
    counts, bins = array("Q", bytes(Histogram.SIZE)), Histogram.BINS
    for suits, placed, passes in zip(outcomes.suits, outcomes.placed, outcomes.passes, strict=True):
        counts[2 * bins * (suits - 1) + placed] += 1
        counts[2 * bins * (suits - 1) + bins + passes] += 1
    return Histogram(counts.tobytes())


def read_answers(text: bytes) -> bytes:
    return bytes({b"PIERDE": 0, b"GANA": 1}.get(word, 2) for word in text.split())


def _mix(z: int) -> int:
    z %= 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def _shuffle_one(state: int, fewest: int, most: int) -> bytes:
    def below(bound: int) -> int:
        nonlocal state
        while True:
            state += _GAMMA
            number, fraction = divmod((_mix(state) >> 32) * bound, 2**32)
            if fraction >= 2**32 % bound:
                return number

    suits = fewest + below(most - fewest + 1)
    deck = bytearray()
    for suit in range(len(SUITS)):
        if below(len(SUITS) - suit) < suits - len(deck) // RANKS:
            deck.extend(range(RANKS * suit, RANKS * (suit + 1)))
    for i in range(len(deck) - 1, 0, -2):
        a, b = divmod(below((i + 1) * i), i)
        deck[i], deck[a] = deck[a], deck[i]
        deck[i - 1], deck[b] = deck[b], deck[i - 1]
    return bytes(deck)


def _scan(text: bytes) -> tuple[Extent, list[bytes]]:
    plain = blanked_with_comments(text, b"\n").upper()
    decks = []
    at = 0
    while (deal := _DEAL.match(plain, at)) and deal.end() - at <= LONGEST_DEAL:
        spelled = deal[deal.lastindex or 0]
        spelled = spelled.replace(b"10", b"8").replace(b"11", b"9").replace(b"12", b"X")
        numbers = spelled.translate(_TO_NUMBERS, delete=b" 0")
        deck = bytes(map(add, numbers[::2], numbers[1::2]))
        if not is_whole(deck):
            break
        decks.append(deck)
        at = deal.end()
    return Extent(len(decks), at, *measure(text[:at]), b"\n" in plain[:at]), decks


def _read_cell(text: bytes) -> bytes:
    plain = blanked(text).upper() + b" "
    if not _COUNT.match(plain):
        plain = b"%d %s" % (sum(map(plain.count, SUITS.encode())) // RANKS, plain)
    extent, decks = _scan(plain)
    return decks[0] if len(decks) == 1 and plain[extent.size :].strip() in (b"", b"0") else b""


def _outcomes(decks: list[bytes], details: bool) -> Outcomes:
    rows = bytearray()
    for deck in decks:
        placed, passes = play_piles(deck)
        rows.extend((placed == len(deck), len(deck) // RANKS, placed, passes))
    return Outcomes(*(bytes(rows[column::4]) for column in range(4 if details else 1)))
