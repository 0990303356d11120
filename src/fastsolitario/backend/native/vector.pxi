# One compiled backend: the functions of ../interface.py. Each instruction set includes this
# file in a module of its own, and takes those that use no vectors from the scalar module.

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memchr, memcpy, memmove, memset

from .batches cimport Batches, open_batches
from .blocks cimport *  # no-cython-lint
from .buffers cimport Span, span_of, unfilled
from .cards cimport MOST_CARDS, rules_of
from .decks cimport DECK_ROWS
from .faults cimport Cursor, column_of, found_in, move_to
from .gil cimport regain_gil, release_gil_for
from .lanes cimport INSTRUCTIONS
from .rows cimport walk_cells, walk_codes
from .scanner cimport CACHE_LINE
from .slowly cimport find_misfit, read_cell
from .tokeniser cimport prepare_tokeniser
from .walk cimport SHORTEST_DEAL, Walk, end_of_deals, read_slowly, walk_text

from ...text.places import Cause, Extent, Fault
from .. import blocks
from ..results import NO_CELLS, Decks, Kept, Outcomes, Scan
from .scalar import (  # no-cython-lint
    pack_rows,
    play_one,
    read_answers,
    read_file,
    select,
    shuffle,
    spell_deals,
    spell_details,
    spell_verdicts,
    tally,
)

instructions = INSTRUCTIONS.decode()
chunk_size = 1 << 20
prepare_tokeniser()


cdef enum Goal:
    VERDICTS
    DETAILS
    DECKS


def judge(block, bint details, rules=None):
    cdef Work work = Work.__new__(Work, DETAILS if details else VERDICTS, rules)
    return take(work, block), work.outcomes()


def read(block, rules=None):
    cdef Work work = Work.__new__(Work, DECKS, rules)
    return take(work, block), work.decks()


def play(decks, bint details, rules=None):
    cdef Work work = Work.__new__(Work, DETAILS if details else VERDICTS, rules)
    walk_decks(work, decks)
    return work.outcomes()


cdef take(Work work, block):
    if type(block) is blocks.Text:
        return take_text(work, block)
    if type(block) is blocks.Rows:
        return take_rows(work, block)
    if type(block) is blocks.Cells:
        return take_cells(work, block)
    return take_decks(work, block)


cdef class Work:
    """The memory of one call: its batches, which would fill a small stack, and its results."""

    cdef Goal goal
    cdef object rules, kept
    cdef bytes memory
    cdef Batches *batches

    def __cinit__(self, Goal goal, rules):
        self.goal, self.rules, self.kept = goal, rules, NO_CELLS

    cdef void *open(self, Py_ssize_t deals, Py_ssize_t spare_each) except NULL:
        """Makes room for so many deals. Returns memory that has so many bytes more for each."""
        if <size_t>deals >> 31:
            raise OverflowError("too many deals for one call")  # lanes number them in four bytes
        cdef Py_ssize_t each = spare_each + (1 + DECK_ROWS if self.goal == DECKS else 4)
        self.memory = unfilled(CACHE_LINE + sizeof(Batches) + deals * each)
        cdef char *start = self.memory
        cdef Batches *batches = <Batches *>(start + (CACHE_LINE - <size_t>start % CACHE_LINE))
        open_batches(batches, rules_of(self.rules))
        batches.suits = <uint8_t *>(batches + 1) + deals * spare_each
        if self.goal == DECKS:
            batches.cards = batches.suits + deals
        else:
            batches.rounds.won = batches.suits + deals
            memset(batches.rounds.won, 0, deals)  # each counts as lost until it is won
        if self.goal == DETAILS:
            batches.rounds.placed = batches.suits + 2 * deals
            batches.rounds.passes = batches.suits + 3 * deals
        self.batches = batches
        return batches + 1

    cdef Py_ssize_t next_bad_deal(self, Py_ssize_t first) noexcept:
        """Returns the first bad deal from that one on, or else how many deals there are."""
        cdef uint8_t *suits = self.batches.suits
        cdef uint8_t *found = <uint8_t *>memchr(suits + first, 0, self.batches.deals - first)
        return self.batches.deals if found == NULL else found - suits

    cdef outcomes(self):
        cdef Batches *batches = self.batches
        cdef Py_ssize_t deals = batches.deals
        won = batches.rounds.won[:deals]
        if self.goal == VERDICTS:
            return Outcomes(won, b"", b"", b"", self.kept)
        placed, passes = batches.rounds.placed[:deals], batches.rounds.passes[:deals]
        return Outcomes(won, batches.suits[:deals], placed, passes, self.kept)

    cdef decks(self):
        cdef Batches *batches = self.batches
        cdef Py_ssize_t deal, size = 0
        state = release_gil_for(batches.deals * MOST_CARDS)
        for deal in range(batches.deals):
            memmove(batches.cards + size, batches.cards + DECK_ROWS * deal, MOST_CARDS)
            size += batches.ranks * batches.suits[deal]
        regain_gil(state)
        return Decks(batches.cards[:size], batches.suits[:batches.deals], batches.ranks)


cdef scan_of(Py_ssize_t deals, Cursor end, faults, Stop stop, fault, bytes ends):
    extent = tuple.__new__(Extent, (deals, end.at - end.start, end.lines, column_of(&end)))
    return tuple.__new__(Scan, (extent, faults, <int>stop, fault, ends))


cdef fault_of(const Finding *finding, Py_ssize_t deal, Cursor cursor, int ranks, bytes kept):
    """Returns the fault of that deal, which lies at the cursor or after it."""
    move_to(&cursor, finding.at)
    cdef bytes found = found_in(finding, ranks)
    cause = tuple.__new__(Cause, (<int>finding.kind, found, finding.count, finding.expected))
    return tuple.__new__(Fault, (deal, cursor.lines, column_of(&cursor), cause, kept))


cdef take_text(Work work, block):
    cdef Walk walk
    cdef Text *text = &walk.text
    given, text.ending, text.starts_line, text.two_lines, text.goes_on, text.skips = block
    view = memoryview(given)
    cdef Span span = span_of(view)
    cdef Py_ssize_t size = span.end - span.start
    if size >> 31:
        raise OverflowError("too much text for one call")
    cdef Py_ssize_t room = size // SHORTEST_DEAL + min(size, MOST_FAULTS) * text.goes_on + 1
    walk.ends = <uint32_t *>work.open(room, sizeof(uint32_t))
    walk.batches = work.batches
    text.start, text.end, text.ranks = span.start, span.end, work.batches.ranks
    state = release_gil_for(size)
    cdef Stop stop = walk_text(&walk)
    regain_gil(state)

    cdef Py_ssize_t deals = work.batches.deals
    cdef Cursor end = Cursor(span.start, end_of_deals(&walk, deals), work.batches.lines)
    faults = faults_in_text(work, &walk) if walk.faults else []
    fault = None
    if stop == AT_FAULT:
        fault = fault_of(&walk.last, deals, end, text.ranks, b"")
    ends = (<char *>walk.ends)[:sizeof(uint32_t) * deals] if work.goal == DECKS else b""
    return scan_of(deals, end, faults, stop, fault, ends)


cdef list faults_in_text(Work work, const Walk *walk):
    cdef Cursor cursor = Cursor(walk.text.start, walk.text.start, 0)
    cdef Py_ssize_t deal = work.next_bad_deal(0)
    cdef Finding found
    cdef list faults = []
    cdef Walk once = walk[0]
    once.text.goes_on = False  # where each ends is known already
    while deal < work.batches.deals:
        move_to(&cursor, read_slowly(&once, deal, &found))
        faults.append(fault_of(&found, deal, cursor, walk.text.ranks, b""))
        deal = work.next_bad_deal(deal + 1)
    return faults


cdef take_cells(Work work, block):
    text, starts, stops = map(memoryview, block)
    cdef Span span = span_of(text)
    cdef const int64_t *start_of = <const int64_t *>span_of(starts).start
    cdef const int64_t *stop_of = <const int64_t *>span_of(stops).start
    cdef Py_ssize_t deal, deals = min(starts.nbytes, stops.nbytes) // 8
    cdef Span *cells = <Span *>work.open(deals, sizeof(Span))
    for deal in range(deals):
        if not 0 <= start_of[deal] <= stop_of[deal] <= span.end - span.start:
            raise ValueError("a cell lies outside its text")
        cells[deal] = Span(span.start + start_of[deal], span.start + stop_of[deal])
    cdef Batches *batches = work.batches
    state = release_gil_for(deals * MOST_CARDS)
    walk_cells(batches, cells, deals, span.end)
    regain_gil(state)

    cdef Finding found
    cdef Cursor cursor
    cdef list faults = []
    deal = work.next_bad_deal(0)
    while deal < deals:
        if cells[deal].start < cells[deal].end:
            read_cell(cells[deal], batches.ranks, &found)
            cursor = Cursor(cells[deal].start, cells[deal].start, 0)
            faults.append(fault_of(&found, deal, cursor, batches.ranks, b""))
        deal = work.next_bad_deal(deal + 1)
    return Scan(Extent(deals), faults)


cdef walk_decks(Work work, decks):
    view = memoryview(decks.cards)
    cdef Span cards = span_of(view)
    cdef bytes suits = decks.suits
    cdef const uint8_t *counts = suits
    cdef Py_ssize_t deals = len(suits)
    work.open(deals, 0)
    cdef Batches *batches = work.batches
    state = release_gil_for(cards.end - cards.start)
    walk_codes(batches, cards.start, cards.end, counts, deals)
    regain_gil(state)
    if batches.deals < deals:
        raise ValueError("these are not the card codes of deals")


cdef take_decks(Work work, decks):
    walk_decks(work, decks)
    cdef Py_ssize_t deal, deals = work.batches.deals
    if work.next_bad_deal(0) == deals:
        return Scan(Extent(deals), [])
    view = memoryview(decks.cards)
    cdef const uint8_t *cards = span_of(view).start
    cdef const uint8_t *counts = decks.suits
    cdef int ranks = work.batches.ranks
    cdef Finding found
    cdef list faults = []
    for deal in range(deals):
        if counts[deal] and not work.batches.suits[deal]:
            found.count = found.expected = ranks * counts[deal]
            memcpy(found.deck, cards, found.count)
            note(&found, find_misfit(&found, ranks), cards, cards)
            faults.append(fault_of(&found, deal, Cursor(cards, cards, 0), ranks, b""))
        cards += ranks * counts[deal]
    return Scan(Extent(deals), faults)


include "tables.pxi"
