"""The Spanish deck. A card's code is 10 * suit + rank:

value        1   2   3   4   5   6   7  10  11  12
O oros       0   1   2   3   4   5   6   7   8   9
C copas     10  11  12  13  14  15  16  17  18  19
E espadas   20  21  22  23  24  25  26  27  28  29
B bastos    30  31  32  33  34  35  36  37  38  39
"""

from itertools import combinations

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


def is_whole(deck: bytes) -> bool:
    """Whether the deck is one or more whole suits, with no card twice."""
    return _SIZE_OF_WHOLE_SUITS.get(frozenset(deck)) == len(deck)
