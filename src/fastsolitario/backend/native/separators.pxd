# Separators and line ends, and what lies between two decks: those, comments, and the suit count.

from libc.stdint cimport uint8_t


cdef enum:
    NO_BREAK_FIRST = 0xC2  # U+00A0 in UTF-8
    NO_BREAK_SECOND = 0xA0

cdef struct Gap:
    const uint8_t *deck  # its first digit, or NULL if there is no legal count before one
    const uint8_t *count  # its last digit
    int suits
    Py_ssize_t lines  # line ends passed on the way
    bint comments

cdef extern from *:
    """
    static const unsigned char IS_BLANK[256] = {
        [' '] = 1, ['\\t'] = 1, ['\\n'] = 1, ['\\v'] = 1, ['\\f'] = 1, ['\\r'] = 1,
        [','] = 1, [';'] = 1, ['"'] = 1, [0xA0] = 1};
    """
    const uint8_t *IS_BLANK  # the separators of one byte


cdef inline bint is_digit(int byte) noexcept nogil:
    return b"0" <= byte <= b"9"


cdef inline bint is_white_space(uint8_t byte) noexcept nogil:
    return byte == b" " or b"\t" <= byte <= b"\r"


cdef inline int separator_width(const uint8_t *at, const uint8_t *end) noexcept nogil:
    if at == end or at[0] < NO_BREAK_FIRST:
        return at < end and IS_BLANK[at[0]]
    if at[0] == NO_BREAK_FIRST:
        return 2 if end - at >= 2 and at[1] == NO_BREAK_SECOND else 0
    cdef int utf8 = at[0] << 16 | at[1] << 8 | at[2] if end - at >= 3 else 0
    # U+2000 to U+200B, U+202F and U+FEFF
    return 3 if 0xE28080 <= utf8 <= 0xE2808B or utf8 == 0xE280AF or utf8 == 0xEFBBBF else 0


cdef inline bint ends_line(uint8_t before, uint8_t byte) noexcept nogil:
    return (byte == b"\r") | ((byte == b"\n") & (before != b"\r"))


cdef inline Py_ssize_t count_lines(const uint8_t *start, const uint8_t *end) noexcept nogil:
    cdef Py_ssize_t i, lines = start < end and ends_line(0, start[0])
    cdef uint8_t some  # a sum of bytes is many times quicker than one of longer numbers
    while end - start > 1:
        some = 0
        for i in range(1, min(end - start, 256)):
            some += ends_line(start[i - 1], start[i])
        lines += some
        start += i
    return lines


cdef inline const uint8_t *skip_separators(
    const uint8_t *at, const uint8_t *end, Py_ssize_t *lines
) noexcept nogil:
    cdef uint8_t before = 0
    cdef int width = separator_width(at, end)
    while width:
        lines[0] += ends_line(before, at[0])
        before = at[0]
        at += width
        width = separator_width(at, end)
    return at


cdef inline Gap read_gap(const uint8_t *at, const uint8_t *end) noexcept nogil:
    cdef Gap gap = Gap(NULL, NULL, 0, 0, False)
    cdef const uint8_t *deck
    if end - at > 3 and at[0] == b"\n" == at[2] and b"1" <= at[1] <= b"4" and is_digit(at[3]):
        return Gap(at + 3, at + 1, at[1] - ord("0"), 2, False)  # the canonical form

    at = skip_separators(at, end, &gap.lines)
    while end - at > 1 and at[0] == b"#" and gap.lines and is_white_space(at[1]):
        gap.comments = True
        while at < end and not ends_line(0, at[0]):
            at += 1
        at = skip_separators(at, end, &gap.lines)
    while at < end and at[0] == b"0":
        at += 1
    if at < end and b"1" <= at[0] <= b"4":
        gap.count, gap.suits = at, at[0] - ord("0")
        deck = skip_separators(at + 1, end, &gap.lines)
        if at + 1 < deck < end and is_digit(deck[0]):
            gap.deck = deck
    return gap
