"""The pure-Python backend. `interface.py` describes each function.

It plays with real piles, as the rules read. The kernel uses another method
altogether, so the two are a real check on each other.
"""

from __future__ import annotations

import re
from array import array
from itertools import zip_longest
from operator import add

from ..cards import DECK, RANKS, SUIT_COUNTS, SUITS, is_whole, split
from ..deals import spell_deals as spell_deals
from ..syntax import LONGEST_DEAL, blanked, measure
from ..verdicts import WORDS
from ..verdicts import spell_verdicts as spell_verdicts
from .interface import Columns, Extent, Text

instructions = "Python"
chunk_size = 1 << 15

# These match text in upper case, with spaces for all its separators.
_CARD = rb" ++0*+(?:1[012]|[1-7]) *+[OCEB]"
_DEAL = re.compile(
    rb" *+0*+(?:%s)(?= )"
    % b"|".join(b"%d((?:%s){%d})" % (k, _CARD, RANKS * k) for k in SUIT_COUNTS)
)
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


def judge(text: Text) -> tuple[Extent, Columns]:
    extent, decks = _scan(bytes(text))
    return extent, _outcomes(decks)


def read(text: Text) -> tuple[Extent, Columns]:
    extent, decks = _scan(bytes(text))
    return extent, _columns(decks)


def play(cards: Text, suits: Text) -> Columns:
    decks = []
    for deck, count in zip(split(bytes(cards), bytes(suits)), suits, strict=True):
        if len(deck) != RANKS * count or not is_whole(deck):
            break
        decks.append(deck)
    return _outcomes(decks)


def spell_details(outcomes: Columns, first: int, ending: bytes) -> bytes:
    return b"".join(
        f"{deal},{suits},{WORDS[won]},{placed},{passes}".encode() + ending
        for deal, (won, suits, placed, passes) in enumerate(zip(*outcomes, strict=True), first)
    )


def shuffle(seed: int, first: int, count: int, fewest: int, most: int) -> Columns:
    key = _mix(seed + _GAMMA)
    states = (_mix(key + number * _GAMMA) for number in range(first, first + count))
    return _columns([_shuffle_one(state, fewest, most) for state in states])


def select(cards: bytes, suits: bytes, won: bytes, wanted: bool) -> Columns:
    decks = zip(split(cards, suits), won, strict=True)
    return _columns([deck for deck, verdict in decks if verdict == wanted])


def tally(suits: bytes, placed: bytes, passes: bytes) -> bytes:
    counts = array("Q", [0]) * (len(SUITS) * 128)
    for count, cards, rounds in zip(suits, placed, passes, strict=True):
        counts[128 * (count - 1) + cards] += 1
        counts[128 * (count - 1) + 64 + rounds] += 1
    return counts.tobytes()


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
    plain = blanked(text).upper()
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
    return (len(decks), at, *measure(text[:at])), decks


def _columns(decks: list[bytes]) -> Columns:
    return b"".join(decks), bytes(len(deck) // RANKS for deck in decks)


def _outcomes(decks: list[bytes]) -> Columns:
    rows = bytearray()
    for deck in decks:
        placed, passes = play_piles(deck)
        rows.extend((placed == len(deck), len(deck) // RANKS, placed, passes))
    return tuple(bytes(rows[column::4]) for column in range(4))
