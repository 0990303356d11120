"""The hot functions, which exist twice: compiled and in Python."""

from typing import Protocol

from ..game.rules import Rules
from .blocks import Block
from .results import Decks, Histogram, Outcome, Outcomes, Scan


class Backend(Protocol):
    """The functions of a backend's module. Where `rules` is None, they are the usual ones."""

    __name__: str
    instructions: str
    chunk_size: int  # bytes of text in a call: enough to pay for it, and few enough for the cache

    def judge(
        self, block: Block, details: bool, rules: Rules | None = None
    ) -> tuple[Scan, Outcomes]:
        """Plays a block's deals, from its start and as far as it can.

        What it makes of a deal or a row never depends on what the block's ending hides: if more
        text could change that, it stops there. `python/deals.py` and `python/tables.py` state the
        rules.
        """

    def read(self, block: Block, rules: Rules | None = None) -> tuple[Scan, Decks]:
        """Like `judge`, but gives the deals themselves."""

    def play(self, decks: Decks, details: bool, rules: Rules | None = None) -> Outcomes:
        """Returns what `judge` makes of the decks, without their faults."""

    def read_file(self, path: bytes, size: int) -> bytes | None:
        """Returns a short file's bytes if it has just so many. For any doubt, it may give None.

        With many files, each call to the system is a wait for the GIL. This waits only once.
        """

    def play_one(self, deal: object, rules: Rules | None = None) -> Outcome | None:
        """Plays a legal deal that comes as bytes of card codes; for anything else, may give None.

        It also reads text, lists of cards and NumPy rows, where it is quicker than `intake` is.
        """

    def pack_rows(self, rows: list[object], ranks: int) -> Decks:
        """The rows' card codes, for `play` to check. It may stop at any row but bytes of a deck."""

    def spell_verdicts(self, won: bytes) -> bytes:
        """A GANA, PIERDE or ERROR line for each."""

    def spell_details(self, outcomes: Outcomes, first: int, ending: bytes) -> bytes:
        """A CSV row for each outcome, numbered from `first`, with any kept cells, then `ending`."""

    def spell_deals(self, decks: Decks) -> bytes:
        """Two canonical lines for each that is not bad."""

    def shuffle(
        self, seed: int, first: int, count: int, fewest: int, most: int, ranks: int = 10
    ) -> Decks:
        """The seed's deals from number `first` on, of `fewest` to `most` suits."""

    def select(self, decks: Decks, won: bytes, wanted: bool) -> Decks:
        """The deals with the wanted verdict."""

    def tally(self, outcomes: Outcomes) -> Histogram:
        """Counts outcomes that have their details, apart from bad deals."""

    def read_answers(self, text: bytes) -> bytes:
        """For each word between ASCII white space: 0 for PIERDE, 1 for GANA, else 2."""
