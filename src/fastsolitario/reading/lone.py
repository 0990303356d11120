"""Slowly reads a text that is one deal alone, such as a table's cell, and words its faults."""

from ..game.cards import SUIT_COUNTS, Pack
from ..text.notation import CTRL_Z, LONGEST_DEAL, Bytes, blanked
from .faults import lacks_count, read_deal
from .tokens import Fault, Incomplete

_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)


def read_lone_deal(text: bytes, pack: Pack) -> bytes:
    """Returns the card codes of a deal whose suit count and final 0 are optional.

    Raises `Fault` if the text is anything but one legal deal.
    """
    plain = blanked(text.removesuffix(CTRL_Z))
    count = _missing_count(plain, pack)
    whole = count + plain
    try:
        deck, end = read_deal(whole, True, pack)
        if not deck:
            raise Fault(0, "expected a deal, found 0")
        rest = whole[end:]
        if rest.strip().removesuffix(CTRL_Z).strip().strip(b"0"):
            reason = f"expected one deal, found more after {len(deck)} cards"
            raise Fault(len(whole) - len(rest.lstrip()), reason)
    except Fault as fault:
        raise Fault(max(fault.offset - len(count), 0), fault.reason) from None
    return deck


def _missing_count(plain: bytes, pack: Pack) -> bytes:
    """The suit count that best fits the number of cards, or nothing if the text has its own."""
    words = plain.split(maxsplit=2)
    if len(words) > 1 and words[0].isdigit() and words[1][:1].isdigit():
        return b""
    cards = (b" " + plain).translate(_DIGITS_TO_ZERO).count(b" 0")  # the words that start with one
    return b"%d " % min(max(round(cards / pack.ranks), 1), len(SUIT_COUNTS))


def find_lone_deal(text: Bytes, ended: bool, pack: Pack) -> bytes | None:
    """Returns the card codes if a whole input is one deal that lacks its suit count."""
    if len(text) > LONGEST_DEAL or not lacks_count(text, ended):
        return None
    if not ended:
        raise Incomplete
    try:
        return read_lone_deal(bytes(text), pack)
    except Fault:
        if len(bytes(text).strip().splitlines()) == 1:
            raise
        return None  # it may be many deals that all lack their counts
