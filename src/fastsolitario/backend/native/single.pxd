# One deal alone, read and played without vectors: filling a single lane would cost more.

from cpython.buffer cimport PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_GetBuffer
from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.object cimport Py_TYPE
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, strcmp, strncmp

from .cards cimport MOST_CARDS, SUITS, Rules
from .gaps cimport read_gap, skip_zeros
from .separators cimport skip_separators
from .tokeniser cimport rank_of, tokenise


cdef enum:
    LONGEST_TEXT = 65000  # a longer one is left to `read_cell`, which knows the exact limit
    NOT_READ = -1  # for a card or a value that is bad, or is left to Python
    NEVER_WANTED = 63
    AT_ONCE = 8  # cards that are copied for each turn, of which only the draw counts
    PILE = MOST_CARDS + AT_ONCE

cdef extern from "Python.h":
    bint PY_BIG_ENDIAN

cdef struct Played:
    int placed, passes


cdef inline Played play_piles(uint8_t *hand, int size, Rules rules) noexcept nogil:
    """Plays a deck that has room for a PILE."""
    cdef uint8_t under_waste[1 + PILE]
    cdef uint8_t *waste = under_waste + 1
    cdef uint64_t wanted = 0  # a bit for each card
    cdef int suit, left = size, passes = 0, turned, top
    under_waste[0] = NEVER_WANTED
    for suit in range(SUITS):
        wanted |= <uint64_t>1 << rules.ranks * suit
    while True:
        passes += 1
        turned, top = 0, -1
        while turned < left:
            memcpy(waste + top + 1, hand + turned, AT_ONCE)
            top += min(left - turned, rules.draw)
            turned += rules.draw
            while wanted >> waste[top] & 1:
                wanted |= <uint64_t>2 << waste[top]  # after a king, an ace: wanted anyway
                top -= 1
        if top < 0 or top + 1 == left or passes == rules.passes:
            return Played(size - top - 1, passes)
        left = top + 1
        memcpy(hand, waste, PILE)


cdef inline int read_text(
    const uint8_t *at, const uint8_t *end, int ranks, uint8_t *deck
) noexcept nogil:
    """Reads a deck, whose count and final 0 are optional. Returns its size, or 0 if not legal."""
    cdef Py_ssize_t i, lines = 0
    cdef uint8_t letters = 0
    if end - at > LONGEST_TEXT:
        return 0
    gap = read_gap(at, end, 0)
    if gap.deck == NULL:
        for i in range(end - at):
            letters += b"A" <= at[i] <= b"z"
        gap.deck, gap.suits = at, letters // ranks
    if not 1 <= gap.suits <= SUITS:
        return 0
    cdef const uint8_t *after = tokenise(gap.deck, end, gap.suits, ranks, deck)
    if after == NULL:
        return 0
    at = skip_separators(after, end, &lines)
    if after < at:
        at = skip_separators(skip_zeros(at, end), end, &lines)
    return ranks * gap.suits if at == end else 0


cdef inline int read_cards(cards, int ranks, uint8_t *deck) except -1:
    """Reads the cards of a list, a tuple, bytes or an array, as codes. Returns their count, or 0.

    There are as many as a deck has, and each is below MOST_CARDS. They may be no whole suits.
    """
    cdef int code, size = 0
    if type(cards) in (list, tuple, bytes, bytearray):
        for card in cards:
            code = code_of(card, ranks)
            if code == NOT_READ or size == MOST_CARDS:
                return 0
            deck[size] = code
            size += 1
    elif is_plain_array(cards):
        size = read_array(cards, deck)
    return size if size % ranks == 0 and size <= SUITS * ranks else 0


cdef inline int code_of(card, int ranks) except -2:
    """Returns the code of a card that is a code, a name or a (value, suit) pair; or NOT_READ."""
    if type(card) is str:
        return code_of_name(<str>card, ranks)
    if isinstance(card, tuple) or type(card) is list:
        if len(card) != 2:
            return NOT_READ
        value, suit = card
        if type(suit) is not str or len(<str>suit) != 1:
            return NOT_READ
        return code_in_suit(small_integer(value), (<str>suit)[0], ranks)
    return small_integer(card)


cdef inline int code_of_name(str name, int ranks) except -2:
    """Returns the code of a name such as "12 E" or "12e", or NOT_READ."""
    cdef Py_ssize_t at, last = len(name) - 1
    cdef Py_UCS4 digit
    cdef int value = 0
    if not 1 <= last <= 3 or name[0] == "0":
        return NOT_READ
    for at in range(last - 1 if name[last - 1] == " " else last):
        digit = name[at]
        if not "0" <= digit <= "9":
            return NOT_READ
        value = 10 * value + <int>digit - ord("0")
    return code_in_suit(value, name[last], ranks)


cdef inline int code_in_suit(int value, Py_UCS4 letter, int ranks) noexcept:
    """Returns the code of the card with that value and that suit's letter, or NOT_READ."""
    cdef const char *letters = b"oceb"
    cdef int suit, rank = rank_of(value, ranks)
    cdef int code = NOT_READ
    if rank >= 0:
        for suit in range(SUITS):
            if <int>letter | 0x20 == letters[suit]:
                code = ranks * suit + rank
    return code


cdef inline int small_integer(number) except -2:
    """Returns an integer of Python or NumPy that is from 0 and below MOST_CARDS, or NOT_READ."""
    cdef int overflow
    if type(number) is not int and not is_numpy_integer(number):
        return NOT_READ
    cdef long value = PyLong_AsLongAndOverflow(number, &overflow)  # which is -1 if it overflows
    return value if 0 <= value < MOST_CARDS else NOT_READ


cdef inline bint is_numpy_integer(number) noexcept:
    cdef const char *name = Py_TYPE(number).tp_name
    return strncmp(name, "numpy.int", 9) == 0 or strncmp(name, "numpy.uint", 10) == 0


cdef inline bint is_plain_array(codes) noexcept:
    """Other types that have a buffer may mean something else by it, as a masked array does."""
    cdef const char *name = Py_TYPE(codes).tp_name
    return strcmp(name, "numpy.ndarray") == 0 or strcmp(name, "memmap") == 0


cdef inline int read_array(codes, uint8_t *deck) noexcept:
    """A code is an integer's lowest byte, if its other bytes are 0. Returns how many, or 0."""
    cdef Py_buffer view
    cdef const uint8_t *first
    cdef Py_ssize_t stride, width
    cdef uint8_t stray = 0
    cdef int i, byte, lowest, size = 0
    try:
        PyObject_GetBuffer(codes, &view, PyBUF_RECORDS_RO)
    except (BufferError, ValueError):  # such as for dates
        return 0
    cdef const char *kind = view.format + (view.format[0] in b"<>=@")
    if view.ndim == 1 and view.shape[0] <= MOST_CARDS and kind[0] in b"bBhHiIlLqQ" and not kind[1]:
        is_big = view.format[0] == b">" or (view.format[0] != b"<" and PY_BIG_ENDIAN)
        size, lowest = view.shape[0], view.itemsize - 1 if is_big else 0
        first, stride, width = <uint8_t *>view.buf, view.strides[0], view.itemsize
        for i in range(size):
            deck[i] = first[i * stride + lowest]
        for i in range(size):
            stray |= deck[i] >= MOST_CARDS
        for byte in range(lowest == 0, width - (lowest > 0)):
            for i in range(size):
                stray |= first[i * stride + byte]
    PyBuffer_Release(&view)
    return 0 if stray else size
