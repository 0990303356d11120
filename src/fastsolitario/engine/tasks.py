"""What is to be done with the deals of a text. A task holds no resources, so it pickles."""

from __future__ import annotations

from functools import partial

from ..backend.results import Decks, Extent, Histogram, Outcomes
from ..game.cards import pack_of
from ..game.rules import USUAL, Rules
from ..hints import TYPE_CHECKING, Bytes, Generic, T
from .resources import Resources

if TYPE_CHECKING:
    from ..parsing.blocks import Block, Scan
    from ..parsing.parser import Parser

USUAL_ENDINGS = (b"\n0\n", b"\n0", b"\r\n0\r\n", b" \n0\n", b" 0", b" 0\n")


class Task(Generic[T]):
    """Turns stretches of deals into results of type T."""

    def __init__(self, rules: Rules = USUAL) -> None:
        self.rules = rules

    def scan(self, resources: Resources, text: Bytes) -> tuple[Extent, T]:
        """Takes the whole, legal deals that the text starts with. It runs on any thread."""
        raise NotImplementedError

    def merge(self, results: list[T]) -> T:
        """One result in place of several that follow one another, or of none."""
        raise NotImplementedError

    def policy(self) -> type[Parser[T]]:
        """What is done about faults. This parser stops at the first."""
        from ..parsing.parser import Parser

        return Parser

    def new_parser(self, resources: Resources, name: str, is_terminal: bool = False) -> Parser[T]:
        return self.policy()(
            name, partial(self.scan, resources), pack_of(self.rules.ranks), is_terminal
        )

    def scan_block(self, resources: Resources, block: Block) -> Scan[T] | None:
        from ..parsing.blocks import scan_block

        return scan_block(block, partial(self.scan, resources), self.merge, resources.chunk_size)

    def take(self, resources: Resources, decks: Decks) -> T:
        """The result for legal deals that do not come as text."""
        return self.scan(resources, b"\n" + resources.backend.spell_deals(decks))[1]

    def scan_whole(self, resources: Resources, text: Bytes) -> T | None:
        """The result for a short input that is just deals and a 0, and so needs no parser."""
        if len(text) <= resources.chunk_size and bytes(text[-5:]).endswith(USUAL_ENDINGS):
            extent, result = self.scan(resources, text)
            is_all = bytes(text[extent.size :]) in USUAL_ENDINGS
            if is_all and extent.deals and not extent.comments:
                return result
        return None


class Judge(Task[Outcomes]):
    def __init__(self, details: bool = False, rules: Rules = USUAL) -> None:
        super().__init__(rules)
        self.details = details

    def scan(self, resources: Resources, text: Bytes) -> tuple[Extent, Outcomes]:
        return resources.backend.judge(text, self.details, self.rules)

    def merge(self, results: list[Outcomes]) -> Outcomes:
        return Outcomes.concatenate(results)


class ListDecks(Task[Decks]):
    def scan(self, resources: Resources, text: Bytes) -> tuple[Extent, Decks]:
        return resources.backend.read(text, self.rules)

    def merge(self, results: list[Decks]) -> Decks:
        return Decks.concatenate(results, self.rules.ranks)


class Tally(Task[Histogram]):
    def scan(self, resources: Resources, text: Bytes) -> tuple[Extent, Histogram]:
        extent, outcomes = resources.backend.judge(text, True, self.rules)
        return extent, resources.backend.tally(outcomes)

    def merge(self, results: list[Histogram]) -> Histogram:
        return Histogram.total(results)
