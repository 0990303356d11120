"""A batch of deals on their way to a backend, and how plain Python values become one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile

from ..backend.results import Decks, Outcomes
from ..errors import InputError
from ..game.cards import RANKS, SUIT_COUNTS
from ..hints import TYPE_CHECKING, Any, Bytes
from ..parsing.cells import offsets_of, pack_cells, read_cells
from ..parsing.single import as_deck, encoded, in_order, is_null, is_text

if TYPE_CHECKING:
    from ..backend.interface import Backend

NO_CARD = 127  # stands for a value that is no code, in every integer type
# For `bytes.translate`: a deck's suit count by its size, or 0, at which a backend stops.
SUITS_BY_SIZE = bytes(size // RANKS if size / RANKS in SUIT_COUNTS else 0 for size in range(256))


class Batch:
    """Some rows. `pack` and `play` may run on any thread."""

    def __init__(self, rows: Any) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, index: int) -> Any:
        """One row as it came, for a message."""
        return self.rows[index]

    def pack(self, backend: Backend) -> Decks:
        """The rows as card codes. At a bad row they end, or hold what no backend takes."""
        raise NotImplementedError

    def play(self, backend: Backend, details: bool) -> Outcomes:
        """Plays up to the first bad row."""
        return backend.play(self.pack(backend), details)

    def check(self, played: int, before: int) -> None:
        """Raises for the row that the backend stopped at, if any, after `before` earlier rows."""
        if played < len(self):
            row, number = self.row(played), before + played + 1
            if is_null(row):
                raise InputError("expected a deal, found a missing value", deal=number)
            try:
                as_deck(row, number)
            except InputError as error:  # a line and a column within one row would mislead
                raise InputError(error.reason, deal=number) from None
            except TypeError as error:
                raise TypeError(f"deal {number}: {error}") from None
            raise AssertionError(f"the backend refused a legal deal: {row!r}")


class Packed(Batch):
    rows: Decks

    def row(self, index: int) -> list[int]:
        return list(next(islice(self.rows, index, None)))

    def pack(self, backend: Backend) -> Decks:
        return self.rows


class Values(Batch):
    """A list of anything that `as_deck` takes."""

    def pack(self, backend: Backend) -> Decks:
        return Decks.of(list(map(_pack, self.rows)))


class Texts(Batch):
    def cells(self) -> tuple[Bytes, memoryview]:
        if set(map(type, self.rows)) == {str} and (text := "".join(self.rows)).isascii():
            return text.encode(), offsets_of(self.rows)
        return pack_cells(list(map(encoded, self.rows)))

    def pack(self, backend: Backend) -> Decks:
        events: Any = read_cells(backend, *self.cells())
        return Decks.concatenate(takewhile(lambda event: isinstance(event, Decks), events))

    def play(self, backend: Backend, details: bool) -> Outcomes:
        outcomes = backend.judge_cells(*self.cells(), details)
        return outcomes if len(outcomes) == len(self) else super().play(backend, details)


def from_decks(decks: Decks, size: int) -> Iterator[Batch]:
    at = 0
    for start in range(0, len(decks), size):
        suits = decks.suits[start : start + size]
        length = RANKS * sum(count * suits.count(count) for count in SUIT_COUNTS)
        yield Packed(Decks(memoryview(decks.cards)[at : at + length], suits))
        at += length


def from_rows(decks: Any, size: int) -> Iterator[Batch]:
    # An iterator can be read only once, and a message may need it again.
    remaining = (list(row) if hasattr(row, "__next__") else row for row in in_order(decks))
    while rows := list(islice(remaining, size)):
        are_texts = set(map(type, rows)) == {str} or all(map(is_text, rows))
        yield Texts(rows) if are_texts else Values(rows)


def _pack(row: Any) -> bytes:
    """The row's codes. A row that cannot be packed is left empty, for the backend to stop at."""
    if isinstance(row, list | tuple) and len(row) / RANKS in SUIT_COUNTS:
        try:
            return bytes(row)
        except (TypeError, ValueError):
            pass
    with suppress(InputError, TypeError):
        return as_deck(row)
    return b""
