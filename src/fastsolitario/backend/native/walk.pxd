# Goes through a text from deal to deal, and fills the batches.
#
# A deck is presumed to suit the scanner if the next count lies just where that would put it. Any
# other deck is squeezed, and one that the squeezer refuses is tokenised. Whatever is left is read
# slowly, which alone can tell that a deal is bad.
#
# The first two ways only show later that a deck was not what it seemed. If that is a bad deal
# which ends where it seemed to, it is marked in its place. Otherwise the walk backs up to it.

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .batches cimport (
    CODES,
    JOINED_TEXT,
    PAIRS,
    SPACED_TEXT,
    Batches,
    Form,
    add_deal,
    add_run,
    be_wary,
    deck_width,
    finish_all,
    forget_from,
    put_bad_deal,
    put_copy,
    room_for,
    spare_deck,
    spare_pairs,
)
from .blocks cimport *  # no-cython-lint
from .cards cimport SUITS
from .gaps cimport CTRL_Z, Gap, no_gap, read_gap, skip_gap, skip_zeros, starts_comment
from .lanes cimport prefetch
from .scanner cimport CACHE_LINE, OVERREAD
from .separators cimport IS_BLANK, count_lines, is_digit, separator_width
from .slowly cimport read_deal
from .squeezer cimport Squeezed, squeeze
from .tokeniser cimport tokenise


cdef enum:
    SHORTEST_DEAL = 22  # that the squeezer may take for one: "1 1O2O3O..."
    STREAK = 6  # deals of one size, after which a run of them is likely
    PREFETCH = 4096  # bytes ahead

cdef struct Walk:
    Text text
    Batches *batches
    uint32_t *ends  # for each deal, the offset after its last token
    Py_ssize_t faults  # how many bad deals have been passed
    Py_ssize_t refused  # the first deal that the walk must back up to
    Finding last  # what was last read slowly

cdef struct Pattern:  # up to eight bytes of text
    uint64_t word
    uint64_t bits  # those that matter


cdef inline Stop walk_text(Walk *walk) noexcept nogil:
    """Takes deals for as long as it can, and returns why it stopped."""
    cdef Batches *batches = walk.batches
    cdef const uint8_t *start = walk.text.start
    cdef Py_ssize_t lines = 0
    cdef Stop stop
    walk.faults, walk.refused = 0, PY_SSIZE_T_MAX
    while True:
        stop = take_deals(walk)
        finish_all(batches)
        settle_doubts(walk)
        if walk.refused == PY_SSIZE_T_MAX:
            return stop
        forget_from(batches, walk.refused)
        walk.refused = PY_SSIZE_T_MAX
        lines += count_lines(start, end_of_deals(walk, batches.deals))
        start, batches.lines = end_of_deals(walk, batches.deals), lines
        if not take_slowly(walk, &stop):
            return stop


cdef inline const uint8_t *end_of_deals(const Walk *walk, Py_ssize_t deals) noexcept nogil:
    return walk.text.start + (walk.ends[deals - 1] if deals else 0)


cdef inline Stop take_deals(Walk *walk) noexcept nogil:
    cdef Stop stop = WHEN_FULL
    while walk.refused == PY_SSIZE_T_MAX and walk.faults < MOST_FAULTS:
        take_quickly(walk)
        if walk.batches.doubts:
            settle_doubts(walk)
        elif not take_slowly(walk, &stop):
            break
    return stop


cdef inline const uint8_t *read_slowly(
    const Walk *walk, Py_ssize_t deal, Finding *found
) noexcept nogil:
    """Reads what follows so many deals. Returns its start, or NULL if it is no deal at all.

    It leaves a 0 to the caller, who can tell whether the deal after it starts a line.
    """
    cdef const uint8_t *start = end_of_deals(walk, deal)
    cdef const uint8_t *end = walk.text.end
    cdef Py_ssize_t lines = walk.text.starts_line and not deal
    cdef const uint8_t *at = skip_gap(start, end, walk.text.skips & SKIPS_COMMENTS, &lines)
    cdef const uint8_t *after = skip_zeros(at, end)
    if at == end or at - start > LONGEST_DEAL or (lines and starts_comment(at, end)):
        return NULL
    if after > at and (after == end or separator_width(after, end) or after[0] == CTRL_Z):
        return NULL
    read_deal(&walk.text, at, lines > 0, found)
    return at


cdef inline bint take_slowly(Walk *walk, Stop *stop) noexcept nogil:
    """Adds the next deal, good or bad. If it cannot, it sets `stop` and returns False."""
    cdef Batches *batches = walk.batches
    cdef Py_ssize_t deal = batches.deals
    if read_slowly(walk, deal, &walk.last) == NULL:
        stop[0] = AT_GAP
        return False
    if walk.last.end == NULL:
        stop[0] = AT_UNFINISHED if walk.last.kind == UNFINISHED else AT_FAULT
        return False
    batches.lines += count_lines(end_of_deals(walk, deal), walk.last.end)
    walk.ends[deal] = walk.last.end - walk.text.start
    batches.deals += 1
    if walk.last.kind == LEGAL:
        put_copy(batches, walk.last.count, walk.last.deck, deal)
    else:
        put_bad_deal(batches, deal)
        walk.faults += 1
    return True


cdef inline void settle_doubts(Walk *walk) noexcept nogil:
    cdef Batches *batches = walk.batches
    cdef Finding found
    cdef Py_ssize_t i, deal
    for i in range(batches.doubts):
        deal = batches.doubted[i]
        if deal < walk.refused and read_slowly(walk, deal, &found) != NULL:
            if found.kind > LEGAL and found.end == end_of_deals(walk, deal + 1):
                put_bad_deal(batches, deal)
                walk.faults += 1
                continue
        walk.refused = min(walk.refused, deal)
        be_wary(batches)
    batches.doubts = 0


cdef inline void take_quickly(Walk *walk) noexcept nogil:
    """Adds deals until one must be read slowly, or a doubt must be settled.

    It adds none unless the end of its line, or the next deal's count, follows its last card.
    """
    cdef Batches *batches = walk.batches
    cdef const uint8_t *at = end_of_deals(walk, batches.deals)
    cdef const uint8_t *end = walk.text.end
    cdef const uint8_t *after
    cdef Gap gap = read_gap(at, end, walk.text.skips), following
    cdef Form form = PAIRS  # of the last deck, which the next is presumed to share
    while gap.deck != NULL and not batches.doubts:
        following.deck = NULL
        if form != PAIRS and batches.deals >= batches.trusted:
            after = take_alike(walk, form, at, gap)
            if after != at:
                at, gap = after, read_gap(after, end, walk.text.skips)
                continue
            following = gap_after(walk, at, gap, deck_width(batches, form, gap.suits))
        if following.deck != NULL:
            after = gap.deck + deck_width(batches, form, gap.suits)
            add_ending_at(walk, form, gap.suits, gap.deck, after)
        else:
            after = take_unusual(walk, at, gap, &following)
            if after == NULL:
                return
            form = form_of(batches, gap.suits, after - gap.deck)
        batches.lines += gap.lines
        at, gap = after, following


cdef inline void add_ending_at(
    Walk *walk, Form form, int suits, const uint8_t *deck, const uint8_t *end
) noexcept nogil:
    walk.ends[walk.batches.deals] = end - walk.text.start
    add_deal(walk.batches, form, suits, deck)


cdef inline Form form_of(const Batches *batches, int suits, Py_ssize_t width) noexcept nogil:
    """The form in which a deck of that width would wait."""
    if width == deck_width(batches, SPACED_TEXT, suits):
        return SPACED_TEXT
    return JOINED_TEXT if width == deck_width(batches, JOINED_TEXT, suits) else PAIRS


cdef inline Gap gap_after(const Walk *walk, const uint8_t *at, Gap gap, int width) noexcept nogil:
    """The gap after this one's deck, if that deck looks to have that width."""
    if walk.text.end - gap.deck >= width + OVERREAD and gap.deck + width - at <= LONGEST_DEAL:
        if gap.deck[width - 1] >= b"A" and IS_BLANK[gap.deck[width]]:
            return read_gap(gap.deck + width, walk.text.end, walk.text.skips)
    return no_gap()


cdef inline const uint8_t *take_unusual(
    Walk *walk, const uint8_t *at, Gap gap, Gap *following
) noexcept nogil:
    """Adds one deal in any spelling, and reads the gap after it. Returns its end, or NULL."""
    cdef Batches *batches = walk.batches
    cdef const uint8_t *end = walk.text.end
    cdef const uint8_t *stop = at + min(end - at, LONGEST_DEAL)
    cdef int size = batches.ranks * gap.suits
    cdef Form form = PAIRS
    cdef uint8_t *cards = spare_pairs(batches, gap.suits)
    if stop <= gap.deck:
        return NULL
    cdef Squeezed deck = squeeze(gap.deck, stop, end, size, cards, &batches.rare_separators)
    if deck.end == NULL or deck.cards != size:
        form, cards = CODES, spare_deck(batches, gap.suits)
        deck.end = tokenise(gap.deck, stop, gap.suits, batches.ranks, cards)
        if deck.end == NULL:
            return NULL
        deck.lines = count_lines(gap.deck, deck.end)
    if not separator_width(deck.end, end):
        return NULL
    following[0] = read_gap(deck.end, end, walk.text.skips)
    if following.deck == NULL and deck.end[0] not in b"\r\n":
        return NULL
    add_ending_at(walk, form, gap.suits, cards, deck.end)
    batches.lines += deck.lines
    return deck.end


cdef inline const uint8_t *take_alike(
    Walk *walk, Form form, const uint8_t *at, Gap gap
) noexcept nogil:
    """Adds deals for as long as this gap recurs, with any count, where each should end."""
    cdef Batches *batches = walk.batches
    cdef const uint8_t *end = walk.text.end
    cdef Py_ssize_t gap_size = gap.deck - at, count_at = gap.count - at, first = batches.deals
    cdef Py_ssize_t suit_width = deck_width(batches, form, 1) + 1, stride
    cdef size_t suits = gap.suits, following, streak = 0
    if gap_size > 8 or end - at < OVERREAD:
        return at
    cdef Pattern alike = pattern_of(at, gap_size)
    (<uint8_t *>&alike.bits)[count_at] = 0
    while not batches.doubts:
        stride = gap_size + suit_width * suits - 1
        if end - at < stride + OVERREAD or not starts_gap(at + stride, alike, gap_size):
            break
        following = at[stride + count_at] - ord("0")
        if not 1 <= following <= SUITS:
            break
        prefetch(at, PREFETCH)
        prefetch(at, PREFETCH + CACHE_LINE)
        add_ending_at(walk, form, suits, at + gap_size, at + stride)
        streak = (streak + 1) * (following == suits)
        at, suits = at + stride, following
        if streak == STREAK:
            at = take_run(walk, form, suits, at, gap_size)
    batches.lines += (batches.deals - first) * gap.lines
    return at


cdef inline const uint8_t *take_run(
    Walk *walk, Form form, int suits, const uint8_t *at, int gap_size
) noexcept nogil:
    """Adds deals for as long as the very same gap recurs at a fixed stride.

        |\\n 4 \\n . . . . deck . . . .|\\n 4 \\n . . . . deck . . . .|\\n 4 \\n
        at                            at + stride

    No address then depends on a byte that was read, so the CPU need not wait for any.
    """
    cdef Batches *batches = walk.batches
    cdef int stride = gap_size + deck_width(batches, form, suits), count, room, i
    cdef Pattern same = pattern_of(at, gap_size)
    cdef uint32_t offset
    cdef uint32_t *ends
    while not batches.doubts:
        room = min(room_for(batches, form, suits), (walk.text.end - at - OVERREAD) // stride)
        count = 0
        while count < room and starts_gap(at + (count + 1) * stride, same, gap_size):
            count += 1
        ends, offset = walk.ends + batches.deals, at - walk.text.start
        for i in range(count):
            ends[i] = offset + (i + 1) * stride
        add_run(batches, form, suits, at + gap_size, stride, count)
        at += count * stride
        if count < room or not count:
            break
    return at


cdef inline Pattern pattern_of(const uint8_t *at, int size) noexcept nogil:
    cdef Pattern pattern = Pattern(eight_bytes(at), 0)
    memset(&pattern.bits, 0xFF, size)
    return pattern


cdef inline bint starts_gap(const uint8_t *at, Pattern gap, int size) noexcept nogil:
    """Whether such a gap lies there, with a digit after it, which shows its count to be no card."""
    return not (eight_bytes(at) ^ gap.word) & gap.bits and is_digit(at[size])


cdef inline uint64_t eight_bytes(const uint8_t *at) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, at, 8)
    return word
