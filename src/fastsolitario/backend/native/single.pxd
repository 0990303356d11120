# One deal alone, read and played without vectors: filling a single lane would cost more.

from libc.stdint cimport uint8_t, uint64_t

from .cards cimport DECK, RANKS, SUITS, is_whole
from .separators cimport read_gap, skip_separators
from .tokeniser cimport tokenise


cdef enum:
    LONGEST_TEXT = 4096  # a longer one is left to Python, which knows the real limit
    NEVER_WANTED = 63
    ACES = 1 | 1 << RANKS | 1 << 2 * RANKS | 1 << 3 * RANKS

cdef struct Played:
    int placed, passes


cdef inline Played play_piles(uint8_t *deck, int size) noexcept nogil:
    """Plays in place: the waste grows where the hand has been. deck[-1] must be NEVER_WANTED."""
    cdef uint64_t wanted = ACES  # a bit for each card
    cdef int hand = size, passes = 0, turned, waste
    while True:
        passes += 1
        turned = waste = 0
        while turned < hand:
            deck[waste] = deck[turned]
            deck[waste + 1] = deck[turned + 1]
            waste += min(hand - turned, 2)
            turned += 2
            while wanted >> deck[waste - 1] & 1:
                waste -= 1
                wanted |= <uint64_t>2 << deck[waste]  # after a king, an ace: wanted anyway
        if waste == 0 or waste == hand:
            return Played(size - waste, passes)
        hand = waste


cdef inline int read_text(const uint8_t *at, const uint8_t *end, uint8_t *deck) noexcept nogil:
    """Reads a deck, whose count and final 0 are optional. Returns its size, or 0 if not legal."""
    cdef Py_ssize_t i, lines = 0
    cdef uint8_t letters = 0
    gap = read_gap(at, end)
    if gap.deck == NULL:
        for i in range(end - at):
            letters += b"A" <= at[i] <= b"z"
        gap.deck, gap.suits = at, letters // RANKS
    if gap.comments or not 1 <= gap.suits <= SUITS:
        return 0
    cdef const uint8_t *after = tokenise(gap.deck, end, gap.suits, deck)
    if after == NULL:
        return 0
    at = skip_separators(after, end, &lines)
    if after < at < end and at[0] == b"0":
        at = skip_separators(at + 1, end, &lines)
    return RANKS * gap.suits if at == end else 0


cdef inline int read_codes(codes, uint8_t *deck) except -1:
    """The same for a sequence of plain integers."""
    cdef Py_ssize_t size = 0
    for code in codes:
        if size == DECK or type(code) is not int or not 0 <= code < DECK:
            return 0
        deck[size] = code
        size += 1
    return size if size % RANKS == 0 and is_whole(deck, size // RANKS) else 0
