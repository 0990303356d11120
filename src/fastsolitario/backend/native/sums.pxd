# Rows that count winning deals. Each cell is one digit of a count.
#
# Cards come up in the order t, t + draw, ..., the last; and in the next pass draw - 1,
# 2 * draw - 1, ... Lowering t by one draw puts one index at the front of that list, so
# one running sum, gone through backwards, gives the rows of all those t.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from .heads cimport NO_HEAD, Heads, Older, Source, head_at, known_head_played, new_head_played


cdef enum:
    DIGIT_BITS = 57  # a digit for each card adds up in 64 bits, so carries can wait
    THIS_PASS = 0
    NEXT_PASS = 1

cdef struct Sum:
    Heads heads
    Older older[2]  # for a card played in each pass. They differ only if passes are limited.
    bint is_limited
    Py_ssize_t columns  # cells in one digit of a row
    uint64_t *if_first  # a row for each known head: the count if it comes up before the new head
    uint64_t *running
    int first, first_pass  # the known head that comes up first, or NO_HEAD; and when
    uint64_t earlier[2]  # for each pass, a bit for each index that comes up before that head


cdef inline void add_row(uint64_t *total, Source source, Py_ssize_t width, int sign) noexcept nogil:
    cdef const uint64_t *row = <const uint64_t *>source.row
    cdef Py_ssize_t i
    if row != NULL:
        for i in range(width):
            total[i] += sign * row[source.map[i]]


cdef inline void sum_if_first(const Sum *s, int head, int when, uint64_t *total) noexcept nogil:
    cdef int index
    memset(total, 0, s.heads.width * sizeof(uint64_t))
    for index in range(NO_HEAD, s.heads.remaining):
        if head_at(&s.heads, index) == NO_HEAD:
            source = known_head_played(&s.heads, s.older[when], head, index)
            add_row(total, source, s.heads.width, 1)


cdef inline void bring_forward(Sum *s, int index, int when) noexcept nogil:
    """Updates the running count for `index` coming up before every other."""
    cdef const Heads *heads = &s.heads
    cdef int head = head_at(heads, index)
    cdef uint64_t bit = <uint64_t>1 << index
    if head != NO_HEAD:
        if when == NEXT_PASS:
            sum_if_first(s, head, when, s.running)
        else:
            memcpy(s.running, s.if_first + head * heads.width, heads.width * sizeof(uint64_t))
        s.first, s.first_pass = head, when
        s.earlier[THIS_PASS] = s.earlier[NEXT_PASS] = 0
    elif not s.earlier[when] & bit:
        # Only the deals with the new head at `index` change: now it is the one played.
        s.earlier[when] |= bit
        add_row(s.running, new_head_played(heads, s.older[when], index), heads.width, 1)
        if when == THIS_PASS and s.earlier[NEXT_PASS] & bit:
            was = new_head_played(heads, s.older[NEXT_PASS], index)
            add_row(s.running, was, heads.width, -1)
        elif s.first != NO_HEAD:
            was = known_head_played(heads, s.older[s.first_pass], s.first, index)
            add_row(s.running, was, heads.width, -1)


cdef inline void store(const Sum *s, uint64_t *row) noexcept nogil:
    """Copies the running count, carrying from each digit to the next."""
    cdef Py_ssize_t i, columns = s.columns
    memcpy(row, s.running, s.heads.width * sizeof(uint64_t))
    for i in range(s.heads.width - 1 - columns):
        row[i + columns] += row[i] >> DIGIT_BITS
        row[i] &= (<uint64_t>1 << DIGIT_BITS) - 1


cdef inline void fill_sums(Sum *s, uint64_t *rows) noexcept nogil:
    """Fills the row of each waste top t, which is row t + 1."""
    cdef int head, top, index, draw = s.heads.draw, last = s.heads.remaining - 1
    cdef int next_pass = NEXT_PASS if s.is_limited else THIS_PASS
    cdef int next_pass_ends = (last + 1) // draw * draw - 1
    cdef Py_ssize_t width = s.heads.width
    for head in range(s.heads.known - 1, -1, -1):
        sum_if_first(s, head, THIS_PASS, s.if_first + head * width)
        if (s.heads.index[head] + 1) % draw == 0:
            next_pass_ends = s.heads.index[head]
    for top in range(last, max(last - draw, -1), -1):
        memset(s.running, 0, width * sizeof(uint64_t))
        s.first = NO_HEAD
        s.earlier[THIS_PASS] = s.earlier[NEXT_PASS] = 0
        index = next_pass_ends
        while index >= 0:
            bring_forward(s, index, next_pass)
            index -= draw
        bring_forward(s, last, THIS_PASS)
        index = top
        while index >= 0:
            bring_forward(s, index, THIS_PASS)
            store(s, rows + (index + 1) * width)
            index -= draw
    # An empty waste plays as it does after one turn.
    memcpy(rows, rows + min(draw, last + 1) * width, width * sizeof(uint64_t))
