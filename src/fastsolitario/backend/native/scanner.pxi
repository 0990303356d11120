# The vector scanner: reads LANES decks at once, each spelled with single spaces
# and capital suits. Their text is transposed, so that a vector holds the same
# byte of every deck.
#
# Such a deck takes exactly 43 bytes a suit, counting the separator before each
# card. If that span holds whole suits of well-formed cards, they fill it, and
# so every byte has been checked. The scanner only says yes or no: any other
# deck goes to the tokeniser.

cdef enum:
    SUIT_WIDTH = 43
    TEXT_REACH = 176  # the longest deck, rounded up to whole transposes
    CARDS_REACH = 48  # the same, for a deck of card codes
    NO_CARD = 0xFF
    SEEN_BYTES = 5  # a bit for each card

cdef extern from *:
    """
    /* These are in C because `lookup` wants constants, and Cython fills arrays at run time.
     * An entry of the first three is 64 plus its share of a card's code, so the sum of a
     * suit's and a value's reaches 128 only when both were found. */
    static const uint8_t SUIT_LETTER[16] = {['O' - '@'] = 64, ['C' - '@'] = 74,
                                            ['E' - '@'] = 84, ['B' - '@'] = 94};
    static const uint8_t ONLY_DIGIT[16] = {0, 64, 65, 66, 67, 68, 69, 70};
    static const uint8_t SECOND_DIGIT[16] = {71, 72, 73};
    static const uint8_t BIT[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    """
    const uint8_t *SUIT_LETTER
    const uint8_t *ONLY_DIGIT
    const uint8_t *SECOND_DIGIT
    const uint8_t *BIT


cdef inline void gather(const uint8_t **source, int width, lanes *rows) noexcept nogil:
    """Sets lane l of rows[i] to source[l][i], for `width` rows rounded up to 16."""
    cdef int offset
    for offset in range(0, width, 16):
        transpose(source, offset, rows + offset)


cdef inline lanes is_letter(lanes byte) noexcept nogil:
    return gt(byte, splat(b"@"))


cdef inline lanes card_of(const lanes *text) noexcept nogil:
    """The code of the well-formed card in five bytes, "? 7 E" or " 12 E", or NO_CARD."""
    cdef lanes space = splat(b" "), digit = text[2] - splat(b"0")
    cdef lanes suit = eq(text[3], space) & lookup(SUIT_LETTER, text[4] - splat(b"@"))
    cdef lanes value = (eq(text[1], space) & lookup(ONLY_DIGIT, digit)) | (
        eq(text[0], space) & eq(text[1], splat(b"1")) & lookup(SECOND_DIGIT, digit)
    )
    return minus_or_zero(suit + value, splat(127)) - splat(1)


cdef inline lanes card_ending_in_group(const lanes *text) noexcept nogil:
    """The card whose letter is among text[4:8]. Letters are four or more bytes apart."""
    cdef lanes window[6]
    cdef lanes slide = is_letter(text[6]) | is_letter(text[7])
    cdef int i
    # Slide each lane by two bytes or none, then by one or none, until its letter is fifth.
    for i in range(6):
        window[i] = pick(slide, text[i + 2], text[i])
    slide = is_letter(window[5])
    for i in range(5):
        window[i] = pick(slide, window[i + 1], window[i])
    return card_of(window)


cdef inline void close_first_gap(lanes *deck, int rows) noexcept nogil:
    cdef lanes past_gap = splat(0)
    cdef int i
    for i in range(rows - 1):
        past_gap |= eq(deck[i], splat(NO_CARD))
        deck[i] = pick(past_gap, deck[i + 1], deck[i])


cdef void scan_lanes(const uint8_t **source, int suits, lanes *deck) noexcept nogil:
    """Sets deck[i] to the i-th well-formed card of each text."""
    cdef lanes text[4 + TEXT_REACH]
    cdef int i, width = SUIT_WIDTH * suits - 1, groups = (width + 3) // 4
    for i in range(4):
        text[i] = splat(b" ")
    gather(source, width, text + 4)
    for i in range(groups):
        deck[i] = card_ending_in_group(text + 4 * i)
    # Cards of five bytes leave up to three groups without a letter.
    for i in range(groups, RANKS * suits, -1):
        close_first_gap(deck, i)


cdef lanes whole_suits(const lanes *deck, int suits) noexcept nogil:
    """The mask of the lanes whose first cards make up exactly `suits` whole suits."""
    cdef lanes seen[SEEN_BYTES]
    cdef lanes bit, missing, whole = splat(0)
    cdef uint64_t cards
    cdef int i, part, suit
    memset(seen, 0, sizeof(seen))
    for i in range(RANKS * suits):
        bit = lookup(BIT, deck[i] & splat(7))
        for part in range(SEEN_BYTES):
            seen[part] |= bit & eq(deck[i] & splat(0xF8), splat(8 * part))
    for suit in range(SUITS):
        cards = <uint64_t>WHOLE_SUIT << RANKS * suit
        missing = splat(0)
        for part in range(SEEN_BYTES):
            missing |= ~seen[part] & splat(<uint8_t>(cards >> 8 * part))
        whole -= eq(missing, splat(0))
    return eq(whole, splat(suits))
