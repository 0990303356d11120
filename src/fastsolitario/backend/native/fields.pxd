# Copies a table's cells to the output, as ../../text/cells.py describes.

from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memcpy

from .buffers cimport Span
from .notes cimport Character, read_utf8
from .separators cimport is_digit


cdef enum:
    GROWTH = 4  # the most bytes that one becomes; a field takes as many more

cdef extern from *:
    """
    static const unsigned short WINDOWS_1252[32] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
        0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD,
        0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
        0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    """
    const uint16_t *WINDOWS_1252  # the characters of the bytes 0x80 to 0x9F


cdef inline Span contents_of(Span cell, uint8_t *scratch) noexcept nogil:
    """What a cell says, without its quoting. That may be put in `scratch`."""
    cdef const uint8_t *at = cell.start
    cdef uint8_t *out = scratch
    while at < cell.end and at[0] == b" ":
        at += 1
    if at == cell.end or at[0] != b'"':
        return Span(at, cell.end)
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
    cdef uint8_t byte, needs_quotes = False, is_plain = True
    cdef Py_ssize_t i, size = text.end - text.start
    for i in range(size):
        byte = text.start[i]
        needs_quotes |= (byte == b",") | (byte == b";") | (byte == b'"')
        needs_quotes |= (byte == b"\r") | (byte == b"\n")
        is_plain &= (byte >= b" ") & (byte < 0x7F) & (byte != b'"')
    is_changed[0] = guards and is_formula(text)
    out[0], out[1] = b",", b'"'
    out += 1 + needs_quotes
    out[0] = b"'"
    out += is_changed[0]
    if is_plain:
        memcpy(out, text.start, size)
        out += size
    else:
        out = put_characters(out, text, guards, is_changed)
    out[0] = b'"'
    return out + needs_quotes


cdef inline char *put_characters(
    char *out, Span text, bint guards, bint *is_changed
) noexcept nogil:
    cdef const char *digits = b"0123456789abcdef"
    cdef const uint8_t *at = text.start
    cdef bint in_utf8 = is_utf8(text)
    cdef Character character
    while at < text.end:
        character = read_utf8(at, text.end) if in_utf8 else read_windows_1252(at[0])
        at += character.size
        if guards and is_control(character.code):
            out[0], out[1] = b"\\", b"x"
            out[2], out[3] = digits[character.code >> 4], digits[character.code & 15]
            out += 4
            is_changed[0] = True
        elif character.code == b'"':
            out[0] = out[1] = b'"'
            out += 2
        else:
            out = put_utf8(out, character.code)
    return out


cdef inline bint is_utf8(Span text) noexcept nogil:
    cdef int size = 1
    while size and text.start < text.end:
        size = read_utf8(text.start, text.end).size
        text.start += size
    return size > 0


cdef inline Character read_windows_1252(uint8_t byte) noexcept nogil:
    return Character(WINDOWS_1252[byte - 0x80] if 0x80 <= byte < 0xA0 else byte, 1)


cdef inline char *put_utf8(char *out, int code) noexcept nogil:
    if code < 0x80:
        out[0] = code
        return out + 1
    cdef int i, size = 2 + (code >= 0x800) + (code >= 0x10000)
    for i in range(size - 1, 0, -1):
        out[i] = <char>(0x80 | code & 0x3F)
        code >>= 6
    out[0] = <char>(0xF00 >> size | code)
    return out + size


cdef inline bint is_control(int code) noexcept nogil:
    """Tabs and line ends do no harm."""
    return (code < b" " and code not in b"\t\r\n") or 0x7F <= code <= 0x9F


cdef inline bint is_formula(Span text) noexcept nogil:
    cdef const uint8_t *at = text.start
    while at < text.end and at[0] in b" \t\r\n":
        at += 1
    if at == text.end or at[0] not in b"=+-@":
        return False
    return at > text.start or at[0] in b"=@" or not is_number(at + 1, text.end)


cdef inline bint is_number(const uint8_t *start, const uint8_t *end) noexcept nogil:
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
