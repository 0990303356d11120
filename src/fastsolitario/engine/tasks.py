"""What is to be done with the deals of a text. A task holds no resources, so it pickles."""

from __future__ import annotations

from functools import partial

from ..backend.results import Decks, Extent, Histogram, Outcomes
from ..hints import Bytes, Generic, T
from ..parsing.blocks import Block, Scan, scan_block
from ..parsing.parser import Parser
from .resources import Resources


class Task(Generic[T]):
    """Turns stretches of deals into results of type T."""

    parser: type[Parser[T]] = Parser  # the policy for faults: this one stops at the first

    def scan(self, resources: Resources, text: Bytes) -> tuple[Extent, T]:
        """Takes the whole, legal deals that the text starts with. It runs on any thread."""
        raise NotImplementedError

    def merge(self, results: list[T]) -> T:
        """One result in place of several that follow one another, or of none."""
        raise NotImplementedError

    def scan_block(self, resources: Resources, block: Block) -> Scan[T] | None:
        return scan_block(block, partial(self.scan, resources), self.merge, resources.chunk_size)

    def new_parser(self, resources: Resources, name: str, is_terminal: bool = False) -> Parser[T]:
        return self.parser(name, partial(self.scan, resources), is_terminal)


class Judge(Task[Outcomes]):
    def __init__(self, details: bool = False) -> None:
        self.details = details

    def scan(self, resources: Resources, text: Bytes) -> tuple[Extent, Outcomes]:
        return resources.backend.judge(text, self.details)

    def merge(self, results: list[Outcomes]) -> Outcomes:
        return Outcomes.concatenate(results)


class ListDecks(Task[Decks]):
    def scan(self, resources: Resources, text: Bytes) -> tuple[Extent, Decks]:
        return resources.backend.read(text)

    def merge(self, results: list[Decks]) -> Decks:
        return Decks.concatenate(results)


class Tally(Task[Histogram]):
    def scan(self, resources: Resources, text: Bytes) -> tuple[Extent, Histogram]:
        extent, outcomes = resources.backend.judge(text, True)
        return extent, resources.backend.tally(outcomes)

    def merge(self, results: list[Histogram]) -> Histogram:
        return Histogram.total(results)
