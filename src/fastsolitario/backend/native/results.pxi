# Outcomes, ours and other programs': counting them and reading them back.

cdef enum:
    BINS = 64
    NOT_A_VERDICT = 2


def tally(games):
    cdef const uint8_t[::1] suits = games.suits, placed = games.placed, passes = games.passes
    cdef uint64_t counts[SUITS][2][BINS]
    cdef Py_ssize_t deal
    memset(counts, 0, sizeof(counts))
    with nogil:
        for deal in range(suits.shape[0]):
            counts[suits[deal] - 1][0][placed[deal]] += 1
            counts[suits[deal] - 1][1][passes[deal]] += 1
    return Histogram((<char *>counts)[:sizeof(counts)])


cdef inline bint is_space(uint8_t byte) noexcept nogil:
    return byte == b" " or b"\t" <= byte <= b"\r"


def read_answers(const uint8_t[::1] text):
    cdef bytearray memory = bytearray((text.shape[0] + 1) // 2)
    cdef uint8_t *answers = memory
    cdef const uint8_t *at = &text[0]
    cdef const uint8_t *end = at + text.shape[0]
    cdef const uint8_t *word
    cdef Py_ssize_t count = 0
    with nogil:
        while at < end:
            if is_space(at[0]):
                at += 1
                continue
            word = at
            if end - at > 6 and memcmp(at, b"PIERDE", 6) == 0:
                at += 6  # the commonest word by far: no need to step through it
            while at < end and not is_space(at[0]):
                at += 1
            if at - word == 6 and memcmp(word, b"PIERDE", 6) == 0:
                answers[count] = False
            elif at - word == 4 and memcmp(word, b"GANA", 4) == 0:
                answers[count] = True
            else:
                answers[count] = NOT_A_VERDICT
            count += 1
    return answers[:count]
