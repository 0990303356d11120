# Seeded deals. docs/generating.md specifies every draw: a seed's deals must never change.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from .cards cimport MOST_CARDS, SUITS, likely


cdef enum:
    SUIT_COPY = 16  # bytes that are copied for a suit, of which only its ranks count

cdef struct Pair:
    size_t first, second

cdef extern from *:
    """
    #define GAMMA 0x9E3779B97F4A7C15ULL
    #define TEN(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, n + 9
    static const unsigned char IN_ORDER[] = {TEN(0), TEN(10), TEN(20), TEN(30), TEN(40), TEN(50)};
    """
    const uint64_t GAMMA
    const uint8_t *IN_ORDER


cdef inline uint64_t mix(uint64_t z) noexcept nogil:
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL
    return z ^ z >> 31


cdef inline uint64_t state_of(uint64_t seed, uint64_t deal) noexcept nogil:
    return mix(mix(seed + GAMMA) + deal * GAMMA)


cdef inline Pair draw(uint64_t *state, uint64_t m, uint64_t n) noexcept nogil:
    """A number below m and one below n: the two digits of one unbiased number below m * n."""
    cdef uint64_t first, second, fraction
    while True:
        state[0] += GAMMA
        first = (mix(state[0]) >> 32) * m
        second = <uint32_t>first * n
        # The first test spares nearly every division.
        fraction = <uint32_t>second
        if likely(fraction >= MOST_CARDS * MOST_CARDS) or fraction >= (1ULL << 32) % (m * n):
            return Pair(first >> 32, second >> 32)


cdef inline int shuffle_one(
    uint64_t state, int fewest, int most, int ranks, uint8_t *deck
) noexcept nogil:
    """Returns the suit count. It may write SUIT_COPY bytes past the deck."""
    cdef size_t suits = fewest + draw(&state, most - fewest + 1, 1).first, taken = 0, left
    cdef int suit
    for suit in range(SUITS):  # a suit that is not chosen is overwritten: a branch would cost more
        memcpy(deck + ranks * taken, IN_ORDER + ranks * suit, SUIT_COPY)
        taken += draw(&state, SUITS - suit, 1).first < suits - taken
    left = ranks * suits
    while left > 1:
        pair = draw(&state, left, left - 1)
        deck[left - 1], deck[pair.first] = deck[pair.first], deck[left - 1]
        deck[left - 2], deck[pair.second] = deck[pair.second], deck[left - 2]
        left -= 2
    return suits
