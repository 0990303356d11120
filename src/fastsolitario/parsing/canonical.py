"""A parser that takes only the canonical form, and lists every departure from it."""

from collections.abc import Iterator

from ..backend.results import Extent
from ..errors import InputError, InputProblem, quote
from ..game.notation import first_difference, spell_deal
from ..hints import T
from .faults import read_deal
from .recovery import RecoveringParser
from .tokens import Fault, Incomplete, Tokens

ENDING = b"\n0\n"


class CanonicalParser(RecoveringParser[T]):
    """Its `scan` must stop at the first deal that is not canonical."""

    decodes = False

    def read_start(self) -> Iterator[T | InputProblem]:
        # With a line end taken to come before the text, the first deal is like any other.
        self.pending, self.done = memoryview(b"\n" + self.pending), Extent(lines=-1)
        self.step, self.warns_of_comments = self.read_deals, False
        return iter(())

    def text(self) -> memoryview:
        return self.pending

    def find_comment(self, tokens: Tokens) -> InputError | None:
        if not (tokens.next() and tokens.is_comment()):
            return None
        reason = "expected a deal for the canonical form, found a comment"
        error = self.error(tokens.start, reason)
        tokens.skip_line()
        self.skip(tokens.stop)
        return error

    def find_zero(self) -> int:
        cards, end = read_deal(self.pending, self.ended, self.pack, first=not self.done.deals)
        found, expected = bytes(self.pending[:end]), b"\n" + spell_deal(cards, self.pack.ranks)
        if end and found != expected.rstrip():
            raise _difference(found, expected)
        return end

    def reach_zero(self, end: int) -> None:
        self.step = self.read_ending

    def read_ending(self) -> Iterator[T | InputProblem]:
        found = bytes(self.pending[: len(ENDING) + 1])
        if len(found) <= len(ENDING) and not self.ended:
            raise Incomplete
        if found != ENDING:
            fault = _difference(found, ENDING)
            yield self.error(fault.offset, fault.reason)
        self.step = None

    def describe(self, offset: int, reason: str) -> tuple[str, str, int, int, int]:
        reason, name, line, column, deal = super().describe(offset, reason)
        # The first byte pending ends the line of the deal before.
        if not offset and self.pending:
            deal = max(deal - 1, 1)
        return reason, name, max(line, 1), column, deal


def _difference(found: bytes, expected: bytes) -> Fault:
    names = {b"": "the end of the input", b" ": "a space", b"\n": "LF", b"\r": "CR"}
    at = first_difference(found, expected)
    bytes_there = expected[at : at + 1], found[at : at + 1]
    wanted, seen = (names.get(byte) or quote(byte) for byte in bytes_there)
    return Fault(at, f"expected {wanted} for the canonical form, found {seen}")
