# Tells where a fault lies, and what its `Cause` has found: see ../../text/places.py.

from libc.stdint cimport uint8_t, uint64_t

from .blocks cimport BAD_CODE, LONGEST_FOUND, OTHER_SUIT, REPEATED, Finding
from .cards cimport MOST_CARDS, SUITS
from .separators cimport count_lines
from .slowly cimport suit_of


cdef struct Cursor:  # a place in a block, which only moves forward
    const uint8_t *start  # of the block
    const uint8_t *at
    Py_ssize_t lines  # line ends before it


cdef inline void move_to(Cursor *cursor, const uint8_t *at) noexcept nogil:
    cursor.lines += count_lines(cursor.at, at)
    cursor.at = at


cdef inline Py_ssize_t column_of(const Cursor *cursor) noexcept nogil:
    """The bytes between the last line end, or else the block's start, and the cursor."""
    cdef const uint8_t *line = cursor.at if cursor.lines else cursor.start
    while cursor.lines and line[-1] not in b"\r\n":
        line -= 1
    return cursor.at - line


cdef inline bytes found_in(const Finding *finding, int ranks):
    if finding.kind not in (REPEATED, OTHER_SUIT, BAD_CODE):
        return finding.found.start[:min(finding.found.end - finding.found.start, LONGEST_FOUND)]
    cdef uint8_t codes[1 + MOST_CARDS]
    cdef int size = 0
    codes[0] = finding.deck[finding.misfit]
    if finding.kind == REPEATED:
        size = list_missing_cards(finding, ranks, codes + 1)
    elif finding.kind == OTHER_SUIT:
        size = list_suits(finding, ranks, codes + 1)
    return codes[:1 + size]


cdef inline int list_missing_cards(const Finding *deal, int ranks, uint8_t *codes) noexcept:
    """There are none unless the deal has all its cards, and they are of as many suits as it has."""
    cdef uint64_t seen = 0, wanted = 0, whole_suit = (1 << ranks) - 1
    cdef int i, size = 0, suits = 0
    for i in range(deal.count):
        if deal.deck[i] >= SUITS * ranks:
            return 0
        seen |= <uint64_t>1 << deal.deck[i]
    for i in range(SUITS):
        if seen & whole_suit << ranks * i:
            wanted |= whole_suit << ranks * i
            suits += 1
    if deal.count != deal.expected or suits * ranks != deal.expected:
        return 0
    for i in range(SUITS * ranks):
        codes[size] = i
        size += (wanted & ~seen) >> i & 1
    return size


cdef inline int list_suits(const Finding *deal, int ranks, uint8_t *suits) noexcept:
    cdef int i, suit, size = 0, seen = 0
    for i in range(deal.misfit):
        suit = suit_of(deal.deck[i], ranks)
        suits[size] = suit
        size += not seen >> suit & 1
        seen |= 1 << suit
    return size
