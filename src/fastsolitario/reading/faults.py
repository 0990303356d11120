"""Reads one deal slowly, to say what is wrong with it.

Backends only stop at what they cannot take. The message is worded afterwards,
from text that does not depend on how the input was cut.
"""

import re
from collections.abc import Sequence
from functools import cache

from ..errors import QUOTED_BYTES, counted, quote
from ..game.cards import SUIT_COUNTS, SUITS, VALUES, Pack
from ..text.notation import CTRL_Z, LONGEST_DEAL, Bytes
from ..text.signatures import format_of
from . import hints
from .tokens import ANY_VALUE, LINE_END, SUIT, Fault, ForeignFile, Tokens

DIGITS = b"0123456789"
MOST_NAMED = 3  # of the cards that are missing

_PLAIN_CARD = re.compile(rb"\d++ [OCEB]")
_USUAL_START = re.compile(rb"[\r\n]*+[1-4](?:[\r\n]| \d++ )")

# A number alone on a line, a suit count on the next, and the start of a card.
_CASE_COUNT = rb"\s*+(\d++)[ \t]*+[\r\n]\s*+[1-4][ \t]*+[\r\n]\s*+\d\Z"


def read_deal(text: Bytes, ended: bool, pack: Pack, first: bool = False) -> tuple[bytes, int]:
    """Returns the cards of the deal that starts the text, and where it ends.

    With no cards, it is the final 0 that ends there; or, at offset 0, the input. Raises `Fault`
    for a bad deal, and `Incomplete` if the text is too short to tell.
    first: whether this is the input's first deal, for which there are more hints.
    """
    try:
        return _read_deal(Tokens(text, ended), pack, first)
    except Fault as fault:
        if lacks_count(text, ended):
            fault.reason += "; the suit count before the cards is missing"
        elif first and (cases := re.match(_CASE_COUNT, bytes(text[: fault.offset + 1]))):
            hunch = "this line looks like a number of cases, which this format lacks: remove it"
            if _number(cases[1]) in SUIT_COUNTS:
                hunch += ", unless it is a suit count whose cards are missing"
            raise Fault(cases.start(1), f"expected a deal, found a number; {hunch}") from None
        raise


def starts_legal_deal(text: Bytes, ended: bool, pack: Pack) -> bool:
    """Whether a legal deal comes first. Raises `Incomplete` if the text is too short to tell."""
    try:
        cards, _ = read_deal(text, ended, pack)
    except Fault:
        return False
    return bool(cards)


def lacks_count(text: Bytes, ended: bool) -> bool:
    """Whether the text starts with a card. It does not wait for another line to tell."""
    if _USUAL_START.match(text):
        return False
    tokens = Tokens(text, ended)
    card = tokens.next_between_deals()
    if _number(card) in VALUES[13] and not LINE_END.match(text, tokens.stop):
        suit = tokens.next()
        if not suit[:1].isdigit():  # "1 2O" is a count and a card, not 12O
            card += suit
    return bool(re.fullmatch(rb"0*" + ANY_VALUE + SUIT, card))


def _read_deal(tokens: Tokens, pack: Pack, first: bool) -> tuple[bytes, int]:
    token = tokens.next_between_deals()
    count_at = tokens.start
    if tokens.stop > LONGEST_DEAL and not token:
        found = "more than 64 KiB of blank space and comments"
        raise Fault(0, f"expected a deal or the final 0, found {found}")
    _check_span(tokens, token, count_at)
    if not token:
        return b"", 0
    zeros = token.partition(CTRL_Z)[0]
    if _number(zeros) == 0:
        return b"", count_at + len(zeros)
    suits = _number(token)
    if suits not in SUIT_COUNTS:
        hint = hints.about_the_file(token) if first else ""
        hint = hint or hints.about_a_number(token)
        kind = ForeignFile if first and format_of(token) else Fault
        raise kind(count_at, f"expected a suit count from 1 to 4, found {quote(token)}{hint}")
    return _Deck(tokens, count_at, suits, pack).read(), tokens.stop


class _Deck:
    """The cards of one deal, as they are read. Its suit count is at `count_at`."""

    def __init__(self, tokens: Tokens, count_at: int, suits: int, pack: Pack) -> None:
        self._tokens = tokens
        self._count_at = count_at
        self._suits = suits
        self._pack = pack
        self._size = pack.ranks * suits
        self._cards: list[int] = []
        self._plain = b""  # the text of the first of them, which are spelled as usual
        self._plain_at = 0
        self._offsets: list[int] = []  # of the values of the others

    def read(self) -> bytes:
        """Returns the card codes, or raises the first fault."""
        self._read_plain_cards()
        try:
            while len(self._cards) < self._size:
                self._read_card()
        except Fault:
            self._check_cards()  # a repeated card that came sooner is the first fault
            raise
        self._check_cards()
        return bytes(self._cards)

    def _read_plain_cards(self) -> None:
        """Takes in one step the first cards that are spelled as usual, so that a fault is cheap."""
        self._plain_at = self._tokens.stop
        self._plain = self._tokens.skip_over(_run_of_cards(self._pack, self._size))
        codes = _codes_of(self._pack)
        self._cards = [codes[name] for name in _PLAIN_CARD.findall(self._plain)]

    def _offset_of(self, index: int) -> int:
        """Where the value of a card that has been read lies."""
        plain = [self._plain_at + card.start() for card in _PLAIN_CARD.finditer(self._plain)]
        return (plain + self._offsets)[index]

    def _check_cards(self) -> None:
        if misfit := find_misfit(self._cards, self._suits, self._pack):
            index, reason = misfit
            raise Fault(self._offset_of(index), reason)

    def _read_card(self) -> None:
        pack = self._pack
        token = self._next_token()
        value_at = self._tokens.start
        letter = token.lstrip(DIGITS)
        value = _number(token.removesuffix(letter))
        if value not in pack.values or letter.startswith((b".", b"\0")):
            hint = hints.about_a_number(token) or hints.about_a_value(value, self._progress())
            reason = f"expected a card value ({pack.values_in_words}), found {quote(token)}"
            raise Fault(value_at, reason + hint)
        if not letter:
            token = letter = self._next_token()
        suit = SUITS.encode().find(letter.upper()) if len(letter) == 1 else -1
        if suit < 0:
            reason = f"expected a suit (O, C, E or B), found {quote(token)}"
            raise Fault(self._tokens.start, reason + hints.about_a_suit(letter, self._progress()))
        self._cards.append(pack.ranks * suit + pack.values.index(value))
        self._offsets.append(value_at)

    def _next_token(self) -> bytes:
        token = self._tokens.next()
        _check_span(self._tokens, token, self._count_at)
        if not token:
            found = f"the end of the input after {len(self._cards)}"
            reason = f"expected {self._size} cards, found {found}"
            raise Fault(self._count_at, reason + self._other_pack())
        return token

    def _progress(self) -> str:
        progress = f"the deal has only {len(self._cards)} of its {self._size} cards"
        return progress + self._other_pack()

    def _other_pack(self) -> str:
        """A hint, if the cards so far would be a whole deal of a smaller pack."""
        return hints.OTHER_PACK if len(self._cards) / self._suits in VALUES else ""


@cache
def _run_of_cards(pack: Pack, most: int) -> re.Pattern[bytes]:
    values = "|".join(map(str, pack.values)).encode()
    return re.compile(rb"(?: ++(?:%s) [OCEB](?= )){0,%d}" % (values, most))


@cache
def _codes_of(pack: Pack) -> dict[bytes, int]:
    return {name.encode(): code for name, code in pack.codes.items()}


def find_misfit(cards: Sequence[int], suits: int, pack: Pack) -> tuple[int, str] | None:
    """Returns the index of the first card that a deal of `suits` suits cannot hold, and why.

    `cards` may be only the start of the deal.
    """
    different = set(cards)
    if len(different) == len(cards) and len({card // pack.ranks for card in different}) <= suits:
        return None
    seen: set[int] = set()
    letters: list[str] = []
    for index, card in enumerate(cards):
        if card in seen:
            reason = f"expected each card once, found {pack.names[card]} twice"
            return index, reason + _missing(cards, suits, pack)
        seen.add(card)
        letter = SUITS[card // pack.ranks]
        if letter not in letters:
            if len(letters) == suits:
                expected = f"only {counted(suits, 'suit')} ({', '.join(letters)})"
                return index, f"expected {expected}, found {pack.names[card]}, of another suit"
            letters.append(letter)
    return None


def _missing(cards: Sequence[int], suits: int, pack: Pack) -> str:
    """The end of a message that names the cards that a deal lacks, if that can be told."""
    held = {card // pack.ranks for card in cards}
    if len(cards) != pack.ranks * suits or len(held) != suits:
        return ""
    lacking = sorted(set(range(pack.size)).difference(cards))
    missing = [pack.names[card] for card in lacking if card // pack.ranks in held]
    named = ", ".join(missing[:MOST_NAMED])
    if len(missing) > MOST_NAMED:
        named += f" and {len(missing) - MOST_NAMED} more"
    return f"; {named} {'is' if len(missing) == 1 else 'are'} missing"


def _check_span(tokens: Tokens, token: bytes, count_at: int) -> None:
    # A long token is wrong whatever follows, and has a better message of its own.
    if tokens.stop > LONGEST_DEAL and len(token.lstrip(b"0")) <= QUOTED_BYTES:
        raise Fault(count_at, "expected a deal of at most 64 KiB, found a longer one")


def _number(token: bytes) -> int:
    """The token's value, or -1 if it is no number that this format has a use for."""
    digits = token.lstrip(b"0")
    return int(digits or b"0") if token.isdigit() and len(digits) <= 2 else -1
