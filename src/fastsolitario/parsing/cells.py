"""Reads deals that come as texts of their own: the cells of a table, or of a column in memory."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sized
from itertools import accumulate

from ..backend.results import Decks
from ..game.cards import pack_of
from ..game.rules import Rules
from ..hints import TYPE_CHECKING, Bytes
from .single import read_lone_deal
from .tokens import Fault

if TYPE_CHECKING:
    from ..backend.interface import Backend


def read_cells(
    backend: Backend, text: Bytes, offsets: memoryview, rules: Rules
) -> Iterator[Decks | Fault]:
    """The deal between each two offsets, many at a time; and a fault for each cell that is none."""
    while len(offsets) > 1:
        yield (decks := backend.read_cells(text, offsets, rules))
        if len(offsets := offsets[len(decks) :]) > 1:
            try:
                deck = read_lone_deal(bytes(text[offsets[0] : offsets[1]]), pack_of(rules.ranks))
                yield Decks.of([deck], rules.ranks)
            except Fault as fault:
                yield fault
            offsets = offsets[1:]


def pack_cells(cells: list[bytes]) -> tuple[bytes, memoryview]:
    return b"".join(cells), offsets_of(cells)


def offsets_of(cells: Iterable[Sized]) -> memoryview:
    return memoryview(array("q", accumulate(map(len, cells), initial=0)))
