# Goes through deals whose bounds are known, as card codes or as texts, and fills the batches.

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcmp, memcpy

from .batches cimport (
    CODES,
    JOINED_TEXT,
    SPACED_TEXT,
    Batches,
    add_deal,
    add_run,
    finish_all,
    room_for,
    spare_deck,
)
from .buffers cimport Span
from .cards cimport MOST_CARDS, SUITS, suit_width
from .decks cimport DECK_ROWS
from .rounds cimport LOAD
from .scanner cimport OVERREAD
from .separators cimport IS_BLANK, read_gap
from .single cimport LONGEST_TEXT, read_text
from .walk cimport WARY_DEALS


cdef inline void walk_codes(
    Batches *batches, const uint8_t *deck, const uint8_t *end, const uint8_t *counts, size_t deals
) noexcept nogil:
    """Takes decks that lie end to end, given their suit counts, until one is illegal."""
    cdef const uint8_t *last = counts + deals
    cdef int suits, size, taken
    while counts < last and batches.refused > batches.deals:
        suits, size, taken = counts[0], batches.ranks * counts[0], 1
        if not 1 <= suits <= SUITS or end - deck < size:
            break
        if end - deck < DECK_ROWS:
            add_copy(batches, suits, deck)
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
        deck += taken * size
        counts += taken
    finish_all(batches)


cdef inline void walk_cells(
    Batches *batches, Span text, const int64_t *starts, const int64_t *stops, Py_ssize_t cells
) noexcept nogil:
    """Takes a deal from between each start and its stop, until there is something else."""
    cdef uint8_t deck[MOST_CARDS]
    cdef Py_ssize_t trusted = 0
    cdef Span cell
    cdef bint may_presume
    cdef int size
    while True:
        while batches.deals < min(cells, batches.refused):
            cell.start = text.start + starts[batches.deals]
            cell.end = text.start + stops[batches.deals]
            if not text.start <= cell.start <= cell.end <= min(text.end, cell.start + LONGEST_TEXT):
                break
            may_presume = batches.deals >= trusted and text.end - cell.end >= OVERREAD
            if not (may_presume and presume(batches, cell)):
                size = read_text(cell.start, cell.end, batches.ranks, deck)
                if not size:
                    break
                add_copy(batches, size // batches.ranks, deck)
        finish_all(batches)
        if batches.refused == PY_SSIZE_T_MAX:
            return
        batches.refused, trusted = PY_SSIZE_T_MAX, batches.deals + WARY_DEALS


cdef inline bint presume(Batches *batches, Span cell) noexcept nogil:
    """Leaves the cell's deck to the scanner, if it has a width that suits it."""
    gap = read_gap(cell.start, cell.end)
    cdef const uint8_t *deck = cell.start if gap.deck == NULL else gap.deck
    while cell.end > deck and IS_BLANK[cell.end[-1]]:
        cell.end -= 1
    cdef unsigned width = cell.end - deck + 1
    cdef bint joined = width % suit_width(batches.ranks, False) != 0
    cdef int suits = width // suit_width(batches.ranks, joined)
    if width % suit_width(batches.ranks, joined) or suits > SUITS:
        return False
    if gap.comments or (gap.deck != NULL and gap.suits != suits):
        return False
    add_deal(batches, JOINED_TEXT if joined else SPACED_TEXT, suits, deck)
    return True


cdef inline void add_copy(Batches *batches, int suits, const uint8_t *deck) noexcept nogil:
    memcpy(spare_deck(batches, suits), deck, batches.ranks * suits)
    add_deal(batches, CODES, suits, spare_deck(batches, suits))
