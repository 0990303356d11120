# The lock-step kernel: plays LANES deals of one size at once, one in each lane.
#
# The cards never change order, and only each suit's next wanted card, its
# head, can be played. So no card is ever turned: each step works out which
# head comes up first, plays it, and finds that suit's next head.
# docs/architecture.md follows a game through these steps.

cdef enum:
    NEXT_PASS = 64  # a key is a head's index, plus this if it waits for the next pass
    NOWHERE = 0xFF  # the index of a card that is not in the deck: -1


cdef inline lanes key_of(lanes index, lanes waste_top, lanes last) noexcept nogil:
    """When a head comes up: the lower the sooner, and negative for never."""
    cdef lanes this_pass = even(index - waste_top) | eq(index, last)
    # A new pass shows the odd indices; `even` sets every bit of the others.
    return index | (~this_pass & (even(index) | splat(NEXT_PASS)))


cdef inline lanes index_of(lanes card, const lanes *deck, int remaining) noexcept nogil:
    cdef lanes found = splat(0), index = splat(NOWHERE)
    cdef int i
    for i in range(remaining - 1, -1, -1):
        found |= eq(deck[i], card)
        index -= found  # a mask is -1: this counts the card and those before it
    return index


cdef inline lanes remove_and_find(
    lanes removed, lanes card, lanes *deck, int remaining
) noexcept nogil:
    """Closes the gap at index `removed`, and in the same sweep does `index_of`."""
    cdef lanes found = splat(0), index = splat(NOWHERE), here, after = deck[remaining]
    cdef int i
    for i in range(remaining - 1, -1, -1):
        here = deck[i]
        deck[i] = pick(gt(removed, INDEX[i]), here, after)
        after = here
        found |= eq(deck[i], card)
        index -= found
    return index


cdef inline lanes successor(lanes card) noexcept nogil:
    """The next card of the same suit; after a king, a code that no card has."""
    return (card + splat(1)) | eq(card, splat(9)) | eq(card, splat(19)) | eq(card, splat(29))


cdef void play_lanes(lanes *deck, int size, lanes *placed, lanes *passes) noexcept nogil:
    """Plays the deals whose i-th cards are in deck[i], using the deck up."""
    cdef lanes head[SUITS]
    cdef lanes index[SUITS]
    cdef lanes played[SUITS]
    cdef lanes key, removed, card, next_index
    cdef lanes waste_top = splat(NOWHERE), playing = splat(0xFF)
    cdef lanes count = splat(0), begun = splat(1)
    cdef int suit, remaining

    for suit in range(SUITS):
        head[suit] = splat(RANKS * suit)
        index[suit] = index_of(head[suit], deck, size)

    for remaining in range(size, 0, -1):
        key = splat(NOWHERE)
        for suit in range(SUITS):
            key = least(key, key_of(index[suit], waste_top, INDEX[remaining - 1]))
        playing &= gt(key, splat(NOWHERE))
        count -= playing
        begun -= playing & gt(key, splat(NEXT_PASS - 1))

        removed = key & splat(NEXT_PASS - 1)
        waste_top = removed - splat(1)
        card = splat(0)
        for suit in range(SUITS):
            played[suit] = eq(index[suit], removed)
            card |= played[suit] & head[suit]
        next_index = remove_and_find(removed, successor(card), deck, remaining - 1)
        for suit in range(SUITS):
            head[suit] -= played[suit]
            index[suit] = pick(played[suit], next_index, index[suit] + gt(index[suit], removed))

    placed[0] = count
    # A lost game that placed any card ends with one more, fruitless, pass.
    passes[0] = begun - (~playing & gt(count, splat(0)))


cdef lanes INDEX[DECK]  # INDEX[i] is i in every lane
for _i in range(DECK):
    INDEX[_i] = splat(_i)
