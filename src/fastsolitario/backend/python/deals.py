"""Reads one deal, and says what is wrong with it. `../native/slowly.pxd` is its twin."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import QUOTED_BYTES
from ...game.cards import SUIT_COUNTS, SUITS, Pack
from ...text.kinds import LONGEST_FOUND, Kind
from ...text.notation import CTRL_Z, LINE_END, LONGEST_DEAL, blanked
from ...text.places import Cause, Ending
from .tokens import Token, Tokens, TooSoon, is_suit

LONGEST_CARDS = 500  # bytes: less than a sector of a disk, so a zeroed one is never one bad deal
MOST_EXTRA_CARDS = 4
HIGHEST_VALUE = 13  # in any pack

_END_OF_CELL = re.compile(rb" *+0*+ *+\x1a? *+")


class Bad(Exception):
    """The deal or the row has this fault, at that offset."""

    def __init__(
        self, offset: int, kind: Kind, found: bytes = b"", count: int = 0, expected: int = 0
    ) -> None:
        self.offset = offset
        self.cause = Cause(kind, found[:LONGEST_FOUND], count, expected)


class Deal(NamedTuple):
    """A legal deal: its card codes, and its last token."""

    deck: bytes
    last: Token


def read_deal(tokens: Tokens, count: Token, pack: Pack, two_lines: bool) -> Deal:
    """Reads the deal that starts with this token. Raises `Bad` or `TooSoon`.

    It stands only if its line ends after its last card, or a suit count or a 0 follows that.
    """
    if not count.is_known:
        raise TooSoon
    if 1 <= count.number <= HIGHEST_VALUE and (end := tokens.end_of_card(count)):
        raise Bad(count.start, Kind.NO_COUNT, tokens.text[count.start : end])
    if not count.is_count:
        raise Bad(count.start, Kind.BAD_COUNT, count.word)
    size = pack.ranks * count.number
    deal = _Deck(tokens, count, count.start, size, pack, two_lines).read()
    if tokens.at(deal.last.stop).lines:
        return deal
    extra = tokens.known_after(deal.last)
    if not extra.word or tokens.starts_deal(extra):
        return deal
    if end := tokens.end_of_card(extra):
        raise Bad(extra.start, Kind.EXTRA_CARD, tokens.text[extra.start : end], size, size)
    raise Bad(extra.start, Kind.EXTRA_TEXT, extra.word, size, size)


def end_of_bad_deal(tokens: Tokens, count: Token, pack: Pack, two_lines: bool) -> int | None:
    """Returns where a bad deal that starts a line ends, if it can be passed. May raise `TooSoon`.

    Its suit count must be sound, and its cards must keep to one line: the count's own, or with
    `two_lines` the next. That line must not look like more than one deal's, or like a part of the
    next deal. If it was torn, the line after it fails in its turn, so no more is looked at.
    """
    if not count.is_count or tokens.end_of_card(count):
        return None
    start = count.stop
    if two_lines:
        line_end = LINE_END.search(tokens.text, start, tokens.at(start).start)
        if line_end is None:
            return None
        start = line_end.end()
    elif not tokens.starts_deal(count):
        return None
    line_end = LINE_END.search(tokens.text, start, tokens.end)
    stop = line_end.start() if line_end else tokens.end
    if stop - start > LONGEST_CARDS or (line_end is None and tokens.ending == Ending.END):
        return None
    if line_end is None:
        raise TooSoon
    line = tokens.up_to(stop)
    if two_lines and _holds_a_count(line, start, pack):
        return None

    cards = 0
    end = count.stop
    token = line.at(start)
    while token.word:
        card_end = line.end_of_card(token)
        cards += card_end is not None
        end = card_end or token.stop
        token = line.at(end)
    return end if cards <= pack.ranks * count.number + MOST_EXTRA_CARDS else None


def _holds_a_count(line: Tokens, start: int, pack: Pack) -> bool:
    """Whether a line that should hold cards is a lone number, or starts with a legal deal."""
    first = line.at(start)
    if first.word.isdigit() and not line.at(first.stop).word:
        return True
    if not first.is_count:
        return False
    try:
        _Deck(line, first, start, pack.ranks * first.number, pack).read()
    except Bad:
        return False
    return True


def read_cell(cell: bytes, pack: Pack) -> Deal:
    """Reads a text that should be one deal, whose suit count and final 0 are optional."""
    cell = cell.removesuffix(CTRL_Z)
    tokens = Tokens(cell, blanked(cell), len(cell), Ending.END)
    first = tokens.at(0)
    if not first.word:
        raise Bad(0, Kind.EMPTY_CELL)
    if first.word.isdigit() and tokens.at(first.stop).word[:1].isdigit():
        if first.is_zero:
            raise Bad(first.start, Kind.ONLY_ZERO)
        if not first.is_count:
            raise Bad(first.start, Kind.BAD_COUNT, first.word)
        before, suits = first, first.number
    else:
        cards = sum(word[:1].isdigit() for word in tokens.plain.split(b" "))
        before = Token(0, b"")
        suits = min(max((cards + pack.ranks // 2) // pack.ranks, 1), max(SUIT_COUNTS))
    size = pack.ranks * suits
    deal = _Deck(tokens, before, first.start, size, pack).read()
    if not _END_OF_CELL.fullmatch(tokens.plain, deal.last.stop):
        raise Bad(tokens.at(deal.last.stop).start, Kind.MORE_IN_CELL, b"", size, size)
    return deal


class _Deck:
    """Reads the `size` cards that follow a token, for a deal that began at `start`.

    two_lines: whether whatever starts the line after that token is a card's value.
    """

    def __init__(
        self,
        tokens: Tokens,
        token: Token,
        start: int,
        size: int,
        pack: Pack,
        two_lines: bool = False,
    ) -> None:
        self._tokens = tokens
        self._token = token
        self._start = start
        self._size = size
        self._pack = pack
        self._two_lines = two_lines
        self._cards: list[int] = []
        self._offsets: list[int] = []  # of their values

    def read(self) -> Deal:
        try:
            while len(self._cards) < self._size:
                self._read_card()
        except Bad:
            self._check_cards()  # a repeated card that came sooner is the first fault
            raise
        self._check_cards()
        return Deal(bytes(self._cards), self._token)

    def _read_card(self) -> None:
        value = self._step(2 if self._two_lines and not self._cards else 1)
        if value.number not in self._pack.values or value.letters[:1] in (b".", b"\0"):
            raise self._bad(value.start, Kind.BAD_VALUE, value.word)
        suit = value if value.letters else self._step(1)
        letter = value.letters or suit.word
        if not is_suit(letter):
            raise self._bad(suit.start, Kind.BAD_SUIT, suit.word)
        ace = self._pack.aces[SUITS.encode().index(letter.upper())]
        self._cards.append(ace + self._pack.values.index(value.number))
        self._offsets.append(value.start)

    def _step(self, lines: int) -> Token:
        """Moves to the next token. After so many line ends, that may start another deal."""
        token = self._token = self._tokens.known_after(self._token)
        is_at_cut = not token.word and self._tokens.ending == Ending.CUT
        if token.lines >= lines and (is_at_cut or self._tokens.starts_deal(token)):
            raise self._bad(self._start, Kind.NEXT_DEAL)
        if is_at_cut:
            raise TooSoon
        # A long token is wrong whatever follows, and has a better message of its own.
        if token.stop - self._start > LONGEST_DEAL and len(token.word.lstrip(b"0")) <= QUOTED_BYTES:
            raise self._bad(self._start, Kind.LONG_DEAL)
        if not token.word:
            raise self._bad(self._start, Kind.CUT_SHORT)
        return token

    def _check_cards(self) -> None:
        if misfit := find_misfit(self._cards, self._size, self._pack):
            raise self._bad(self._offsets[misfit.place], misfit.kind, misfit.found)

    def _bad(self, offset: int, kind: Kind, found: bytes = b"") -> Bad:
        return Bad(offset, kind, found, len(self._cards), self._size)


class Misfit(NamedTuple):
    """A card that a deal cannot hold: its place among the cards, and what a `Cause` says of it."""

    place: int
    kind: Kind
    found: bytes


def find_misfit(cards: Sequence[int], size: int, pack: Pack) -> Misfit | None:
    """Returns the first misfit in a deal of `size` cards, of which these may be only the first."""
    suits: list[int] = []
    for place, card in enumerate(cards):
        if card >= pack.size:
            return Misfit(place, Kind.BAD_CODE, bytes([card]))
        if card in cards[:place]:
            return Misfit(place, Kind.REPEATED, bytes([card, *_missing(cards, size, pack)]))
        if card // pack.ranks not in suits:
            if len(suits) * pack.ranks == size:
                return Misfit(place, Kind.OTHER_SUIT, bytes([card, *suits]))
            suits.append(card // pack.ranks)
    return None


def _missing(cards: Sequence[int], size: int, pack: Pack) -> list[int]:
    """The cards that a deal lacks, which can be told if it has all its cards and suits."""
    suits = {card // pack.ranks for card in cards}
    if len(cards) != size or len(suits) * pack.ranks != size or max(cards) >= pack.size:
        return []
    return [card for card in range(pack.size) if card // pack.ranks in suits and card not in cards]
