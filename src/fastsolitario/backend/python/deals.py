"""Reads deals from text with regular expressions."""

import re
from functools import cache
from operator import add

from ...game.cards import SUIT_COUNTS, SUITS, pack_of
from ...text.notation import (
    LONGEST_DEAL,
    MOST_TITLES,
    SEPARATOR,
    blanked,
    blanked_with_comments,
    measure,
    starts_with_letter,
)
from ..results import ONE_INPUT, PAST_TITLES, Extent

LONGEST_CELL = 65_000

_COUNT = re.compile(rb" *+\d++ ++\d")  # a number before the first card's value is a suit count
_LONG_VALUES = {b"10": b"w", b"11": b"x", b"12": b"y", b"13": b"z"}  # as one byte each

# These are compiled on first use, since most input needs none of them.
_GAP = rb'[\t-\r ,;"\x80-\xff]'  # a byte that may be part of a separator
_TEN_CARDS = rb"\d%s*+[OCEBoceb](?:%s++\d++%s*+[OCEBoceb]){9}" % (_GAP, _GAP, _GAP)
_BLANK = rb"(?:%s|[\r\n])*+" % SEPARATOR
_FINAL_ZERO = rb"0++(?P<after>(?:%s|[\r\n\x1a])++)" % SEPARATOR
_TEXT_LINE = rb"(?P<line>[\t -\xff]++)(?=[\r\n])%s" % _BLANK


def scan(text: bytes, ranks: int, reach: int = ONE_INPUT) -> tuple[Extent, list[bytes]]:
    """Returns the extent and the decks of the legal deals that the text starts with."""
    pattern = _deal_pattern(ranks)
    table = _numbers_table(ranks)
    is_whole = pack_of(ranks).is_whole
    plain = blanked_with_comments(text, b"\n").upper()
    decks: list[bytes] = []
    joints = []
    at = 0
    while True:
        deal = pattern.match(plain, at)
        joint = None
        if not deal and reach != ONE_INPUT:
            joint = _Joint(text, plain, at, reach, follows_deal=bool(decks))
            deal = pattern.match(plain, joint.end)
        if not deal or deal.end() - at > LONGEST_DEAL:
            break
        cards = deal[deal.lastindex or 0]
        for value, sign in _LONG_VALUES.items():
            cards = cards.replace(value, sign)
        # This leaves two numbers for each card, its rank and its suit's ace, whose sum is its code.
        numbers = cards.translate(table, delete=b" 0")
        deck = bytes(map(add, numbers[::2], numbers[1::2]))
        if not is_whole(deck):
            break
        decks.append(deck)
        if joint:
            joints.append(joint)
        at = deal.end()
    has_comments = b"\n" in plain[:at] or any(joint.has_comments for joint in joints)
    has_titles = any(joint.has_titles for joint in joints)
    return Extent(len(decks), at, *measure(text[:at]), has_comments, has_titles), decks


def read_cell(text: bytes, ranks: int) -> bytes:
    """Returns the deck of a text that is one legal deal, and no cards for any other."""
    if len(text) > LONGEST_CELL:
        return b""
    plain = blanked(text).upper() + b" "
    if not _COUNT.match(plain):
        cards = sum(map(plain.count, SUITS.encode()))
        plain = b"%d %s" % (cards // ranks, plain)
    extent, decks = scan(plain, ranks)
    rest = plain[extent.size :].strip()
    if len(decks) == 1 and not rest.strip(b"0"):
        return decks[0]
    return b""


def may_hold_deal(text: bytes) -> bool:
    """Whether a number and a suit come ten times in a row."""
    return bool(re.search(_TEN_CARDS, text))


class _Joint:
    """What lies between two joined inputs, from `start` on: each final 0, and any titles.

    end: where the next suit count starts, or the end of the text if the parser has to look.
    """

    def __init__(
        self, text: bytes, plain: bytes, start: int, reach: int, follows_deal: bool
    ) -> None:
        self.has_comments = False
        self.has_titles = False
        self._text = text
        self._reach = reach
        blank = re.compile(rb"[ \n]*+").match(plain, start)
        self.end = blank.end() if blank else start
        while zero := re.compile(_FINAL_ZERO).match(text, self.end):
            follows_delimiter = text[start : self.end].rstrip(b' \t"').endswith((b",", b";"))
            may_be_cell = follows_delimiter or not follows_deal
            if may_be_cell and not re.search(rb"[\r\n]", zero["after"]):
                self.end = len(text)
            else:
                self.end = self._after_titles(zero.end())

    def _after_titles(self, at: int) -> int:
        text = self._text
        titles = 0
        while at < len(text) and not text[at : at + 1].isdigit():
            found = re.compile(_TEXT_LINE).match(text, at)
            if not found:
                return len(text)
            if found["line"].startswith(b"#"):
                self.has_comments = True
            else:
                self.has_titles = True
                titles += 1
                is_allowed = self._reach == PAST_TITLES and titles <= MOST_TITLES
                if not (is_allowed and _is_title(found["line"])):
                    return len(text)
            at = found.end()
        return at


def _is_title(line: bytes) -> bool:
    """It leaves out the letters with which UTF-16 and bzip2 begin."""
    if line.startswith((b"\xfe", b"\xff", b"BZh")):
        return False
    return starts_with_letter(line) and not may_hold_deal(line)


@cache
def _deal_pattern(ranks: int) -> re.Pattern[bytes]:
    """Returns the pattern of a deal, whose one matching group holds the cards.

    It matches upper case, with spaces for all separators and LF for each byte of a comment.
    """
    values = pack_of(ranks).values
    highest_digit = max(value for value in values if value < 10)
    value = rb"0*+(?:1[0-%d]|[1-%d])" % (max(values) - 10, highest_digit)
    card = rb" ++%s *+[OCEB]" % value
    # Each suit count is followed by just as many cards as it calls for.
    decks = [rb"%d((?:%s){%d})" % (count, card, ranks * count) for count in SUIT_COUNTS]
    return re.compile(rb"[ \n]*+0*+(?:%s)(?= )" % b"|".join(decks))


@cache
def _numbers_table(ranks: int) -> bytes:
    """Returns a table for `bytes.translate`: a value gives its rank, and a suit its ace's code."""
    pack = pack_of(ranks)
    values = [b"%d" % value for value in pack.values]
    signs = b"".join(_LONG_VALUES.get(value, value) for value in values)
    return bytes.maketrans(signs + SUITS.encode(), bytes([*range(ranks), *pack.aces]))
