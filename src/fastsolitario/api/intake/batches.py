"""A batch: some of a program's deals, in whatever form it holds them.

Checking is left to the backend, which stops at the first bad row without saying why. Only that row
is then read slowly, to word the message.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from itertools import islice

from ...backend.interface import Backend
from ...backend.results import Decks, Outcomes
from ...errors import InputError
from ...game.cards import pack_of
from ...game.rules import Rules
from .values import as_deck, is_null

NO_CARD = 127  # stands for a value that is no card's code, and fits in every integer type
WHAT_TO_PASS = "pass a column of deal texts or of lists of cards, or integers with a card in each"
_NO_GAME = Outcomes(b"\0", b"\0", b"\0", b"\0")


class Batch(ABC):
    """Some rows, each of which should be a deal. `pack` and `play` may run on any thread."""

    @abstractmethod
    def __len__(self) -> int:
        """The number of rows."""

    @abstractmethod
    def row(self, index: int) -> object:
        """Returns one row as Python's own values, for a message."""

    @abstractmethod
    def pack(self, backend: Backend, rules: Rules) -> Decks:
        """Returns the rows as card codes.

        A bad row is one that no backend takes, and has no cards if its size is no deck's. Only
        texts end at their first bad row.
        """

    def play(self, backend: Backend, details: bool, rules: Rules) -> Outcomes:
        """Returns the outcomes of the rows before the first bad one."""
        return backend.play(self.pack(backend, rules), details, rules)

    def player(self, backend: Backend, rules: Rules) -> Callable[[int], Outcomes]:
        """Returns a function that plays the rows from an index on, as far as the backend can."""
        packed = self.pack(backend, rules)
        decks = Decks(memoryview(packed.cards), packed.suits, packed.ranks)
        return lambda start: backend.play(decks.part(start, len(decks)), True, rules)

    def play_past_faults(self, backend: Backend, rules: Rules) -> tuple[Outcomes, list[str]]:
        """Returns an outcome for every row, and the reason for each bad one, which has no suits."""
        play_from = self.player(backend, rules)
        parts = []
        reasons = []
        done = 0
        while done < len(self):
            outcomes = play_from(done)
            if not outcomes:
                try:
                    deck = self._deck(done, rules)
                    outcomes = backend.play(Decks.of([deck], rules.ranks), True, rules)
                except InputError as error:
                    reasons.append(error.reason)
                    outcomes = _NO_GAME
                except TypeError as error:
                    reasons.append(str(error))
                    outcomes = _NO_GAME
            parts.append(outcomes)
            done += len(outcomes)
        return Outcomes.concatenate(parts), reasons

    def check(self, played: int, before: int, rules: Rules) -> None:
        """Raises `InputError` or `TypeError` for the row that the backend stopped at, if any.

        played: how many of this batch's rows the backend played.
        before: how many rows the earlier batches had.
        """
        if played >= len(self):
            return
        number = before + played + 1
        try:
            self._deck(played, rules)
        except InputError as error:  # a line and a column within one row would mislead
            raise InputError(error.reason, deal=number) from None
        except TypeError as error:
            raise TypeError(f"deal {number}: {error}") from None
        raise AssertionError(f"the backend refused a legal deal: {self.row(played)!r}")

    def _deck(self, index: int, rules: Rules) -> bytes:
        """Reads one row slowly. Raises `InputError` or `TypeError` if it is no legal deal."""
        row = self.row(index)
        if is_null(row):
            raise InputError("expected a deal, found a missing value")
        if isinstance(row, int | float):
            raise TypeError(f"expected a deal's text or its cards, found the number {row}")
        return as_deck(row, pack_of(rules.ranks))


class Packed(Batch):
    """Rows that are in the backends' own form already."""

    def __init__(self, decks: Decks) -> None:
        self.decks = decks

    def __len__(self) -> int:
        return len(self.decks)

    def row(self, index: int) -> list[int]:
        return list(next(islice(self.decks, index, None)))

    def pack(self, backend: Backend, rules: Rules) -> Decks:
        return self.decks


@cache
def suits_by_size(ranks: int) -> bytes:
    """Returns a table for `bytes.translate`, from a deck's size to its suit count.

    A size that no deck has gives 0, at which a backend stops.
    """
    sizes = pack_of(ranks).sizes
    return bytes(size // ranks if size in sizes else 0 for size in range(256))
