"""A batch: some of a program's deals, in whatever form it holds them.

The backend checks the rows, and marks each bad one. It also says why, unless the row could not be
given to it as it is. Only such a row is read again in Python, to word the message.
"""

from abc import ABC, abstractmethod
from functools import cache
from itertools import islice

from ..backend.blocks import Cells
from ..backend.interface import Backend
from ..backend.results import BAD, Decks, Outcomes
from ..errors import InputError, reason_of
from ..game.cards import pack_of
from ..game.rules import Rules
from ..text.kinds import Kind
from ..text.wording import Setting, reason_for
from .values import as_deck, is_null

MISSING = "expected a deal, found a missing value"
NO_CARD = 127  # stands for a value that is no card's code, and fits in every integer type
WHAT_TO_PASS = "pass a column of deal texts or of lists of cards, or integers with a card in each"


class Batch(ABC):
    """Some rows, each of which should be a deal. `pack` and `judge` may run on any thread."""

    @abstractmethod
    def __len__(self) -> int:
        """The number of rows."""

    @abstractmethod
    def row(self, index: int) -> object:
        """Returns one row as Python's own values, for a message."""

    @abstractmethod
    def pack(self, backend: Backend, rules: Rules) -> Cells | Decks:
        """Returns the rows as a backend takes them. One whose size is no deck's has no cards."""

    def nulls(self) -> bytes:
        """Returns a byte for each row, which is 1 if it is null; or none, if that is not cheap."""
        return b""

    def judge(self, backend: Backend, rules: Rules) -> tuple[Outcomes, dict[int, str]]:
        """Returns an outcome for every row, and the reason for each bad one that is not null."""
        scan, outcomes = backend.judge(self.pack(backend, rules), True, rules)
        setting = Setting(rules.ranks)
        reasons = {
            fault.deal: reason_for(fault.cause, setting)
            for fault in scan.faults
            if fault.cause.kind != Kind.BAD_CODE  # the row's own value may not fit in a byte
        }
        unexplained = outcomes.won.count(BAD) - len(reasons)
        if unexplained and unexplained > self.nulls().count(1):
            index = -1
            while (index := outcomes.won.find(BAD, index + 1)) >= 0:
                if index not in reasons:
                    error = self._error_in(index, rules)
                    if isinstance(error, InputError):
                        reasons[index] = reason_of(error)
                    else:
                        reasons[index] = str(error)
        return outcomes, reasons

    def refuse(self, index: int, before: int, rules: Rules) -> InputError | TypeError:
        """Returns the error for a bad row, given how many rows the earlier batches had."""
        number = before + index + 1
        error = self._error_in(index, rules)
        if isinstance(error, InputError):  # a line and a column within one row would mislead
            return InputError(error.reason, deal=number)
        return TypeError(f"deal {number}: {error}")

    def _error_in(self, index: int, rules: Rules) -> InputError | TypeError:
        row = self.row(index)
        if is_null(row):
            return InputError(MISSING)
        if isinstance(row, int | float):
            return TypeError(f"expected a deal's text or its cards, found the number {row}")
        try:
            as_deck(row, pack_of(rules.ranks))
        except (InputError, TypeError) as error:
            return error
        raise AssertionError(f"the backend refused a legal deal: {row!r}")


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

    A size that no deck has gives 0, which marks a bad deal.
    """
    sizes = pack_of(ranks).sizes
    return bytes(size // ranks if size in sizes else 0 for size in range(256))
