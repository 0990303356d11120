# Separators and line ends, a byte at a time and a vector at a time.

from libc.stdint cimport uint8_t, uint64_t

from .lanes cimport *  # no-cython-lint


cdef enum:
    NO_BREAK_FIRST = 0xC2  # U+00A0 in UTF-8
    NO_BREAK_SECOND = 0xA0

cdef extern from *:
    """
    static const unsigned char IS_BLANK[256] = {
        [' '] = 1, ['\\t'] = 1, ['\\n'] = 1, ['\\v'] = 1, ['\\f'] = 1, ['\\r'] = 1,
        [','] = 1, [';'] = 1, ['"'] = 1, [0xA0] = 1};
    static const unsigned char USUAL_SEPARATORS[16] = {
        [' ' % 16] = ' ', [',' % 16] = ',', [';' % 16] = ';', ['"' % 16] = '"',
        ['\\t' % 16] = '\\t', ['\\n' % 16] = '\\n', ['\\r' % 16] = '\\r'};
    """
    const uint8_t *IS_BLANK  # the separators of one byte
    const uint8_t *USUAL_SEPARATORS  # all the ASCII ones but VT and FF, as a table for `among`


cdef inline bint is_digit(int byte) noexcept nogil:
    return b"0" <= byte <= b"9"


cdef inline bint is_white_space(uint8_t byte) noexcept nogil:
    return byte == b" " or b"\t" <= byte <= b"\r"


cdef inline int separator_width(const uint8_t *at, const uint8_t *end) noexcept nogil:
    """The bytes in the separator that starts there, or 0 if none does."""
    if at == end or at[0] < NO_BREAK_FIRST:
        return at < end and IS_BLANK[at[0]]
    if at[0] == NO_BREAK_FIRST:
        return 2 if end - at >= 2 and at[1] == NO_BREAK_SECOND else 0
    cdef int utf8 = at[0] << 16 | at[1] << 8 | at[2] if end - at >= 3 else 0
    # U+2000 to U+200B, U+202F and U+FEFF
    return 3 if 0xE28080 <= utf8 <= 0xE2808B or utf8 == 0xE280AF or utf8 == 0xEFBBBF else 0


cdef inline Py_ssize_t count_lines(const uint8_t *at, const uint8_t *end) noexcept nogil:
    cdef Py_ssize_t lines = 0
    while end - at > LANES:
        lines += count_bits(bits(line_ends_in(load(at), load(at + 1))))
        at += LANES
    while at < end:
        lines += at[0] == b"\n" or (at[0] == b"\r" and (end - at == 1 or at[1] != b"\n"))
        at += 1
    return lines


cdef inline const uint8_t *skip_separators(
    const uint8_t *at, const uint8_t *end, Py_ssize_t *lines
) noexcept nogil:
    """Returns the end of a run of separators, and adds its line ends to `lines`.

    A vector pays only for two or more. A cell's quote, for one, comes alone.
    """
    cdef uint64_t others, line_ends
    cdef int width = separator_width(at, end)
    while width:
        if end - at > LANES and IS_BLANK[at[1]] and at[0] == USUAL_SEPARATORS[at[0] % 16]:
            others = ~bits(among(USUAL_SEPARATORS, load(at))) & ALL_LANES
            line_ends = bits(line_ends_in(load(at), load(at + 1)))
            width = lowest_bit(others) if others else LANES
            lines[0] += count_bits(line_ends & ~others & (others - 1))
        elif at[0] == b"\n" or (at[0] == b"\r" and (end - at == 1 or at[1] != b"\n")):
            lines[0] += 1
        at += width
        width = separator_width(at, end)
    return at


cdef inline const uint8_t *back_over_separators(
    const uint8_t *start, const uint8_t *at
) noexcept nogil:
    """Returns the start of the run of ASCII separators that ends at `at`."""
    cdef uint64_t others
    while at > start and IS_BLANK[at[-1]] and at[-1] < 0x80:
        if at - start > LANES and IS_BLANK[at[-2]] and at[-1] == USUAL_SEPARATORS[at[-1] % 16]:
            others = ~bits(among(USUAL_SEPARATORS, load(at - LANES))) & ALL_LANES
            at -= LANES - 1 - highest_bit(others) if others else LANES
        else:
            at -= 1
    return at


cdef inline const uint8_t *next_line_end(const uint8_t *at, const uint8_t *end) noexcept nogil:
    """Returns the first CR or LF, or `end` if there is none."""
    return next_on_line(b"\n", at, end)


cdef inline const uint8_t *next_on_line(
    uint8_t byte, const uint8_t *at, const uint8_t *end
) noexcept nogil:
    """Returns the first such byte, CR or LF, or `end` if there is none."""
    cdef uint64_t found
    while end - at >= LANES:
        found = bits(on_line(byte, load(at)))
        if found:
            return at + lowest_bit(found)
        at += LANES
    while at < end and at[0] != byte and at[0] not in b"\r\n":
        at += 1
    return at


cdef inline mask on_line(uint8_t byte, lanes text) noexcept nogil:
    return eq(text, splat(byte)) | eq(text, splat(b"\n")) | eq(text, splat(b"\r"))


cdef inline mask line_ends_in(lanes text, lanes following) noexcept nogil:
    """A CRLF is found at its LF. `following` is the same text, a byte further on."""
    return eq(text, splat(b"\n")) | (eq(text, splat(b"\r")) & ~eq(following, splat(b"\n")))


cdef inline mask is_between(lanes text, uint8_t lowest, uint8_t highest) noexcept nogil:
    """It moves the range to the bottom of the signed bytes, so that one comparison will do."""
    return gt(splat(0x81 + highest - lowest), text + splat(0x80 - lowest))
