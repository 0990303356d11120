# The functions of ../interface.py that use no vectors. Every compiled backend shares them.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport getenv
from libc.string cimport memcpy, memset

from .buffers cimport Span, span_of, unfilled
from .cards cimport MOST_CARDS, SUITS, Rules, checked_ranks, is_whole, rules_of
from .separators cimport is_white_space
from .shuffle cimport SUIT_COPY, shuffle_one, state_of
from .single cimport LONGEST_TEXT, PILE, play_piles, read_cards, read_text
from .spell cimport (
    SPILL,
    Four,
    Names,
    get_answer,
    name_cards,
    put_deal,
    put_number,
    put_small_number,
    put_verdict,
    put_verdicts,
    spell_fours,
    width_of_verdict,
)
from .tokeniser cimport prepare_tokeniser

from ..results import Decks, Histogram, Outcome


cdef enum:
    BINS = 64  # as in Histogram

cdef extern from "host.h":
    const char *BUILT_BY
    bint RUNS_AVX2, RUNS_AVX512
    long read_start(const char *path, char *to, size_t most) nogil

compiler = BUILT_BY.decode()
runs = {"avx512": RUNS_AVX512, "avx2": RUNS_AVX2, "baseline": True}  # on this machine
prepare_tokeniser()

cdef Four FOURS[16]
spell_fours(FOURS)


def forced_backend():
    """Through os.environ, this would take as long as playing a deal."""
    cdef const char *name = getenv("FASTSOLITARIO_BACKEND")
    return None if name == NULL else name.decode("UTF-8", "replace")


def read_file(bytes path, Py_ssize_t size):
    cdef bytes data = unfilled(max(size, 2))  # Python shares shorter ones
    cdef const char *name = path
    cdef char *start = data
    cdef long got
    with nogil:
        got = read_start(name, start, size + 1)  # bytes have room for a NUL after their last
        start[size] = 0
    return data if got == size > 1 else None


def play_one(deal, rules=None):
    cdef Rules settled = rules_of(rules)
    cdef uint8_t deck[PILE]
    cdef const uint8_t *text
    cdef int size = read_cards(deal, settled.ranks, deck)
    size *= is_whole(deck, size // settled.ranks, settled.ranks)
    if not size and type(deal) in (str, bytes, bytearray) and len(deal) <= LONGEST_TEXT:
        encoded = (<str>deal).encode("UTF-8", "surrogatepass") if type(deal) is str else bytes(deal)
        text = <bytes>encoded
        size = read_text(text, text + len(<bytes>encoded), settled.ranks, deck)
    if not size:
        return None
    game = play_piles(deck, size, settled)
    return tuple.__new__(Outcome, (game.placed == size, game.placed, game.passes))


def pack_rows(list rows, int ranks):
    cdef bytes counts = unfilled(len(rows))
    cdef bytes memory = unfilled(MOST_CARDS * len(counts))
    cdef uint8_t *suits = counts
    cdef uint8_t *cards = memory
    cdef Py_ssize_t deals = 0, size = 0
    checked_ranks(ranks)
    for row in rows[:len(counts)]:
        suits[deals] = read_cards(row, ranks, cards + size) // ranks
        if not suits[deals]:
            break
        size += ranks * suits[deals]
        deals += 1
    return Decks(memoryview(memory)[:size], counts[:deals], ranks)


def spell_verdicts(bytes won):
    """The text is measured first, since to cut it to size would be a copy that holds the GIL."""
    cdef const uint8_t *verdicts = won
    cdef Py_ssize_t deal, deals = len(won), size = 0
    with nogil:
        for deal in range(deals):
            size += width_of_verdict(verdicts[deal]) + 1
    cdef bytes text = unfilled(size)
    cdef char *out = text
    with nogil:
        put_verdicts(out, verdicts, deals, FOURS)
    return text


def spell_details(outcomes, uint64_t first, bytes ending):
    cdef const uint8_t *won = outcomes.won
    cdef const uint8_t *suits = outcomes.suits
    cdef const uint8_t *placed = outcomes.placed
    cdef const uint8_t *passes = outcomes.passes
    cdef const char *tail = ending
    cdef Py_ssize_t deal, deals = len(outcomes.passes), tail_size = len(ending)
    cdef bytes cells = outcomes.kept.cells, sizes = outcomes.kept.sizes
    cdef const char *kept = cells
    cdef const uint32_t *size_of = <const uint32_t *><const char *>sizes
    cdef Py_ssize_t size, left = len(cells), with_cells = len(sizes) // sizeof(uint32_t)
    cdef bytes memory = unfilled((36 + tail_size) * deals + left + SPILL)
    cdef char *start = memory
    cdef char *out = start
    with nogil:
        for deal in range(deals):
            out = put_number(out, first + deal)
            if suits[deal]:
                out = put_small_number(out, suits[deal])
                out[0] = b","
                out = put_verdict(out + 1, won[deal])
                out = put_small_number(put_small_number(out, placed[deal]), passes[deal])
            else:
                memcpy(out, b",,ERROR,,", 9)
                out += 9
            if deal < with_cells:
                size = min(<Py_ssize_t>size_of[deal], left)
                memcpy(out, kept, size)
                out, kept, left = out + size, kept + size, left - size
            memcpy(out, tail, tail_size)
            out += tail_size
    return start[:out - start]


def spell_deals(decks):
    view = memoryview(decks.cards)
    cdef Span cards = span_of(view)
    cdef const uint8_t *suits = decks.suits
    cdef Py_ssize_t deal, deals = len(decks.suits)
    cdef int ranks = check_bounds(cards, suits, deals, decks.ranks)
    cdef bytes memory = unfilled(5 * view.nbytes + 2 * deals + SPILL)
    cdef Names names
    cdef char *start = memory
    cdef char *out = start
    with nogil:
        name_cards(&names, ranks)
        for deal in range(deals):
            if suits[deal]:
                out = put_deal(out, cards.start, suits[deal], ranks, &names)
            cards.start += ranks * suits[deal]
    return start[:out - start]


cdef int check_bounds(Span cards, const uint8_t *suits, Py_ssize_t deals, int ranks) except -1:
    """A wrong card or count would lead out of the tables. Returns the ranks."""
    cdef Py_ssize_t i, size = 0
    cdef uint8_t top_card = 0, top_count = 0
    with nogil:
        for i in range(deals):
            size += ranks * suits[i]
            top_count = max(top_count, suits[i])
        for i in range(cards.end - cards.start):
            top_card = max(top_card, cards.start[i])
    if size > cards.end - cards.start or top_card >= SUITS * ranks or top_count > SUITS:
        raise ValueError("these are not the card codes of deals")
    return checked_ranks(ranks)


def read_answers(text):
    view = memoryview(text)
    cdef Span words = span_of(view)
    cdef bytes memory = unfilled(view.nbytes // 2 + 1)
    cdef uint8_t *answers = memory
    cdef Py_ssize_t count = 0
    with nogil:
        while words.start < words.end:
            if is_white_space(words.start[0]):
                words.start += 1
            else:
                words.start = get_answer(words.start, words.end, answers + count)
                count += 1
    return answers[:count]


def shuffle(uint64_t seed, uint64_t first, Py_ssize_t count, int fewest, int most, int ranks=10):
    cdef bytes counts = unfilled(count)
    cdef bytes memory = unfilled(checked_ranks(ranks) * most * count + SUIT_COPY)
    cdef uint8_t *suits = counts
    cdef uint8_t *cards = memory
    cdef Py_ssize_t i, size = 0
    with nogil:
        for i in range(count):
            suits[i] = shuffle_one(state_of(seed, first + i), fewest, most, ranks, cards + size)
            size += ranks * suits[i]
    return Decks(memoryview(memory)[:size], counts, ranks)


def select(decks, bytes won, bint wanted):
    view = memoryview(decks.cards)
    cdef const uint8_t *cards = span_of(view).start
    cdef const uint8_t *suits = decks.suits
    cdef const uint8_t *verdicts = won
    cdef Py_ssize_t deal, deals = min(len(won), len(decks.suits)), kept = 0, size = 0
    cdef int ranks = check_bounds(span_of(view), suits, deals, decks.ranks)
    cdef bytes memory = unfilled(deals + view.nbytes)
    cdef uint8_t *kept_suits = memory
    cdef uint8_t *kept_cards = kept_suits + deals
    with nogil:
        for deal in range(deals):
            if verdicts[deal] == wanted:
                memcpy(kept_cards + size, cards, ranks * suits[deal])
                size += ranks * suits[deal]
                kept_suits[kept] = suits[deal]
                kept += 1
            cards += ranks * suits[deal]
    return Decks(kept_cards[:size], kept_suits[:kept], ranks)


def tally(outcomes):
    cdef const uint8_t *suits = outcomes.suits
    cdef const uint8_t *placed = outcomes.placed
    cdef const uint8_t *passes = outcomes.passes
    cdef Py_ssize_t deal, deals = len(outcomes.passes)
    cdef uint64_t counts[SUITS][2][BINS]
    memset(counts, 0, sizeof(counts))
    with nogil:
        for deal in range(deals):
            if suits[deal]:
                counts[suits[deal] - 1][0][placed[deal]] += 1
                counts[suits[deal] - 1][1][passes[deal]] += 1
    return Histogram((<char *>counts)[:sizeof(counts)])
