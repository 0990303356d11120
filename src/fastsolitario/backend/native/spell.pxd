# Results and deals as text. Words are copied eight bytes at a time, which may spill past them.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from .blocks cimport BAD
from .cards cimport MOST_CARDS, SUITS, value_of
from .separators cimport is_white_space


cdef enum:
    SPILL = 8
    NOT_A_VERDICT = 2

cdef struct Four:  # verdicts
    char lines[32]
    int size

cdef struct Names:  # of the cards, each with a space after it
    char text[MOST_CARDS][8]
    uint8_t width[MOST_CARDS]

cdef extern from *:
    """static const char VERDICT_LINES[3][8] = {"PIERDE\\n", "GANA\\n", "ERROR\\n"};"""
    const char VERDICT_LINES[3][8]


cdef inline char *put_verdict(char *out, uint8_t verdict) noexcept nogil:
    """Returns the address of the newline after the word."""
    verdict = min(verdict, BAD)
    memcpy(out, VERDICT_LINES[verdict], 8)
    return out + width_of_verdict(verdict)


cdef inline uint8_t width_of_verdict(uint8_t verdict) noexcept nogil:
    return 6 - 2 * (verdict == 1) - (verdict > 1)


cdef inline void spell_fours(Four *fours) noexcept nogil:
    """Fills in the lines for each of the sixteen runs of four losses and wins."""
    cdef int wins, deal
    cdef char *out
    for wins in range(16):
        out = fours[wins].lines
        for deal in range(4):
            out = put_verdict(out, wins >> deal & 1) + 1
        fours[wins].size = out - fours[wins].lines


cdef inline char *put_verdicts(
    char *out, const uint8_t *verdicts, Py_ssize_t deals, const Four *fours
) noexcept nogil:
    """Writes a line for each, and nothing past those."""
    cdef const uint8_t *end = verdicts + deals
    cdef const Four *four
    cdef char line[SPILL]
    cdef Py_ssize_t size
    while verdicts < end:
        if end - verdicts >= 8 and verdicts[0] | verdicts[1] | verdicts[2] | verdicts[3] < BAD:
            four = fours + (verdicts[0] | verdicts[1] << 1 | verdicts[2] << 2 | verdicts[3] << 3)
            memcpy(out, four.lines, sizeof(four.lines))
            out, verdicts = out + four.size, verdicts + 4
        else:
            size = put_verdict(line, verdicts[0]) + 1 - line
            memcpy(out, line, size)
            out, verdicts = out + size, verdicts + 1
    return out


cdef inline char *put_number(char *out, uint64_t number) noexcept nogil:
    if number >= 100:
        out = put_number(out, number // 100)
    if number >= 10:
        out[0] = ord("0") + number // 10 % 10
        out += 1
    out[0] = ord("0") + number % 10
    return out + 1


cdef inline char *put_small_number(char *out, uint8_t number) noexcept nogil:
    """A comma, and a number below 100."""
    out[0] = b","
    out[1] = ord("0") + number // 10
    out += 1 + (number >= 10)
    out[0] = ord("0") + number % 10
    return out + 1


cdef inline void name_cards(Names *names, int ranks) noexcept nogil:
    cdef const char *endings = b" O  C  E  B "
    cdef char *end
    cdef int card
    memset(names, 0, sizeof(Names))
    for card in range(SUITS * ranks):
        end = put_number(names.text[card], value_of(card % ranks, ranks))
        memcpy(end, endings + card // ranks * 3, 3)
        names.width[card] = end + 3 - names.text[card]


cdef inline char *put_deal(
    char *out, const uint8_t *deck, int suits, int ranks, const Names *names
) noexcept nogil:
    cdef int i
    cdef uint8_t card
    out[0] = ord("0") + suits
    out[1] = b"\n"
    out += 2
    for i in range(ranks * suits):
        card = deck[i]
        memcpy(out, names.text[card], 8)
        out += names.width[card]
    out[-1] = b"\n"
    return out


cdef inline const uint8_t *get_answer(
    const uint8_t *word, const uint8_t *end, uint8_t *answer
) noexcept nogil:
    """Reads a word of another program's output, and returns its end."""
    cdef const uint8_t *at = word
    if end - at > 6 and memcmp(at, b"PIERDE", 6) == 0:
        at += 6  # the commonest word by far: no need to step through it
    while at < end and not is_white_space(at[0]):
        at += 1
    if at - word == 6 and memcmp(word, b"PIERDE", 6) == 0:
        answer[0] = False
    elif at - word == 4 and memcmp(word, b"GANA", 4) == 0:
        answer[0] = True
    else:
        answer[0] = NOT_A_VERDICT
    return at
