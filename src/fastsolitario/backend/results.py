"""What backends give back. Many deals travel as columns of bytes, never as an object each.

A bad deal keeps its place in them. It has no suits and no cards, and its verdict is `BAD`.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from io import BytesIO
from typing import NamedTuple

from ..game.cards import SUIT_COUNTS, SUITS, USUAL_RANKS
from ..text.notation import Bytes
from ..text.places import Extent, Fault

BAD = 2  # in a column of verdicts, where 0 is a loss and 1 a win


class Stop(IntEnum):
    """Why a backend read no further in a block."""

    GAP = 0  # the block ends, or it has a 0, a comment or a long gap that is not to be skipped
    UNFINISHED = 1  # more text is needed to tell what the next deal or row is
    FULL = 2  # it has met as many bad deals, rows or kept bytes as one call should hold
    FAULT = 3


class Scan(NamedTuple):
    """How far a backend read in a block, and what it met.

    extent: of the deals that it took, good and bad. It stops where the last one does.
    faults: those of the bad ones, in order. An empty text among `Cells`, or a deck with no suits
        among `Decks`, is bad but has none, since whoever made the block knows why.
    last_fault: the one that it stopped at, if that is why it stopped.
    ends: if it has listed the decks of a `Text`, the offset after each, in 32 bits.
    """

    extent: Extent
    faults: Sequence[Fault] = ()
    stop: int = Stop.GAP
    last_fault: Fault | None = None
    ends: bytes = b""


class _OutcomeFields(NamedTuple):
    won: bool
    placed: int
    passes: int


class Outcome(_OutcomeFields):
    """How one game ends: whether it is `won`, the cards `placed`, and the `passes` begun.

    It is a named tuple that is true only if the game was won.
    """

    __module__ = "fastsolitario"  # where pickles look for it
    __slots__ = ()

    def __bool__(self) -> bool:
        return self.won


class Record:
    """Compares and prints by its slots, as a dataclass would. Those are slow to import."""

    __slots__: tuple[str, ...] = ()

    def _fields(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__slots__}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._fields() == other._fields()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._fields()})"


class Kept(Record):
    """The cells that are copied from some rows of a table.

    cells: as CSV, with a comma before each and nothing between rows.
    sizes: the bytes that each row has there, as unsigned numbers of 32 bits.
    changed: how many cells the guard against formulas and control characters has changed.
    """

    __slots__ = ("cells", "changed", "sizes")

    def __init__(self, cells: bytes = b"", sizes: bytes = b"", changed: int = 0) -> None:
        self.cells = cells
        self.sizes = sizes
        self.changed = changed

    @property
    def nbytes(self) -> int:
        return len(self.cells) + len(self.sizes)

    def slices(self, rows: int) -> Iterator["Kept"]:
        """Yields the cells of so many rows at a time. None of them counts a changed cell."""
        sizes = memoryview(self.sizes).cast("I")
        at = 0
        for start in range(0, len(sizes), rows):
            own = sizes[start : start + rows]
            size = sum(own)
            yield Kept(self.cells[at : at + size], own.tobytes())
            at += size

    @staticmethod
    def concatenate(parts: Sequence["Kept"]) -> "Kept":
        cells = b"".join([part.cells for part in parts])
        sizes = b"".join([part.sizes for part in parts])
        return Kept(cells, sizes, sum(part.changed for part in parts))


NO_CELLS = Kept()


class Outcomes(Record):
    """A byte for each deal in each column. Without details, all but `won` are empty."""

    __slots__ = ("kept", "passes", "placed", "suits", "won")

    def __init__(
        self,
        won: bytes = b"",
        suits: bytes = b"",
        placed: bytes = b"",
        passes: bytes = b"",
        kept: Kept = NO_CELLS,
    ) -> None:
        self.won = won
        self.suits = suits
        self.placed = placed
        self.passes = passes
        self.kept = kept

    def __len__(self) -> int:
        return len(self.won)

    @property
    def nbytes(self) -> int:
        return len(self.won) + 3 * len(self.suits) + self.kept.nbytes

    def having(self, won: bool) -> bytes:
        """Returns a byte for each deal, which is 1 if it has that verdict."""
        return self.won.translate(bytes.maketrans(b"\0\1\2", bytes([not won, won, 0])))

    def slices(self, deals: int) -> Iterator["Outcomes"]:
        """Yields the outcomes of so many deals at a time."""
        kept = self.kept.slices(deals)
        for start in range(0, len(self), deals):
            own = slice(start, start + deals)
            cells = next(kept, NO_CELLS)
            yield Outcomes(
                self.won[own], self.suits[own], self.placed[own], self.passes[own], cells
            )

    @staticmethod
    def concatenate(parts: Sequence["Outcomes"]) -> "Outcomes":
        if len(parts) == 1:
            return parts[0]
        return Outcomes(
            b"".join([part.won for part in parts]),
            b"".join([part.suits for part in parts]),
            b"".join([part.placed for part in parts]),
            b"".join([part.passes for part in parts]),
            Kept.concatenate([part.kept for part in parts]),
        )


class Decks(Record):
    """The card codes of many deals, end to end, and the suit count of each."""

    __slots__ = ("cards", "ranks", "suits")

    def __init__(self, cards: Bytes, suits: bytes, ranks: int = USUAL_RANKS) -> None:
        self.cards = cards
        self.suits = suits
        self.ranks = ranks

    def __len__(self) -> int:
        return len(self.suits)

    @property
    def nbytes(self) -> int:
        return len(self.cards) + len(self.suits)

    def __iter__(self) -> Iterator[bytes]:
        cards = bytes(self.cards)
        start = 0
        for count in self.suits:
            yield cards[start : start + self.ranks * count]
            start += self.ranks * count

    def part(self, start: int, stop: int) -> "Decks":
        """Returns the deals from one index to another."""
        at = self._size_of(self.suits[:start])
        suits = self.suits[start:stop]
        return Decks(self.cards[at : at + self._size_of(suits)], suits, self.ranks)

    def batches(self, deals: int) -> Iterator["Decks"]:
        """Yields so many deals at a time. Their cards are not copied."""
        at = 0
        for start in range(0, len(self), deals):
            suits = self.suits[start : start + deals]
            size = self._size_of(suits)
            yield Decks(memoryview(self.cards)[at : at + size], suits, self.ranks)
            at += size

    def _size_of(self, suits: bytes) -> int:
        """The cards in deals of these suit counts."""
        return self.ranks * sum(count * suits.count(count) for count in SUIT_COUNTS)

    @staticmethod
    def of(decks: Sequence[bytes], ranks: int = USUAL_RANKS) -> "Decks":
        return Decks(b"".join(decks), bytes([len(deck) // ranks for deck in decks]), ranks)

    @staticmethod
    def concatenate(parts: Iterable["Decks"], ranks: int) -> "Decks":
        """Unlike a join, this lets each part go at once, which halves the memory touched."""
        cards = BytesIO()
        suits = BytesIO()
        for part in parts:
            cards.write(part.cards)
            suits.write(part.suits)
        return Decks(cards.getvalue(), suits.getvalue(), ranks)


class Histogram(Record):
    """Counts of games, 64 bits each: for each suit count, BINS by cards placed, BINS by passes."""

    __slots__ = ("counts",)
    BINS = 64
    SIZE = len(SUITS) * 2 * BINS * 8

    def __init__(self, counts: bytes) -> None:
        self.counts = counts

    def by_placed_and_passes(self, suits: int) -> tuple[list[int], list[int]]:
        """Returns the two histograms of the games with that many suits."""
        counts = memoryview(self.counts).cast("Q")[2 * self.BINS * (suits - 1) :]
        return counts[: self.BINS].tolist(), counts[self.BINS : 2 * self.BINS].tolist()

    @staticmethod
    def total(parts: Iterable["Histogram"]) -> "Histogram":
        # No count overflows into the next, so one long addition adds them all.
        total = sum(int.from_bytes(part.counts, sys.byteorder) for part in parts)
        return Histogram(total.to_bytes(Histogram.SIZE, sys.byteorder))
