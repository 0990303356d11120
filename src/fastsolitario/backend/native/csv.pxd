# Splits the rows of a table, and finds the cells that are wanted of each. It is the twin of
# ../python/tables.py, whose docstrings state the rules.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcmp

from .blocks cimport *  # no-cython-lint
from .buffers cimport Span
from .cards cimport USUAL_RANKS
from .lanes cimport *  # no-cython-lint
from .notes cimport may_hold_cards
from .separators cimport is_digit, next_line_end, next_on_line, on_line, separator_width
from .slowly cimport read_cell


cdef enum:
    LONGEST_ROW = 1 << 22
    SHORTEST_DECK = 32  # "1O 2O 3O 4O 5O 6O 7O 10O 11O 12O"

cdef struct Names:  # two hashes of a row's cells
    uint64_t in_order, in_any_order

cdef struct Splitter:
    Span text
    Ending ending
    uint8_t delimiter  # LF, if there is none
    Py_ssize_t width, column
    Py_ssize_t needed  # the cells that a row must have, to reach the deal and every kept one
    const int64_t *kept
    Py_ssize_t kept_count
    Names header
    bint is_joined
    int ranks
    const uint8_t *deal_ahead  # in one column, where a row is known to follow some empty ones

cdef struct Row:
    Kind kind  # LEGAL says nothing of its deal
    const uint8_t *at  # the place of its fault
    const uint8_t *start
    const uint8_t *end  # NULL if it is unfinished, or damage
    Span deal  # with any quotes
    Py_ssize_t cells, lines
    bint is_skipped


cdef inline Row read_row(Splitter *splitter, const uint8_t *at, Span *kept) noexcept nogil:
    """Reads the row after the line end at `at`, and puts its kept cells in `kept`."""
    cdef Row row = split_row(splitter, at, kept)
    if row.end == NULL or starts_like_deck(row.deal):
        return row
    if is_blank(splitter, Span(row.start, row.end)):
        row.kind = LEGAL
        if splitter.delimiter != b"\n":
            row.is_skipped = True
        elif row.end >= splitter.deal_ahead:
            pass_empty_rows(splitter, &row, kept)
        return row
    cdef Names names = names_in(Span(row.start, row.end), splitter.delimiter)
    if names.in_order == splitter.header.in_order:
        row.kind, row.at, row.is_skipped = SAME_HEADER, row.start, splitter.is_joined
    elif names.in_any_order == splitter.header.in_any_order:
        stop_at(&row, OTHER_HEADER, row.start)
    return row


cdef inline bint starts_like_deck(Span cell) noexcept nogil:
    """Nearly every row passes this, which no blank row does, nor a header."""
    if cell.end - cell.start < SHORTEST_DECK:
        return False
    while cell.start < cell.end and cell.start[0] in b' "':
        cell.start += 1
    return cell.start < cell.end and is_digit(cell.start[0])


cdef inline void pass_empty_rows(Splitter *splitter, Row *row, Span *kept) noexcept nogil:
    """Makes one skipped row of a run of empty ones in one column, unless a deal follows them."""
    cdef Row last = row[0], next = row[0]
    while last.end - row.start <= LONGEST_ROW and last.end < splitter.text.end:
        next = split_row(splitter, last.end, kept)
        if next.end == NULL or not is_blank(splitter, Span(next.start, next.end)):
            break
        last.end = next.end
        last.lines += next.lines
    if last.end - row.start > LONGEST_ROW:
        stop_at(row, LONG_BLANK, row.start)
    elif next.kind == UNFINISHED or (last.end == splitter.text.end and splitter.ending != END):
        stop_at(row, UNFINISHED, row.start)
    elif last.end == splitter.text.end or is_header_row(splitter, &next):
        row.end, row.lines, row.is_skipped = last.end, last.lines, True
    else:
        splitter.deal_ahead = next.start
        split_row(splitter, row.start - 1, kept)


cdef inline bint is_header_row(const Splitter *splitter, const Row *row) noexcept nogil:
    if row.end == NULL or starts_like_deck(row.deal):
        return False
    cdef Names names = names_in(Span(row.start, row.end), splitter.delimiter)
    return names.in_order == splitter.header.in_order


cdef inline Row split_row(const Splitter *splitter, const uint8_t *at, Span *kept) noexcept nogil:
    at += 1 + (at[0] == b"\r" and splitter.text.end - at > 1 and at[1] == b"\n")
    cdef Row row = Row(LEGAL, at, at, NULL, Span(at, at), 0, 1, False)
    cdef const uint8_t *end = at + min(splitter.text.end - at, LONGEST_ROW + 1)
    cdef const uint8_t *stray_quote = NULL
    cdef Py_ssize_t i, lines
    cdef Span cell
    for i in range(splitter.kept_count):
        kept[i] = Span(at, at)
    while True:
        cell.start, lines = at, row.lines
        at = skip_quoted(at, end, &row.lines)
        if at == NULL:
            break
        if at < end and at[0] != splitter.delimiter:
            at = next_on_line(splitter.delimiter, at, end)
        cell.end = at
        note_cell(splitter, &row, cell, kept)
        if row.lines > lines and stray_quote == NULL and hides_deal(splitter, &row, cell):
            stray_quote = cell.start
        if at < end and at[0] not in b"\r\n" and row.cells == splitter.needed:
            at = skip_plain_cells(splitter, &row, at, end)
        if at == end or at[0] in b"\r\n":
            break
        at += 1

    if (end if at == NULL else at) - row.start > LONGEST_ROW:
        stop_at(&row, LONG_QUOTE if at == NULL else LONG_ROW, row.start)
    elif at == NULL:
        stop_at(&row, OPEN_QUOTE if splitter.ending == END else UNFINISHED, row.start)
    elif at == end and splitter.ending == OPEN:
        stop_at(&row, UNFINISHED, row.start)
    elif stray_quote != NULL:
        stop_at(&row, STRAY_QUOTE, stray_quote)
    else:
        row.end = at
        if row.cells < splitter.needed:
            row.kind, row.at = MISSING_CELL, at
    return row


cdef inline void stop_at(Row *row, Kind kind, const uint8_t *at) noexcept nogil:
    row.kind, row.at, row.end = kind, at, NULL


cdef inline void note_cell(
    const Splitter *splitter, Row *row, Span cell, Span *kept
) noexcept nogil:
    cdef Py_ssize_t i
    if row.cells == splitter.column:
        row.deal = cell
    for i in range(splitter.kept_count):
        if row.cells == splitter.kept[i]:
            kept[i] = cell
    if row.cells >= splitter.width and row.kind == LEGAL and not is_blank(splitter, cell):
        row.kind, row.at = EXTRA_CELL, cell.start
    row.cells += 1


cdef inline const uint8_t *skip_plain_cells(
    const Splitter *splitter, Row *row, const uint8_t *start, const uint8_t *end
) noexcept nogil:
    """Passes the rest of a row at once, if it has no quote and no cell too many."""
    cdef const uint8_t *at = start
    cdef uint64_t stops, delimiters
    cdef Py_ssize_t cells = row.cells
    while end - at >= LANES and cells <= splitter.width:
        stops = bits(on_line(b'"', load(at)))
        delimiters = bits(eq(load(at), splat(splitter.delimiter)))
        cells += count_bits(delimiters & ~stops & (stops - 1))
        if stops:
            at += lowest_bit(stops)
            if at[0] == b'"' or cells > splitter.width:
                break
            row.cells = cells
            return at
        at += LANES
    return start


cdef inline const uint8_t *skip_quoted(
    const uint8_t *at, const uint8_t *end, Py_ssize_t *lines
) noexcept nogil:
    """Passes a cell's first spaces, and any part in quotes. Returns NULL if that is not closed."""
    while at < end and at[0] == b" ":
        at += 1
    if at == end or at[0] != b'"':
        return at
    while True:
        at = next_on_line(b'"', at + 1, end)
        if at == end:
            return NULL
        if at[0] != b'"':
            lines[0] += at[0] == b"\r" or at[-1] != b"\r"
        elif end - at > 1 and at[1] == b'"':
            at += 1
        else:
            return at + 1


cdef inline bint hides_deal(const Splitter *splitter, const Row *row, Span cell) noexcept nogil:
    """Whether the row's latest cell, which has several lines, takes in a deal.

    The column of deals is only asked about once its row proves bad, by `takes_in_deal`.
    """
    if row.cells - 1 == splitter.column or not may_hold_cards(cell, USUAL_RANKS):
        return False
    cdef Finding found
    if read_cell(cell, splitter.ranks, &found) != LEGAL:
        return True
    cdef const uint8_t *at = cell.start
    while at < cell.end:
        if is_digit(at[0]) and at < found.end:
            at = found.end
        elif at[0] == splitter.delimiter:
            return True
        else:
            at += 1
    return False


cdef inline bint takes_in_deal(Span bad_cell) noexcept nogil:
    if next_line_end(bad_cell.start, bad_cell.end) == bad_cell.end:
        return False
    return may_hold_cards(bad_cell, USUAL_RANKS)


cdef inline bint is_blank(const Splitter *splitter, Span text) noexcept nogil:
    cdef int width
    while text.start < text.end:
        width = separator_width(text.start, text.end) or text.start[0] == splitter.delimiter
        if not width:
            return False
        text.start += width
    return True


cdef inline Names names_in(Span row, uint8_t delimiter) noexcept nogil:
    """It leaves out a byte order mark, spaces and quotes. The hash is FNV-1a."""
    cdef uint64_t basis = 0xCBF29CE484222325ULL, prime = 0x100000001B3ULL, name = basis
    cdef Names names = Names(basis, 0)
    cdef const uint8_t *at = row.start
    if row.end - at >= 3 and memcmp(at, b"\xef\xbb\xbf", 3) == 0:
        at += 3
    while True:
        if at == row.end or at[0] == delimiter:
            name = (name ^ name >> 32) * prime  # or sums of short names could be alike
            names.in_order = (names.in_order ^ name) * prime
            names.in_any_order += name ^ name >> 32
            name = basis
            if at == row.end:
                return names
        elif at[0] not in b' "':
            name = (name ^ at[0]) * prime
        at += 1
