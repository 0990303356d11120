# Rounds: most games end early, and their lanes would idle until the last one did.
#
# So games stop when the cards left are a multiple of ROUND. Those still going are
# packed into that stop's pool, whatever size they began with, and go on when it
# holds enough to fill every lane again.
#
#     40 cards --> pool of 26 --> pool of 13 --> won
#     30 cards ------^  20 cards --^  10 cards --^

from libc.stdint cimport uint8_t, uint64_t

from .cards cimport MOST_CARDS, NO_LIMIT, Rules
from .kernel cimport SETS, Games, play_down
from .lanes cimport *  # no-cython-lint


cdef enum:
    ROUND = 13
    SHORTEST_ROUND = 3  # a nearer stop would drop too few games to pay for the packing
    STOPS = (MOST_CARDS - SHORTEST_ROUND) // ROUND
    LOAD = SETS * LANES  # the games that are played together
    STATE_ROWS = 15  # in `Games`, before the deck
    POOL_WIDTH = 2 * LOAD + LANES

cdef struct Pool:
    int filled
    uint8_t rows[STATE_ROWS + STOPS * ROUND][POOL_WIDTH]  # the rows of `Games`, but wider

cdef struct Rounds:
    Rules rules
    Pool pools[STOPS]
    # The outcomes, by deal number. `won` starts as zeros. The others are NULL if not wanted.
    uint8_t *won
    uint8_t *placed
    uint8_t *passes


cdef inline void open_rounds(Rounds *rounds, Rules rules) noexcept nogil:
    cdef int stop
    rounds.rules = rules
    for stop in range(STOPS):
        rounds.pools[stop].filled = 0
    rounds.won = rounds.placed = rounds.passes = NULL


cdef inline void play(Rounds *rounds, Games *sets, int remaining) noexcept nogil:
    """Plays a load of games for one round, and then each pool that this fills."""
    cdef int stop = play_round(rounds, sets, remaining)
    while stop and rounds.pools[stop // ROUND - 1].filled >= LOAD:
        take_from_pool(&rounds.pools[stop // ROUND - 1], sets, stop)
        stop = play_round(rounds, sets, stop)


cdef inline void play_the_rest(Rounds *rounds) noexcept nogil:
    cdef Games sets[SETS]
    cdef int stop
    for stop in range(STOPS, 0, -1):
        if rounds.pools[stop - 1].filled:
            take_from_pool(&rounds.pools[stop - 1], sets, stop * ROUND)
            play(rounds, sets, stop * ROUND)


cdef inline int play_round(Rounds *rounds, Games *sets, int remaining) noexcept nogil:
    """Returns the cards left at the stop."""
    cdef int s, stop = max(remaining - SHORTEST_ROUND, 0) // ROUND * ROUND
    cdef uint64_t began[SETS]
    cdef uint64_t going
    cdef bint counting = rounds.placed != NULL or rounds.rules.passes < NO_LIMIT
    for s in range(SETS):
        began[s] = bits(sets[s].playing)
    play_down(sets, remaining, stop, rounds.rules, counting)
    for s in range(SETS):
        going = bits(sets[s].playing)
        if rounds.placed != NULL:
            record(rounds, &sets[s], began[s] & ~going, False)
        if stop:
            add_to_pool(&rounds.pools[stop // ROUND - 1], &sets[s], going, stop)
        else:
            record(rounds, &sets[s], going, True)
    return stop


cdef inline void record(
    Rounds *rounds, const Games *games, uint64_t ended, bint won
) noexcept nogil:
    cdef const uint8_t *number = <uint8_t *>games.number
    cdef uint8_t placed
    cdef size_t deal
    cdef int lane, byte, passes
    while ended:
        lane = lowest_bit(ended)
        ended &= ended - 1
        deal = 0
        for byte in range(4):
            deal |= <size_t>number[byte * LANES + lane] << 8 * byte
        rounds.won[deal] = won
        if rounds.placed != NULL:
            placed = rounds.placed[deal] = (<uint8_t *>&games.placed)[lane]
            # A lost game that placed any card ends with one more, fruitless, pass.
            passes = (<uint8_t *>&games.passes)[lane] + ((placed > 0) & (not won))
            rounds.passes[deal] = min(passes, rounds.rules.passes)


cdef inline void add_to_pool(
    Pool *pool, const Games *games, uint64_t going, int remaining
) noexcept nogil:
    pack(going, <lanes *>games, STATE_ROWS + remaining, &pool.rows[0][pool.filled], POOL_WIDTH)
    pool.filled += count_bits(going)


cdef inline void take_from_pool(Pool *pool, Games *sets, int remaining) noexcept nogil:
    cdef int s, row, taken
    for s in range(SETS):
        taken = min(pool.filled, LANES)
        pool.filled -= taken
        for row in range(STATE_ROWS + remaining):
            (<lanes *>&sets[s])[row] = load(&pool.rows[row][pool.filled])
        sets[s].playing = first_lanes(taken)
