"""The cards. A card's code is ranks * suit + rank. In the usual pack, of ten ranks, that is:

value        1   2   3   4   5   6   7  10  11  12
O oros       0   1   2   3   4   5   6   7   8   9
C copas     10  11  12  13  14  15  16  17  18  19
E espadas   20  21  22  23  24  25  26  27  28  29
B bastos    30  31  32  33  34  35  36  37  38  39
"""

from functools import cache
from itertools import combinations

SUITS = "OCEB"
SUIT_COUNTS = range(1, len(SUITS) + 1)
USUAL_RANKS = 10
VALUES = {  # what is printed on a suit's cards, for each number of ranks
    USUAL_RANKS: (1, 2, 3, 4, 5, 6, 7, 10, 11, 12),
    12: (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12),
    13: (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13),
}
DECK_SIZES = {ranks * suits for ranks in VALUES for suits in SUIT_COUNTS}  # in any pack


class Pack:
    """All four suits, with some number of ranks. Get one from `pack_of`."""

    def __init__(self, ranks: int) -> None:
        self.ranks = ranks
        self.size = ranks * len(SUITS)
        self.values = VALUES[ranks]
        self.values_in_words = "1 to 7, 10, 11 or 12" if ranks == USUAL_RANKS else f"1 to {ranks}"
        self.aces = range(0, self.size, ranks)
        self.sizes = range(ranks, self.size + 1, ranks)  # of a deck
        self.names = tuple(f"{value} {suit}" for suit in SUITS for value in self.values)
        self.codes = {name: code for code, name in enumerate(self.names)}
        self.spellings = {  # each way to write a name: "12 E", "12 e", "12E" and "12e"
            spelling: code
            for name, code in self.codes.items()
            for cased in (name, name.lower())
            for spelling in (cased, cased.replace(" ", ""))
        }
        self._size_of_whole_suits = {
            frozenset(ace + rank for ace in aces for rank in range(ranks)): ranks * count
            for count in SUIT_COUNTS
            for aces in combinations(self.aces, count)
        }

    def is_whole(self, deck: bytes) -> bool:
        """Whether the deck is one or more whole suits, with no card twice."""
        return self._size_of_whole_suits.get(frozenset(deck)) == len(deck)

    def deck_of(self, names: str) -> bytes:
        """Returns the codes of cards that are written as in "12E 2E 3E". It checks no deal."""
        return bytes(self.spellings[name] for name in names.split())

    def in_suits(self, deck: bytes, suits: dict[int, int]) -> bytes:
        """Returns the deck with each suit's cards replaced by those of the suit that it maps to."""
        return bytes(self.ranks * suits[card // self.ranks] + card % self.ranks for card in deck)


pack_of = cache(Pack)
