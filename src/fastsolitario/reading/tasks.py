"""What is to be computed from the deals. To compute something else, write another `Task`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Generic, TypeVar

from ..backend.results import Decks, Extent, Histogram, Kept, Outcomes
from ..files.sources import Unread
from ..game.rules import USUAL, Rules
from ..text.notation import Bytes

if TYPE_CHECKING:
    from ..backend.interface import Backend

R = TypeVar("R")  # the result of a task


class Task(Generic[R]):
    """Turns deals into results of type `R`, on any thread. It holds no backend, so it pickles."""

    takes_unread = False  # whether `scan` is quickest with a text that is still `Unread`

    def __init__(self, rules: Rules = USUAL) -> None:
        self.rules = rules

    def scan(self, backend: Backend, text: Bytes | Unread, reach: int) -> tuple[Extent, R]:
        """Returns the extent of the legal deals that the text starts with, and their result.

        `reach` says whether they may lie in several joined inputs.
        """
        extent, decks = backend.read(text[:], self.rules, reach)
        return extent, self.take(backend, decks)

    def take(self, backend: Backend, decks: Decks) -> R:
        """Returns the result for legal deals that are already read."""
        raise NotImplementedError

    def merge(self, results: list[R]) -> R:
        """Returns one result in place of several that follow one another, or of none."""
        raise NotImplementedError

    def weigh(self, result: R) -> int:
        """Returns the bytes that a result holds, by which those that wait are limited."""
        raise NotImplementedError

    def with_cells(self, result: R, kept: Kept) -> R:
        """Returns the result with a table's kept cells beside it, if it has a place for them."""
        return result


class Judge(Task[Outcomes]):
    """Plays the deals. With `details`, each game's suits, cards placed and passes are kept."""

    takes_unread = True

    def __init__(self, details: bool = False, rules: Rules = USUAL) -> None:
        self.details = details
        self.rules = rules

    def scan(self, backend: Backend, text: Bytes | Unread, reach: int) -> tuple[Extent, Outcomes]:
        return backend.judge(text, self.details, self.rules, reach)

    def take(self, backend: Backend, decks: Decks) -> Outcomes:
        return backend.play(decks, self.details, self.rules)

    def merge(self, results: list[Outcomes]) -> Outcomes:
        return Outcomes.concatenate(results)

    def weigh(self, result: Outcomes) -> int:
        return result.nbytes

    def with_cells(self, result: Outcomes, kept: Kept) -> Outcomes:
        result.kept = kept
        return result


class ListDecks(Task[Decks]):
    """Gives the deals themselves."""

    def take(self, backend: Backend, decks: Decks) -> Decks:
        return decks

    def merge(self, results: list[Decks]) -> Decks:
        return Decks.concatenate(results, self.rules.ranks)

    def weigh(self, result: Decks) -> int:
        return result.nbytes


class Pick(ListDecks):
    """Gives the deals that have one verdict."""

    def __init__(self, won: bool, rules: Rules = USUAL) -> None:
        self.won = won
        self.rules = rules

    def take(self, backend: Backend, decks: Decks) -> Decks:
        return backend.select(decks, backend.play(decks, False, self.rules).won, self.won)


class Tally(Task[Histogram]):
    """Counts the games by their cards placed and their passes."""

    takes_unread = True

    def scan(self, backend: Backend, text: Bytes | Unread, reach: int) -> tuple[Extent, Histogram]:
        extent, outcomes = backend.judge(text, True, self.rules, reach)
        return extent, backend.tally(outcomes)

    def take(self, backend: Backend, decks: Decks) -> Histogram:
        return backend.tally(backend.play(decks, True, self.rules))

    def merge(self, results: list[Histogram]) -> Histogram:
        return Histogram.total(results)

    def weigh(self, result: Histogram) -> int:
        return Histogram.SIZE


class Count(Task[int]):
    """Counts the deals, and plays none."""

    def take(self, backend: Backend, decks: Decks) -> int:
        return len(decks)

    def merge(self, results: list[int]) -> int:
        return sum(results)

    def weigh(self, result: int) -> int:
        return 0
