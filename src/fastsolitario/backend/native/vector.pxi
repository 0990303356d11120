# One compiled backend: the functions of ../interface.py. Each instruction set includes this
# file in a module of its own, and takes those that use no vectors from the scalar module.

from cpython.buffer cimport PyObject_CheckBuffer
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memmove

from .batches cimport Batches, make_room, open_batches
from .buffers cimport Span, span_of, unfilled
from .cards cimport MOST_CARDS, rules_of
from .decks cimport DECK_ROWS
from .lanes cimport INSTRUCTIONS
from .rows cimport walk_cells, walk_codes
from .tokeniser cimport prepare_tokeniser
from .walk cimport SHORTEST_DEAL, walk_text

from ..results import Decks, Extent, Outcomes
from .scalar import (  # no-cython-lint
    play_one,
    read_answers,
    select,
    shuffle,
    spell_deals,
    spell_details,
    spell_verdicts,
    split_rows,
    tally,
)


cdef enum:
    PAGE = 4096

cdef extern from "host.h":
    Py_ssize_t read_at(int descriptor, void *to, size_t size, int64_t offset) nogil

instructions = INSTRUCTIONS.decode()
chunk_size = 1 << 20
prepare_tokeniser()


def judge(text, bint details, rules=None):
    cdef Batches batches
    if not PyObject_CheckBuffer(text):
        descriptor, offset, size, view = text.place
        _memory = open_to_play(&batches, rules, size // SHORTEST_DEAL, details)
        return take_file(&batches, descriptor, offset, size, span_of(view)), outcomes_of(&batches)
    view = memoryview(text)
    _memory = open_to_play(&batches, rules, view.nbytes // SHORTEST_DEAL, details)
    return take_text(&batches, span_of(view)), outcomes_of(&batches)


def read(text, rules=None):
    cdef Batches batches
    view = memoryview(text)
    _memory = open_to_list(&batches, rules, view.nbytes // SHORTEST_DEAL)
    return take_text(&batches, span_of(view)), decks_of(&batches)


def judge_cells(text, starts, stops, bint details, rules=None):
    cdef Batches batches
    _memory = open_to_play(&batches, rules, memoryview(starts).nbytes // 8, details)
    take_cells(&batches, memoryview(text), memoryview(starts), memoryview(stops))
    return outcomes_of(&batches)


def read_cells(text, starts, stops, rules=None):
    cdef Batches batches
    _memory = open_to_list(&batches, rules, memoryview(starts).nbytes // 8)
    take_cells(&batches, memoryview(text), memoryview(starts), memoryview(stops))
    return decks_of(&batches)


def play(decks, bint details, rules=None):
    cdef Batches batches
    view = memoryview(decks.cards)
    cdef Span cards = span_of(view)
    cdef bytes suits = decks.suits
    cdef const uint8_t *counts = suits
    cdef Py_ssize_t deals = len(suits)
    _memory = open_to_play(&batches, rules, deals, details)
    with nogil:
        make_room(&batches, deals)
        walk_codes(&batches, cards.start, cards.end, counts, deals)
    return outcomes_of(&batches)


cdef bytes open_to_play(Batches *batches, rules, Py_ssize_t deals, bint details):
    """Readies the batches for this many deals, and returns the memory of their results."""
    cdef bytes memory = open_with(batches, rules, deals, 4)
    batches.rounds.won = batches.suits + deals
    if details:
        batches.rounds.placed = batches.suits + 2 * deals
        batches.rounds.passes = batches.suits + 3 * deals
    return memory


cdef bytes open_to_list(Batches *batches, rules, Py_ssize_t deals):
    cdef bytes memory = open_with(batches, rules, deals, 1 + DECK_ROWS)
    batches.cards = batches.suits + deals
    return memory


cdef bytes open_with(Batches *batches, rules, Py_ssize_t deals, int bytes_each):
    if <size_t>deals >> 31:
        raise OverflowError("too many deals for one call")  # lanes number them in four bytes
    cdef bytes memory = unfilled(deals * bytes_each)
    open_batches(batches, rules_of(rules))
    batches.suits = memory
    return memory


cdef take_text(Batches *batches, Span text):
    """Walks the text, and returns the extent of what was taken."""
    cdef Py_ssize_t size, last_line = 0
    with nogil:
        size = walk_chunk(batches, text, &last_line)
    return extent_of(batches, size, last_line)


cdef take_file(Batches *batches, int descriptor, int64_t offset, Py_ssize_t size, Span memory):
    """The same for a stretch of a file. What a chunk leaves over is read again with the next."""
    cdef Py_ssize_t done = 0, taken = 1, last_line = 0, room = memory.end - memory.start - PAGE
    cdef uint8_t *start
    with nogil:
        while taken:
            start = <uint8_t *>memory.start + (offset + done) % PAGE
            taken = read_at(descriptor, start, min(room, size - done), offset + done)
            taken = walk_chunk(batches, Span(start, start + max(taken, 0)), &last_line)
            done += taken
    return extent_of(batches, done, last_line)


cdef Py_ssize_t walk_chunk(Batches *batches, Span text, Py_ssize_t *last_line) noexcept nogil:
    """Returns the bytes that were taken, and keeps count of those after the last line end."""
    cdef Py_ssize_t lines = batches.lines
    make_room(batches, (text.end - text.start) // SHORTEST_DEAL)
    cdef const uint8_t *at = walk_text(batches, text.start, text.end)
    cdef const uint8_t *line = text.start
    if batches.lines > lines:
        line, last_line[0] = at, 0
        while line[-1] not in b"\r\n":
            line -= 1
    last_line[0] += at - line
    return at - text.start


cdef extent_of(Batches *batches, Py_ssize_t size, Py_ssize_t last_line):
    return Extent(batches.deals, size, batches.lines, last_line, batches.commented < batches.deals)


cdef take_cells(Batches *batches, text, starts, stops):
    cdef Span span = span_of(text)
    cdef const int64_t *start_of = <const int64_t *>span_of(starts).start
    cdef const int64_t *stop_of = <const int64_t *>span_of(stops).start
    cdef Py_ssize_t cells = min(starts.nbytes, stops.nbytes) // 8
    with nogil:
        make_room(batches, cells)
        walk_cells(batches, span, start_of, stop_of, cells)


cdef outcomes_of(Batches *batches):
    cdef Py_ssize_t deals = batches.deals
    won = batches.rounds.won[:deals]
    if batches.rounds.placed == NULL:
        return Outcomes(won)
    placed, passes = batches.rounds.placed[:deals], batches.rounds.passes[:deals]
    return Outcomes(won, batches.suits[:deals], placed, passes)


cdef decks_of(Batches *batches):
    cdef Py_ssize_t deal, size = 0
    with nogil:
        for deal in range(batches.deals):
            memmove(batches.cards + size, batches.cards + DECK_ROWS * deal, MOST_CARDS)
            size += batches.ranks * batches.suits[deal]
    return Decks(batches.cards[:size], batches.suits[:batches.deals], batches.ranks)
