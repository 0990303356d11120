"""Judges deals that a program holds: arrays, lists, or one at a time."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice

from ..backend import load
from ..backend.results import Decks, Outcomes
from ..deals import Deals, decks_of
from ..engine.resources import Resources
from ..errors import InputError
from ..game.cards import DECK, RANKS, SUIT_COUNTS
from ..hints import Any, Card, Deal
from ..parsing.single import as_deck, from_cards
from ..system.threads import thread_map
from ..verdicts import Verdicts, as_verdicts

Batch = tuple[Decks, Any]  # with the rows as they were given, for a message


def wins(deal: Deal, *, backend: str | None = None) -> bool:
    """Returns whether one deal wins.

    deal: its text, with or without the suit count; its card codes; or (value, suit) pairs.
    backend: as for `judge_file`.

    Raises `InputError` for an illegal deal, and `TypeError` for what is no card at all.

    >>> wins("12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E"), wins(range(10))
    (True, False)
    """
    play_one = load(backend).play_one
    outcome = play_one(deal) or play_one(as_deck(deal))
    assert outcome, "the backend refused a legal deal"
    return outcome.won


def judge_array(
    decks: Deals | Iterable[Iterable[Card]],
    *,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
) -> Verdicts:
    """Judges `decks`: a 2-D integer array with a deal in each row, a list of lists, or `Deals`.

    The keywords and the result are those of `judge_file`. Raises `InputError`, with the number
    of the first bad row, and `TypeError` for values that are not integers.

    >>> list(judge_array([range(10), range(9, -1, -1)]))
    [False, True]
    """
    resources = Resources(backend, threads)
    size = resources.chunk_size // 32
    if isinstance(decks, Deals):
        batches = _from_deals(decks_of(decks), size)
    elif hasattr(decks, "__array__"):
        batches = _from_array(decks.__array__(), size)
    else:
        rows: Any = decks.tolist() if isinstance(decks, memoryview) else decks
        batches = _from_rows(rows, size)

    def play(batch: Batch) -> tuple[Outcomes, Batch]:
        return resources.backend.play(batch[0], details), batch

    done: list[Outcomes] = []
    played = thread_map(play, batches, resources.threads, inline=lambda batch: len(batch[0]) < size)
    with closing(played):
        for outcomes, (packed, given) in played:
            done.append(outcomes)
            if len(outcomes) < len(packed):
                from_cards(given[len(outcomes)], sum(map(len, done)) + 1)
                raise AssertionError(f"the backend refused a legal deal: {given[len(outcomes)]}")
    return as_verdicts(Outcomes.concatenate(done), details)


def _from_deals(decks: Decks, size: int) -> Iterator[Batch]:
    cards, suits = decks.cards, decks.suits
    at = 0
    for start in range(0, len(suits), size):
        part = suits[start : start + size]
        length = RANKS * sum(count * part.count(count) for count in SUIT_COUNTS)
        view = memoryview(cards)[at : at + length]
        yield Decks(view, part), Deals(view, part)  # type: ignore[arg-type]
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
        yield Decks(cards, bytes([0 if extra else min(suits, 255)]) * len(rows)), rows


def _from_rows(decks: Iterable[Iterable[Card]], size: int) -> Iterator[Batch]:
    remaining = iter(decks)
    while rows := [list(row) for row in islice(remaining, size)]:
        yield Decks.of([_pack(row) for row in rows]), rows


def _pack(row: list[Any]) -> bytes:
    """The row's codes. A row that cannot be packed is left empty, for the backend to stop at."""
    try:
        return bytes(row) if len(row) in (10, 20, 30, 40) else b""
    except (TypeError, ValueError):
        try:
            return from_cards(row, 0)
        except InputError:
            return b""
