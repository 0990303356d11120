# Copies a table's cells to the output, as `kept_field` in game/notation.py describes.

from libc.stdint cimport uint8_t

from .buffers cimport Span
from .separators cimport is_digit


cdef enum:
    GROWTH = 4  # the most bytes that one becomes; a field takes as many more


cdef inline char *put_cell(char *out, Span cell) noexcept nogil:
    """If it was in quotes, those inside it are doubled already."""
    cdef const char *digits = b"0123456789abcdef"
    cdef bint was_quoted = cell.start < cell.end and cell.start[-1] == b'"', is_quoted = False
    cdef Py_ssize_t at
    cdef uint8_t byte
    for at in range(cell.end - cell.start):
        is_quoted |= cell.start[at] in b'",;\r\n'
    out[0], out[1] = b",", b'"'
    out += 1 + is_quoted
    out[0] = b"'"
    out += is_formula(cell)
    for at in range(cell.end - cell.start):
        byte = cell.start[at]
        if (byte < b" " and byte not in b"\t\r\n") or byte == 0x7F:
            out[0], out[1], out[2], out[3] = b"\\", b"x", digits[byte >> 4], digits[byte & 15]
            out += 4
        else:
            out[0] = out[1] = byte
            out += 1 + (byte == b'"' and not was_quoted)
    out[0] = b'"'
    return out + is_quoted


cdef inline bint is_formula(Span cell) noexcept nogil:
    cdef const uint8_t *at = cell.start
    while at < cell.end and at[0] in b" \t\r\n":
        at += 1
    if at == cell.end or at[0] not in b"=+-@":
        return False
    return at > cell.start or at[0] in b"=@" or not is_number(at + 1, cell.end)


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


cdef inline char *put_line(char *out, Span *lines) noexcept nogil:
    """Moves the first line of some CSV, less its line end."""
    cdef bint is_quoted = False
    while lines.start < lines.end:
        out[0] = lines.start[0]
        lines.start += 1
        is_quoted ^= out[0] == b'"'
        if out[0] == b"\n" and not is_quoted:
            break
        out += 1
    return out
