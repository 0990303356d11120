"""The hot functions, which exist twice: compiled and in Python."""

from collections.abc import Sequence
from typing import Protocol

from ..game.rules import Rules
from ..text.notation import Bytes
from .results import ONE_INPUT, Decks, Extent, Histogram, Kept, Outcome, Outcomes


class InFile(Protocol):
    """A text that is still in its file.

    place: the file's descriptor, the text's offset and size there, and memory to read it through,
    which starts at a page.
    """

    place: tuple[int, int, int, memoryview]


class Backend(Protocol):
    """The functions of a backend's module. Where `rules` is None, they are the usual ones."""

    __name__: str
    instructions: str
    chunk_size: int  # bytes of text in a call: enough to pay for it, and few enough for the cache

    def judge(
        self,
        text: Bytes | InFile,
        details: bool,
        rules: Rules | None = None,
        reach: int = ONE_INPUT,
    ) -> tuple[Extent, Outcomes]:
        """Plays the deals that the text starts with.

        Stops after the last suit letter before anything that is not a whole, legal
        deal followed by a separator. It does not say why. In a file, it also stops where a read
        fails.

        With a longer `reach`, it reads on past a final 0 wherever the parser surely would. It does
        not if the 0 may be a table's cell, or a title may hold a deal or a control character.
        """

    def read(
        self, text: Bytes, rules: Rules | None = None, reach: int = ONE_INPUT
    ) -> tuple[Extent, Decks]:
        """Like `judge`, but gives the deals themselves."""

    def judge_cells(
        self, text: Bytes, starts: Bytes, stops: Bytes, details: bool, rules: Rules | None = None
    ) -> Outcomes:
        """Plays a deal from between each pair of 64-bit offsets, its count and a final 0 optional.

        Stops at the first cell that is not one legal deal, and may stop at an odd one that is.
        """

    def read_cells(
        self, text: Bytes, starts: Bytes, stops: Bytes, rules: Rules | None = None
    ) -> Decks:
        """Like `judge_cells`, but gives the deals themselves."""

    def split_rows(
        self,
        text: Bytes,
        delimiter: bytes,
        width: int,
        column: int,
        most: int = -1,
        ranks: int = 10,
    ) -> tuple[Extent, bytes, bytes]:
        """Finds that column's cell in the rows of CSV that the text starts with, `most` at most.

        Returns their extent, and where each cell starts and stops, with any quotes. A row starts
        with a line end, and the extent stops before one and counts the rows as deals. If there is
        a delimiter, blank rows are passed over.

        It stops at a row that is over 4 MiB, or whose cell is too short to be a deal. It also stops
        where a deal could be missed, which takes ten cards in a row in another cell. That cell
        - has several lines, and is not just one legal deal; or
        - is in a row of over `width` cells, and comes just after the deal, or at or after a cell of
          several lines.
        """

    def keep_cells(
        self,
        text: Bytes,
        delimiter: bytes,
        column: int,
        kept: Sequence[int],
        rows: int,
        guards: bool = True,
        ranks: int = 10,
    ) -> Kept:
        """Copies the kept columns of the rows that `split_rows` took.

        `text/cells.py` says how a cell is read, guarded and written.
        """

    def play(self, decks: Decks, details: bool, rules: Rules | None = None) -> Outcomes:
        """Plays up to the first deal that is not legal."""

    def play_one(self, deal: object, rules: Rules | None = None) -> Outcome | None:
        """Plays a legal deal that comes as bytes of card codes; for anything else, may give None.

        It also reads text, lists of cards and NumPy rows, where it is quicker than `intake` is.
        """

    def pack_rows(self, rows: list[object], ranks: int) -> Decks:
        """The rows' card codes, for `play` to check. It may stop at any row but bytes of a deck."""

    def spell_verdicts(self, won: bytes) -> bytes:
        """A GANA or PIERDE line for each."""

    def spell_details(self, outcomes: Outcomes, first: int, ending: bytes) -> bytes:
        """A CSV row for each outcome, numbered from `first`, with any kept cells, then `ending`."""

    def spell_deals(self, decks: Decks) -> bytes:
        """Two canonical lines for each."""

    def shuffle(
        self, seed: int, first: int, count: int, fewest: int, most: int, ranks: int = 10
    ) -> Decks:
        """The seed's deals from number `first` on, of `fewest` to `most` suits."""

    def select(self, decks: Decks, won: bytes, wanted: bool) -> Decks:
        """The deals with the wanted verdict."""

    def tally(self, outcomes: Outcomes) -> Histogram:
        """Counts outcomes that have their details."""

    def read_answers(self, text: bytes) -> bytes:
        """For each word between ASCII white space: 0 for PIERDE, 1 for GANA, else 2."""
