"""Reads one deal that a program holds, as text or as cards, and says what is wrong with it."""

import operator
import struct
from collections.abc import Iterable, Mapping, MappingView, Set

from ..aliases import Any, Bytes
from ..errors import InputError
from ..game.cards import SUIT_COUNTS, VALUES, Pack
from ..game.notation import CTRL_Z, LONGEST_DEAL, blanked, measure
from .faults import find_misfit, lacks_count, read_deal
from .hints import OTHER_PACK, OTHER_VALUES
from .tokens import Fault, Incomplete

_LISTERS = ("to_pylist", "to_list", "tolist")
_NULLS = ("NoneType", "NAType", "MaskedConstant")  # by name, so that no library is imported


def as_deck(deal: Any, pack: Pack, number: int = 1) -> bytes:
    """The card codes of one deal, checked. An error calls it deal `number`."""
    if is_text(deal):
        return from_text(encoded(deal), pack, number)
    if hasattr(deal, "columns"):
        raise TypeError("expected one deal, found a frame: take one row of it, or use judge_array")
    return from_cards(in_order(deal), pack, number)


def is_text(deal: object) -> bool:
    """Bytes are text if they hold a letter. A card's code is lower than any."""
    if isinstance(deal, bytes | bytearray):
        return max(deal, default=0) >= ord("A")
    return isinstance(deal, str)


def encoded(text: str | bytes | bytearray) -> bytes:
    return text.encode(errors="surrogatepass") if isinstance(text, str) else bytes(text)


def is_null(value: object) -> bool:
    return type(value).__name__ in _NULLS or (isinstance(value, float) and value != value)


def in_order(items: Any) -> Iterable[Any]:
    """The items of a collection that has an order, as Python's own values where that is quicker."""
    if isinstance(items, Mapping | Set) and not isinstance(items, MappingView):
        raise TypeError(f"expected a sequence, found a {type(items).__name__}, which has no order")
    if isinstance(items, memoryview) and items.shape:  # `tolist` knows only native byte order
        flat = [value for (value,) in struct.iter_unpack(items.format, items.tobytes())]
        for size in items.shape[:0:-1]:
            flat = [flat[at : at + size] for at in range(0, len(flat), size)]
        return flat
    method = next((name for name in _LISTERS if hasattr(items, name)), None)
    return getattr(items, method)() if method else items  # type: ignore[no-any-return]


def from_text(text: bytes, pack: Pack, number: int) -> bytes:
    try:
        return read_lone_deal(text, pack)
    except Fault as fault:
        lines, last_line = measure(text[: fault.offset])
        raise InputError(fault.reason, "<text>", lines + 1, last_line + 1, number) from None


def read_lone_deal(text: bytes, pack: Pack) -> bytes:
    """Reads a deck, whose suit count and final 0 are optional. Raises `Fault`."""
    plain = blanked(text.removesuffix(CTRL_Z))
    words, prefix = plain.split(), b""
    if not (len(words) > 1 and words[0].isdigit() and words[1][:1].isdigit()):
        values = sum(word[:1].isdigit() for word in words)
        prefix = b"%d " % min(max(round(values / pack.ranks), 1), len(SUIT_COUNTS))
    try:
        deck, end = read_deal(prefix + plain, True, pack)
        if not deck:
            raise Fault(0, "expected a deal, found 0")
        rest = (prefix + plain)[end:]
        if rest.strip().removesuffix(CTRL_Z).strip().strip(b"0"):
            reason = f"expected one deal, found more after {len(deck)} cards"
            raise Fault(end + len(rest) - len(rest.lstrip()), reason)
    except Fault as fault:
        raise Fault(max(fault.offset - len(prefix), 0), fault.reason) from None
    return deck


def find_lone_deal(text: Bytes, ended: bool, pack: Pack) -> bytes | None:
    """The deck, if a whole input is one deal that lacks its suit count."""
    if len(text) > LONGEST_DEAL or not lacks_count(text, ended):
        return None
    if not ended:
        raise Incomplete
    try:
        return read_lone_deal(bytes(text), pack)
    except Fault:
        if len(bytes(text).strip().splitlines()) == 1:  # or it is many that lack theirs
            raise
        return None


def from_cards(cards: Iterable[Any], pack: Pack, number: int) -> bytes:
    """Reads card codes or (value, suit) pairs. An error calls them deal `number`."""
    deck = bytes([_code(card, pack, number) for card in cards])
    if pack.is_whole(deck):
        return deck
    if len(deck) in pack.sizes and (misfit := find_misfit(deck, len(deck) // pack.ranks, pack)):
        raise InputError(misfit[1], deal=number)
    sizes = "{}, {}, {} or {}".format(*pack.sizes)
    hint = OTHER_PACK * any(len(deck) / ranks in SUIT_COUNTS for ranks in VALUES)
    raise InputError(f"expected {sizes} cards, found {len(deck)}{hint}", deal=number)


def _code(card: Any, pack: Pack, number: int) -> int:
    if isinstance(card, tuple | list) and len(card) == 2:
        if (code := pack.codes.get(f"{card[0]} {card[1]}".upper())) is not None:
            return code
        expected = f"a value ({pack.values_in_words}) and a suit (O, C, E or B)"
        reason = f"expected {expected}, found {card!r}{OTHER_PACK * (card[0] in OTHER_VALUES)}"
    elif is_null(card):
        reason = "expected a card, found a missing value"
    elif not hasattr(card, "__index__"):
        raise TypeError(f"expected a card code or a (value, suit) pair, found {card!r}")
    elif 0 <= (code := operator.index(card)) < pack.size:
        return code
    else:
        reason = f"expected a card code from 0 to {pack.size - 1}, found {code}"
        reason += OTHER_PACK * (0 <= code < 52)
    raise InputError(reason, deal=number)
