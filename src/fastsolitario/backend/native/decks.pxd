# Decks in lanes: row i holds the i-th card of LANES decks, one in each lane.
#
# In a lane, a card is a byte of its own kind:
#
#     1 0 r r r r s s      r is the rank, from 0 for the ace; s is the suit
#     '-- a byte without this bit is no card
#
# So the next card of a suit is always NEXT_RANK more, and after a king there is none.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from .cards cimport DECK, RANKS, SUITS
from .lanes cimport LANES, bit_of, eq, gt, lanes, least, splat, transpose


cdef enum:
    IS_CARD = 0x80
    NEXT_RANK = SUITS
    SEEN_BYTES = DECK // 8  # a bit for each card
    DECK_ROWS = 48  # DECK, rounded up to whole transposes
    DECK_SLOT = 64  # the same, rounded up to whole vectors


cdef inline void gather(const uint8_t **source, int width, lanes *rows) noexcept nogil:
    """Sets lane l of rows[i] to source[l][i], for `width` rows rounded up to 16."""
    cdef int offset
    for offset in range(0, width, 16):
        transpose(source, offset, rows + offset)


cdef inline void load_decks(const uint8_t **codes, int size, lanes *deck) noexcept nogil:
    """Puts decks of card codes into lanes. It reads DECK_ROWS bytes of each."""
    cdef lanes code, card
    cdef int i, suit
    gather(codes, size, deck)
    for i in range(size):
        code = least(deck[i], splat(DECK))  # which comes out past the last king
        card = code + code + code + code + splat(IS_CARD)
        for suit in range(1, SUITS):
            card -= gt(code, splat(RANKS * suit - 1)) & splat(RANKS * NEXT_RANK - 1)
        deck[i] = card


cdef inline void store_decks(const lanes *deck, int size, uint8_t **codes) noexcept nogil:
    """The reverse of `load_decks`. It writes DECK_SLOT bytes for each."""
    cdef lanes code[DECK_SLOT]
    cdef lanes by_deal[DECK_SLOT]
    cdef const uint8_t *rows[DECK_SLOT]
    cdef lanes suit
    cdef int i, lane
    for i in range(size):
        suit = deck[i] & splat(SUITS - 1)
        code[i] = ((deck[i] - splat(IS_CARD)) >> 2) + (suit << 3) + (suit << 1)
    for i in range(DECK_SLOT):
        rows[i] = <uint8_t *>&code[min(i, size - 1)]
    for i in range((size + LANES - 1) // LANES):
        gather(rows + i * LANES, LANES, by_deal)
        for lane in range(LANES):
            memcpy(codes[lane] + i * LANES, &by_deal[lane], LANES)


cdef inline lanes whole_suits(const lanes *deck, int suits) noexcept nogil:
    """The mask of the lanes whose first cards make up exactly `suits` whole suits.

    Each card sets its bit. A byte of these holds two ranks, so a whole suit has
    its bit in both halves of every byte.
    """
    cdef lanes seen[SEEN_BYTES]
    cdef lanes in_all = splat(0xFF), whole = splat(0), both_halves
    cdef int i, byte, suit
    for byte in range(SEEN_BYTES):
        seen[byte] = splat(0)
    for i in range(RANKS * suits):
        for byte in range(SEEN_BYTES):
            seen[byte] |= bit_of(deck[i] ^ splat(IS_CARD), byte)
    for byte in range(SEEN_BYTES):
        in_all &= seen[byte]
    for suit in range(SUITS):
        both_halves = splat(0x11 << suit)
        whole -= eq(in_all & both_halves, both_halves)  # a mask is -1
    return eq(whole, splat(suits))
