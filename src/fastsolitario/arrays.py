"""Judges deals that a program holds as numbers: arrays, lists, or one at a time."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice

from .backend import load
from .cards import DECK, NAMES, RANKS, SUIT_COUNTS, find_misfit, is_whole
from .deals import Deals, columns
from .errors import InputError
from .jobs import Job
from .parallel import thread_map
from .reading.faults import Fault, Tokens, read_deal
from .syntax import blanked, measure
from .verdicts import Verdicts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, SupportsIndex

    from .backend.interface import Backend, Columns, Text

    Card = SupportsIndex | tuple[SupportsIndex, str]
    Deal = str | bytes | Iterable[Card]
    Batch = tuple[Text, bytes, Any]  # cards, suits, and the rows as given, for a message

_CODES = {name: code for code, name in enumerate(NAMES)}


def wins(deal: Deal, *, backend: str | None = None) -> bool:
    """Whether one deal wins. It is text, card codes, or (value, suit) pairs."""
    chosen = load(backend)
    deck = as_deck(deal, chosen)
    return chosen.play(deck, bytes([len(deck) // RANKS]))[0] == b"\1"


def judge_array(
    decks: Deals | Iterable[Iterable[Card]],
    *,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
) -> Verdicts:
    """Judges a 2-D integer array with a deal in each row, a list of lists, or `Deals`."""
    job = Job(backend, threads, details)
    size = job.chunk_size // 32
    if isinstance(decks, Deals):
        batches = _from_deals(decks, size)
    elif hasattr(decks, "__array__"):
        batches = _from_array(decks.__array__(), size)
    else:
        rows: Any = decks.tolist() if isinstance(decks, memoryview) else decks
        batches = _from_rows(rows, size)

    def play(batch: Batch) -> tuple[Columns, Batch]:
        return job.trim(job.backend.play(*batch[:2])), batch

    def checked() -> Iterator[Columns]:
        done = 0
        played = thread_map(play, batches, job.threads, inline=lambda batch: len(batch[1]) < size)
        with closing(played):
            for outcomes, (_, suits, given) in played:
                count = len(outcomes[0])
                done += count
                if count < len(suits):
                    _from_cards(given[count], done + 1)
                    raise AssertionError(f"the backend refused a legal deal: {given[count]}")
                yield outcomes

    return Verdicts(*job.collect(checked()))


def as_deck(deal: Deal, backend: Backend) -> bytes:
    """The card codes of one deal, checked."""
    if isinstance(deal, str):
        return _from_text(deal.encode(errors="surrogatepass"), backend)
    if isinstance(deal, bytes | bytearray) and max(deal, default=0) >= ord("A"):
        return _from_text(bytes(deal), backend)
    return _from_cards(deal, 1)


def _from_text(text: bytes, backend: Backend) -> bytes:
    """Reads a deck, with or without its suit count."""
    words = blanked(text).split()
    prefix = b""
    if not (len(words) > 1 and words[0].isdigit() and words[1][:1].isdigit()):
        values = sum(word[:1].isdigit() for word in words)
        prefix = b"%d " % min(max(round(values / RANKS), 1), len(SUIT_COUNTS))
    (deals, size, _, _), (deck, _) = backend.read(prefix + text + b" ")
    if deals == 1 and not blanked((prefix + text)[size:]).strip():
        return deck
    try:
        deck, end = read_deal(prefix + text, ended=True)
        if not deck:
            raise Fault(0, "expected a deal, found 0")
        tokens = Tokens((prefix + text)[end:], ended=True)
        tokens.next()
        raise Fault(end + tokens.start, f"expected one deal, found more after {len(deck)} cards")
    except Fault as fault:
        lines, last_line = measure(text[: max(fault.offset - len(prefix), 0)])
        raise InputError(fault.reason, "<text>", lines + 1, last_line + 1, 1) from None


def _from_cards(cards: Iterable[Any], number: int) -> bytes:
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


def _from_deals(deals: Deals, size: int) -> Iterator[Batch]:
    cards, suits = columns(deals)
    at = 0
    for start in range(0, len(suits), size):
        part = suits[start : start + size]
        length = RANKS * sum(count * part.count(count) for count in SUIT_COUNTS)
        view = memoryview(cards)[at : at + length]
        yield view, part, Deals(view, part)  # type: ignore[arg-type]
        at += length


def _from_array(array: Any, size: int) -> Iterator[Batch]:
    if array.dtype.kind not in "iu":
        raise TypeError(f"expected an array of integers, found {array.dtype}")
    if array.ndim != 2:
        raise InputError(f"expected a 2-D array with a deal in each row, found {array.ndim}-D")
    suits, extra = divmod(array.shape[1], RANKS)
    for start in range(0, len(array), size):
        rows = narrow = array[start : start + size]
        if rows.itemsize > 1 and rows.size and not 0 <= rows.min() <= rows.max() < DECK:
            narrow = rows.clip(-1 if rows.dtype.kind == "i" else 0, DECK)  # or 256 would pass for 0
        cards = narrow.astype("uint8", order="C", copy=False).reshape(-1).data
        yield cards, bytes([0 if extra else min(suits, 255)]) * len(rows), rows


def _from_rows(decks: Iterable[Iterable[Card]], size: int) -> Iterator[Batch]:
    remaining = iter(decks)
    while rows := [list(row) for row in islice(remaining, size)]:
        packed = [_pack(row) for row in rows]
        yield b"".join(packed), bytes(len(deck) // RANKS for deck in packed), rows


def _pack(row: list[Any]) -> bytes:
    """The row's codes. A row that cannot be packed is left empty, for the backend to stop at."""
    try:
        return bytes(row) if len(row) in (10, 20, 30, 40) else b""
    except (TypeError, ValueError):
        try:
            return _from_cards(row, 0)
        except InputError:
            return b""
