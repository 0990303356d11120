"""Lists the faults of an input, carrying on after each."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

from .cards import RANKS, spell
from .errors import InputError, InputWarning, quote
from .jobs import Job
from .reading import read
from .reading.faults import Fault, Incomplete, read_deal
from .reading.parser import Parser
from .reading.sources import Source
from .syntax import LONGEST_DEAL, blanked, first_difference

if TYPE_CHECKING:
    from .backend.interface import Columns, Extent, Text
    from .reading.parser import Event

SEARCH = 2 * LONGEST_DEAL  # how far past a bad deal's start the next is looked for

# In text with spaces for separators: a number followed by another; or, less surely, a 0, or
# anything but a suit followed by a number.
_DEAL_START = re.compile(
    rb"(?<! ) ++(?P<count>(?P<sure>\d++)(?= ++\d)|0++(?= )|[^ ]++(?<![OCEBoceb])(?= ++\d))"
)
_CARD = re.compile(rb"\d *+[OCEBoceb] ")
_LINE_END = re.compile(rb"[\r\n]")


def validate(
    source: Source, backend: str | None, threads: int | None, canonical: bool = False
) -> Generator[int | InputError, None, None]:
    """Each fault, among counts of the good deals between them."""
    job = (Respell if canonical else Job)(backend, threads)
    try:
        for event in read(source, job, CanonicalParser if canonical else RecoveringParser):
            if isinstance(event, InputWarning):
                yield event.as_error()
            else:
                yield event if isinstance(event, InputError) else len(event[0])
    except InputError as error:
        yield error


class RecoveringParser(Parser):
    """After a fault, skips to the next thing that looks like the start of a deal."""

    def recover(self, fault: Fault) -> Generator[Event, None, bool]:
        yield self.error(fault.offset, fault.reason)
        while True:
            try:
                gap = self._find_next_deal()
                break
            except Incomplete:
                self.read_more()
        if gap:
            self.deals += bool(_CARD.search(blanked(self.pending[:gap])))  # titles are no deal
            self.skip(gap)
        elif len(self.pending) >= SEARCH:
            reason = "expected another deal within 128 KiB, found none; the rest is not checked"
            yield self.error(SEARCH, reason)
        return bool(gap)

    def _find_next_deal(self) -> int:
        """Where the separators before the next deal start; 0 if there is none."""
        text = self.text()[:SEARCH]
        is_all = self.ended and len(text) < SEARCH
        plain = blanked(text) + b" " * is_all
        count_at = len(plain) - len(plain.lstrip())
        # Where deals start lines, a card that has lost its suit cannot pass for a count.
        by_line = _LINE_END.search(text, 0, count_at if self.deals else count_at + 4)
        for match in _DEAL_START.finditer(plain, count_at):
            if _LINE_END.search(text, match.start(), match.start("count")):
                return match.start()
            if match["sure"] and not by_line:
                return match.start()
        if is_all or len(text) == SEARCH:
            return 0
        raise Incomplete


class Respell(Job):
    """Reads deals only as long as writing them out again gives the same bytes."""

    def scan(self, text: Text) -> tuple[Extent, Columns]:
        extent, deals = self.backend.read(text)
        found, expected = bytes(text[: extent[1]]), (b"\n" + self.backend.spell_deals(*deals))[:-1]
        if found != expected:
            extent, deals = self.backend.read(text[: first_difference(found, expected) + 1])
        return extent, deals[1:]


class CanonicalParser(RecoveringParser):
    """Takes a line end to come before the text, so that the first deal is like any other."""

    decodes = False

    def read_titles(self) -> Iterator[Event]:
        self.pending, self.line = b"\n", 0
        return iter(())

    def text(self) -> bytes:
        return self.pending

    def find_end(self) -> int:
        cards, end = read_deal(self.pending, self.ended, first=not self.deals)
        expected = f"\n{len(cards) // RANKS}\n{spell(cards)}".rstrip().encode()
        if end and self.pending[:end] != expected:
            raise self._difference(self.pending[:end], expected + b"\n")
        return end

    def read_ending(self, zero_end: int) -> Iterator[Event]:
        if not zero_end:
            yield from super().read_ending(zero_end)
            return
        while len(self.pending) < zero_end + 2 and not self.ended:
            self.read_more()
        if self.pending != b"\n0\n":
            fault = self._difference(self.pending, b"\n0\n")
            yield self.error(fault.offset, fault.reason)

    def describe(self, offset: int, reason: str) -> tuple[str, str, int, int, int]:
        reason, name, line, column, deal = super().describe(offset, reason)
        # The first byte pending ends the line of the deal before.
        if not offset and self.pending:
            deal = max(deal - 1, 1)
        return reason, name, max(line, 1), column, deal

    def _difference(self, found: bytes, expected: bytes) -> Fault:
        at = first_difference(found, expected)
        wanted, seen = (_name(text[at : at + 1]) for text in (expected, found))
        return Fault(at, f"expected {wanted} for the canonical form, found {seen}")


def _name(byte: bytes) -> str:
    names = {b"": "the end of the input", b" ": "a space", b"\n": "LF", b"\r": "CR"}
    return names.get(byte, quote(byte))
