"""An input for a program, with its true results."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from itertools import zip_longest

from ..backend.interface import Backend
from ..backend.results import Decks
from ..files.listing import Listing
from ..game.rules import Rules
from ..pipeline.jobs import Options
from ..pipeline.reader import Reader, by_file
from ..pipeline.tasks import ListDecks
from ..text.notation import spell_verdicts


class Case:
    """Some deals that a program gets in one run, with their true `outcomes` under the rules."""

    def __init__(self, name: str, decks: Sequence[bytes], rules: Rules, backend: Backend) -> None:
        self.name = name
        self.decks = list(decks)
        self.rules = rules
        self.backend = backend
        self.outcomes = backend.play(Decks.of(self.decks, rules.ranks), True, rules)

    def __len__(self) -> int:
        return len(self.decks)

    def having(self, decks: Sequence[bytes]) -> Case:
        """Returns a case with the same name and rules, but with other decks."""
        return Case(self.name, decks, self.rules, self.backend)

    @cached_property
    def text(self) -> bytes:
        """The input that a program reads: the deals in canonical form, and the final 0."""
        return self.backend.spell_deals(Decks.of(self.decks, self.rules.ranks)) + b"0\n"

    @property
    def answer(self) -> bytes:
        """The output that a right program prints."""
        return spell_verdicts(self.outcomes.won)

    def wrong_lines(self, output: bytes) -> list[int]:
        """Returns the indices of the lines where an output differs from the answer.

        Blanks at the end of a line or of the output make no difference. However many lines follow
        the last verdict, they count as one.
        """
        found = []
        if text := output.rstrip(b" \t\r\n"):
            found = [line.rstrip(b" \t\r") for line in text.split(b"\n", maxsplit=len(self))]
        pairs = zip_longest(self.answer.split(), found)
        return [index for index, (expected, line) in enumerate(pairs) if line != expected]


def read_cases(reader: Reader, inputs: Listing, options: Options, rules: Rules) -> list[Case]:
    """Returns a case for each file that the inputs are or hold."""
    cases = []
    with closing(reader.events(inputs, ListDecks(rules), options)) as events:
        for file, its_events in by_file(events):
            decks = [deck for batch in reader.results_in(its_events) for deck in batch]
            cases.append(Case(file.name, decks, rules, reader.resources.backend))
    return cases
