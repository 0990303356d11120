# Goes through a text from deal to deal, and fills the batches.
#
# A deck is presumed to suit the scanner if the next count lies just where that would put
# it. Only its address is noted, so a wrong presumption shows later, and the walk backs up.

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from .batches cimport (
    CODES,
    JOINED_TEXT,
    SPACED_TEXT,
    Batches,
    Form,
    add_deal,
    add_run,
    deck_width,
    finish_all,
    room_for,
    spare_deck,
)
from .cards cimport SUITS
from .lanes cimport prefetch
from .scanner cimport CACHE_LINE, OVERREAD
from .separators cimport IS_BLANK, Gap, count_lines, read_gap, separator_width
from .tokeniser cimport tokenise


cdef enum:
    LONGEST_DEAL = 65536
    SHORTEST_DEAL = 34  # "1 1O 2O 3O 4O 5O 6O 7O 10O 11O 12O"
    STREAK = 6  # deals of one size, after which a run of them is likely
    WARY_DEALS = 256  # tokenised after backing up, so that doing it often costs little
    PREFETCH = 4096  # bytes ahead

cdef struct Pattern:  # up to eight bytes of text
    uint64_t word
    uint64_t bits  # those that matter


cdef inline const uint8_t *walk_text(
    Batches *batches, const uint8_t *start, const uint8_t *end
) noexcept nogil:
    """Takes deals until one is incomplete or illegal. Returns the end of the last one taken."""
    cdef const uint8_t *at
    cdef Py_ssize_t lines, wary = 1  # the first deal may be a bad one, met again
    while True:
        lines = batches.lines
        at = presume(batches, start, end, wary)
        finish_all(batches)
        if batches.refused == PY_SSIZE_T_MAX:
            return at
        at = batches.refused_deck
        while not b"A" <= at[-1] <= b"z":  # back to the end of the deal before
            at -= 1
        batches.refused = PY_SSIZE_T_MAX
        batches.lines = lines + count_lines(start, at)
        start, wary = at, WARY_DEALS


cdef inline const uint8_t *presume(
    Batches *batches, const uint8_t *at, const uint8_t *end, Py_ssize_t wary
) noexcept nogil:
    """Adds deals until one is incomplete, illegal or refused. The first `wary` are tokenised."""
    cdef Py_ssize_t trusted = batches.deals + wary
    cdef Gap gap = read_gap(at, end), following
    cdef Form form = SPACED_TEXT
    cdef const uint8_t *after
    cdef bint is_joined
    while gap.deck != NULL and batches.refused > batches.deals:
        following.deck = NULL
        if gap.comments:  # backing up could not tell their letters from a deck's
            batches.commented = min(batches.commented, batches.deals)
        elif batches.deals >= trusted:
            after = take_alike(batches, form, at, end, gap)
            if after != at:
                at, gap = after, read_gap(after, end)
                continue
            following = gap_after(at, end, gap, deck_width(batches, form, gap.suits))
        if following.deck != NULL:
            after = gap.deck + deck_width(batches, form, gap.suits)
            add_deal(batches, form, gap.suits, gap.deck)
        else:
            after = take_tokenised(batches, at, end, gap)
            if after == NULL:
                break
            is_joined = after - gap.deck == deck_width(batches, JOINED_TEXT, gap.suits)
            form = JOINED_TEXT if is_joined else SPACED_TEXT
            following = read_gap(after, end)
        batches.lines += gap.lines
        at, gap = after, following
    return at


cdef inline Gap gap_after(const uint8_t *at, const uint8_t *end, Gap gap, int width) noexcept nogil:
    """The gap after this one's deck, if that deck looks to have that width."""
    if end - gap.deck >= width + OVERREAD and gap.deck + width - at <= LONGEST_DEAL:
        if gap.deck[width - 1] >= b"A" and IS_BLANK[gap.deck[width]]:
            return read_gap(gap.deck + width, end)
    return Gap(NULL, NULL, 0, 0, False)


cdef inline const uint8_t *take_tokenised(
    Batches *batches, const uint8_t *at, const uint8_t *end, Gap gap
) noexcept nogil:
    """Adds one deal in any spelling, and returns its end; NULL if it is not whole and legal."""
    cdef uint8_t *deck = spare_deck(batches, gap.suits)
    cdef const uint8_t *after = tokenise(gap.deck, end, gap.suits, batches.ranks, deck)
    if after == NULL or after - at > LONGEST_DEAL or not separator_width(after, end):
        return NULL
    add_deal(batches, CODES, gap.suits, deck)
    batches.lines += count_lines(gap.deck, after)
    return after


cdef inline const uint8_t *take_alike(
    Batches *batches, Form form, const uint8_t *at, const uint8_t *end, Gap gap
) noexcept nogil:
    """Adds deals for as long as this gap recurs, with any count, where each should end."""
    cdef Py_ssize_t gap_size = gap.deck - at, count_at = gap.count - at, first = batches.deals
    cdef Py_ssize_t suit_width = deck_width(batches, form, 1) + 1, stride
    cdef size_t suits = gap.suits, following, streak = 0
    if gap_size > 8 or end - at < OVERREAD:
        return at
    cdef Pattern alike = pattern_of(at, gap_size)
    (<uint8_t *>&alike.bits)[count_at] = 0
    while True:
        stride = gap_size + suit_width * suits - 1
        if end - at < stride + OVERREAD or not matches(at + stride, alike):
            break
        following = at[stride + count_at] - ord("0")
        if not 1 <= following <= SUITS or batches.refused < batches.deals:
            break
        prefetch(at, PREFETCH)
        prefetch(at, PREFETCH + CACHE_LINE)
        add_deal(batches, form, suits, at + gap_size)
        streak = (streak + 1) * (following == suits)
        at, suits = at + stride, following
        if streak == STREAK:
            at = take_run(batches, form, suits, at, end, gap_size)
    batches.lines += (batches.deals - first) * gap.lines
    return at


cdef inline const uint8_t *take_run(
    Batches *batches, Form form, int suits, const uint8_t *at, const uint8_t *end, int gap_size
) noexcept nogil:
    """Adds deals for as long as the very same gap recurs at a fixed stride.

        |\\n 4 \\n . . . . deck . . . .|\\n 4 \\n . . . . deck . . . .|\\n 4 \\n
        at                            at + stride

    No address then depends on a byte that was read, so the CPU need not wait for any.
    """
    cdef int stride = gap_size + deck_width(batches, form, suits), count, room
    cdef Pattern same = pattern_of(at, gap_size)
    while batches.refused > batches.deals:
        room = min(room_for(batches, form, suits), (end - at - OVERREAD) // stride)
        count = 0
        while count < room and matches(at + (count + 1) * stride, same):
            count += 1
        add_run(batches, form, suits, at + gap_size, stride, count)
        at += count * stride
        if count < room or not count:
            break
    return at


cdef inline Pattern pattern_of(const uint8_t *at, int size) noexcept nogil:
    cdef Pattern pattern = Pattern(eight_bytes(at), 0)
    memset(&pattern.bits, 0xFF, size)
    return pattern


cdef inline bint matches(const uint8_t *at, Pattern pattern) noexcept nogil:
    return not (eight_bytes(at) ^ pattern.word) & pattern.bits


cdef inline uint64_t eight_bytes(const uint8_t *at) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, at, 8)
    return word
