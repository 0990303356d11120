# Splits the regular rows of a table, and finds one cell in each. `split_rows` in ../interface.py
# says which rows those are. Every search is a `memchr`, which the C library does with vectors.

from libc.stdint cimport uint8_t
from libc.string cimport memchr

from .buffers cimport Span
from .separators cimport count_lines, is_digit


cdef enum:
    SHORTEST_DECK = 32  # "1O 2O 3O 4O 5O 6O 7O 10O 11O 12O"
    FEWEST_DIGITS = 13  # in that
    LONGEST_ROW = 65535  # with the empty ones before it

cdef struct Splitter:
    const uint8_t *taken  # the end of the last row that was taken
    const uint8_t *end
    const uint8_t *next_cr  # these two are looked for again only once they are passed
    const uint8_t *next_lf
    Py_ssize_t lines, width, column
    Py_ssize_t shown  # the column whose cells are given
    uint8_t delimiter  # LF, if there is none

cdef struct Row:
    const uint8_t *end  # NULL if it is not whole and regular
    Span cell, shown
    Py_ssize_t lines
    bint is_empty


cdef inline Splitter open_splitter(Span text, bytes delimiter, Py_ssize_t width, Py_ssize_t column):
    cdef uint8_t byte = (delimiter or b"\n")[0]
    return Splitter(text.start, text.end, NULL, NULL, 0, width, column, column, byte)


cdef inline bint next_cell(Splitter *splitter, Span *cell) noexcept nogil:
    """Takes the next row that is not empty. False if that cannot be done."""
    cdef Row row = read_row(splitter, splitter.taken)
    cdef Py_ssize_t lines = row.lines
    while row.end != NULL and row.is_empty and splitter.delimiter != b"\n":
        row = read_row(splitter, row.end)
        lines += row.lines
    if row.end == NULL or row.end - splitter.taken > LONGEST_ROW:
        return False
    if row.cell.end - row.cell.start < SHORTEST_DECK:
        return False
    splitter.taken, cell[0] = row.end, row.shown
    splitter.lines += lines
    return True


cdef inline Row read_row(Splitter *splitter, const uint8_t *at) noexcept nogil:
    """The row after the line end at `at`."""
    cdef Row row = Row(NULL, Span(at, at), Span(at, at), 1, True)
    cdef const uint8_t *end = splitter.end
    cdef Py_ssize_t column = 0
    cdef Span cell
    cdef bint is_next_long = False
    if end - at < 2 or at[0] not in b"\r\n":
        return row
    at += 1 + (at[0] == b"\r" and at[1] == b"\n")
    cdef const uint8_t *line_end = find_line_end(splitter, at)
    while line_end < end:
        while at[0] == b" ":
            at += 1
        if at[0] == b'"':
            cell = Span(at + 1, find_closing_quote(at + 1, end))
            if cell.end == end:
                break
            at = cell.end + 1
            if at > line_end:
                if column != splitter.column and count_digits(cell) >= FEWEST_DIGITS:
                    break
                row.lines += count_lines(line_end, at)
                line_end = find_line_end(splitter, at)
        else:
            cell = Span(at, find(splitter.delimiter, at, line_end))
            at = cell.end
        row.is_empty &= cell.start == cell.end
        if column == splitter.shown:
            row.shown = cell
        if column == splitter.column:
            row.cell = cell
        elif column == splitter.column + 1:
            is_next_long = cell.end - cell.start >= SHORTEST_DECK
        if column >= splitter.width and (is_next_long or row.lines > 1):
            break
        if at == line_end < end:
            row.end = at
        if at == line_end or at[0] != splitter.delimiter:
            break
        at, column = at + 1, column + 1
    return row


cdef inline Py_ssize_t count_digits(Span cell) noexcept nogil:
    cdef Py_ssize_t i, digits = 0
    for i in range(cell.end - cell.start):
        digits += is_digit(cell.start[i])
    return digits


cdef inline const uint8_t *find_closing_quote(const uint8_t *at, const uint8_t *end) noexcept nogil:
    at = find(b'"', at, end)
    while end - at > 1 and at[1] == b'"':
        at = find(b'"', at + 2, end)
    return at


cdef inline const uint8_t *find_line_end(Splitter *splitter, const uint8_t *at) noexcept nogil:
    if splitter.next_cr == NULL or splitter.next_cr < at:
        splitter.next_cr = find(b"\r", at, splitter.end)
    if splitter.next_lf == NULL or splitter.next_lf < at:
        splitter.next_lf = find(b"\n", at, splitter.end)
    return min(splitter.next_cr, splitter.next_lf)


cdef inline const uint8_t *find(uint8_t byte, const uint8_t *at, const uint8_t *end) noexcept nogil:
    """Or else `end`."""
    cdef const uint8_t *found = <const uint8_t *>memchr(at, byte, end - at)
    return end if found == NULL else found
