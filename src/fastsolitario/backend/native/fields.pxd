# Copies a table's cells to the output, as ../../text/cells.py describes.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from .buffers cimport Span
from .separators cimport is_digit


cdef enum:
    GROWTH = 4  # the most bytes that one becomes; a field takes as many more
    WIDE_CONTROL = 0xC2  # the first byte of U+0080 to U+009F in UTF-8

cdef enum:  # what a byte may call for
    QUOTING = 1
    ESCAPING = 2

cdef extern from *:
    "static unsigned char NEEDS[256];"
    uint8_t NEEDS[256]


cdef inline void prepare_fields() noexcept nogil:
    """A module that uses `put_field` calls this when it is imported."""
    cdef int byte
    for byte in range(256):
        NEEDS[byte] = QUOTING if byte in b',;"\r\n' else 0
        if is_control(byte) or byte == b'"' or byte == WIDE_CONTROL:
            NEEDS[byte] |= ESCAPING


cdef inline Span contents_of(Span cell, uint8_t *scratch) noexcept nogil:
    """What a cell says, without its quoting. That may be put in `scratch`."""
    cdef const uint8_t *at = cell.start
    cdef uint8_t *out = scratch
    while at < cell.end and at[0] == b" ":
        at += 1
    if at == cell.end or at[0] != b'"':
        return cell
    at += 1
    while at < cell.end:
        if at[0] == b'"':
            at += 1
            if at == cell.end or at[0] != b'"':  # it was the closing quote
                break
        out[0] = at[0]
        out += 1
        at += 1
    memcpy(out, at, cell.end - at)
    return Span(scratch, out + (cell.end - at))


cdef inline char *put_field(char *out, Span text, bint guards, bint *is_changed) noexcept nogil:
    """Writes a comma and the text as CSV. With `guards`, it may have to be changed."""
    cdef uint8_t needs = 0
    cdef Py_ssize_t i, size = text.end - text.start
    for i in range(size):
        needs |= NEEDS[text.start[i]]
    cdef int needs_quotes = needs & QUOTING
    is_changed[0] = guards and is_formula(text)
    out[0], out[1] = b",", b'"'
    out += 1 + needs_quotes
    out[0] = b"'"
    out += is_changed[0]
    if needs & ESCAPING:
        out = put_escaped(out, text, guards, is_changed)
    else:
        memcpy(out, text.start, size)
        out += size
    out[0] = b'"'
    return out + needs_quotes


cdef inline char *put_escaped(char *out, Span text, bint guards, bint *is_changed) noexcept nogil:
    cdef const char *digits = b"0123456789abcdef"
    cdef const uint8_t *at = text.start
    cdef bint is_wide
    while at < text.end:
        is_wide = at[0] == WIDE_CONTROL and text.end - at > 1 and 0x80 <= at[1] <= 0x9F
        if guards and (is_wide or is_control(at[0])):
            at += is_wide
            out[0], out[1], out[2], out[3] = b"\\", b"x", digits[at[0] >> 4], digits[at[0] & 15]
            out += 4
            is_changed[0] = True
        else:
            out[0] = out[1] = at[0]
            out += 1 + (at[0] == b'"')
        at += 1
    return out


cdef inline bint is_control(uint8_t byte) noexcept nogil:
    """Tabs and line ends do no harm."""
    return (byte < b" " and byte not in b"\t\r\n") or byte == 0x7F


cdef inline bint is_formula(Span text) noexcept nogil:
    while text.start < text.end and text.start[0] == b"'":
        text.start += 1
    cdef const uint8_t *at = text.start
    while at < text.end and at[0] in b" \t\r\n":
        at += 1
    if at == text.end or at[0] not in b"=+-@":
        return False
    return at > text.start or at[0] in b"=@" or not is_decimal(at + 1, text.end)


cdef inline bint is_decimal(const uint8_t *start, const uint8_t *end) noexcept nogil:
    cdef const uint8_t *at = skip_digits(start, end)
    if at < end and at[0] in b".,":
        at, start = skip_digits(at + 1, end), start + 1
    if at > start and end - at > 1 and at[0] in b"eE":
        start = at + 1 + (at[1] in b"+-")
        at = skip_digits(start, end)
    return start < at == end


cdef inline const uint8_t *skip_digits(const uint8_t *at, const uint8_t *end) noexcept nogil:
    while at < end and is_digit(at[0]):
        at += 1
    return at
