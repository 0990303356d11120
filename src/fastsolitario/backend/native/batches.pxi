# Batches: deals of one size wait here, a lane each, until there is a full load.
#
# A deal waits either as text, which is only presumed to suit the scanner, or as
# card codes. Outcomes are stored by deal number, so batches may end in any order.

cdef struct Batch:
    int filled
    bint has_gaps  # in its deal numbers
    const uint8_t *source[LANES]  # the deck
    Py_ssize_t deal[LANES]

cdef struct Table:
    Batch texts[SUITS]  # by suit count, less one
    Batch decks[SUITS]
    uint8_t spare[SUITS][LANES][CARDS_REACH]  # for decks that have no memory of their own
    Py_ssize_t deals
    Py_ssize_t refused  # the first deal that is not what it was taken for
    const uint8_t *refused_deck
    Py_ssize_t lines
    # The results, by deal. With `cards` set, deals are copied there and not played.
    uint8_t *suits
    uint8_t *placed
    uint8_t *passes
    uint8_t *cards


cdef inline bint join(Batch *batch, const uint8_t *source, Py_ssize_t deal) noexcept nogil:
    """True when that fills the batch."""
    batch.source[batch.filled] = source
    batch.deal[batch.filled] = deal
    batch.has_gaps |= deal != batch.deal[0] + batch.filled
    batch.filled += 1
    return batch.filled == LANES


cdef inline void add_text(
    Table *table, int suits, const uint8_t *text, Py_ssize_t deal
) noexcept nogil:
    if join(&table.texts[suits - 1], text, deal):
        finish_texts(table, suits)


cdef inline void add_deck(
    Table *table, int suits, const uint8_t *deck, Py_ssize_t deal
) noexcept nogil:
    if join(&table.decks[suits - 1], deck, deal):
        finish_decks(table, suits)


cdef inline uint8_t *spare_deck(Table *table, int suits) noexcept nogil:
    """Room for the next deck that `add_deck` will be given."""
    return table.spare[suits - 1][table.decks[suits - 1].filled]


cdef void finish_texts(Table *table, int suits) noexcept nogil:
    cdef Batch *batch = &table.texts[suits - 1]
    cdef lanes deck[CARDS_REACH]
    cdef lanes whole
    cdef int lane
    scan_lanes(sources(batch), suits, deck)
    whole = whole_suits(deck, suits)
    if any_lane(whole):
        settle(table, batch, suits, deck)
    if any_lane(~whole):
        for lane in range(batch.filled):
            if not (<uint8_t *>&whole)[lane]:
                tokenise_instead(table, suits, batch.source[lane], batch.deal[lane])
    batch.filled = batch.has_gaps = 0


cdef void tokenise_instead(
    Table *table, int suits, const uint8_t *text, Py_ssize_t deal
) noexcept nogil:
    """Rescues a deck of the usual width in an unusual spelling, such as lower case."""
    cdef const uint8_t *presumed_end = text + SUIT_WIDTH * suits - 1
    cdef uint8_t *deck = spare_deck(table, suits)
    if tokenise(text, presumed_end + 1, suits, deck) == presumed_end:
        table.lines += count_lines(text, presumed_end)
        add_deck(table, suits, deck, deal)
    else:
        refuse(table, text, deal)


cdef void finish_decks(Table *table, int suits) noexcept nogil:
    cdef Batch *batch = &table.decks[suits - 1]
    cdef lanes deck[CARDS_REACH]
    cdef lanes whole
    cdef int lane
    gather(sources(batch), RANKS * suits, deck)
    whole = whole_suits(deck, suits)
    settle(table, batch, suits, deck)
    if any_lane(~whole):
        for lane in range(batch.filled):
            if not (<uint8_t *>&whole)[lane]:
                refuse(table, batch.source[lane], batch.deal[lane])
    batch.filled = batch.has_gaps = 0


cdef void finish_all(Table *table) noexcept nogil:
    """Finishes the partial batches, and forgets the refused deal and those after it."""
    cdef int suits
    for suits in range(1, SUITS + 1):
        if table.texts[suits - 1].filled:
            finish_texts(table, suits)
        if table.decks[suits - 1].filled:
            finish_decks(table, suits)
    table.deals = min(table.deals, table.refused)


cdef inline void refuse(Table *table, const uint8_t *deck, Py_ssize_t deal) noexcept nogil:
    if deal < table.refused:
        table.refused = deal
        table.refused_deck = deck


cdef inline const uint8_t **sources(Batch *batch) noexcept nogil:
    """The batch's decks. Unfilled lanes repeat the first, and their results are ignored."""
    cdef int lane
    for lane in range(batch.filled, LANES):
        batch.source[lane] = batch.source[0]
    return batch.source


cdef void settle(Table *table, Batch *batch, int suits, lanes *deck) noexcept nogil:
    cdef lanes placed, passes
    cdef int i, lane
    if table.cards == NULL:
        play_lanes(deck, RANKS * suits, &placed, &passes)
        scatter(placed, batch, table.placed)
        scatter(passes, batch, table.passes)
        return
    cdef uint8_t *cards
    for lane in range(batch.filled):
        cards = table.cards + DECK * batch.deal[lane]
        for i in range(RANKS * suits):
            cards[i] = (<uint8_t *>&deck[i])[lane]


cdef inline void scatter(lanes values, const Batch *batch, uint8_t *column) noexcept nogil:
    cdef int lane
    if batch.filled == LANES and not batch.has_gaps:
        memcpy(column + batch.deal[0], &values, LANES)
        return
    for lane in range(batch.filled):
        column[batch.deal[lane]] = (<uint8_t *>&values)[lane]


cdef bytearray open_table(Table *table, Py_ssize_t capacity, bint for_cards):
    """Readies the table, and returns the memory that its results point into."""
    cdef bytearray memory = bytearray(capacity * (1 + DECK if for_cards else 3))
    memset(table, 0, sizeof(Table))
    table.refused = PY_SSIZE_T_MAX
    table.suits = memory
    if for_cards:
        table.cards = table.suits + capacity
    else:
        table.placed = table.suits + capacity
        table.passes = table.placed + capacity
    return memory


cdef outcomes(Table *table, bint details):
    cdef Py_ssize_t i, deals = table.deals
    cdef bytearray memory = bytearray(deals)
    cdef uint8_t *won = memory
    cdef const uint8_t *suits = table.suits
    cdef const uint8_t *placed = table.placed
    for i in range(deals):
        won[i] = placed[i] == <uint8_t>(RANKS * suits[i])
    if not details:
        return Outcomes(won[:deals])
    return Outcomes(won[:deals], suits[:deals], placed[:deals], table.passes[:deals])
