"""Goes through a block of text from deal to deal. `../native/walk.pxd` is its twin."""

import re
from array import array
from collections.abc import Iterator
from functools import cache
from operator import add

from ...game.cards import SUIT_COUNTS, SUITS, Pack, pack_of
from ...text.notation import LINE_END, LONGEST_DEAL, blanked
from ...text.places import Extent, Fault, extent_of
from ..blocks import Skips, Text
from ..results import Scan, Stop
from .deals import Bad, end_of_bad_deal, read_deal
from .tokens import WINDOW, Token, Tokens, TooSoon

_SHORT_GAP = re.compile(rb" {1,80}+")
_LONG_VALUES = {b"10": b"w", b"11": b"x", b"12": b"y", b"13": b"z"}  # as one byte each


def scan_text(block: Text, pack: Pack) -> tuple[Scan, list[bytes]]:
    """Returns how far it could read, and a deck for each deal, which is empty for a bad one."""
    text = bytes(block.text)
    whole = Tokens(text, blanked(text), len(text), block.ending)
    decks: list[bytes] = []
    ends = array("I")
    places = Places(text)
    faults: list[Fault] = []

    def stop_for(why: Stop, fault: Fault | None = None) -> tuple[Scan, list[bytes]]:
        extent = extent_of(text[: ends[-1] if ends else 0], len(decks))
        return Scan(extent, faults, why, fault, ends.tobytes()), decks

    while True:
        count = _find_count(whole, ends[-1] if ends else 0, block)
        if count is None:
            return stop_for(Stop.GAP)
        if plain := list(_plain_deals(whole, count.start, pack)):
            decks += [deck for deck, _ in plain]
            ends.extend(end for _, end in plain)
            continue
        tokens = whole.up_to(count.start + WINDOW)
        if tokens is not whole:
            count = tokens.at(count.start)._replace(lines=count.lines)
        try:
            try:
                deal = read_deal(tokens, count, pack, block.two_lines)
                deck, end = deal.deck, deal.last.stop
            except Bad as bad:
                fault = places.fault(len(decks), count.start, bad)
                may_pass = block.goes_on and count.lines
                passed = end_of_bad_deal(tokens, count, pack, block.two_lines) if may_pass else None
                if passed is None:
                    return stop_for(Stop.FAULT, fault)
                faults.append(fault)
                deck, end = b"", passed
        except TooSoon:
            return stop_for(Stop.UNFINISHED)
        decks.append(deck)
        ends.append(end)


class Places:
    """Gives faults their lines and columns, in the order of their deals."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._before = Extent()

    def fault(self, deal: int, start: int, bad: Bad, kept: bytes = b"") -> Fault:
        """Returns the fault of the deal or the row that starts at that offset."""
        self._before = self._before.then(extent_of(self._text[self._before.size : start]))
        place = self._before.then(extent_of(self._text[start : bad.offset]))
        return Fault(deal, place.lines, place.last_line, bad.cause, kept)


def _find_count(tokens: Tokens, start: int, block: Text) -> Token | None:
    """Returns a deal's first token, or None if the gap before it is not for a backend to pass."""
    token = tokens.at(start)
    if start == 0 and block.starts_line:
        token = token._replace(lines=1)
    while token.lines and tokens.text[token.start : token.start + 2].rstrip() == b"#":
        line_end = LINE_END.search(tokens.text, token.start)
        if line_end is None or not block.skips & Skips.COMMENTS:
            return None
        token = tokens.at(line_end.start())
    if not token.word or token.is_zero or token.start - start > LONGEST_DEAL:
        return None
    return token


def _plain_deals(tokens: Tokens, at: int, pack: Pack) -> Iterator[tuple[bytes, int]]:
    """Yields the deck and the end of each legal deal that is sure to stand. It is only for speed.

    A deal is sure to stand if its line ends, or another deal follows, just after it.
    """
    pattern = _deal_pattern(pack.ranks)
    deal = pattern.match(tokens.plain, at, at + LONGEST_DEAL)
    while deal and (gap := _SHORT_GAP.match(tokens.plain, deal.end())):
        following = pattern.match(tokens.plain, gap.end(), gap.end() + LONGEST_DEAL)
        deck = deck_of(deal[deal.lastindex or 0], pack)
        if not (pack.is_whole(deck) and (following or LINE_END.search(tokens.text, *gap.span()))):
            return
        yield deck, deal.end()
        deal = following


def read_plain_cell(cell: bytes, pack: Pack) -> bytes | None:
    """Returns the deck of a cell that is just the cards of a legal deal. It is only for speed."""
    plain = b" %s " % blanked(cell)
    if len(cell) > LONGEST_DEAL or not _cards_pattern(pack.ranks).fullmatch(plain):
        return None
    deck = deck_of(plain, pack)
    return deck if pack.is_whole(deck) else None


def deck_of(cards: bytes, pack: Pack) -> bytes:
    """Returns the codes of cards that are known to be well formed, with spaces between them."""
    cards = cards.upper()
    for value, sign in _LONG_VALUES.items():
        cards = cards.replace(value, sign)
    # This leaves two numbers for each card, its rank and its suit's ace, whose sum is its code.
    numbers = cards.translate(_numbers_table(pack.ranks), delete=b" 0")
    return bytes(map(add, numbers[::2], numbers[1::2]))


def _card_pattern(ranks: int) -> bytes:
    values = pack_of(ranks).values
    highest_digit = max(value for value in values if value < 10)
    return rb" ++0*+(?:1[0-%d]|[1-%d]) *+[OCEBoceb]" % (max(values) - 10, highest_digit)


@cache
def _deal_pattern(ranks: int) -> re.Pattern[bytes]:
    """Each suit count is followed by just as many cards as it calls for, in a group."""
    card = _card_pattern(ranks)
    decks = [rb"%d((?:%s){%d})" % (count, card, ranks * count) for count in SUIT_COUNTS]
    return re.compile(rb"0*+(?:%s)(?= )" % b"|".join(decks))


@cache
def _cards_pattern(ranks: int) -> re.Pattern[bytes]:
    return re.compile(rb"(?:%s)+ ++" % _card_pattern(ranks))


@cache
def _numbers_table(ranks: int) -> bytes:
    """Returns a table for `bytes.translate`: a value gives its rank, and a suit its ace's code."""
    pack = pack_of(ranks)
    values = [b"%d" % value for value in pack.values]
    signs = b"".join(_LONG_VALUES.get(value, value) for value in values)
    return bytes.maketrans(signs + SUITS.encode(), bytes([*range(ranks), *pack.aces]))
