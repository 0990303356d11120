"""Places in a text, and faults as data. Each counts from the start of a block, and from 0."""

from enum import IntEnum
from typing import NamedTuple

from .notation import Bytes


class Ending(IntEnum):
    """What is known of the text after a block."""

    OPEN = 0  # nothing: it may stop anywhere
    CUT = 1  # the next deal's suit count comes straight after it, or the next row's line end
    END = 2  # there is none


class Cut(NamedTuple):
    """The offset at which a block starts, and whether only separators precede that on its line."""

    offset: int
    starts_line: bool


class Extent(NamedTuple):
    """A stretch of text: its deals, bytes and line ends, and the bytes after the last of those."""

    deals: int = 0
    size: int = 0
    lines: int = 0
    last_line: int = 0

    def then(self, after: "Extent") -> "Extent":
        """Returns the extent of this stretch and the one after it."""
        deals, size, lines, last_line = after
        if not lines:
            last_line += self.last_line
        return Extent(self.deals + deals, self.size + size, self.lines + lines, last_line)


def extent_of(text: Bytes, deals: int = 0) -> Extent:
    """Returns the extent of a text that holds so many deals."""
    return Extent(deals, len(text), *measure(bytes(text)))


def measure(text: bytes) -> tuple[int, int]:
    """Returns how many lines end in the text, and how many bytes follow the last of them."""
    lines = text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")
    last_line_end = max(text.rfind(b"\n"), text.rfind(b"\r"))
    return lines, len(text) - 1 - last_line_end


class Cause(NamedTuple):
    """All that the words for a fault depend on.

    kind: one of `kinds.Kind`, which says what is `found`.
    held, expected: the cards that the deal had so far and should have; for a row, its cells.
    """

    kind: int
    found: bytes = b""
    held: int = 0
    expected: int = 0


class Fault(NamedTuple):
    """A cause, and its place in a block: how many deals, line ends and bytes of its line precede.

    kept: the cells that are copied from its row, as CSV with a comma before each.
    """

    deal: int
    line: int
    column: int
    cause: Cause
    kept: bytes = b""
