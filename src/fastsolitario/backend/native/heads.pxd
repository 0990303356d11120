# The tables of the exact count. docs/odds.md gives the argument; counting/storage.py lays them out.
#
# A row is a position of the game: the known heads' indices, and the top of the
# waste. It has a cell for each way to share the remaining cards among the suits.
# A map says which cell of an older row, with one card fewer, feeds each cell.

from libc.stdint cimport uint8_t, uint16_t


cdef enum:
    MOST_HEADS = 3
    NO_HEAD = -1

cdef struct Rows:
    const uint8_t *cells  # NULL for a table that is all zeros
    Py_ssize_t row_size  # in bytes

cdef struct Older:
    Rows same, fewer  # the tables with as many known heads, and with one fewer

cdef struct Heads:
    int remaining, known, draw  # cards; heads whose index is known; cards turned at a time
    int index[MOST_HEADS]  # ascending
    const uint16_t *maps
    Py_ssize_t width  # cells in a row

cdef struct Source:  # of a row's cells
    const uint8_t *row  # NULL for zeros
    const uint16_t *map


cdef inline Py_ssize_t choose(Py_ssize_t n, int k) noexcept nogil:
    return n if k == 1 else n * (n - 1) // 2 if k == 2 else n * (n - 1) * (n - 2) // 6


cdef inline void set_heads(Heads *heads, Py_ssize_t rank) noexcept nogil:
    """Finds the heads' indices from their rank in the combinatorial number system."""
    cdef int i
    for i in range(heads.known - 1, -1, -1):
        heads.index[i] = i
        while choose(heads.index[i] + 1, i + 1) <= rank:
            heads.index[i] += 1
        rank -= choose(heads.index[i], i + 1)


cdef inline int head_at(const Heads *heads, int index) noexcept nogil:
    cdef int i
    for i in range(heads.known):
        if heads.index[i] == index:
            return i
    return NO_HEAD


cdef inline Source new_head_played(const Heads *heads, Older older, int index) noexcept nogil:
    return Source(row_after(heads, older.same, index, NO_HEAD), heads.maps)


cdef inline Source known_head_played(
    const Heads *heads, Older older, int head, int new_head
) noexcept nogil:
    """`new_head` is an index; or NO_HEAD, if the last card played was a king."""
    cdef Rows rows = older.fewer if new_head == NO_HEAD else older.same
    cdef int i, slot = heads.known if new_head == NO_HEAD else 0
    for i in range(heads.known):  # each number of other heads before the new one has its map
        slot += i != head and heads.index[i] < new_head
    return Source(
        row_after(heads, rows, heads.index[head], new_head),
        heads.maps + (1 + head * (heads.known + 1) + slot) * heads.width,
    )


cdef inline const uint8_t *row_after(
    const Heads *heads, Rows rows, int played, int new_head
) noexcept nogil:
    cdef Py_ssize_t rank = 0
    cdef int i, head, order = 0
    if rows.cells == NULL:
        return NULL
    for i in range(heads.known + 1):
        head = heads.index[i] if i < heads.known else heads.remaining
        if NO_HEAD < new_head < head:
            order += 1
            rank += choose(new_head - (new_head > played), order)
            new_head = NO_HEAD
        if head != played and i < heads.known:
            order += 1
            rank += choose(head - (head > played), order)
    return rows.cells + (rank * heads.remaining + played) * rows.row_size
