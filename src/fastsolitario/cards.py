"""The Spanish deck. A card's code is 10 * suit + rank:

value        1   2   3   4   5   6   7  10  11  12
O oros       0   1   2   3   4   5   6   7   8   9
C copas     10  11  12  13  14  15  16  17  18  19
E espadas   20  21  22  23  24  25  26  27  28  29
B bastos    30  31  32  33  34  35  36  37  38  39
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from .errors import counted

SUITS = "OCEB"
VALUES = (1, 2, 3, 4, 5, 6, 7, 10, 11, 12)
RANKS = len(VALUES)
DECK = RANKS * len(SUITS)
SUIT_COUNTS = range(1, len(SUITS) + 1)
NAMES = tuple(f"{value} {suit}" for suit in SUITS for value in VALUES)

_SIZE_OF_WHOLE_SUITS = {
    frozenset(ace + rank for ace in aces for rank in range(RANKS)): RANKS * count
    for count in SUIT_COUNTS
    for aces in combinations(range(0, DECK, RANKS), count)
}


def spell(cards: Iterable[int]) -> str:
    return " ".join([NAMES[card] for card in cards])


def split(cards: bytes, suits: bytes) -> Iterator[bytes]:
    """The decks that lie end to end in `cards`, given the suit count of each."""
    start = 0
    for count in suits:
        yield cards[start : start + RANKS * count]
        start += RANKS * count


def is_whole(deck: bytes) -> bool:
    """Whether the deck is one or more whole suits, with no card twice."""
    return _SIZE_OF_WHOLE_SUITS.get(frozenset(deck)) == len(deck)


def find_misfit(cards: Sequence[int], suits: int) -> tuple[int, str] | None:
    """The index of the first card that a deal of `suits` suits cannot hold, and why.

    `cards` may be only the start of the deal.
    """
    letters: list[str] = []
    for index, card in enumerate(cards):
        if card in cards[:index]:
            reason = f"expected each card once, found {NAMES[card]} twice"
            return index, reason + _missing(cards, suits)
        letter = SUITS[card // RANKS]
        if letter not in letters:
            if len(letters) == suits:
                return index, (
                    f"expected only {counted(suits, 'suit')} ({', '.join(letters)}), "
                    f"found {NAMES[card]}, of another suit"
                )
            letters.append(letter)
    return None


def _missing(cards: Sequence[int], suits: int) -> str:
    held = {card // RANKS for card in cards}
    if len(cards) != RANKS * suits or len(held) != suits:
        return ""
    missing = [NAMES[card] for card in range(DECK) if card // RANKS in held and card not in cards]
    named = ", ".join(missing[:3]) + (f" and {len(missing) - 3} more" if missing[3:] else "")
    return f"; {named} {'are' if missing[1:] else 'is'} missing"
