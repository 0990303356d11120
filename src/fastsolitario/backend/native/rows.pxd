# Goes through deals whose bounds are known, as card codes or as texts, and fills the batches.
# A bad one is marked in its place.

from libc.stdint cimport uint8_t
from libc.string cimport memcmp, memcpy

from .batches cimport (
    CODES,
    JOINED_TEXT,
    PAIRS,
    SPACED_TEXT,
    Batches,
    add_deal,
    add_run,
    be_wary,
    finish_all,
    put_bad_deal,
    put_copy,
    room_for,
    spare_pairs,
)
from .blocks cimport LEGAL, Finding
from .buffers cimport Span
from .cards cimport MOST_CARDS, SUITS, suit_width
from .decks cimport DECK_ROWS
from .gaps cimport Gap, read_gap
from .rounds cimport LOAD
from .scanner cimport OVERREAD
from .separators cimport back_over_separators, is_digit, skip_separators
from .single cimport LONGEST_TEXT, read_text
from .slowly cimport read_cell
from .squeezer cimport PAIRS_SIZE, PAIRS_SPILL, Squeezed, squeeze


cdef inline void walk_codes(
    Batches *batches, const uint8_t *deck, const uint8_t *end, const uint8_t *counts, size_t deals
) noexcept nogil:
    """Takes decks that lie end to end, given their suit counts. It stops if one is not there."""
    cdef const uint8_t *last = counts + deals
    cdef int suits, size, taken
    while counts < last:
        suits, size, taken = counts[0], batches.ranks * counts[0], 1
        if suits > SUITS or end - deck < size:
            break
        if not suits:
            batches.deals += 1
            put_bad_deal(batches, batches.deals - 1)
        elif end - deck < DECK_ROWS:
            batches.deals += 1
            put_copy(batches, size, deck, batches.deals - 1)
        elif (
            room_for(batches, CODES, suits) == LOAD
            and last - counts >= LOAD
            and end - deck >= LOAD * size + DECK_ROWS
            and memcmp(counts, counts + 1, LOAD - 1) == 0
        ):
            taken = LOAD
            add_run(batches, CODES, suits, deck, size, LOAD)
        else:
            add_deal(batches, CODES, suits, deck)
        mark_doubts_as_bad(batches)
        deck += taken * size
        counts += taken
    finish_all(batches)
    mark_doubts_as_bad(batches)


cdef inline void mark_doubts_as_bad(Batches *batches) noexcept nogil:
    while batches.doubts:
        batches.doubts -= 1
        put_bad_deal(batches, batches.doubted[batches.doubts])


cdef inline void walk_cells(
    Batches *batches, const Span *cells, Py_ssize_t count, const uint8_t *end
) noexcept nogil:
    """Takes a deal from each cell. The text that they lie in may be read as far as `end`."""
    cdef Py_ssize_t deal
    for deal in range(count):
        if not take_by_vectors(batches, cells[deal], end):
            batches.deals += 1
            put_cell(batches, cells[deal], deal)
        settle_cells(batches, cells)
    finish_all(batches)
    if batches.doubts:
        settle_cells(batches, cells)
        finish_all(batches)


cdef inline void settle_cells(Batches *batches, const Span *cells) noexcept nogil:
    cdef Py_ssize_t deal
    while batches.doubts:
        batches.doubts -= 1
        deal = batches.doubted[batches.doubts]
        if put_cell(batches, cells[deal], deal):  # so its spelling was misleading
            be_wary(batches)


cdef inline bint put_cell(Batches *batches, Span cell, Py_ssize_t deal) noexcept nogil:
    """Reads a cell without vectors. Returns whether it is a legal deal."""
    cdef Finding found
    cdef int size = read_text(cell.start, cell.end, batches.ranks, found.deck)
    if not size and read_cell(cell, batches.ranks, &found) == LEGAL:
        size = found.count
    if size:
        put_copy(batches, size, found.deck, deal)
    else:
        put_bad_deal(batches, deal)
    return size > 0


cdef inline bint take_by_vectors(Batches *batches, Span cell, const uint8_t *end) noexcept nogil:
    """Leaves the cell's deck to the scanner, as it is or squeezed. Returns whether it could."""
    if cell.end - cell.start > LONGEST_TEXT:
        return False
    cdef Span deck = without_ending(cell)
    cdef int suits = 0  # unless it has a count
    cdef Gap gap
    cdef Py_ssize_t lines = 0
    deck.start = skip_separators(deck.start, deck.end, &lines)
    if deck.end - deck.start < 3 or end - deck.end < OVERREAD:
        return False
    if not starts_with_card(deck.start):
        gap = read_gap(deck.start, deck.end, 0)
        if gap.deck != NULL:
            deck.start, suits = gap.deck, gap.suits
    if batches.deals >= batches.trusted and presume(batches, deck, suits):
        return True
    return take_squeezed_cell(batches, deck, suits, end)


cdef inline bint starts_with_card(const uint8_t *at) noexcept nogil:
    """A quick look at three bytes. If it says no, there may still be no suit count."""
    return at[1] >= b"A" and at[1] <= b"z" or at[2] >= b"A" and at[2] <= b"z" or (
        at[0] == b"1" and is_digit(at[1])
    )


cdef inline Span without_ending(Span cell) noexcept nogil:
    """The cell up to its last suit, if only separators and perhaps a final 0 follow that."""
    cell.end = back_over_separators(cell.start, cell.end)
    cdef const uint8_t *zero = cell.end
    while zero > cell.start and zero[-1] == b"0":
        zero -= 1
    cdef const uint8_t *before_zero = back_over_separators(cell.start, zero)
    if before_zero < zero:
        cell.end = before_zero
    return cell


cdef inline bint presume(Batches *batches, Span deck, int count) noexcept nogil:
    """Adds the deck's text, if it has a width that suits the scanner and any suit count."""
    cdef unsigned width = deck.end - deck.start + 1
    cdef bint joined = width % suit_width(batches.ranks, False) != 0
    cdef int suits = width // suit_width(batches.ranks, joined)
    if width % suit_width(batches.ranks, joined) or suits > SUITS or count not in (0, suits):
        return False
    add_deal(batches, JOINED_TEXT if joined else SPACED_TEXT, suits, deck.start)
    return True


cdef inline bint take_squeezed_cell(
    Batches *batches, Span deck, int count, const uint8_t *end
) noexcept nogil:
    cdef uint8_t pairs[PAIRS_SIZE + PAIRS_SPILL]
    cdef Squeezed found = squeeze(
        deck.start, deck.end, end, MOST_CARDS, pairs, &batches.rare_separators
    )
    cdef int suits = found.cards // batches.ranks
    if found.end != deck.end or found.cards % batches.ranks:
        return False
    if not 1 <= suits <= SUITS or count not in (0, suits):
        return False
    memcpy(spare_pairs(batches, suits), pairs, PAIRS_SIZE)
    add_deal(batches, PAIRS, suits, spare_pairs(batches, suits))
    return True
