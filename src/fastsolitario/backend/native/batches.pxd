# Batches: deals of one size and form wait here, a lane each, until there is a full load.
#
# A deal waits as card codes, as the squeezer's pairs, or as text that is only presumed to suit
# the scanner.
# Results are stored by deal number, so batches may finish in any order. A deal that proves not to
# be whole suits is listed as a *doubt*, which whoever added it must settle.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .blocks cimport BAD
from .cards cimport SUITS, Rules
from .decks cimport DECK_ROWS, load_decks, store_decks, whole_suits
from .kernel cimport SETS, Games, begin
from .lanes cimport *  # no-cython-lint
from .rounds cimport LOAD, Rounds, open_rounds, play, play_the_rest
from .scanner cimport scan, scan_pairs, width_of
from .squeezer cimport PAIRS_SIZE, PAIRS_SPILL


cdef enum Form:
    SPACED_TEXT  # "12 E 2 E"
    JOINED_TEXT  # "12E 2E"
    PAIRS  # as the squeezer keeps them
    CODES

cdef enum:
    FORMS = 4
    WARY_DEALS = 64  # squeezed after each wrong presumption, so that making many costs little

cdef struct Batch:
    int filled
    const uint8_t *deck[LOAD]
    uint32_t deal[LOAD]

cdef struct Batches:
    int ranks
    Batch waiting[FORMS][SUITS]  # by suit count, less one
    uint8_t spare[SUITS][LOAD][DECK_ROWS]  # for codes that have no memory of their own
    uint8_t pairs[SUITS][LOAD * PAIRS_SIZE + PAIRS_SPILL]
    bint any_separator  # whether a deck has shown that spaces alone will not do
    bint rare_separators  # and whether one has shown that the usual separators will not
    Py_ssize_t deals, lines
    Py_ssize_t trusted  # the first deal whose spelling may be presumed
    int doubts
    uint32_t doubted[(FORMS * SUITS + 1) * LOAD]  # the deals' numbers, in no order
    # Where the results go. With `cards` set, deals are copied there, and not played.
    uint8_t *suits
    uint8_t *cards  # DECK_ROWS bytes for each
    Rounds rounds


cdef inline void open_batches(Batches *batches, Rules rules) noexcept nogil:
    cdef int form, i
    for form in range(FORMS):
        for i in range(SUITS):
            batches.waiting[form][i].filled = 0
    batches.any_separator = batches.rare_separators = False
    batches.deals = batches.lines = batches.trusted = batches.doubts = 0
    batches.suits = batches.cards = NULL
    batches.ranks = rules.ranks
    open_rounds(&batches.rounds, rules)


cdef inline void add_deal(
    Batches *batches, Form form, int suits, const uint8_t *deck
) noexcept nogil:
    """Adds the next deal. Its memory must last until `finish_all`."""
    batches.deals += 1
    put_deal(batches, form, suits, deck, batches.deals - 1)


cdef inline void put_deal(
    Batches *batches, Form form, int suits, const uint8_t *deck, Py_ssize_t deal
) noexcept nogil:
    cdef Batch *batch = &batches.waiting[<int>form][suits - 1]
    cdef int lane = batch.filled
    batches.suits[deal] = suits
    batch.deck[lane], batch.deal[lane], batch.filled = deck, deal, lane + 1
    if lane + 1 == LOAD:
        finish(batches, form, suits)


cdef inline void put_copy(
    Batches *batches, int size, const uint8_t *deck, Py_ssize_t deal
) noexcept nogil:
    """Gives a deal that has its number already a copy of these card codes."""
    cdef int suits = size // batches.ranks
    memcpy(spare_deck(batches, suits), deck, size)
    put_deal(batches, CODES, suits, spare_deck(batches, suits), deal)


cdef inline void put_bad_deal(Batches *batches, Py_ssize_t deal) noexcept nogil:
    batches.suits[deal] = 0
    if batches.cards == NULL:
        batches.rounds.won[deal] = BAD
    if batches.rounds.placed != NULL:
        batches.rounds.placed[deal] = batches.rounds.passes[deal] = 0


cdef inline void add_run(
    Batches *batches, Form form, int suits, const uint8_t *deck, int stride, int count
) noexcept nogil:
    """Adds deals that lie `stride` bytes apart: at most `room_for` them."""
    cdef Batch *batch = &batches.waiting[<int>form][suits - 1]
    cdef int i, filled = batch.filled
    cdef uint32_t first = batches.deals
    for i in range(count):
        batch.deck[filled + i] = deck + i * stride
        batch.deal[filled + i] = first + i
    memset(batches.suits + batches.deals, suits, count)
    batches.deals += count
    batch.filled += count
    if batch.filled == LOAD:
        finish(batches, form, suits)


cdef inline int deck_width(const Batches *batches, Form form, int suits) noexcept nogil:
    return width_of(suits, batches.ranks, form == JOINED_TEXT)


cdef inline int room_for(const Batches *batches, Form form, int suits) noexcept nogil:
    return LOAD - batches.waiting[<int>form][suits - 1].filled


cdef inline uint8_t *spare_deck(Batches *batches, int suits) noexcept nogil:
    """Memory for the next deal that is added as codes."""
    return batches.spare[suits - 1][batches.waiting[<int>CODES][suits - 1].filled]


cdef inline uint8_t *spare_pairs(Batches *batches, int suits) noexcept nogil:
    """Memory for the next deal that is added as pairs."""
    return batches.pairs[suits - 1] + PAIRS_SIZE * batches.waiting[<int>PAIRS][suits - 1].filled


cdef inline void be_wary(Batches *batches) noexcept nogil:
    batches.trusted = max(batches.trusted, batches.deals) + WARY_DEALS


cdef inline void finish_all(Batches *batches) noexcept nogil:
    """Finishes every game. No doubt may be left from before."""
    cdef int form, suits
    for form in range(FORMS):
        for suits in range(1, SUITS + 1):
            if batches.waiting[form][suits - 1].filled:
                finish(batches, <Form>form, suits)
    play_the_rest(&batches.rounds)


cdef inline void forget_from(Batches *batches, Py_ssize_t deal) noexcept nogil:
    """Takes back a deal and those after it, once every game is finished."""
    if batches.cards == NULL:
        memset(batches.rounds.won + deal, 0, batches.deals - deal)
    batches.deals = deal


cdef inline void finish(Batches *batches, Form form, int suits) noexcept nogil:
    """Empties a batch: into lanes, and from there to the kernel or the list of cards."""
    cdef Batch *batch = &batches.waiting[<int>form][suits - 1]
    cdef Games sets[SETS]
    cdef uint64_t doubted[SETS]
    cdef int s, i
    for i in range(batch.filled, LOAD):  # idle lanes repeat the first
        batch.deck[i], batch.deal[i] = batch.deck[0], batch.deal[0]
    for s in range(SETS):
        doubted[s] = load_set(batches, form, suits, batch, s * LANES, &sets[s])
    if batches.cards == NULL:
        play(&batches.rounds, sets, batches.ranks * suits)
    batch.filled = 0
    for s in range(SETS):
        while doubted[s]:
            batches.doubted[batches.doubts] = batch.deal[s * LANES + lowest_bit(doubted[s])]
            batches.doubts += 1
            doubted[s] &= doubted[s] - 1


cdef inline uint64_t load_set(
    Batches *batches, Form form, int suits, Batch *batch, int first, Games *games
) noexcept nogil:
    """Puts LANES deals of the batch into lanes. Returns a bit for each that is not whole."""
    cdef mask in_use = first_lanes(max(batch.filled - first, 0))
    cdef uint8_t *slots[LANES]
    cdef int lane, byte, size = batches.ranks * suits
    if form == CODES:
        load_decks(batch.deck + first, size, batches.ranks, games.deck)
        games.playing = in_use & whole_suits(games.deck, suits, batches.ranks)
    elif form == PAIRS:
        scan_pairs(batch.deck + first, size, batches.ranks, games.deck)
        games.playing = in_use & whole_suits(games.deck, suits, batches.ranks)
    else:
        games.playing = load_text(batches, form, suits, batch.deck + first, in_use, games.deck)
    if batches.cards == NULL:
        begin(games, size)
        for byte in range(4):
            for lane in range(LANES):
                (<uint8_t *>&games.number[byte])[lane] = batch.deal[first + lane] >> 8 * byte
    else:
        for lane in range(LANES):
            slots[lane] = batches.cards + <size_t>DECK_ROWS * batch.deal[first + lane]
        store_decks(games.deck, size, batches.ranks, slots)
    return bits(in_use & ~games.playing)


cdef inline mask load_text(
    Batches *batches, Form form, int suits, const uint8_t **text, mask in_use, lanes *deck
) noexcept nogil:
    """Returns the decks that are whole. Spaces alone are quicker, so they go first."""
    cdef uint64_t with_spaces = 0
    cdef lanes line_ends
    cdef int lane, ranks = batches.ranks
    if not batches.any_separator:
        scan(text, suits, ranks, form == JOINED_TEXT, deck, NULL)
        with_spaces = bits(in_use & whole_suits(deck, suits, ranks))
        if with_spaces == bits(in_use):
            return in_use
    scan(text, suits, ranks, form == JOINED_TEXT, deck, &line_ends)
    cdef mask whole = in_use & whole_suits(deck, suits, ranks)
    batches.any_separator |= bits(whole) != with_spaces
    line_ends = only(whole, line_ends)
    for lane in range(LANES):
        batches.lines += (<uint8_t *>&line_ends)[lane]
    return whole
