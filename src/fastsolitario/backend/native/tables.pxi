# Judges a block of a table's rows: it splits them, plays their deals, lists the faults of the bad
# ones, and copies the kept cells. It is a part of vector.pxi.

from .csv cimport Row, Splitter, names_in, read_row, takes_in_deal
from .fields cimport GROWTH, contents_of, prepare_fields, put_field

from array import array

prepare_fields()


cdef enum:
    MOST_KEPT = 1 << 18  # bytes of kept cells in one call, as several copies of them may be held

cdef struct Split:  # the rows that were taken from a block
    Py_ssize_t rows
    Span *deals  # each row's cell; an empty one for a row that is bad in itself
    const uint8_t **starts  # the line end before each
    Span *kept  # the kept cells of one row after another
    Cursor end
    Stop stop
    Row last  # the row that it stopped at


cdef take_rows(Work work, block):
    given, ending, table, goes_on = block
    view, header = memoryview(given), memoryview(table.header)
    places = array("q", table.kept).tobytes()
    cdef Splitter splitter = splitter_of(span_of(view), ending, table, places)
    splitter.header = names_in(span_of(header), splitter.delimiter)
    cdef Py_ssize_t room = min(view.nbytes, MOST_FAULTS) + 1
    cdef Split split
    split.deals = <Span *>work.open(room, (1 + splitter.kept_count) * sizeof(Span) + sizeof(void *))
    split.kept = split.deals + room
    split.starts = <const uint8_t **>(split.kept + room * splitter.kept_count)
    cdef Batches *batches = work.batches
    splitter.ranks = batches.ranks

    state = release_gil_for(splitter.text.end - splitter.text.start)
    split_rows(&splitter, &split, room - 1)
    walk_cells(batches, split.deals, split.rows, splitter.text.end)
    regain_gil(state)

    faults, fault = faults_in_rows(work, &splitter, &split, goes_on, table.guards)
    if splitter.kept_count and work.goal != DECKS:
        work.kept = copy_cells(split.kept, splitter.kept_count, batches.deals, table.guards)
    return scan_of(batches.deals, split.end, faults, split.stop, fault, b"")


cdef Splitter splitter_of(Span text, Ending ending, table, bytes places) except *:
    cdef Splitter splitter
    splitter.text, splitter.ending, splitter.deal_ahead = text, ending, text.start
    splitter.delimiter = (table.delimiter or b"\n")[0]
    splitter.width, splitter.column, splitter.is_joined = table.width, table.column, table.is_joined
    splitter.needed = max(table.column, max(table.kept, default=0)) + 1
    splitter.kept, splitter.kept_count = <const int64_t *><const char *>places, len(table.kept)
    return splitter


cdef void split_rows(Splitter *splitter, Split *split, Py_ssize_t most) noexcept nogil:
    cdef Row row
    cdef Span *cells
    cdef Py_ssize_t i, kept = 0
    split.rows, split.stop = 0, AT_GAP
    split.last.kind, split.last.at = LEGAL, NULL
    split.end = Cursor(splitter.text.start, splitter.text.start, 0)
    while split.end.at < splitter.text.end:
        if split.rows == most or kept > MOST_KEPT:
            split.stop = WHEN_FULL
            return
        cells = split.kept + split.rows * splitter.kept_count
        row = read_row(splitter, split.end.at, cells)
        if row.end == NULL:
            split.stop, split.last = AT_UNFINISHED if row.kind == UNFINISHED else AT_FAULT, row
            return
        if not row.is_skipped:
            split.starts[split.rows] = split.end.at
            split.deals[split.rows] = row.deal if row.kind == LEGAL else Span(row.end, row.end)
            split.rows += 1
            for i in range(splitter.kept_count):
                kept += cells[i].end - cells[i].start
        split.end.at = row.end
        split.end.lines += row.lines


cdef tuple faults_in_rows(Work work, Splitter *splitter, Split *split, bint goes_on, bint guards):
    """Returns the faults of the rows that are passed, and any that ends them, and so the split."""
    cdef Py_ssize_t deal = work.next_bad_deal(0), fields = splitter.kept_count
    cdef list faults = []
    if deal == split.rows and split.stop != AT_FAULT:
        return faults, None
    cdef Cursor cursor = Cursor(splitter.text.start, splitter.text.start, 0)
    cdef Finding found
    cdef Row row
    cdef Span *cells
    while deal < split.rows:
        cells = split.kept + deal * fields
        move_to(&cursor, split.starts[deal])
        row = read_row(splitter, cursor.at, cells)
        diagnose(splitter, &row, &found)
        if found.kind == STRAY_QUOTE or not goes_on:
            work.batches.deals, split.end, split.stop = deal, cursor, AT_FAULT
            return faults, fault_of(&found, deal, cursor, splitter.ranks, b"")
        kept = copy_cells(cells, fields, 1, guards).cells if fields else b""
        faults.append(fault_of(&found, deal, cursor, splitter.ranks, kept))
        deal = work.next_bad_deal(deal + 1)
    if split.stop != AT_FAULT:
        return faults, None
    found.count = found.expected = 0
    note(&found, split.last.kind, split.last.at, split.last.at)
    return faults, fault_of(&found, deal, split.end, splitter.ranks, b"")


cdef void diagnose(const Splitter *splitter, const Row *row, Finding *found) noexcept:
    """Finds what is wrong with a bad row that was taken."""
    if read_cell(row.deal, splitter.ranks, found) != LEGAL and takes_in_deal(row.deal):
        found.count = found.expected = 0
        note(found, STRAY_QUOTE, row.deal.start, row.deal.start)
    elif row.kind != LEGAL:
        found.count, found.expected = row.cells, splitter.width
        note(found, row.kind, row.at, row.at)


cdef copy_cells(const Span *cells, Py_ssize_t fields, Py_ssize_t rows, bint guards):
    """Returns the kept cells of so many rows as the output has them."""
    cdef Py_ssize_t row, field, changed = 0, size = 0
    for field in range(rows * fields):
        size += cells[field].end - cells[field].start
    cdef Py_ssize_t room = GROWTH * (size + rows * fields) + GROWTH
    cdef bytes memory = unfilled(room + size), sizes = unfilled(rows * sizeof(uint32_t))
    cdef uint32_t *size_of = <uint32_t *><char *>sizes
    cdef char *start = memory
    cdef uint8_t *scratch = <uint8_t *>start + room
    cdef char *out = start
    cdef char *row_start
    cdef bint is_changed
    state = release_gil_for(size)
    for row in range(rows):
        row_start = out
        for field in range(row * fields, (row + 1) * fields):
            out = put_field(out, contents_of(cells[field], scratch), guards, &is_changed)
            changed += is_changed
        size_of[row] = out - row_start
    regain_gil(state)
    return Kept(start[:out - start], sizes, changed)
