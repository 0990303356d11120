# Columns to text. Words are copied eight bytes at a time, which may spill past them.

cdef enum:
    SLACK = 8

cdef const char *WORDS = b"PIERDE\n\0GANA\n\0\0"  # eight bytes each


cdef inline char *put_verdict(char *out, bint won) noexcept nogil:
    """Returns the address of the newline after the word."""
    memcpy(out, WORDS + 8 * won, 8)
    return out + 6 - 2 * won


cdef inline char *put_number(char *out, uint64_t number) noexcept nogil:
    if number >= 100:
        out = put_number(out, number // 100)
    if number >= 10:
        out[0] = ord("0") + number // 10 % 10
        out += 1
    out[0] = ord("0") + number % 10
    return out + 1


cdef inline char *put_field(char *out, uint8_t number) noexcept nogil:
    """A comma, and a number below 100."""
    out[0] = b","
    out[1] = ord("0") + number // 10
    out += 1 + (number >= 10)
    out[0] = ord("0") + number % 10
    return out + 1


def spell_verdicts(const uint8_t[::1] won):
    cdef bytearray memory = bytearray(7 * won.shape[0] + SLACK)
    cdef char *start = memory
    cdef char *out = start
    cdef Py_ssize_t deal
    with nogil:
        for deal in range(won.shape[0]):
            out = put_verdict(out, won[deal] != 0) + 1
    return start[:out - start]


def spell_details(games, uint64_t first, const uint8_t[::1] ending):
    cdef const uint8_t[::1] won, suits, placed, passes
    won, suits, placed, passes = games.won, games.suits, games.placed, games.passes
    cdef bytearray memory = bytearray((36 + ending.shape[0]) * won.shape[0] + SLACK)
    cdef char *start = memory
    cdef char *out = start
    cdef Py_ssize_t deal
    with nogil:
        for deal in range(won.shape[0]):
            out = put_field(put_number(out, first + deal), suits[deal])
            out[0] = b","
            out = put_verdict(out + 1, won[deal] != 0)
            out = put_field(put_field(out, placed[deal]), passes[deal])
            memcpy(out, &ending[0], ending.shape[0])
            out += ending.shape[0]
    return start[:out - start]


def spell_deals(decks):
    cdef const uint8_t[::1] cards = decks.cards, suits = decks.suits
    cdef Py_ssize_t deal, size = SUIT_WIDTH * (cards.shape[0] // RANKS) + 2 * suits.shape[0]
    cdef bytes text = PyBytes_FromStringAndSize(NULL, size)
    cdef char *out = text
    cdef const uint8_t *card = &cards[0]
    cdef const char *name
    cdef int _, width
    with nogil:
        for deal in range(suits.shape[0]):
            out[0] = ord("0") + suits[deal]
            out[1] = b"\n"
            out += 2
            for _ in range(RANKS * suits[deal] - 1):
                name = NAME[card[0]]
                width = name[7]
                memcpy(out, name, 8)
                out += width
                card += 1
            name = NAME[card[0]]  # the last card has no room to spill into
            memcpy(out, name, 4)
            out += name[7]
            out[-1] = b"\n"
            card += 1
    return text


cdef void name_card(int card):
    cdef int rank = card % RANKS
    name = f"{rank + 1 if rank < 7 else rank + 3} {'OCEB'[card // RANKS]} ".encode()
    memcpy(NAME[card], <char *>name, len(name))
    NAME[card][7] = len(name)


cdef char NAME[DECK][8]  # a card and the space after it; the last byte is their length
for _i in range(DECK):
    name_card(_i)
