# What lies between two decks: separators, comments and the suit count. Where inputs are joined,
# also the final 0 of one, and the titles of the next.
#
#     ... 1 E \n 0 \n Title \n # comment \n 4 \n 12 B ...
#            at                          count   deck
#
# It passes only what is sure to be legal. ../../text/gaps.py has the last word on the rest.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp

from .blocks cimport SKIPS_COMMENTS, SKIPS_TITLES, SKIPS_ZEROS
from .buffers cimport Span
from .lanes cimport *  # no-cython-lint
from .notes cimport may_hold_cards, starts_with_letter
from .separators cimport (
    USUAL_SEPARATORS,
    is_digit,
    is_white_space,
    line_ends_in,
    next_line_end,
    separator_width,
    skip_separators,
)


cdef enum:
    CTRL_Z = 0x1A
    MOST_TITLES = 5
    FEW_CARDS = 5  # which no title may hold in a row
    LONGEST_NULL = 4  # as in "None" or "#N/A", which may stand for a lost deal

cdef struct Gap:
    const uint8_t *deck  # its first digit, or NULL if there is no legal count before one
    const uint8_t *count  # its last digit
    int suits
    Py_ssize_t lines  # line ends passed on the way


cdef inline Gap no_gap() noexcept nogil:
    return Gap(NULL, NULL, 0, 0)


cdef inline Gap read_gap(const uint8_t *at, const uint8_t *end, int skips) noexcept nogil:
    if end - at > 3 and at[0] == b"\n" == at[2] and b"1" <= at[1] <= b"4" and is_digit(at[3]):
        return Gap(at + 3, at + 1, at[1] - ord("0"), 2)  # the canonical form
    cdef Gap gap = read_usual_gap(at, end)
    return gap if gap.deck != NULL else read_any_gap(at, end, skips)


cdef inline Gap read_usual_gap(const uint8_t *at, const uint8_t *end) noexcept nogil:
    """Reads a gap that has only usual separators before its count, and nothing odd after it."""
    cdef uint64_t others = 0, line_ends = 0
    cdef Py_ssize_t lines = 0
    cdef const uint8_t *count
    cdef const uint8_t *deck
    while LANES > 1 and end - at > LANES:
        others = ~bits(among(USUAL_SEPARATORS, load(at))) & ALL_LANES
        line_ends = bits(line_ends_in(load(at), load(at + 1)))
        if others:
            break
        lines += count_bits(line_ends)
        at += LANES
    if not others:
        return no_gap()
    count = at + lowest_bit(others)
    others &= others - 1
    if others:  # the deck starts in this vector too
        deck = at + lowest_bit(others)
        lines += count_bits(line_ends & ((<uint64_t>1 << (deck - at)) - 1))
    else:
        lines += count_bits(line_ends)
        deck = skip_separators(at + LANES, end, &lines)
    if not (b"1" <= count[0] <= b"4" and count + 1 < deck < end and is_digit(deck[0])):
        return no_gap()
    return Gap(deck, count, count[0] - ord("0"), lines)


cdef inline Gap read_any_gap(const uint8_t *start, const uint8_t *end, int skips) noexcept nogil:
    cdef Gap gap = no_gap()
    cdef const uint8_t *count = skip_zeros(skip_gap(start, end, skips, &gap.lines), end)
    cdef const uint8_t *deck
    if count < end and b"1" <= count[0] <= b"4":
        gap.count, gap.suits = count, count[0] - ord("0")
        deck = skip_separators(count + 1, end, &gap.lines)
        if count + 1 < deck < end and is_digit(deck[0]):
            gap.deck = deck
    return gap


cdef inline const uint8_t *skip_gap(
    const uint8_t *start, const uint8_t *end, int skips, Py_ssize_t *lines
) noexcept nogil:
    """Returns the first token that is not to be skipped, or `end` if that is in doubt."""
    cdef const uint8_t *at = skip_separators(start, end, lines)
    while skips & SKIPS_COMMENTS and lines[0] and starts_comment(at, end):
        at = skip_separators(next_line_end(at, end), end, lines)
    cdef const uint8_t *after = skip_zeros(at, end)
    while skips & SKIPS_ZEROS and at < after < end:
        if not (separator_width(after, end) or after[0] == CTRL_Z):
            break
        at = skip_joint(after, end, skips, follows_delimiter(start, at), lines)
        after = skip_zeros(at, end)
    return at


cdef inline bint starts_comment(const uint8_t *at, const uint8_t *end) noexcept nogil:
    return at < end and at[0] == b"#" and (end - at == 1 or is_white_space(at[1]))


cdef inline const uint8_t *skip_zeros(const uint8_t *at, const uint8_t *end) noexcept nogil:
    while at < end and at[0] == b"0":
        at += 1
    return at


cdef inline bint follows_delimiter(const uint8_t *start, const uint8_t *at) noexcept nogil:
    while at > start and at[-1] in b' \t"':
        at -= 1
    return at > start and at[-1] in b",;"


cdef inline const uint8_t *skip_joint(
    const uint8_t *at, const uint8_t *end, int skips, bint may_be_cell, Py_ssize_t *lines
) noexcept nogil:
    """Passes what follows a final 0, up to the next input's first number, or else to `end`."""
    cdef Py_ssize_t lines_before = lines[0]
    cdef int titles = 0
    cdef Span line
    at = skip_separators(at, end, lines)
    while at < end and at[0] == CTRL_Z:
        at = skip_separators(at + 1, end, lines)
    if lines[0] == lines_before and (may_be_cell or at == end or not is_digit(at[0])):
        return end
    while at < end and not is_digit(at[0]):
        line = Span(at, end_of_text_line(at, end))
        if line.end == end or line.end[0] not in b"\r\n" or may_be_null(line):
            return end
        if at[0] != b"#":
            titles += 1
            if not (skips & SKIPS_TITLES and titles <= MOST_TITLES and is_title(line)):
                return end
        elif not skips & SKIPS_COMMENTS:
            return end
        at = skip_separators(line.end, end, lines)
    return at


cdef inline bint may_be_null(Span line) noexcept nogil:
    """Whether it is one short word that starts as NULL, NA or #N/A does."""
    cdef const uint8_t *at = line.start + (line.start[0] == b"#")
    cdef Py_ssize_t lines = 0
    if at[0] not in b"Nn":
        return False
    while at < min(line.end, line.start + LONGEST_NULL) and not separator_width(at, line.end):
        at += 1
    return skip_separators(at, line.end, &lines) == line.end


cdef inline const uint8_t *end_of_text_line(const uint8_t *at, const uint8_t *end) noexcept nogil:
    """The first control character, apart from tabs. Only a line end leaves no doubt."""
    while at < end and (at[0] >= b" " or at[0] == b"\t"):
        at += 1
    return at


cdef inline bint is_title(Span line) noexcept nogil:
    """It leaves out the letters with which UTF-16, JPEG and bzip2 begin."""
    if line.start[0] >= 0xFE:
        return False
    if line.end - line.start >= 3 and memcmp(line.start, b"BZh", 3) == 0:
        return False
    return starts_with_letter(line) and not may_hold_cards(line, FEW_CARDS)
