# The general tokeniser: reads a deck in any legal spelling, a byte at a time.
#
# It is a table of states, because branches on irregular text are mispredicted.

cdef enum:
    # States 0 to 39: the card with that code has just ended.
    GAP = DECK  # between cards
    VALUE  # VALUE + v: inside a number worth v so far, 0 to 12
    SPACED = VALUE + 13  # SPACED + v: after the value v, before its suit
    HALF_SPACE = SPACED + 13  # HALF_SPACE + s: half a no-break space, which leads to state s
    FAULT = 2 * HALF_SPACE
    STATES = 256


cdef int after_separator(int state) noexcept nogil:
    if state <= GAP:
        return GAP
    if VALUE <= state < SPACED and rank_of(state - VALUE) >= 0:
        return state - VALUE + SPACED
    return state if SPACED <= state < HALF_SPACE else FAULT


cdef int rank_of(int value) noexcept nogil:
    return value - 1 if 1 <= value <= 7 else value - 3 if 10 <= value <= 12 else -1


cdef int transition(int state, int byte) noexcept nogil:
    """The grammar of a deck."""
    cdef const char *letters = b"oceb"
    cdef int suit, value
    if state >= HALF_SPACE:
        return state - HALF_SPACE if byte == NO_BREAK_SECOND and state < FAULT else FAULT
    if BLANK[byte]:
        return after_separator(state)
    if byte == NO_BREAK_FIRST:
        return min(HALF_SPACE + after_separator(state), FAULT)
    if state < GAP:
        return FAULT
    value = 0 if state == GAP else state - VALUE if state < SPACED else state - SPACED
    if is_digit(byte) and state < SPACED:
        value = 10 * value + byte - ord("0")
        return VALUE + value if value <= 12 else FAULT
    for suit in range(SUITS):
        if byte | 0x20 == letters[suit] and rank_of(value) >= 0:
            return RANKS * suit + rank_of(value)
    return FAULT


cdef const uint8_t *tokenise(
    const uint8_t *at, const uint8_t *end, int suits, uint8_t *deck
) noexcept nogil:
    """Fills `deck` and returns the end of its text; NULL if it is not whole and legal."""
    cdef size_t state = GAP, cards = 0, size = RANKS * suits
    while cards < size:
        if at == end or state == FAULT:
            return NULL
        state = NEXT_STATE[at[0]][state]
        at += 1
        deck[cards] = <uint8_t>state
        cards += state < DECK
    return at if separator_width(at, end) and is_whole(deck, suits) else NULL


cdef inline bint is_whole(const uint8_t *deck, int suits) noexcept nogil:
    cdef uint64_t seen = 0
    cdef int i, whole = 0
    for i in range(RANKS * suits):
        seen |= <uint64_t>1 << deck[i]
    for i in range(SUITS):
        whole += (seen >> RANKS * i) & WHOLE_SUIT == WHOLE_SUIT
    return whole == suits


cdef uint8_t NEXT_STATE[256][STATES]
for _byte in range(256):
    for _i in range(FAULT):
        NEXT_STATE[_byte][_i] = transition(_i, _byte)
