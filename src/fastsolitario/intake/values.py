"""Reads one deal that a program holds, as text or as cards, and says what is wrong with it."""

import operator
import struct
from collections.abc import Iterable, Mapping, MappingView, Sequence, Set
from typing import Any, TypeGuard

from ..backend.python.deals import Bad, find_misfit, read_cell
from ..backend.python.texts import read_plain_cell
from ..errors import InputError, quote
from ..game.cards import DECK_SIZES, VALUES, Pack, pack_of
from ..text.hints import OTHER_PACK, OTHER_VALUES, about_a_code
from ..text.places import Cause, measure
from ..text.wording import Setting, reason_for

Text = str | bytes | bytearray

_LIST_METHODS = ("to_pylist", "to_list", "tolist")  # of Arrow, of pandas and Polars, and of NumPy
_NULL_TYPES = ("NoneType", "NAType", "MaskedConstant")  # by name, so that no library is imported


def as_deck(deal: object, pack: Pack, number: int = 1) -> bytes:
    """Returns the card codes of one deal, in any form that `play` takes.

    Raises `InputError`, which calls it deal `number`, if it is not legal, and `TypeError` if it is
    no sequence of cards.
    """
    if is_text(deal):
        return _from_text(encoded(deal), pack, number)
    if hasattr(deal, "columns"):
        raise TypeError("expected one deal, found a frame: take one row of it, or use judge_array")
    return _from_cards(in_order(deal), pack, number)


def is_text(deal: object) -> TypeGuard[Text]:
    """Whether a deal is a text. Bytes are one if they hold a letter: every card's code is lower."""
    if isinstance(deal, bytes | bytearray):
        return max(deal, default=0) >= ord("A")
    return isinstance(deal, str)


def is_name(value: object) -> bool:
    """Whether a value is the name of a card in any pack, such as "12 E"."""
    return isinstance(value, str | bytes) and _decoded(value) in pack_of(max(VALUES)).spellings


def encoded(text: Text) -> bytes:
    """Returns a text as UTF-8. A lone surrogate is kept, for a message to point at."""
    if isinstance(text, str):
        return text.encode(errors="surrogatepass")
    return bytes(text)


def is_null(value: object) -> bool:
    """Whether a value is None, NaN, or a library's mark for a missing value."""
    if type(value).__name__ in _NULL_TYPES:
        return True
    return isinstance(value, float) and value != value


def in_order(collection: Any) -> Iterable[object]:
    """Returns the items of any library's collection, as Python's own values where that is quicker.

    Raises `TypeError` for a set or a mapping.
    """
    items: Iterable[object] = collection
    if isinstance(items, Mapping | Set) and not isinstance(items, MappingView):
        raise TypeError(f"expected a sequence, found a {type(items).__name__}, which has no order")
    if isinstance(items, memoryview) and items.shape:
        return _nested_lists(items, items.shape)
    for method in _LIST_METHODS:
        if hasattr(items, method):
            items = getattr(items, method)()
            break
    return items


def _nested_lists(view: memoryview, shape: tuple[int, ...]) -> list[object]:
    """Returns what `view.tolist()` would, but for any byte order."""
    items: list[object] = [value for (value,) in struct.iter_unpack(view.format, view.tobytes())]
    for size in reversed(shape[1:]):
        items = [items[at : at + size] for at in range(0, len(items), size)]
    return items


def _from_text(text: bytes, pack: Pack, number: int) -> bytes:
    """Returns the checked deck that a text spells."""
    try:
        return read_plain_cell(text, pack) or read_cell(text, pack).deck
    except Bad as bad:
        reason = reason_for(bad.cause, Setting(pack.ranks))
        lines, last_line = measure(text[: bad.offset])
        raise InputError(reason, "<text>", lines + 1, last_line + 1, number) from None


def _from_cards(cards: Iterable[object], pack: Pack, number: int) -> bytes:
    """Returns the checked deck that card codes, names or (value, suit) pairs make."""
    deck = bytes([_code_of(card, pack, number) for card in cards])
    if pack.is_whole(deck):
        return deck
    if len(deck) in pack.sizes and (misfit := find_misfit(deck, len(deck), pack)):
        raise InputError(
            reason_for(Cause(misfit.kind, misfit.found), Setting(pack.ranks)), deal=number
        )
    sizes = "{}, {}, {} or {}".format(*pack.sizes)
    reason = f"expected {sizes} cards, found {len(deck)}"
    if len(deck) in DECK_SIZES:
        reason += OTHER_PACK
    raise InputError(reason, deal=number)


def _code_of(card: object, pack: Pack, number: int) -> int:
    """Returns the code of a card of this pack, from its code, its name or a (value, suit) pair."""
    if isinstance(card, str | bytes):
        return _code_of_name(card, pack, number)
    if isinstance(card, tuple | list) and len(card) == 2:
        return _code_of_pair(card, pack, number)
    if is_null(card):
        raise InputError("expected a card, found a missing value", deal=number)
    if not hasattr(card, "__index__"):
        raise TypeError(f"expected a card's code, name or (value, suit) pair, found {card!r}")
    code = operator.index(card)
    if 0 <= code < pack.size:
        return code
    raise InputError(about_a_code(code, pack), deal=number)


def _code_of_name(name: str | bytes, pack: Pack, number: int) -> int:
    code = pack.spellings.get(_decoded(name))
    if code is not None:
        return code
    reason = (
        f"expected a card such as '12 E', with a value ({pack.values_in_words}) and a suit "
        f"(O, C, E or B), found {quote(encoded(name))}"
    )
    if is_name(name):
        reason += OTHER_PACK
    raise InputError(reason, deal=number)


def _decoded(name: str | bytes) -> str:
    return name if isinstance(name, str) else name.decode("latin-1")


def _code_of_pair(pair: Sequence[object], pack: Pack, number: int) -> int:
    value, suit = pair
    code = pack.codes.get(f"{value} {suit}".upper())
    if code is not None:
        return code
    reason = f"expected a value ({pack.values_in_words}) and a suit (O, C, E or B), found {pair!r}"
    if value in OTHER_VALUES:
        reason += OTHER_PACK
    raise InputError(reason, deal=number)
