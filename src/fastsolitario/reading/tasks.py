"""What is to be computed from the deals, and how their text is to be read."""

from __future__ import annotations

from typing import Generic, NamedTuple

from ..aliases import Bytes, T
from ..backend.interface import Backend
from ..backend.results import Decks, Extent, Histogram, Outcomes
from ..game.rules import USUAL, Rules
from ..resources import Resources
from .canonical import read_canonical


class Task(Generic[T]):
    """Turns deals into results of type T, on any thread. It holds no backend, so it pickles."""

    def __init__(self, rules: Rules = USUAL) -> None:
        self.rules = rules

    def scan(self, backend: Backend, text: Bytes) -> tuple[Extent, T]:
        """The result for the whole, legal deals that the text starts with."""
        extent, decks = backend.read(text, self.rules)
        return extent, self.take(backend, decks)

    def take(self, backend: Backend, decks: Decks) -> T:
        """The result for legal deals that are already read."""
        raise NotImplementedError

    def merge(self, results: list[T]) -> T:
        """One result in place of several that follow one another, or of none."""
        raise NotImplementedError


class Judge(Task[Outcomes]):
    def __init__(self, details: bool = False, rules: Rules = USUAL) -> None:
        self.details, self.rules = details, rules

    def scan(self, backend: Backend, text: Bytes) -> tuple[Extent, Outcomes]:
        return backend.judge(text, self.details, self.rules)

    def take(self, backend: Backend, decks: Decks) -> Outcomes:
        return backend.play(decks, self.details, self.rules)

    def merge(self, results: list[Outcomes]) -> Outcomes:
        return Outcomes.concatenate(results)


class ListDecks(Task[Decks]):
    def take(self, backend: Backend, decks: Decks) -> Decks:
        return decks

    def merge(self, results: list[Decks]) -> Decks:
        return Decks.concatenate(results, self.rules.ranks)


class Tally(Task[Histogram]):
    def scan(self, backend: Backend, text: Bytes) -> tuple[Extent, Histogram]:
        extent, outcomes = backend.judge(text, True, self.rules)
        return extent, backend.tally(outcomes)

    def take(self, backend: Backend, decks: Decks) -> Histogram:
        return backend.tally(backend.play(decks, True, self.rules))

    def merge(self, results: list[Histogram]) -> Histogram:
        return Histogram.total(results)


class Count(Task[int]):
    def take(self, backend: Backend, decks: Decks) -> int:
        return len(decks)

    def merge(self, results: list[int]) -> int:
        return sum(results)


class Options(NamedTuple):
    """How inputs are read.

    column: the one that holds the deals, if the inputs are tables.
    folders, archives: whether these stand for the inputs in them.
    canonical: whether only the canonical form will do. Nothing is then decoded.
    lone: whether a whole input may be one deal without its suit count.
    recovers: whether to carry on in a file after a fault.
    most_problems: the warnings and faults after which a file is left, or 0 for any number.
    """

    column: str | None = None
    folders: bool = True
    archives: bool = True
    canonical: bool = False
    lone: bool = False
    recovers: bool = False
    most_problems: int = 0


class Job(Generic[T]):
    """All that the work on a piece needs to know. It never changes, and it pickles."""

    def __init__(self, task: Task[T], options: Options, resources: Resources) -> None:
        self.task, self.options, self.resources = task, options, resources

    def scan(self, text: Bytes) -> tuple[Extent, T]:
        if self.options.canonical:
            extent, decks = read_canonical(self.resources.backend, text, self.task.rules)
            return extent, self.take(decks)
        return self.task.scan(self.resources.backend, text)

    def take(self, decks: Decks) -> T:
        return self.task.take(self.resources.backend, decks)
