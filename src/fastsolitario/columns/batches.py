"""A batch of deals on their way to a backend, and how plain Python values become one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice, takewhile

from ..backend.results import Decks, Outcomes
from ..errors import InputError
from ..game.cards import SUIT_COUNTS, Pack, pack_of
from ..game.rules import Rules
from ..hints import TYPE_CHECKING, Any, Bytes
from ..parsing.cells import offsets_of, pack_cells, read_cells
from ..parsing.single import as_deck, encoded, in_order, is_null, is_text

if TYPE_CHECKING:
    from ..backend.interface import Backend

NO_CARD = 127  # stands for a value that is no code, in every integer type


@cache
def suits_by_size(ranks: int) -> bytes:
    """For `bytes.translate`: a deck's suit count, or 0, at which a backend stops."""
    return bytes(size // ranks if size in pack_of(ranks).sizes else 0 for size in range(256))


class Batch:
    """Some rows. `pack` and `play` may run on any thread."""

    def __init__(self, rows: Any) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, index: int) -> Any:
        """One row as it came, for a message."""
        return self.rows[index]

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        """The rows as card codes. At a bad row they end, or hold what no backend takes."""
        raise NotImplementedError

    def play(self, backend: Backend, details: bool, rules: Rules) -> Outcomes:
        """Plays up to the first bad row."""
        return backend.play(self.pack(backend, rules), details, rules)

    def check(self, played: int, before: int, rules: Rules) -> None:
        """Raises for the row that the backend stopped at, if any, after `before` earlier rows."""
        if played < len(self):
            row, number = self.row(played), before + played + 1
            if is_null(row):
                raise InputError("expected a deal, found a missing value", deal=number)
            try:
                as_deck(row, pack_of(rules.ranks), number)
            except InputError as error:  # a line and a column within one row would mislead
                raise InputError(error.reason, deal=number) from None
            except TypeError as error:
                raise TypeError(f"deal {number}: {error}") from None
            raise AssertionError(f"the backend refused a legal deal: {row!r}")


class Packed(Batch):
    rows: Decks

    def row(self, index: int) -> list[int]:
        return list(next(islice(self.rows, index, None)))

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        return self.rows


class Values(Batch):
    """A list of anything that `as_deck` takes."""

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        pack = pack_of(rules.ranks)
        return Decks.of([_pack(row, pack) for row in self.rows], rules.ranks)


class Texts(Batch):
    def cells(self) -> tuple[Bytes, memoryview]:
        if set(map(type, self.rows)) == {str} and (text := "".join(self.rows)).isascii():
            return text.encode(), offsets_of(self.rows)
        return pack_cells(list(map(encoded, self.rows)))

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        events: Any = read_cells(backend, *self.cells(), rules)
        parts = takewhile(lambda event: isinstance(event, Decks), events)
        return Decks.concatenate(parts, rules.ranks)

    def play(self, backend: Backend, details: bool, rules: Rules) -> Outcomes:
        outcomes = backend.judge_cells(*self.cells(), details, rules)
        return outcomes if len(outcomes) == len(self) else super().play(backend, details, rules)


def from_decks(decks: Decks, size: int) -> Iterator[Batch]:
    at = 0
    for start in range(0, len(decks), size):
        suits = decks.suits[start : start + size]
        length = decks.ranks * sum(count * suits.count(count) for count in SUIT_COUNTS)
        yield Packed(Decks(memoryview(decks.cards)[at : at + length], suits, decks.ranks))
        at += length


def from_rows(decks: Any, size: int) -> Iterator[Batch]:
    # An iterator can be read only once, and a message may need it again.
    remaining = (list(row) if hasattr(row, "__next__") else row for row in in_order(decks))
    while rows := list(islice(remaining, size)):
        are_texts = set(map(type, rows)) == {str} or all(map(is_text, rows))
        yield Texts(rows) if are_texts else Values(rows)


def _pack(row: Any, pack: Pack) -> bytes:
    """The row's codes. A row that cannot be packed is left empty, for the backend to stop at."""
    if isinstance(row, list | tuple) and len(row) in pack.sizes:
        try:
            return bytes(row)
        except (TypeError, ValueError):
            pass
    with suppress(InputError, TypeError):
        return as_deck(row, pack)
    return b""
