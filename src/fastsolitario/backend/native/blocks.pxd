# The settings of a block, and what is found in it. Each enum follows its twin in Python:
# ../blocks.py, ../results.py, ../../text/places.py and ../../text/kinds.py.

from libc.stdint cimport uint8_t

from .buffers cimport Span
from .cards cimport MOST_CARDS


cdef enum Ending:
    OPEN
    CUT
    END

cdef enum:
    SKIPS_COMMENTS = 1
    SKIPS_ZEROS = 2
    SKIPS_TITLES = 4

cdef enum Stop:
    AT_GAP
    AT_UNFINISHED
    WHEN_FULL
    AT_FAULT

cdef enum Kind:
    UNFINISHED = -1  # more text is needed to tell
    LEGAL
    BAD_COUNT
    NO_COUNT
    BAD_VALUE
    BAD_SUIT
    REPEATED
    OTHER_SUIT
    BAD_CODE
    CUT_SHORT
    NEXT_DEAL
    LONG_DEAL
    EXTRA_CARD
    EXTRA_TEXT
    ONLY_ZERO
    MORE_IN_CELL
    EMPTY_CELL
    EXTRA_CELL
    MISSING_CELL
    SAME_HEADER
    OTHER_HEADER
    STRAY_QUOTE
    OPEN_QUOTE
    LONG_QUOTE
    LONG_ROW
    LONG_BLANK

cdef enum:
    BAD = 2  # the verdict of a bad deal
    LONGEST_DEAL = 65536  # bytes; and as many may lie between two deals
    LONGEST_FOUND = 64
    MOST_FAULTS = 8192  # in one call, which bounds its memory

cdef struct Text:
    const uint8_t *start
    const uint8_t *end
    Ending ending
    bint starts_line, two_lines, goes_on
    int skips, ranks

cdef struct Finding:  # what a deal or a row is, once it has been read slowly
    Kind kind
    const uint8_t *at  # the place of its fault
    Span found  # the text that a message quotes
    Py_ssize_t count, expected  # of cards, or of cells
    int misfit  # the index of a card that is repeated, or of another suit
    const uint8_t *end  # of its last token; NULL for a bad one that cannot be passed
    uint8_t deck[MOST_CARDS]


cdef inline Kind note(
    Finding *finding, Kind kind, const uint8_t *at, const uint8_t *found_end
) noexcept nogil:
    """Records a fault at a place, with the text from there to `found_end`. Returns its kind."""
    finding.kind, finding.at, finding.found = kind, at, Span(at, found_end)
    finding.end = NULL
    return kind
