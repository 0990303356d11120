"""The pure-Python backend. `../interface.py` describes each function.

It plays with real piles, as the rules read. The kernel uses another method
altogether, so the two are a real check on each other.
"""

from array import array
from contextlib import suppress
from itertools import takewhile

from ...game.cards import SUITS, USUAL_RANKS, Pack, pack_of
from ...game.rules import USUAL, Rules
from ...text.notation import WORDS, spell_deal
from ...text.notation import spell_verdicts as spell_verdicts
from ...text.places import Cause, Extent, Fault
from ..blocks import Block, Cells, Rows, Text
from ..results import BAD, NO_CELLS, Decks, Histogram, Kept, Outcome, Outcomes, Scan
from .deals import Bad, find_misfit, read_cell
from .tables import scan_rows
from .texts import Places, read_plain_cell, scan_text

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


def judge(block: Block, details: bool, rules: Rules | None = None) -> tuple[Scan, Outcomes]:
    rules = rules or USUAL
    scan, decks, kept = _scan(block, pack_of(rules.ranks))
    return scan._replace(ends=b""), _outcomes(decks, details, rules, kept)


def read(block: Block, rules: Rules | None = None) -> tuple[Scan, Decks]:
    ranks = (rules or USUAL).ranks
    scan, decks, _ = _scan(block, pack_of(ranks))
    return scan, Decks.of(decks, ranks)


def play(decks: Decks, details: bool, rules: Rules | None = None) -> Outcomes:
    return judge(decks, details, rules)[1]


def _scan(block: Block, pack: Pack) -> tuple[Scan, list[bytes], Kept]:
    """Returns how far it read, each deal's deck, which is empty for a bad one, and any cells."""
    if isinstance(block, Rows):
        return scan_rows(block, pack)
    if isinstance(block, Text):
        return *scan_text(block, pack), NO_CELLS
    decks, faults = _read_cells(block, pack) if isinstance(block, Cells) else _check(block, pack)
    return Scan(Extent(len(decks)), faults), decks, NO_CELLS


def _read_cells(block: Cells, pack: Pack) -> tuple[list[bytes], list[Fault]]:
    decks: list[bytes] = []
    faults = []
    bounds = zip(array("q", bytes(block.starts)), array("q", bytes(block.stops)), strict=True)
    for start, stop in bounds:
        cell = bytes(block.text[start:stop])
        try:
            decks.append(cell and (read_plain_cell(cell, pack) or read_cell(cell, pack).deck))
        except Bad as bad:
            faults.append(Places(cell).fault(len(decks), 0, bad))
            decks.append(b"")
    return decks, faults


def _check(block: Decks, pack: Pack) -> tuple[list[bytes], list[Fault]]:
    decks = list(block)
    faults = []
    for deal, deck in enumerate(decks):
        if not pack.is_whole(deck) and (misfit := find_misfit(deck, len(deck), pack)):
            faults.append(Fault(deal, 0, 0, Cause(misfit.kind, misfit.found, len(deck), len(deck))))
            decks[deal] = b""
    return decks, faults


def read_file(path: bytes, size: int) -> bytes | None:
    with suppress(OSError), open(path, "rb") as file:
        data = file.read(size + 1)
        return data if len(data) == size else None
    return None


def play_one(deal: object, rules: Rules | None = None) -> Outcome | None:
    rules = rules or USUAL
    if isinstance(deal, str):
        deal = read_plain_cell(deal.encode(errors="surrogatepass"), pack_of(rules.ranks))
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
        details = f"{deal},{suits},{WORDS[won]},{placed},{passes}" if suits else f"{deal},,ERROR,,"
        lines.append(details.encode() + next(kept_lines, b"") + ending)
    return b"".join(lines)


def spell_deals(decks: Decks) -> bytes:
    return b"".join(spell_deal(deck, decks.ranks) for deck in decks if deck)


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
        if suits:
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


def _outcomes(decks: list[bytes], details: bool, rules: Rules, kept: Kept) -> Outcomes:
    """Plays decks that are legal, or empty for a bad deal, and returns their outcomes."""
    rows = bytearray()
    for deck in decks:
        placed, passes = play_piles(deck, rules)
        verdict = placed == len(deck) if deck else BAD
        rows.extend((verdict, len(deck) // rules.ranks, placed, passes))
    table = bytes(rows)
    if not details:
        return Outcomes(table[0::4], kept=kept)
    return Outcomes(table[0::4], table[1::4], table[2::4], table[3::4], kept)
