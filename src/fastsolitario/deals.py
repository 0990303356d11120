"""Many deals, a byte for each card."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from .backend import load
from .backend.results import Decks
from .game.cards import DECK, RANKS
from .hints import Any, overload


class Deals(Sequence[tuple[int, ...]]):
    """A read-only sequence of deals, each a tuple of card codes."""

    def __init__(self, cards: bytes = b"", suits: bytes = b"") -> None:
        self._cards = cards
        self._suits = suits

    def to_text(self) -> str:
        """The deals as an input file in canonical form, with its final 0."""
        return load().spell_deals(decks_of(self)).decode() + "0\n"

    @cached_property
    def _width(self) -> int | None:
        """The size of every deal, if they have one size."""
        if not self._suits:
            return DECK
        return RANKS * self._suits[0] if self._suits.count(self._suits[0]) == len(self) else None

    @cached_property
    def _starts(self) -> Sequence[int]:
        from array import array

        if self._width:
            return range(0, len(self._cards) + 1, self._width)
        return array("q", accumulate((RANKS * count for count in self._suits), initial=0))

    def _deck(self, index: int) -> bytes:
        return self._cards[self._starts[index] : self._starts[index + 1]]

    def __len__(self) -> int:
        return len(self._suits)

    @overload
    def __getitem__(self, index: int) -> tuple[int, ...]: ...
    @overload
    def __getitem__(self, index: slice) -> Deals: ...
    def __getitem__(self, index: int | slice) -> tuple[int, ...] | Deals:
        if isinstance(index, slice):
            return Deals(b"".join(map(self._deck, range(len(self))[index])), self._suits[index])
        return tuple(self._deck(range(len(self))[index]))

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return map(tuple, decks_of(self))

    def __eq__(self, other: object) -> bool:
        return decks_of(self) == decks_of(other) if isinstance(other, Deals) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._cards, self._suits))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        if not self._width:
            raise ValueError("deals of different sizes do not make a 2-D array")
        view = numpy.frombuffer(self._cards, dtype="uint8").reshape(len(self), self._width)
        return view.astype(dtype or "uint8", copy=bool(copy))

    def __reduce__(self) -> tuple[type[Deals], tuple[bytes, bytes]]:
        return Deals, (self._cards, self._suits)

    def __repr__(self) -> str:
        return f"<Deals: {len(self):,}>"


def decks_of(deals: Deals) -> Decks:
    """The form that backends take."""
    return Decks(deals._cards, deals._suits)
