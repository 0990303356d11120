"""The hot functions, which exist twice: compiled and in Python. Only type checkers import this.

Many deals travel as columns of bytes. `cards` holds their codes end to end; `suits`,
`won`, `placed` and `passes` hold a byte for each deal.
"""

from typing import Protocol

Text = bytes | memoryview
Columns = tuple[bytes, ...]
# How far a scan got: deals, bytes, line ends, and bytes after the last line end.
Extent = tuple[int, int, int, int]


class Backend(Protocol):
    instructions: str
    chunk_size: int  # bytes of text in a call: enough to pay for it, and few enough for the cache

    def judge(self, text: Text) -> tuple[Extent, Columns]:
        """Plays the deals that the text starts with: won, suits, placed, passes.

        Stops after the last suit letter before anything that is not a whole, legal
        deal followed by a separator. It does not say why.
        """

    def read(self, text: Text) -> tuple[Extent, Columns]:
        """Like `judge`, but gives the deals themselves: cards, suits."""

    def play(self, cards: Text, suits: Text) -> Columns:
        """Plays up to the first deal that is not legal: won, suits, placed, passes."""

    def spell_verdicts(self, won: bytes) -> bytes:
        """A GANA or PIERDE line for each."""

    def spell_details(self, outcomes: Columns, first: int, ending: bytes) -> bytes:
        """A CSV row for each outcome, numbered from `first` and closed by `ending`."""

    def spell_deals(self, cards: bytes, suits: bytes) -> bytes:
        """Two canonical lines for each."""

    def shuffle(self, seed: int, first: int, count: int, fewest: int, most: int) -> Columns:
        """The seed's deals from number `first` on, of `fewest` to `most` suits: cards, suits."""

    def select(self, cards: bytes, suits: bytes, won: bytes, wanted: bool) -> Columns:
        """The deals with the wanted verdict: cards, suits."""

    def tally(self, suits: bytes, placed: bytes, passes: bytes) -> bytes:
        """64-bit counts: for each suit count, 64 by cards placed and then 64 by passes."""

    def read_answers(self, text: bytes) -> bytes:
        """For each word between ASCII white space: 0 for PIERDE, 1 for GANA, else 2."""


class CompiledBackend(Backend, Protocol):
    def fill_table(
        self, table: object, same: object, fewer: object, maps: object, start: int, stop: int
    ) -> None:
        """Fills part of a table of the exact count: see counting/layers.py."""
