# The deck, for compiled code. A card's code is RANKS * suit + rank, as in game/cards.py.

from libc.stdint cimport uint8_t, uint64_t


cdef enum:
    SUITS = 4
    RANKS = 10
    DECK = 40
    WHOLE_SUIT = 0x3FF  # a bit for each rank

    # The bytes that a suit's cards take, each with one separator after it.
    SPACED_WIDTH = 43  # "1 O 2 O ... 12 O "
    JOINED_WIDTH = 33  # "1O 2O ... 12O "


cdef inline bint is_whole(const uint8_t *deck, int suits) noexcept nogil:
    """Whether the deck is that many whole suits. Its codes must be below DECK."""
    cdef uint64_t seen = 0
    cdef int i, whole = 0
    for i in range(RANKS * suits):
        seen |= <uint64_t>1 << deck[i]
    for i in range(SUITS):
        whole += (seen >> RANKS * i) & WHOLE_SUIT == WHOLE_SUIT
    return whole == suits
