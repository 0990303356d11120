"""Reads one deal slowly, to say what is wrong with it.

Backends only stop at what they cannot take. The message is worded afterwards,
from text that does not depend on how the input was cut.
"""

import re
from collections.abc import Sequence

from ..aliases import Bytes
from ..errors import QUOTED_BYTES, counted, quote
from ..game.cards import SUIT_COUNTS, SUITS, VALUES, Pack
from ..game.notation import CTRL_Z, LONGEST_DEAL
from . import hints
from .tokens import ANY_VALUE, LINE_END, Fault, Tokens

DIGITS = b"0123456789"

# A number alone on a line, a suit count on the next, and the start of a card.
_CASE_COUNT = rb"\s*+(\d++)[ \t]*+[\r\n]\s*+[1-4][ \t]*+[\r\n]\s*+\d\Z"


def read_deal(text: Bytes, ended: bool, pack: Pack, first: bool = False) -> tuple[bytes, int]:
    """The cards of the deal that starts the text, and where it ends.

    With no cards, it is the final 0 that ends there; or, at offset 0, the input.
    """
    try:
        return _read_deal(Tokens(text, ended), pack, first)
    except Fault as fault:
        if lacks_count(text, ended):
            fault.reason += "; the suit count before the cards is missing"
        elif first and (cases := re.match(_CASE_COUNT, bytes(text[: fault.offset + 1]))):
            hunch = "this line looks like a number of cases, which this format lacks: remove it"
            raise Fault(cases.start(1), f"expected a deal, found a number; {hunch}") from None
        raise


def lacks_count(text: Bytes, ended: bool) -> bool:
    """Whether the text starts with a card. It does not wait for another line to tell."""
    tokens = Tokens(text, ended)
    card = tokens.next_between_deals()
    if _number(card) in VALUES[13] and not LINE_END.match(text, tokens.stop):
        suit = tokens.next()
        card += b"" if suit[:1].isdigit() else suit  # "1 2O" is a count and a card, not 12O
    return bool(re.fullmatch(rb"0*%s[OCEBoceb]" % ANY_VALUE, card))


def _read_deal(tokens: Tokens, pack: Pack, first: bool) -> tuple[bytes, int]:
    token = tokens.next_between_deals()
    count_at = tokens.start
    if tokens.stop > LONGEST_DEAL and not token:
        raise Fault(
            0, "expected a deal or the final 0, found more than 64 KiB of blank space and comments"
        )
    _check_span(tokens, token, count_at)
    if not token:
        return b"", 0
    zeros = token.partition(CTRL_Z)[0]
    if _number(zeros) == 0:
        return b"", count_at + len(zeros)
    suits = _number(token)
    if suits not in SUIT_COUNTS:
        hint = (first and hints.about_the_file(token)) or hints.about_a_number(token)
        raise Fault(count_at, f"expected a suit count from 1 to 4, found {quote(token)}{hint}")

    cards: list[int] = []
    offsets: list[int] = []
    fault = None
    try:
        while len(cards) < pack.ranks * suits:
            card, offset = _read_card(tokens, count_at, len(cards), suits, pack)
            cards.append(card)
            offsets.append(offset)
    except Fault as error:
        fault = error
    if misfit := find_misfit(cards, suits, pack):
        raise Fault(offsets[misfit[0]], misfit[1])
    if fault:
        raise fault
    return bytes(cards), tokens.stop


def find_misfit(cards: Sequence[int], suits: int, pack: Pack) -> tuple[int, str] | None:
    """The index of the first card that a deal of `suits` suits cannot hold, and why.

    `cards` may be only the start of the deal.
    """
    letters: list[str] = []
    for index, card in enumerate(cards):
        if card in cards[:index]:
            reason = f"expected each card once, found {pack.names[card]} twice"
            return index, reason + _missing(cards, suits, pack)
        letter = SUITS[card // pack.ranks]
        if letter not in letters:
            if len(letters) == suits:
                return index, (
                    f"expected only {counted(suits, 'suit')} ({', '.join(letters)}), "
                    f"found {pack.names[card]}, of another suit"
                )
            letters.append(letter)
    return None


def _missing(cards: Sequence[int], suits: int, pack: Pack) -> str:
    held = {card // pack.ranks for card in cards}
    if len(cards) != pack.ranks * suits or len(held) != suits:
        return ""
    lacking = set(range(pack.size)).difference(cards)
    missing = [pack.names[card] for card in sorted(lacking) if card // pack.ranks in held]
    named = ", ".join(missing[:3]) + (f" and {len(missing) - 3} more" if missing[3:] else "")
    return f"; {named} {'are' if missing[1:] else 'is'} missing"


def _read_card(tokens: Tokens, count_at: int, done: int, suits: int, pack: Pack) -> tuple[int, int]:
    size = pack.ranks * suits
    other = hints.OTHER_PACK if done / suits in VALUES else ""

    def next_token() -> bytes:
        token = tokens.next()
        _check_span(tokens, token, count_at)
        if not token:
            found = f"the end of the input after {done}{other}"
            raise Fault(count_at, f"expected {size} cards, found {found}")
        return token

    token = next_token()
    value_at = tokens.start
    letter = token.lstrip(DIGITS)
    value = _number(token[: len(token) - len(letter)])
    progress = f"the deal has only {done} of its {size} cards{other}"
    if value not in pack.values or letter.startswith((b".", b"\0")):
        hint = hints.about_a_number(token) or hints.about_a_value(value, progress)
        reason = f"expected a card value ({pack.values_in_words}), found {quote(token)}{hint}"
        raise Fault(value_at, reason)
    if not letter:
        token = letter = next_token()
    suit = SUITS.encode().find(letter.upper()) if len(letter) == 1 else -1
    if suit < 0:
        hint = hints.about_a_suit(letter, progress)
        raise Fault(tokens.start, f"expected a suit (O, C, E or B), found {quote(token)}{hint}")
    return pack.ranks * suit + pack.values.index(value), value_at


def _check_span(tokens: Tokens, token: bytes, count_at: int) -> None:
    # A long token is wrong whatever follows, and has a better message of its own.
    if tokens.stop > LONGEST_DEAL and len(token.lstrip(b"0")) <= QUOTED_BYTES:
        raise Fault(count_at, "expected a deal of at most 64 KiB, found a longer one")


def _number(token: bytes) -> int:
    """The token's value, or -1 if it is no number that this format has a use for."""
    digits = token.lstrip(b"0")
    return int(digits or b"0") if token.isdigit() and len(digits) <= 2 else -1
