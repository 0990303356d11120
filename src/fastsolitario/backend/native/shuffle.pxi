# Seeded deals. docs/generating.md specifies every draw: a seed's deals must never change.

cdef uint64_t GAMMA = 0x9E3779B97F4A7C15ULL


cdef inline uint64_t mix(uint64_t z) noexcept nogil:
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL
    return z ^ z >> 31


cdef inline void draw(
    uint64_t *state, uint32_t m, uint32_t n, uint32_t *a, uint32_t *b
) noexcept nogil:
    """Sets a below m and b below n, as the two digits of one unbiased number below m * n."""
    cdef uint64_t first, second
    while True:
        state[0] += GAMMA
        first = (mix(state[0]) >> 32) * m
        second = <uint64_t><uint32_t>first * n
        # The first test spares nearly every division.
        if <uint32_t>second >= m * n or <uint32_t>second >= (0U - m * n) % (m * n):
            a[0], b[0] = first >> 32, second >> 32
            return


cdef inline int shuffle_one(uint64_t state, int fewest, int most, uint8_t *deck) noexcept nogil:
    cdef uint32_t suits, number, a, b, taken = 0
    cdef int suit, i
    draw(&state, most - fewest + 1, 1, &suits, &b)
    suits += fewest
    for suit in range(SUITS):
        draw(&state, SUITS - suit, 1, &number, &b)
        if number < suits - taken:
            for i in range(RANKS):
                deck[RANKS * taken + i] = RANKS * suit + i
            taken += 1
    for i in range(<int>(RANKS * suits) - 1, 0, -2):
        draw(&state, i + 1, i, &a, &b)
        deck[i], deck[a] = deck[a], deck[i]
        deck[i - 1], deck[b] = deck[b], deck[i - 1]
    return suits


def shuffle(uint64_t seed, uint64_t first, Py_ssize_t count, int fewest, int most):
    cdef bytearray memory = bytearray((1 + DECK) * count)
    cdef uint8_t *suits = memory
    cdef uint8_t *cards = suits + count
    cdef uint64_t key = mix(seed + GAMMA)
    cdef Py_ssize_t deal, size = 0
    with nogil:
        for deal in range(count):
            suits[deal] = shuffle_one(mix(key + (first + deal) * GAMMA), fewest, most, cards + size)
            size += RANKS * suits[deal]
    return Decks(cards[:size], suits[:count])


def select(decks, const uint8_t[::1] won, bint wanted):
    cdef const uint8_t[::1] cards = decks.cards, suits = decks.suits
    cdef bytearray memory = bytearray(suits.shape[0] + cards.shape[0])
    cdef uint8_t *kept_suits = memory
    cdef uint8_t *kept_cards = kept_suits + suits.shape[0]
    cdef Py_ssize_t deal, at = 0, kept = 0, size = 0
    with nogil:
        for deal in range(suits.shape[0]):
            if won[deal] == wanted:
                memcpy(kept_cards + size, &cards[at], RANKS * suits[deal])
                size += RANKS * suits[deal]
                kept_suits[kept] = suits[deal]
                kept += 1
            at += RANKS * suits[deal]
    return Decks(kept_cards[:size], kept_suits[:kept])
