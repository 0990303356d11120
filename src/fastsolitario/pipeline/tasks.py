"""What is to be computed from the deals. To compute something else, write another `Task`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Generic, TypeVar

from ..backend.blocks import Block
from ..backend.results import Decks, Histogram, Outcomes, Scan
from ..game.rules import USUAL, Rules

if TYPE_CHECKING:
    from ..backend.interface import Backend

R = TypeVar("R")  # the result of a task
KEPT_WEIGHT = 4  # for each byte of kept cells, which can fill every thread's heap at once


class Task(Generic[R]):
    """Turns deals into results of type `R`, on any thread. It holds no backend, so it pickles."""

    copies_deals = False  # whether its results hold their cards

    def __init__(self, rules: Rules = USUAL) -> None:
        self.rules = rules

    def run(self, backend: Backend, block: Block) -> tuple[Scan, R]:
        """Returns how far the backend read in the block, and the result for those deals."""
        raise NotImplementedError

    def weigh(self, result: R) -> int:
        """Returns the bytes that a result holds, by which those that wait are limited."""
        raise NotImplementedError


class Judge(Task[Outcomes]):
    """Plays the deals. With `details`, each game's suits, cards placed and passes are kept."""

    def __init__(self, details: bool = False, rules: Rules = USUAL) -> None:
        self.details = details
        self.rules = rules

    def run(self, backend: Backend, block: Block) -> tuple[Scan, Outcomes]:
        return backend.judge(block, self.details, self.rules)

    def weigh(self, result: Outcomes) -> int:
        return result.nbytes + (KEPT_WEIGHT - 1) * result.kept.nbytes


class ListDecks(Task[Decks]):
    """Gives the deals themselves."""

    copies_deals = True

    def run(self, backend: Backend, block: Block) -> tuple[Scan, Decks]:
        scan, decks = backend.read(block, self.rules)
        return scan._replace(ends=b""), decks

    def weigh(self, result: Decks) -> int:
        return result.nbytes


class Pick(ListDecks):
    """Gives the deals that have one verdict."""

    def __init__(self, won: bool, rules: Rules = USUAL) -> None:
        self.won = won
        self.rules = rules

    def run(self, backend: Backend, block: Block) -> tuple[Scan, Decks]:
        scan, decks = super().run(backend, block)
        return scan, backend.select(decks, backend.play(decks, False, self.rules).won, self.won)


class Tally(Task[Histogram]):
    """Counts the games by their cards placed and their passes."""

    def run(self, backend: Backend, block: Block) -> tuple[Scan, Histogram]:
        scan, outcomes = backend.judge(block, True, self.rules)
        return scan, backend.tally(outcomes)

    def weigh(self, result: Histogram) -> int:
        return Histogram.SIZE


class Check(Task[None]):
    """Only reads the deals, and plays none."""

    def run(self, backend: Backend, block: Block) -> tuple[Scan, None]:
        scan, _ = backend.read(block, self.rules)
        return scan._replace(ends=b""), None

    def weigh(self, result: None) -> int:
        return 0
