# Fills one table of the exact count from the tables with one card fewer.
# docs/odds.md gives the argument, and counting/layers.py lays the tables out.
#
# A row is a position of the game: the known heads' indices, and the top of the
# waste. Its cells count winning deals, one for each way to share the remaining
# cards among the suits. A map says which cell of an older row feeds each cell.

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memcpy, memset


cdef enum:
    DIGIT_BITS = 57  # forty digits add up in 64 bits, so carries can wait
    MOST_HEADS = 3

cdef struct Rows:
    const uint64_t *cells
    Py_ssize_t width

cdef struct Sum:
    int remaining, known  # cards, and heads whose index is known
    int heads[MOST_HEADS]  # ascending
    Rows same, fewer  # the older tables with as many known heads, and with one fewer
    const uint16_t *maps
    Py_ssize_t width, columns  # cells in a row; cells in one digit of it
    uint64_t *if_first  # a row for each known head: the count if it comes up before the new head
    uint64_t *running
    int first  # the known head that comes up first, or -1
    uint64_t earlier  # a bit for each index that comes up before that one


cdef inline Py_ssize_t choose(Py_ssize_t n, int k) noexcept nogil:
    return n if k == 1 else n * (n - 1) // 2 if k == 2 else n * (n - 1) * (n - 2) // 6


cdef inline const uint64_t *row_after(
    const Sum *s, Rows rows, int played, int new_head
) noexcept nogil:
    """The older row reached by playing index `played`; `new_head` is -1 if it adds no head."""
    cdef Py_ssize_t rank = 0
    cdef int i, head, order = 0
    for i in range(s.known + 1):
        head = s.heads[i] if i < s.known else s.remaining
        if 0 <= new_head < head:
            order += 1
            rank += choose(new_head - (new_head > played), order)
            new_head = -1
        if head != played and i < s.known:
            order += 1
            rank += choose(head - (head > played), order)
    return rows.cells + (rank * s.remaining + played) * rows.width


cdef inline const uint16_t *map_for(const Sum *s, int head, int new_head) noexcept nogil:
    """The map for playing a known head, by how many of the others lie before the new one."""
    cdef int i, slot = s.known if new_head < 0 else 0
    for i in range(s.known):
        slot += i != head and s.heads[i] < new_head
    return s.maps + (1 + head * (s.known + 1) + slot) * s.width


cdef inline void add_row(
    uint64_t *total, const uint64_t *row, const uint16_t *cells, Py_ssize_t width, int sign
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(width):
        total[i] += sign * row[cells[i]]


cdef inline int head_at(const Sum *s, int index) noexcept nogil:
    cdef int i
    for i in range(s.known):
        if s.heads[i] == index:
            return i
    return -1


cdef void sum_if_first(Sum *s, int head) noexcept nogil:
    cdef uint64_t *total = s.if_first + head * s.width
    cdef int index, played = s.heads[head]
    memset(total, 0, s.width * sizeof(uint64_t))
    # Where the last card played was a king, there is no new head to place.
    add_row(total, row_after(s, s.fewer, played, -1), map_for(s, head, -1), s.width, 1)
    for index in range(s.remaining):
        if head_at(s, index) < 0:
            add_row(total, row_after(s, s.same, played, index), map_for(s, head, index), s.width, 1)


cdef void bring_forward(Sum *s, int index) noexcept nogil:
    """Updates the running count for `index` coming up before every other."""
    cdef int head = head_at(s, index)
    if head >= 0:
        memcpy(s.running, s.if_first + head * s.width, s.width * sizeof(uint64_t))
        s.first = head
        s.earlier = 0
    elif not s.earlier >> index & 1:
        # Only the deals with the new head at `index` change: now it is the one played.
        s.earlier |= <uint64_t>1 << index
        add_row(s.running, row_after(s, s.same, index, -1), s.maps, s.width, 1)
        if s.first >= 0:
            add_row(
                s.running,
                row_after(s, s.same, s.heads[s.first], index),
                map_for(s, s.first, index),
                s.width,
                -1,
            )


cdef void store(const Sum *s, uint64_t *row) noexcept nogil:
    """Copies the running count, carrying from each digit to the next."""
    cdef Py_ssize_t i, columns = s.columns
    memcpy(row, s.running, s.width * sizeof(uint64_t))
    for i in range(s.width - 1 - columns):
        row[i + columns] += row[i] >> DIGIT_BITS
        row[i] &= (<uint64_t>1 << DIGIT_BITS) - 1


cdef void fill_rows(Sum *s, uint64_t *rows) noexcept nogil:
    """Fills the row of each waste top t. Cards come up in the order t, t + 2, ..., last, 1, 3..."""
    cdef int head, parity, index, last = s.remaining - 1, next_pass_ends = last
    for head in range(s.known - 1, -1, -1):
        sum_if_first(s, head)
        if s.heads[head] & 1:
            next_pass_ends = s.heads[head]
    for parity in range(2):
        memset(s.running, 0, s.width * sizeof(uint64_t))
        s.first = -1
        s.earlier = 0
        for index in range((next_pass_ends - 1) | 1, 0, -2):
            bring_forward(s, index)
        bring_forward(s, last)
        for index in range(last - ((last ^ parity) & 1), -1, -2):
            bring_forward(s, index)
            store(s, rows + (index + 1) * s.width)
    store(s, rows)  # an empty waste plays as t = 1 does


cdef void set_heads(Sum *s, Py_ssize_t rank) noexcept nogil:
    """Finds the heads' indices from their rank in the combinatorial number system."""
    cdef int i
    for i in range(s.known - 1, -1, -1):
        s.heads[i] = i
        while choose(s.heads[i] + 1, i + 1) <= rank:
            s.heads[i] += 1
        rank -= choose(s.heads[i], i + 1)


def fill_table(table, same, fewer, const uint16_t[::1] maps, Py_ssize_t start, Py_ssize_t stop):
    cdef uint64_t[::1] cells = table.cells
    cdef const uint64_t[::1] same_cells = same.cells, fewer_cells = fewer.cells
    cdef bytearray scratch = bytearray(8 * (MOST_HEADS + 1) * table.width)
    cdef Py_ssize_t rank
    cdef Sum s
    s.remaining, s.known = table.remaining, table.known
    s.width, s.columns = table.width, len(table.shares)
    s.same = Rows(&same_cells[0], same.width if same.shares else 0)
    s.fewer = Rows(&fewer_cells[0], fewer.width if fewer.shares else 0)
    s.maps = &maps[0]
    s.running = <uint64_t *><char *>scratch
    s.if_first = s.running + s.width
    with nogil:
        for rank in range(start, stop):
            set_heads(&s, rank)
            fill_rows(&s, &cells[rank * (s.remaining + 1) * s.width])
