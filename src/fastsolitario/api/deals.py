"""Many deals, a byte for each card."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from ..backend import load
from ..backend.results import Decks
from ..errors import InputError
from ..game.cards import SUIT_COUNTS, SUITS, USUAL_RANKS
from ..game.rules import Rules, settle
from .types import Column
from .verdicts import as_array, as_position, is_bool

if TYPE_CHECKING:
    import numpy
    from numpy.typing import DTypeLike, NDArray

BATCH = 1 << 15  # deals that are checked at a time


class Deals(Sequence[tuple[int, ...]]):
    """A read-only sequence of deals, each a tuple of card codes.

    `Deals(decks)` takes whatever `judge_array` does, and checks it in the same way. Of `rules`, it
    keeps only the ranks. Pickles use a second form: the bytes of all the card codes, and those
    of each deal's suit count.

    >>> deals = Deals([range(10), "12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E"])
    >>> (deals + deals)[[False, True, False, True]]
    <Deals: 2>
    """

    __module__ = "fastsolitario"  # where pickles look for it

    def __init__(
        self, cards: Column | bytes = b"", suits: bytes = b"", rules: Rules | None = None
    ) -> None:
        rules = rules_for(cards, rules)
        if suits:
            if not isinstance(cards, bytes | bytearray | memoryview):
                raise TypeError("expected deals alone; give any rules by keyword")
            decks = _checked(_packed(bytes(cards), bytes(suits), rules.ranks), rules)
        elif isinstance(cards, Deals):
            decks = decks_of(cards)
        else:
            decks = _checked(cards, rules)
        self._hold(decks)

    def _hold(self, decks: Decks) -> None:
        self._cards = bytes(decks.cards)
        self._suits = decks.suits
        self._ranks = decks.ranks

    @property
    def ranks(self) -> int:
        """The cards in each suit."""
        return self._ranks

    def to_text(self) -> str:
        """Returns the deals as an input file in canonical form, with its final 0."""
        return load().spell_deals(decks_of(self)).decode() + "0\n"

    def to_arrow(self, text: bool = False) -> Any:
        """Returns a `pyarrow.Array` of lists of `uint8` card codes; or, with `text`, of texts.

        Past 2 GiB, it is a `large_list` or a `large_string`.
        """
        from ..output.arrow import as_lists, as_texts

        return as_texts(decks_of(self)) if text else as_lists(decks_of(self))

    @cached_property
    def _width(self) -> int | None:
        """The cards in each deal, or None if the deals differ in size."""
        if not self._suits:
            return self.ranks * len(SUITS)
        suits = self._suits[0]
        return self.ranks * suits if self._suits.count(suits) == len(self) else None

    @cached_property
    def _starts(self) -> Sequence[int]:
        """Where each deal starts among the cards, and where the last one ends."""
        from array import array

        if self._width:
            return range(0, len(self._cards) + 1, self._width)
        return array("q", accumulate((self.ranks * count for count in self._suits), initial=0))

    def _deck(self, index: SupportsIndex) -> bytes:
        at = range(len(self))[as_position(index)]  # which counts a negative one from the end
        return self._cards[self._starts[at] : self._starts[at + 1]]

    def _chosen(self, indices: Iterable[SupportsIndex]) -> Deals:
        return as_deals(Decks.of(list(map(self._deck, indices)), self.ranks))

    def _masked(self, mask: Sequence[object]) -> Deals:
        for value in mask:
            if not is_bool(value):
                raise TypeError(f"expected only True and False in a mask, found {value!r}")
        if len(mask) != len(self):
            raise IndexError(f"expected a mask of {len(self):,} values, found {len(mask):,}")
        return as_deals(load().select(decks_of(self), bytes(map(bool, mask)), True))

    def __len__(self) -> int:
        return len(self._suits)

    @overload
    def __getitem__(self, index: SupportsIndex) -> tuple[int, ...]: ...
    @overload
    def __getitem__(self, index: slice | Iterable[SupportsIndex]) -> Deals: ...
    def __getitem__(self, index: Any) -> tuple[int, ...] | Deals:
        """Returns one deal; or `Deals` for a slice, or for any library's indices or mask."""
        if isinstance(index, slice):
            return self._chosen(range(len(self))[index])
        if not _is_many(index):
            return tuple(self._deck(index))
        from ..intake.values import in_order

        chosen: list[Any] = list(in_order(index))
        if not any(map(is_bool, chosen)):
            return self._chosen(chosen)
        return self._masked(chosen)

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return map(tuple, decks_of(self))

    def __add__(self, other: Deals) -> Deals:
        if not isinstance(other, Deals):
            return NotImplemented
        if self and other and self.ranks != other.ranks:
            raise ValueError(f"deals of {self.ranks} ranks cannot join those of {other.ranks}")
        ranks = self.ranks if self else other.ranks
        return as_deals(Decks.concatenate([decks_of(self), decks_of(other)], ranks))

    def __eq__(self, other: object) -> bool:
        return decks_of(self) == decks_of(other) if isinstance(other, Deals) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._cards, self._suits))

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[numpy.generic]:
        if not self._width:
            raise ValueError("deals of different sizes do not make a 2-D array")
        return as_array(self._cards, "uint8", dtype, copy).reshape(len(self), self._width)

    def __reduce__(self) -> tuple[type[Deals], tuple[object, ...]]:
        if self.ranks == USUAL_RANKS:
            return Deals, (self._cards, self._suits)
        return Deals, (self._cards, self._suits, Rules(ranks=self.ranks))

    def __repr__(self) -> str:
        return f"<Deals: {len(self):,}>"


def decks_of(deals: Deals) -> Decks:
    """Returns the deals in the form that backends take."""
    return Decks(deals._cards, deals._suits, deals.ranks)


def as_deals(decks: Decks) -> Deals:
    """Returns decks that are known to be legal as `Deals`, without checking them again."""
    deals = Deals.__new__(Deals)
    deals._hold(decks)
    return deals


def rules_for(given: object, rules: Rules | None) -> Rules:
    """Returns the rules to play the given deals by. `Deals` bring their own ranks."""
    return settle(rules, given.ranks if isinstance(given, Deals) else None)


def _is_many(index: object) -> bool:
    """Whether an index is a collection. A tuple is not one, as in NumPy, nor is a 0-D array."""
    if isinstance(index, tuple) or not isinstance(index, Iterable):
        return False
    return getattr(index, "shape", None) != ()


def _packed(cards: bytes, suits: bytes, ranks: int) -> Decks:
    """Returns the decks of a pickle, once its suit counts are seen to fit its cards."""
    if wrong := suits.translate(None, bytes(SUIT_COUNTS)):
        reason = f"expected a suit count from 1 to 4, found {wrong[0]}"
        raise InputError(reason, deal=suits.index(wrong[0]) + 1)
    size = ranks * sum(suits)
    if len(cards) != size:
        raise InputError(f"expected {size:,} cards for these suit counts, found {len(cards):,}")
    return Decks(cards, suits, ranks)


def _checked(given: object, rules: Rules) -> Decks:
    """Returns the decks of anything that `judge_array` takes, and raises what it would."""
    from ..intake.columns import as_batches

    parts = []
    done = 0
    for batch in as_batches(given, BATCH):
        backend = load()
        _, decks = backend.read(batch.pack(backend, rules), rules)
        if 0 in decks.suits:
            raise batch.refuse(decks.suits.index(0), done, rules)
        parts.append(decks)
        done += len(decks)
    return Decks.concatenate(parts, rules.ranks)
