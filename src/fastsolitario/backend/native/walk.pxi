# Walks a text, or an array of cards, from deal to deal and fills the batches.

cdef enum:
    LONGEST_DEAL = 65536
    SHORTEST_DEAL = 34  # "1 1O 2O 3O 4O 5O 6O 7O 10O 11O 12O"


cdef const uint8_t *run(Table *table, const uint8_t *start, const uint8_t *end) noexcept nogil:
    """Takes deals until one is incomplete, illegal or refused. Returns where it got to.

    A deck is presumed to suit the scanner if the next count is just where that
    would put it. The first is never presumed, so a run from a refused deal settles it.
    """
    cdef const uint8_t *at = start
    cdef const uint8_t *after
    cdef uint8_t *deck
    cdef Count count = read_count(at, end), following
    while count.deck != NULL and table.refused > table.deals:
        prefetch_ahead(at)
        following.deck = NULL
        if at != start and end - count.deck >= TEXT_REACH:
            after = count.deck + SUIT_WIDTH * count.suits - 1
            if after[-1] >= b"A" and BLANK[after[0]] and after - at <= LONGEST_DEAL:
                following = read_count(after, end)
        if following.deck != NULL:
            add_text(table, count.suits, count.deck, table.deals)
        else:
            deck = spare_deck(table, count.suits)
            after = tokenise(count.deck, end, count.suits, deck)
            if after == NULL or after - at > LONGEST_DEAL:
                break
            add_deck(table, count.suits, deck, table.deals)
            table.lines += count_lines(count.deck, after)
            following = read_count(after, end)
        table.suits[table.deals] = count.suits
        table.deals += 1
        table.lines += count.lines
        at = after
        count = following
    finish_all(table)
    return at


cdef const uint8_t *walk(Table *table, const uint8_t *start, const uint8_t *end) noexcept nogil:
    """Takes deals until one is incomplete or illegal. Returns the end of the last one taken."""
    cdef const uint8_t *at
    cdef Py_ssize_t lines
    while True:
        lines = table.lines
        at = run(table, start, end)
        if table.refused == PY_SSIZE_T_MAX:
            return at
        # Back up to the last suit letter before the refused deal.
        at = table.refused_deck
        while not b"A" <= at[-1] <= b"z":
            at -= 1
        table.refused = PY_SSIZE_T_MAX
        table.lines = lines + count_lines(start, at)
        start = at


cdef take(Table *table, const uint8_t[::1] text):
    """Walks the text, and returns the extent of what was taken."""
    cdef const uint8_t *start = &text[0]
    cdef const uint8_t *at
    cdef const uint8_t *line = start
    with nogil:
        at = walk(table, start, start + text.shape[0])
        if table.lines:
            line = at
            while line[-1] not in b"\r\n":
                line -= 1
    return Extent(table.deals, at - start, table.lines, at - line)


def judge(const uint8_t[::1] text, bint details):
    cdef Table table
    _memory = open_table(&table, text.shape[0] // SHORTEST_DEAL, for_cards=False)
    return take(&table, text), outcomes(&table, details)


def read(const uint8_t[::1] text):
    cdef Table table
    cdef Py_ssize_t deal, size = 0
    _memory = open_table(&table, text.shape[0] // SHORTEST_DEAL, for_cards=True)
    extent = take(&table, text)
    with nogil:
        for deal in range(table.deals):
            memmove(table.cards + size, table.cards + DECK * deal, DECK)
            size += RANKS * table.suits[deal]
    return extent, Decks(table.cards[:size], table.suits[:table.deals])


def play(decks, bint details):
    cdef const uint8_t[::1] cards = decks.cards, suits = decks.suits
    cdef Table table
    cdef const uint8_t *deck = &cards[0]
    cdef const uint8_t *end = deck + cards.shape[0]
    cdef int count
    _memory = open_table(&table, suits.shape[0], for_cards=False)
    with nogil:
        while table.deals < min(suits.shape[0], table.refused):
            count = table.suits[table.deals] = suits[table.deals]
            if not 1 <= count <= SUITS or end - deck < RANKS * count:
                break
            if end - deck >= CARDS_REACH:
                add_deck(&table, count, deck, table.deals)
            else:
                memcpy(spare_deck(&table, count), deck, RANKS * count)
                add_deck(&table, count, spare_deck(&table, count), table.deals)
            deck += RANKS * count
            table.deals += 1
        finish_all(&table)
    return outcomes(&table, details)
