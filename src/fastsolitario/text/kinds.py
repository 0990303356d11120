"""The kinds of fault that backends find, and that `wording.py` puts into words."""

from enum import IntEnum

LONGEST_FOUND = 64  # bytes of a token that a fault keeps


class Kind(IntEnum):
    """What is wrong. Beside each is what a `Cause` of that kind has `found`, if anything."""

    BAD_COUNT = 1  # the token
    NO_COUNT = 2  # the card that stands in its place
    BAD_VALUE = 3  # the token
    BAD_SUIT = 4  # the token
    REPEATED = 5  # the card's code, and those of the missing cards if they can be told
    OTHER_SUIT = 6  # the card's code, and the deal's suits in the order in which they came
    BAD_CODE = 7  # the code
    CUT_SHORT = 8
    NEXT_DEAL = 9
    LONG_DEAL = 10
    EXTRA_CARD = 11  # the card
    EXTRA_TEXT = 12  # the token
    ONLY_ZERO = 13
    MORE_IN_CELL = 14
    EMPTY_CELL = 15
    EXTRA_CELL = 16
    MISSING_CELL = 17
    SAME_HEADER = 18
    OTHER_HEADER = 19
    STRAY_QUOTE = 20
    OPEN_QUOTE = 21
    LONG_QUOTE = 22
    LONG_ROW = 23
    LONG_BLANK = 24
    NOT_CANONICAL = 25  # the byte; `expected` is the one that should be there, or 0 for a count
    SURPLUS = 26  # the byte that follows a canonical text
