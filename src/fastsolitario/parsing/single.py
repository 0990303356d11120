"""Reads one deal that a program holds, as text or as cards, and says what is wrong with it."""

from __future__ import annotations

import operator
from array import array
from collections.abc import Iterable, Iterator
from itertools import accumulate

from ..backend.results import Decks
from ..errors import InputError
from ..game.cards import DECK, NAMES, RANKS, SUIT_COUNTS, is_whole
from ..game.notation import CTRL_Z, blanked, measure
from ..hints import TYPE_CHECKING, Any, Bytes, Deal
from .faults import find_misfit, read_deal
from .tokens import Fault

if TYPE_CHECKING:
    from ..backend.interface import Backend

_CODES = {name: code for code, name in enumerate(NAMES)}


def as_deck(deal: Deal) -> bytes:
    """The card codes of one deal, checked."""
    if isinstance(deal, str):
        return from_text(deal.encode(errors="surrogatepass"))
    if isinstance(deal, bytes | bytearray) and max(deal, default=0) >= ord("A"):
        return from_text(bytes(deal))
    return from_cards(deal, 1)


def from_text(text: bytes, number: int = 1) -> bytes:
    try:
        return read_lone_deal(text)
    except Fault as fault:
        lines, last_line = measure(text[: fault.offset])
        raise InputError(fault.reason, "<text>", lines + 1, last_line + 1, number) from None


def read_lone_deal(text: bytes) -> bytes:
    """Reads a deck, whose suit count and final 0 are optional. Raises `Fault`."""
    plain = blanked(text)
    words, prefix = plain.split(), b""
    if not (len(words) > 1 and words[0].isdigit() and words[1][:1].isdigit()):
        values = sum(word[:1].isdigit() for word in words)
        prefix = b"%d " % min(max(round(values / RANKS), 1), len(SUIT_COUNTS))
    try:
        deck, end = read_deal(prefix + plain, ended=True)
        if not deck:
            raise Fault(0, "expected a deal, found 0")
        rest = (prefix + plain)[end:]
        if rest.strip().removesuffix(CTRL_Z).strip().strip(b"0"):
            reason = f"expected one deal, found more after {len(deck)} cards"
            raise Fault(end + len(rest) - len(rest.lstrip()), reason)
    except Fault as fault:
        raise Fault(max(fault.offset - len(prefix), 0), fault.reason) from None
    return deck


def read_cells(backend: Backend, text: Bytes, offsets: memoryview) -> Iterator[Decks | Fault]:
    """The deal between each two offsets, many at a time; and a fault for each cell that is none."""
    while len(offsets) > 1:
        yield (decks := backend.read_cells(text, offsets))
        if len(offsets := offsets[len(decks) :]) > 1:
            try:
                yield Decks.of([read_lone_deal(bytes(text[offsets[0] : offsets[1]]))])
            except Fault as fault:
                yield fault
            offsets = offsets[1:]


def pack_cells(cells: list[bytes]) -> tuple[bytes, memoryview]:
    return b"".join(cells), memoryview(array("q", accumulate(map(len, cells), initial=0)))


def from_cards(cards: Iterable[Any], number: int) -> bytes:
    """Reads card codes or (value, suit) pairs. An error calls them deal `number`."""
    deck = bytes([_code(card, number) for card in cards])
    if is_whole(deck):
        return deck
    suits, extra = divmod(len(deck), RANKS)
    misfit = find_misfit(deck, suits) if suits in SUIT_COUNTS and not extra else None
    reason = misfit[1] if misfit else f"expected 10, 20, 30 or 40 cards, found {len(deck)}"
    raise InputError(reason, deal=number)


def _code(card: Any, number: int) -> int:
    if isinstance(card, tuple | list) and len(card) == 2:
        if (code := _CODES.get(f"{card[0]} {card[1]}".upper())) is not None:
            return code
        reason = (
            f"expected a value (1 to 7, 10, 11 or 12) and a suit (O, C, E or B), found {card!r}"
        )
    elif not hasattr(card, "__index__"):
        raise TypeError(f"expected a card code or a (value, suit) pair, found {card!r}")
    elif 0 <= (code := operator.index(card)) < DECK:
        return code
    else:
        reason = f"expected a card code from 0 to 39, found {code}"
    raise InputError(reason, deal=number)
