# Reads one deal a token at a time, and has the last word on it: the quick readers only say yes.
# It is the twin of ../python/deals.py, whose docstrings state the rules.

from libc.stdint cimport uint8_t, uint64_t

from .blocks cimport *  # no-cython-lint
from .buffers cimport Span
from .cards cimport SUITS, USUAL_RANKS, value_of
from .gaps cimport CTRL_Z, skip_zeros
from .notes cimport is_suit
from .separators cimport (
    NO_BREAK_SECOND,
    back_over_separators,
    is_digit,
    next_line_end,
    separator_width,
)
from .tokeniser cimport rank_of


cdef enum:
    WINDOW = 3 * LONGEST_DEAL  # bytes from a deal's start that are looked at
    LONGEST_QUOTE = 20  # bytes of a token that a message shows
    LONGEST_CARDS = 500  # bytes in a bad deal's line of cards
    MOST_EXTRA_CARDS = 4
    NO_NUMBER = -1

cdef enum Answer:
    NO
    YES
    TOO_SOON

cdef struct Tokens:  # steps through a text, whose latest token lies from `start` to `stop`
    const uint8_t *start
    const uint8_t *stop
    const uint8_t *end
    Py_ssize_t lines  # line ends just before that token
    Ending ending


cdef inline Tokens tokens_from(
    const uint8_t *at, const uint8_t *end, Ending ending
) noexcept nogil:
    if end - at >= WINDOW:
        return Tokens(at, at, at + WINDOW, 0, END)
    return Tokens(at, at, end, 0, ending)


cdef inline bint advance(Tokens *tokens) noexcept nogil:
    """Moves to the next token, which is empty at the end. Returns whether it is known in full."""
    cdef const uint8_t *at = tokens.stop
    cdef int width = separator_width(at, tokens.end)
    tokens.lines = 0
    while width:
        if at[0] == b"\r" or (at[0] == b"\n" and (at == tokens.stop or at[-1] != b"\r")):
            tokens.lines += 1
        at += width
        width = separator_width(at, tokens.end)
    tokens.start = at
    while at < tokens.end:
        if separator_width(at, tokens.end) and not continues_character(tokens.start, at):
            break
        at += 1
    tokens.stop = at
    return at < tokens.end or tokens.ending != OPEN


cdef inline bint continues_character(const uint8_t *start, const uint8_t *at) noexcept nogil:
    """Whether a byte that is a no-break space in Latin-1 is here part of a letter in UTF-8."""
    if at[0] != NO_BREAK_SECOND or at == start:
        return False
    if 0xC3 <= at[-1] <= 0xF4:
        return True
    return at - start > 1 and 0x80 <= at[-1] <= 0xBF and 0xE0 <= at[-2] <= 0xF4


cdef inline const uint8_t *after_digits(const Tokens *tokens) noexcept nogil:
    cdef const uint8_t *at = tokens.start
    while at < tokens.stop and is_digit(at[0]):
        at += 1
    return at


cdef inline int leading_number(const Tokens *tokens) noexcept nogil:
    """The value of the digits that the token starts with, if it is below 100."""
    cdef const uint8_t *stop = after_digits(tokens)
    cdef const uint8_t *at = skip_zeros(tokens.start, stop)
    cdef int value = 0
    if stop == tokens.start or stop - at > 2:
        return NO_NUMBER
    while at < stop:
        value = 10 * value + at[0] - ord("0")
        at += 1
    return value


cdef inline bint is_number(const Tokens *tokens) noexcept nogil:
    return tokens.start < tokens.stop == after_digits(tokens)


cdef inline bint is_count(const Tokens *tokens) noexcept nogil:
    return is_number(tokens) and 1 <= leading_number(tokens) <= SUITS


cdef inline bint is_zero(const Tokens *tokens) noexcept nogil:
    cdef const uint8_t *after = skip_zeros(tokens.start, tokens.stop)
    return after > tokens.start and (after == tokens.stop or after[0] == CTRL_Z)


cdef inline bint is_lone_suit(const uint8_t *at, const uint8_t *stop) noexcept nogil:
    return stop - at == 1 and is_suit(at[0])


cdef inline Answer starts_deal(Tokens tokens) noexcept nogil:
    """Whether the token is a suit count or a final 0, and not a card's value."""
    cdef bint is_final = is_zero(&tokens)
    if not (is_final or is_count(&tokens)):
        return NO
    cdef bint is_known = advance(&tokens)
    if is_final and tokens.lines:
        return YES
    if is_known:
        return NO if is_lone_suit(tokens.start, tokens.stop) else YES
    if tokens.start < tokens.stop and is_digit(tokens.start[0]):
        return YES
    return TOO_SOON


cdef inline Answer find_card(Tokens *tokens) noexcept nogil:
    """Whether a number and a suit start at the token, on one line. If so, it moves to the suit."""
    cdef Tokens next = tokens[0]
    cdef const uint8_t *letter = after_digits(tokens)
    if letter == tokens.start:
        return NO
    if letter < tokens.stop:
        return YES if is_lone_suit(letter, tokens.stop) else NO
    cdef bint is_known = advance(&next)
    if next.lines:
        return NO
    if not is_known:
        return TOO_SOON
    if not is_lone_suit(next.start, next.stop):
        return NO
    tokens[0] = next
    return YES


cdef inline Answer stands(Tokens tokens) noexcept nogil:
    """Whether the deal whose last token this is has nothing more of its own on that line."""
    cdef bint is_known = advance(&tokens)
    if tokens.lines:
        return YES
    if not is_known:
        return TOO_SOON
    return YES if tokens.start == tokens.stop else starts_deal(tokens)


cdef inline Kind read_deal(
    const Text *text, const uint8_t *at, bint starts_line, Finding *deal
) noexcept nogil:
    """Reads the deal whose first token is at `at`. If the text goes on, so does a bad one's end."""
    cdef Tokens tokens = tokens_from(at, text.end, text.ending)
    deal.count = deal.expected = 0
    if not advance(&tokens):
        return note(deal, UNFINISHED, at, at)
    cdef Tokens count = tokens
    if read_count(count, deal) != LEGAL:
        return deal.kind
    deal.expected = text.ranks * leading_number(&count)
    if read_deck(&tokens, at, text, deal) == LEGAL:
        read_line_end(tokens, deal)
    if deal.kind > LEGAL and text.goes_on and starts_line:
        if find_end_of_bad_deal(count, text, deal) == TOO_SOON:
            note(deal, UNFINISHED, at, at)
    return deal.kind


cdef inline Kind read_count(Tokens tokens, Finding *deal) noexcept nogil:
    cdef Tokens card = tokens
    cdef Answer is_card = find_card(&card) if 1 <= leading_number(&tokens) <= 13 else NO
    if is_card == TOO_SOON:
        return note(deal, UNFINISHED, tokens.start, tokens.start)
    if is_card == YES:
        return note(deal, NO_COUNT, tokens.start, card.stop)
    return note(deal, LEGAL if is_count(&tokens) else BAD_COUNT, tokens.start, tokens.stop)


cdef inline Kind read_deck(
    Tokens *tokens, const uint8_t *start, const Text *text, Finding *deal
) noexcept nogil:
    """Reads the cards that `deal` expects, after the token. The deal began at `start`."""
    cdef const uint8_t *values[MOST_CARDS]
    note(deal, LEGAL, start, start)
    while deal.count < deal.expected:
        values[deal.count] = tokens.stop + 1
        if not read_plain_card(tokens, start, text.ranks, &deal.deck[deal.count]):
            if read_card(tokens, start, text, deal, &values[deal.count]) != LEGAL:
                break
        deal.count += 1
    cdef Kind misfit = find_misfit(deal, text.ranks)
    if misfit != LEGAL and deal.kind != UNFINISHED:  # it came before any other fault
        return note(deal, misfit, values[deal.misfit], values[deal.misfit])
    if deal.kind == LEGAL:
        deal.end = tokens.stop
    return deal.kind


cdef inline bint read_plain_card(
    Tokens *tokens, const uint8_t *start, int ranks, uint8_t *card
) noexcept nogil:
    """Takes a legal card that is spelled as usual, between two spaces. It is only for speed."""
    cdef const uint8_t *at = tokens.stop
    if tokens.end - at < 6 or at - start > LONGEST_DEAL - 5:
        return False
    cdef int is_long = is_digit(at[2])
    cdef int value = at[1 + is_long] - ord("0") + 10 * is_long
    cdef const uint8_t *letter = at + 3 + is_long
    cdef int rank = value - 1 - 2 * (is_long & (ranks == USUAL_RANKS))
    cdef bint is_card = (at[0] == b" ") & (letter[-1] == b" ") & (letter[1] == b" ")
    is_card &= is_digit(at[1]) & (at[1] == b"1" or not is_long) & is_suit(letter[0])
    if not (is_card and 0 <= rank < ranks and value_of(rank, ranks) == value):
        return False
    card[0] = ranks * suit_named(letter[0]) + rank
    tokens.start, tokens.stop = letter, letter + 1
    return True


cdef inline int suit_named(uint8_t letter) noexcept nogil:
    letter |= 0x20
    return (letter == b"c") + 2 * (letter == b"e") + 3 * (letter == b"b")


cdef inline Kind read_card(
    Tokens *tokens, const uint8_t *start, const Text *text, Finding *deal, const uint8_t **value
) noexcept nogil:
    # In a layout of two lines, whatever starts the line after the count is a card's value.
    if step_in_deal(tokens, start, 1 + (text.two_lines and not deal.count), deal) != LEGAL:
        return deal.kind
    value[0] = tokens.start
    cdef const uint8_t *letter = after_digits(tokens)
    cdef int rank = rank_of(leading_number(tokens), text.ranks)
    if rank < 0 or (letter < tokens.stop and letter[0] in b".\0"):
        return note(deal, BAD_VALUE, tokens.start, tokens.stop)
    if letter == tokens.stop:
        if step_in_deal(tokens, start, 1, deal) != LEGAL:
            return deal.kind
        letter = tokens.start
    if not is_lone_suit(letter, tokens.stop):
        return note(deal, BAD_SUIT, tokens.start, tokens.stop)
    deal.deck[deal.count] = text.ranks * suit_named(letter[0]) + rank
    return LEGAL


cdef inline Kind step_in_deal(
    Tokens *tokens, const uint8_t *start, int lines, Finding *deal
) noexcept nogil:
    """Moves to a deal's next token. After so many line ends, that may start another deal."""
    if not advance(tokens):
        return note(deal, UNFINISHED, start, start)
    cdef bint is_at_end = tokens.start == tokens.stop
    cdef Answer is_next = NO
    if is_at_end and tokens.ending == CUT:
        is_next = YES if tokens.lines >= lines else TOO_SOON
    elif tokens.lines >= lines:
        is_next = starts_deal(tokens[0])
    if is_next != NO:
        return note(deal, NEXT_DEAL if is_next == YES else UNFINISHED, start, start)
    if tokens.stop - start > LONGEST_DEAL:
        if tokens.stop - skip_zeros(tokens.start, tokens.stop) <= LONGEST_QUOTE:
            return note(deal, LONG_DEAL, start, start)
    return note(deal, CUT_SHORT, start, start) if is_at_end else LEGAL


cdef inline Kind find_misfit(Finding *deal, int ranks) noexcept nogil:
    """Finds the first of the cards so far that is repeated, or of one suit too many."""
    cdef uint64_t seen = 0, card, suit_cards, whole_suit = (1 << ranks) - 1
    cdef int i, suits = 0
    for i in range(deal.count):
        deal.misfit = i
        if deal.deck[i] >= SUITS * ranks:
            return BAD_CODE
        card = <uint64_t>1 << deal.deck[i]
        if seen & card:
            return REPEATED
        suit_cards = whole_suit << ranks * suit_of(deal.deck[i], ranks)
        suits += not seen & suit_cards
        if suits * ranks > deal.expected:
            return OTHER_SUIT
        seen |= card
    return LEGAL


cdef inline int suit_of(int card, int ranks) noexcept nogil:
    """This is quicker than a division."""
    return (card >= ranks) + (card >= 2 * ranks) + (card >= 3 * ranks)


cdef inline void read_line_end(Tokens tokens, Finding *deal) noexcept nogil:
    """Records a fault unless the deal that ends with this token stands."""
    cdef Answer answer = stands(tokens)
    if answer == YES:
        return
    advance(&tokens)
    cdef Tokens card = tokens
    if answer == NO:
        answer = find_card(&card)
    if answer == TOO_SOON:
        note(deal, UNFINISHED, tokens.start, tokens.start)
    else:
        note(deal, EXTRA_CARD if answer == YES else EXTRA_TEXT, tokens.start, card.stop)


cdef inline Answer find_end_of_bad_deal(
    Tokens count, const Text *text, Finding *deal
) noexcept nogil:
    """Sets where a bad deal ends, if it keeps to its line or two. Returns whether it does."""
    cdef const uint8_t *start = count.stop
    cdef Tokens next = count
    cdef Answer is_sound
    if text.two_lines:
        advance(&next)
        if not next.lines:
            return NO
        start = next_line_end(start, count.end) + 1
        start += start < count.end and start[-1] == b"\r" and start[0] == b"\n"
    else:
        is_sound = starts_deal(count)
        if is_sound != YES:
            return is_sound
    cdef const uint8_t *limit = start + min(count.end - start, LONGEST_CARDS + 1)
    cdef const uint8_t *stop = next_line_end(start, limit)
    if stop - start > LONGEST_CARDS:
        return NO
    if stop == count.end:
        return NO if count.ending == END else TOO_SOON
    if text.two_lines and holds_a_count(Span(start, stop), text):
        return NO
    deal.end = end_of_cards(Span(start, stop), count.stop, deal.expected + MOST_EXTRA_CARDS)
    return NO if deal.end == NULL else YES


cdef inline const uint8_t *end_of_cards(Span line, const uint8_t *end, int most) noexcept nogil:
    """Returns the end of the line's last token, or else `end`; NULL if it has over `most` cards."""
    cdef int i, letters = 0, cards = 0
    cdef uint8_t all_bits = 0
    for i in range(line.end - line.start):
        letters += line.start[i] >= b"A"
        all_bits |= line.start[i]
    if letters <= most and all_bits < 0x80:  # as nearly always, which spares a look at each token
        line.end = back_over_separators(line.start, line.end)
        return end if line.end == line.start else line.end
    cdef Tokens tokens = tokens_from(line.start, line.end, END)
    while advance(&tokens) and tokens.start < tokens.stop:
        cards += find_card(&tokens) == YES
        end = tokens.stop
    return end if cards <= most else NULL


cdef inline bint holds_a_count(Span line, const Text *text) noexcept nogil:
    """Whether a line that should hold cards is a lone number, or starts with a legal deal."""
    cdef Tokens tokens = tokens_from(line.start, line.end, END)
    cdef Finding other
    advance(&tokens)
    cdef Tokens next = tokens
    advance(&next)
    if is_number(&tokens) and next.start == next.stop:
        return True
    if not is_count(&tokens):
        return False
    other.count, other.expected = 0, text.ranks * leading_number(&tokens)
    return read_deck(&tokens, line.start, text, &other) == LEGAL


cdef inline Kind read_cell(Span cell, int ranks, Finding *deal) noexcept nogil:
    """Reads a text that should be one deal, whose suit count and final 0 are optional."""
    if cell.start < cell.end and cell.end[-1] == CTRL_Z:
        cell.end -= 1
    cdef Text text = Text(cell.start, cell.end, END, False, False, False, 0, ranks)
    cdef Tokens tokens = Tokens(cell.start, cell.start, cell.end, 0, END)
    cdef Tokens first = tokens, second
    deal.count = deal.expected = 0
    advance(&first)
    if first.start == first.stop:
        return note(deal, EMPTY_CELL, cell.start, cell.start)
    second = first
    advance(&second)
    if is_number(&first) and second.start < second.stop and is_digit(second.start[0]):
        if is_zero(&first):
            return note(deal, ONLY_ZERO, first.start, first.start)
        if not is_count(&first):
            return note(deal, BAD_COUNT, first.start, first.stop)
        tokens, deal.expected = first, ranks * leading_number(&first)
    else:
        deal.expected = ranks * likeliest_count(first, ranks)
    if read_deck(&tokens, first.start, &text, deal) != LEGAL:
        return deal.kind

    advance(&tokens)
    cdef const uint8_t *rest = tokens.start
    cdef const uint8_t *after = skip_zeros(tokens.start, tokens.stop)
    if after == tokens.stop:
        advance(&tokens)
        after = tokens.start
    if tokens.stop - after == 1 and after[0] == CTRL_Z:
        advance(&tokens)
    return LEGAL if tokens.start == tokens.stop else note(deal, MORE_IN_CELL, rest, rest)


cdef inline int likeliest_count(Tokens tokens, int ranks) noexcept nogil:
    """The suit count that best fits the tokens that start with a digit, from this one on."""
    cdef int cards = 0
    while tokens.start < tokens.stop and cards < SUITS * ranks:
        cards += is_digit(tokens.start[0])
        advance(&tokens)
    return max((cards + ranks // 2) // ranks, 1)
