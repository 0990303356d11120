"""The pure-Python backend. `../interface.py` describes each function.

It plays with real piles, as the rules read. The kernel uses another method
altogether, so the two are a real check on each other.
"""

import os
from array import array
from itertools import takewhile
from typing import TYPE_CHECKING

from ...game.cards import SUITS, USUAL_RANKS, pack_of
from ...game.rules import USUAL, Rules
from ...text.notation import WORDS, Bytes, spell_deal
from ...text.notation import spell_verdicts as spell_verdicts
from ..results import ONE_INPUT, Decks, Extent, Histogram, Outcome, Outcomes
from .deals import read_cell, scan
from .tables import keep_cells as keep_cells
from .tables import split_rows as split_rows

if TYPE_CHECKING:
    from ..interface import InFile

instructions = "Python"
chunk_size = 1 << 15

_ANSWERS = {b"PIERDE": 0, b"GANA": 1}
_NO_ANSWER = 2
_GAMMA = 0x9E3779B97F4A7C15  # docs/generating.md specifies the shuffle


def play_piles(deck: bytes, rules: Rules) -> tuple[int, int]:
    """Plays one game. Returns the cards placed and the passes begun."""
    wanted = set(pack_of(rules.ranks).aces)
    draw = rules.draw
    hand = list(deck)
    passes = 0
    while hand and passes != rules.passes:
        passes += 1
        waste: list[int] = []
        turned = 0
        # The top card of each turn. Until one is wanted, turning only moves cards to the waste.
        for at in (*range(draw - 1, len(hand) - 1, draw), len(hand) - 1):
            if hand[at] in wanted:
                waste += hand[turned : at + 1]
                turned = at + 1
                while waste and waste[-1] in wanted:
                    wanted.add(waste.pop() + 1)  # after a king this is an ace, wanted anyway
        if not turned:
            break
        hand = waste + hand[turned:]
    return len(deck) - len(hand), passes


def judge(
    text: "Bytes | InFile", details: bool, rules: Rules | None = None, reach: int = ONE_INPUT
) -> tuple[Extent, Outcomes]:
    rules = rules or USUAL
    if hasattr(text, "place"):
        descriptor, offset, size, _ = text.place
        text = os.pread(descriptor, size, offset)
    extent, decks = scan(bytes(text), rules.ranks, reach)
    return extent, _outcomes(decks, details, rules)


def read(text: Bytes, rules: Rules | None = None, reach: int = ONE_INPUT) -> tuple[Extent, Decks]:
    ranks = (rules or USUAL).ranks
    extent, decks = scan(bytes(text), ranks, reach)
    return extent, Decks.of(decks, ranks)


def judge_cells(
    text: Bytes, starts: Bytes, stops: Bytes, details: bool, rules: Rules | None = None
) -> Outcomes:
    return play(read_cells(text, starts, stops, rules), details, rules)


def read_cells(text: Bytes, starts: Bytes, stops: Bytes, rules: Rules | None = None) -> Decks:
    ranks = (rules or USUAL).ranks
    bounds = zip(array("q", bytes(starts)), array("q", bytes(stops)), strict=True)
    decks = (read_cell(bytes(text[start:stop]), ranks) for start, stop in bounds)
    return Decks.of(list(takewhile(bool, decks)), ranks)


def play(decks: Decks, details: bool, rules: Rules | None = None) -> Outcomes:
    legal = list(takewhile(pack_of(decks.ranks).is_whole, decks))
    return _outcomes(legal, details, rules or USUAL)


def play_one(deal: object, rules: Rules | None = None) -> Outcome | None:
    rules = rules or USUAL
    if isinstance(deal, str):
        deal = read_cell(deal.encode(errors="surrogatepass"), rules.ranks)
    if not isinstance(deal, bytes) or not pack_of(rules.ranks).is_whole(deal):
        return None
    placed, passes = play_piles(deal, rules)
    return Outcome(placed == len(deal), placed, passes)


def pack_rows(rows: list[object], ranks: int) -> Decks:
    codes = (row if isinstance(row, bytes) else b"" for row in rows)
    return Decks.of(list(takewhile(pack_of(ranks).is_whole, codes)), ranks)


def spell_details(outcomes: Outcomes, first: int, ending: bytes) -> bytes:
    rows = zip(outcomes.won, outcomes.suits, outcomes.placed, outcomes.passes, strict=True)
    kept_lines = (row.cells for row in outcomes.kept.slices(1))
    lines = []
    for deal, (won, suits, placed, passes) in enumerate(rows, first):
        details = f"{deal},{suits},{WORDS[won]},{placed},{passes}".encode()
        lines.append(details + next(kept_lines, b"") + ending)
    return b"".join(lines)


def spell_deals(decks: Decks) -> bytes:
    return b"".join(spell_deal(deck, decks.ranks) for deck in decks)


def shuffle(
    seed: int, first: int, count: int, fewest: int, most: int, ranks: int = USUAL_RANKS
) -> Decks:
    key = _mix(seed + _GAMMA)
    states = (_mix(key + number * _GAMMA) for number in range(first, first + count))
    return Decks.of([_shuffle_one(state, fewest, most, ranks) for state in states], ranks)


def select(decks: Decks, won: bytes, wanted: bool) -> Decks:
    kept = [deck for deck, verdict in zip(decks, won, strict=True) if verdict == wanted]
    return Decks.of(kept, decks.ranks)


def tally(outcomes: Outcomes) -> Histogram:
    counts = array("Q", bytes(Histogram.SIZE))
    for suits, placed, passes in zip(outcomes.suits, outcomes.placed, outcomes.passes, strict=True):
        by_placed = 2 * Histogram.BINS * (suits - 1)
        by_passes = by_placed + Histogram.BINS
        counts[by_placed + placed] += 1
        counts[by_passes + passes] += 1
    return Histogram(counts.tobytes())


def read_answers(text: bytes) -> bytes:
    return bytes(_ANSWERS.get(word, _NO_ANSWER) for word in text.split())


def _mix(z: int) -> int:
    """Returns 64 well-mixed bits, as SplitMix64 makes them from its state."""
    z %= 2**64
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB % 2**64
    return z ^ (z >> 31)


def _shuffle_one(state: int, fewest: int, most: int, ranks: int) -> bytes:
    """Returns the deck of `fewest` to `most` suits that the generator makes from this state."""

    def below(bound: int) -> int:
        """Returns a random number from 0 to `bound` - 1, without bias."""
        nonlocal state
        while True:
            state += _GAMMA
            number, fraction = divmod((_mix(state) >> 32) * bound, 2**32)
            if fraction >= 2**32 % bound:
                return number

    suits_needed = fewest + below(most - fewest + 1)
    deck = bytearray()
    for suit in range(len(SUITS)):
        if below(len(SUITS) - suit) < suits_needed:
            deck.extend(range(ranks * suit, ranks * (suit + 1)))
            suits_needed -= 1
    # The Fisher-Yates shuffle, two steps to a draw.
    for last in range(len(deck) - 1, 0, -2):
        first, second = divmod(below((last + 1) * last), last)
        deck[last], deck[first] = deck[first], deck[last]
        deck[last - 1], deck[second] = deck[second], deck[last - 1]
    return bytes(deck)


def _outcomes(decks: list[bytes], details: bool, rules: Rules) -> Outcomes:
    """Plays legal decks, and returns their outcomes."""
    rows = bytearray()
    for deck in decks:
        placed, passes = play_piles(deck, rules)
        rows.extend((placed == len(deck), len(deck) // rules.ranks, placed, passes))
    table = bytes(rows)
    if not details:
        return Outcomes(won=table[0::4])
    return Outcomes(won=table[0::4], suits=table[1::4], placed=table[2::4], passes=table[3::4])
