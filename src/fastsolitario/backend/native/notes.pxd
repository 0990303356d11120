# Text that is no deal, such as a title or another cell of a table.

from libc.stdint cimport uint8_t

from .buffers cimport Span
from .lanes cimport *  # no-cython-lint
from .separators cimport IS_BLANK, is_digit


cdef enum Place:  # in a run of cards
    OUTSIDE
    IN_VALUE
    AFTER_VALUE
    AT_SUIT
    AFTER_SUIT

cdef struct Character:
    int code
    int size  # in bytes, or 0 if they are not UTF-8

cdef extern from *:
    """
    static const unsigned char SUIT_LETTERS[16] = {
        ['o' % 16] = 'o', ['c' % 16] = 'c', ['e' % 16] = 'e', ['b' % 16] = 'b'};
    """
    const uint8_t *SUIT_LETTERS  # in lower case, as a table for `among`

cdef extern from "Python.h":
    bint Py_UNICODE_ISALPHA(int code) nogil  # it only looks in a table


cdef inline bint may_hold_cards(Span text, int count) noexcept nogil:
    """Whether a number and a suit come so many times in a row. Any byte past ASCII may separate."""
    cdef Place place = OUTSIDE
    cdef int cards = 0
    cdef uint8_t byte
    cdef Py_ssize_t i
    if most_cards_in(text) < count:  # which is far quicker, and mostly enough
        return False
    for i in range(text.end - text.start):
        byte = text.start[i]
        if is_digit(byte):
            if place != IN_VALUE and place != AFTER_SUIT:
                cards = 0
            place = IN_VALUE
        elif IS_BLANK[byte] or byte >= 0x80:
            if place == IN_VALUE:
                place = AFTER_VALUE
            elif place == AT_SUIT:
                place = AFTER_SUIT
        elif is_suit(byte) and (place == IN_VALUE or place == AFTER_VALUE):
            place = AT_SUIT
            cards += 1
            if cards == count:
                return True
        else:
            place = OUTSIDE
    return False


cdef inline Py_ssize_t most_cards_in(Span text) noexcept nogil:
    """A bound on a run of cards, all of whose suits but the last stand apart from any word."""
    cdef const uint8_t *at = text.start + 1
    cdef Py_ssize_t suits = 0
    cdef lanes letter, after
    cdef mask is_apart
    while text.end - at > LANES:
        letter, after = load(at) | splat(0x20), load(at + 1)
        is_apart = gt(splat(b"A"), load(at - 1)) & (gt(splat(b"0"), after) | eq(after, splat(b";")))
        suits += count_bits(bits(is_apart & among(SUIT_LETTERS, letter)))
        at += LANES
    return suits + (text.end - at + 2) // 3 + 1  # the rest may be all cards


cdef inline bint is_suit(uint8_t byte) noexcept nogil:
    return SUIT_LETTERS[byte % 16] == byte | 0x20


cdef inline bint starts_with_letter(Span text) noexcept nogil:
    """In UTF-8, or else in Latin-1. The text must not be empty."""
    cdef Character first = read_utf8(text.start, text.end)
    return Py_UNICODE_ISALPHA(first.code if first.size else text.start[0])


cdef inline Character read_utf8(const uint8_t *at, const uint8_t *end) noexcept nogil:
    """The character that starts there, as strictly as Python reads it."""
    if at[0] < 0x80:
        return Character(at[0], 1)
    cdef int i, size = 2 + (at[0] >= 0xE0) + (at[0] >= 0xF0)
    cdef int code = at[0] & (0x7F >> size)
    cdef int lowest = 0x80 if size == 2 else 0x800 if size == 3 else 0x10000
    if not 0xC2 <= at[0] <= 0xF4 or end - at < size:
        return Character(0, 0)
    for i in range(1, size):
        if at[i] & 0xC0 != 0x80:
            return Character(0, 0)
        code = code << 6 | at[i] & 0x3F
    if not lowest <= code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        return Character(0, 0)
    return Character(code, size)
