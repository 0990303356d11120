# What lies between two decks: separators, line ends and the suit count.

cdef enum:
    NO_BREAK_FIRST = 0xC2  # U+00A0 in UTF-8
    NO_BREAK_SECOND = 0xA0

cdef struct Count:
    const uint8_t *deck  # the first card, or NULL if there is no legal count before one
    int suits
    Py_ssize_t lines  # line ends passed on the way


cdef inline bint is_digit(int byte) noexcept nogil:
    return b"0" <= byte <= b"9"


cdef inline int separator_width(const uint8_t *at, const uint8_t *end) noexcept nogil:
    if at < end and BLANK[at[0]]:
        return 1
    return 2 if end - at >= 2 and at[0] == NO_BREAK_FIRST and at[1] == NO_BREAK_SECOND else 0


cdef inline bint ends_line(uint8_t before, uint8_t byte) noexcept nogil:
    return (byte == b"\r") | ((byte == b"\n") & (before != b"\r"))


cdef Py_ssize_t count_lines(const uint8_t *start, const uint8_t *end) noexcept nogil:
    cdef Py_ssize_t i, lines = start < end and ends_line(0, start[0])
    for i in range(1, end - start):
        lines += ends_line(start[i - 1], start[i])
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


cdef inline Count read_count(const uint8_t *at, const uint8_t *end) noexcept nogil:
    cdef Count count = Count(NULL, 0, 0)
    cdef const uint8_t *deck
    if end - at > 3 and at[0] == b"\n" == at[2] and b"1" <= at[1] <= b"4" and is_digit(at[3]):
        return Count(at + 3, at[1] - ord("0"), 2)  # the canonical form, without the loops

    at = skip_separators(at, end, &count.lines)
    while at < end and at[0] == b"0":
        at += 1
    if at < end and b"1" <= at[0] <= b"4":
        count.suits = at[0] - ord("0")
        deck = skip_separators(at + 1, end, &count.lines)
        if at + 1 < deck < end and is_digit(deck[0]):
            count.deck = deck
    return count


cdef uint8_t BLANK[256]  # the separators of one byte
for _byte in b" \t\n\v\f\r,;":
    BLANK[_byte] = True
