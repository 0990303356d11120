# Rows that hold the most passes that a win can still begin, or the fewest: a byte in each cell.
#
# A cell is 0 if no deal wins from there. Otherwise it is that of the won game, plus `step`
# for each pass. So the greatest cell is the longest win with a step of 1, and the shortest
# with -1. A maximum cannot be undone, so unlike a sum it is taken afresh for each waste top.

from libc.stdint cimport uint8_t
from libc.string cimport memset

from .heads cimport (
    MOST_HEADS,
    NO_HEAD,
    Heads,
    Older,
    Source,
    head_at,
    known_head_played,
    new_head_played,
)


cdef enum:
    NEXT_PASS = 64  # as in kernel.pxd, a key says when an index comes up
    NEVER = 255
    PLACES = 64  # for the new head: NO_HEAD, and then each index
    NEW_HEAD = MOST_HEADS  # as the head that is played
    SCRATCH_ROWS = 1 + (NEW_HEAD + 1) * PLACES


cdef inline int key_of(const Heads *heads, int index, int top) noexcept nogil:
    if index == heads.remaining - 1 or (index >= top and (index - top) % heads.draw == 0):
        return index
    return NEXT_PASS + index if (index + 1) % heads.draw == 0 else NEVER


cdef inline uint8_t *after(uint8_t *scratch, Py_ssize_t width, int head, int place) noexcept nogil:
    """The row after a head is played, given the new head's place, once its map is applied."""
    return scratch + (1 + head * PLACES + place - NO_HEAD) * width


cdef inline void apply_map(uint8_t *row, Source source, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t i
    if source.row == NULL:
        memset(row, 0, width)
    else:
        for i in range(width):
            row[i] = source.row[source.map[i]]


cdef inline void raise_to(uint8_t *row, const uint8_t *other, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(width):
        row[i] = max(row[i], other[i])


cdef inline void fill_extremes(
    const Heads *heads, Older older, int step, uint8_t *scratch, uint8_t *rows
) noexcept nogil:
    """Fills the row of each waste top t, which is row t + 1."""
    cdef Py_ssize_t width = heads.width
    cdef int head, place, top
    for place in range(NO_HEAD, heads.remaining):
        if head_at(heads, place) == NO_HEAD:
            for head in range(heads.known):
                source = known_head_played(heads, older, head, place)
                apply_map(after(scratch, width, head, place), source, width)
            if place != NO_HEAD:
                source = new_head_played(heads, older, place)
                apply_map(after(scratch, width, NEW_HEAD, place), source, width)
    for top in range(-1, heads.remaining):
        fill_row(heads, top, step, scratch, rows + (top + 1) * width)


cdef inline void fill_row(
    const Heads *heads, int top, int step, uint8_t *scratch, uint8_t *row
) noexcept nogil:
    cdef Py_ssize_t i, width = heads.width
    cdef uint8_t *later = scratch  # the best of the moves that begin a pass
    cdef int head, place, key, first = NO_HEAD, first_key = NEVER
    memset(row, 0, width)
    memset(later, 0, width)
    for head in range(heads.known):
        key = key_of(heads, heads.index[head], top)
        if key < first_key:
            first, first_key = head, key
    for place in range(NO_HEAD, heads.remaining):
        key = NEVER if place == NO_HEAD else key_of(heads, place, top)
        head, key = (NEW_HEAD if key < first_key else first), min(key, first_key)
        if key != NEVER and head_at(heads, place) == NO_HEAD:
            raise_to(later if key >= NEXT_PASS else row, after(scratch, width, head, place), width)
    for i in range(width):
        later[i] += step if later[i] else 0
    raise_to(row, later, width)
