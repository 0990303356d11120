# The lock-step kernel: plays LANES games at once, one in each lane.
#
# A head is a suit's next wanted card, and docs/architecture.md says when one comes up.
# For one game, the kernel does this:
#
#     waste_top = -1
#     while deck:
#         index = min(map(deck.index, heads), key=when_it_comes_up)
#         if it never comes up: return lost
#         heads[suit] = the card after deck.pop(index)
#         waste_top = index - 1
#
# Lanes cannot branch, so a game that is over only clears its `playing` mask.

from .cards cimport SUITS, Rules, likely
from .decks cimport DECK_ROWS, IS_CARD, NEXT_RANK
from .lanes cimport *  # no-cython-lint


cdef enum:
    NOWHERE = 0xFF  # -1: the index of a head that is not in the deck
    NEXT_PASS = 64  # a head's key is its index, plus this if it waits for the next pass
    INDEX_BITS = NEXT_PASS - 1
    # One step is a chain of results that wait for each other. Two sets of games, taking
    # turns, give the CPU something to do meanwhile.
    SETS = 2

cdef struct Games:
    lanes number[4]  # of the deal, a byte in each row
    lanes placed, passes
    lanes waste_top  # its index in the deck
    lanes head[SUITS]
    lanes head_index[SUITS]
    lanes deck[DECK_ROWS]  # the cards that remain, in their order
    mask playing

cdef struct Choice:
    lanes index  # of the head that is played
    lanes successor  # the next card of its suit


cdef inline void begin(Games *games, int size) noexcept nogil:
    """Sets up the games whose decks are in place."""
    cdef lanes found[SUITS]  # each ace's index plus one, so that 0 stands for none
    cdef int i, suit
    for suit in range(SUITS):
        found[suit] = splat(0)
    for i in range(size):
        for suit in range(SUITS):
            found[suit] = note_if(games.deck[i], splat(IS_CARD + suit), i, found[suit])
    for suit in range(SUITS):
        games.head[suit] = splat(IS_CARD + suit)
        games.head_index[suit] = found[suit] - splat(1)
    games.waste_top = splat(NOWHERE)
    games.placed = splat(0)
    games.passes = splat(1)


cdef inline lanes note_if(lanes card, lanes wanted, int index, lanes found) noexcept nogil:
    return fill(eq(card, wanted), splat_index(index + 1), found)


cdef inline lanes key_of(lanes index, lanes in_this_pass, lanes in_next_pass) noexcept nogil:
    """When a head comes up: the lower its key the sooner, and NOWHERE for never.

    Each condition is 0xFF where it holds.
    """
    return index | ((splat(NEXT_PASS) | ~in_next_pass) & ~in_this_pass)


cdef inline lanes key_in_pairs(lanes index, lanes waste_top) noexcept nogil:
    """This pass shows the top of the waste and every second card after it; the next, the odd."""
    return key_of(index, even(index - waste_top), ~even(index))


cdef inline lanes key_in_any_draw(lanes index, lanes waste_top, int draw) noexcept nogil:
    cdef mask in_this_pass = is_multiple(index - waste_top, draw) & ~gt(waste_top, index)
    return key_of(index, spread(in_this_pass), spread(is_multiple(index + splat(1), draw)))


cdef inline mask is_multiple(lanes number, int draw) noexcept nogil:
    """For numbers below 64. The product is the fraction of number / draw, in 256ths."""
    cdef int one_part = 255 // draw + 1
    cdef lanes fraction = times(number, one_part)
    return eq(least(fraction, splat(one_part - 1)), fraction)


cdef inline lanes first_key(const Games *games, int remaining, int draw) noexcept nogil:
    cdef lanes furthest = games.head_index[0], key
    cdef int suit
    for suit in range(1, SUITS):
        furthest = most(furthest, games.head_index[suit])
    key = furthest | spread(gt(splat_index(remaining - 1), furthest))  # each pass shows the last
    if likely(draw == 2):
        for suit in range(SUITS):
            key = least(key, key_in_pairs(games.head_index[suit], games.waste_top))
    else:
        for suit in range(SUITS):
            key = least(key, key_in_any_draw(games.head_index[suit], games.waste_top, draw))
    return key


cdef inline Choice choose(Games *games, int remaining, Rules rules, bint counting) noexcept nogil:
    """Finds the head that comes up first, and ends the games in which none does in time."""
    cdef lanes key = first_key(games, remaining, rules.draw), card = games.head[0]
    cdef Choice choice
    cdef int suit
    games.playing &= gt(key, splat(NOWHERE))
    if counting:
        games.passes = plus_one_if(games.playing & gt(key, splat(INDEX_BITS)), games.passes)
        games.playing &= ~gt(games.passes, splat(rules.passes))
        games.placed = plus_one_if(games.playing, games.placed)
    choice.index = key & splat(INDEX_BITS)
    for suit in range(1, SUITS):
        card = pick(eq(games.head_index[suit], choice.index), games.head[suit], card)
    choice.successor = card + splat(NEXT_RANK)
    return choice


cdef inline lanes take_out(lanes *deck, int remaining, Choice choice) noexcept nogil:
    """Closes the gap that the played card leaves. The same sweep finds its successor's index."""
    cdef lanes found = splat(0), card
    cdef int i
    for i in range(remaining - 1):
        card = deck[i] = pick(gt(splat_index(i + 1), choice.index), deck[i + 1], deck[i])
        found = note_if(card, choice.successor, i, found)
    return found - splat(1)


cdef inline void move_heads(Games *games, Choice choice, lanes successor_index) noexcept nogil:
    """The successor becomes its suit's head, and the heads past the gap move down by one."""
    cdef lanes index
    cdef mask was_played
    cdef int suit
    for suit in range(SUITS):
        index = games.head_index[suit]
        was_played = eq(index, choice.index)
        games.head[suit] = pick(was_played, choice.successor, games.head[suit])
        index = minus_one_if(gt(index, choice.index), index)
        games.head_index[suit] = pick(was_played, successor_index, index)
    games.waste_top = choice.index - splat(1)


cdef inline void play_down(
    Games *sets, int start, int stop, Rules rules, bint counting
) noexcept nogil:
    """Plays SETS sets of games from `start` cards down to `stop`.

    Cards placed and passes are kept only if `counting`, which a limit on passes needs.
    """
    cdef int remaining, s
    for remaining in range(start, stop, -1):
        for s in range(SETS):
            choice = choose(&sets[s], remaining, rules, counting)
            move_heads(&sets[s], choice, take_out(sets[s].deck, remaining, choice))
