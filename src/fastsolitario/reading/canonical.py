"""Accepts only the canonical form: legal deals are spelled again, and must give the same bytes.

A deal's text starts with the line end that the spelling of the one before it ends with.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..backend.results import ONE_INPUT, PAST_ZEROS, Decks, Extent
from ..errors import InputError, quote
from ..files.inputs import Input
from ..files.sources import Unread
from ..text.notation import Bytes, first_difference, spell_deal
from .deal_parser import DealParser
from .events import Faulted
from .faults import read_deal
from .grammars import Grammar
from .jobs import Job
from .parser import More
from .tasks import R
from .tokens import GLANCE, Fault, Tokens

if TYPE_CHECKING:
    from .parser import Steps

_BYTE_NAMES = {b"": "the end of the input", b" ": "a space", b"\n": "LF", b"\r": "CR"}


class CanonicalGrammar(Grammar[R]):
    """Stops at the first deal that is not canonical."""

    def scan(self, text: Bytes | Unread) -> tuple[Extent, R]:
        done = Extent()
        parts = []
        size = GLANCE  # it grows, so that a fault does not cost a whole chunk
        agrees = True
        while agrees:
            extent, decks, agrees = self._read(text[done.size : done.size + size])
            done += extent
            parts.append(decks)
            size *= 8
        return done, self.job.take(Decks.concatenate(parts, self.job.task.rules.ranks))

    def _read(self, text: Bytes) -> tuple[Extent, Decks, bool]:
        """Returns the canonical deals that the text starts with, and whether more may follow."""
        backend = self.job.resources.backend
        rules = self.job.task.rules
        reach = PAST_ZEROS if self.job.options.concatenated else ONE_INPUT
        extent, decks = backend.read(text, rules, reach)
        found = text[: extent.size]
        spelled = backend.spell_deals(decks)
        if reach == PAST_ZEROS:
            found = bytes(found).replace(b"\n0\n", b"\n")
        if found[:1] == b"\n" and spelled.startswith(found[1:]):
            return extent, decks, True
        same = first_difference(bytes(text[: extent.size]), b"\n" + spelled)
        extent, decks = backend.read(bytes(text[:same]) + b" ", rules)
        return extent, decks, False


class CanonicalParser(DealParser[R]):
    """Has no use for byte order marks, titles, comments or a Ctrl-Z: each is a fault."""

    def __init__(self, job: Job[R], file: Input) -> None:
        super().__init__(job, file)
        self.grammar = CanonicalGrammar(job)

    def _skip_byte_order_mark(self) -> Steps[R, None]:
        yield from ()

    def _read_to_zero(self) -> Steps[R, bool]:
        return self._read_deals()

    def _text(self) -> memoryview:
        return self.pending

    def _starts_line(self) -> bool:
        return self.done.size == 0

    def _place(self, offset: int) -> tuple[str, int, int, int]:
        name, line, column, deal = super()._place(offset)
        if offset == 0 and self.pending and self.done.deals:
            deal -= 1  # the first byte pending ends the line of the deal before
        return name, line, column, deal

    def _scan(self) -> tuple[Extent, R]:
        text = bytes(self.pending) + b"\n" if self.ended else self.pending
        if not self._starts_line():
            return self.grammar.scan(text)
        extent, result = self.grammar.scan(b"\n" + text)  # as every later deal has before it
        if extent.deals:
            extent.size -= 1
            extent.lines -= 1
        return extent, result

    def _read_slowly(self) -> Steps[R, int | None]:
        tokens = Tokens(self.pending, self.ended, starts_line=self._starts_line())
        if error := self._stray_text(tokens):
            tokens.skip_line()
            self._skip(tokens.stop)
            yield Faulted(self.file, error)
            return None
        cards, end = read_deal(self.pending, self.ended, self.pack, first=not self.done.deals)
        found = bytes(self.pending[:end])
        expected = spell_deal(cards, self.pack.ranks)  # for no cards, that is the final 0
        if not self._starts_line():
            expected = b"\n" + expected
        if end and found != expected.rstrip():
            raise _departure(found, expected)
        assert not cards, "the backend refused a canonical deal"
        return end

    def _stray_text(self, tokens: Tokens) -> InputError | None:
        """Returns the error if the next token starts a comment, or makes the last deal too long.

        Neither is a deal, so reading goes on at the end of that token's line.
        """
        if tokens.next() and tokens.is_comment():
            reason = "expected a deal for the canonical form, found a comment"
            return InputError(reason, *self._place(tokens.start))
        if overrun := self._overrun_of_last_deal():
            name, line, column, _ = self._place(overrun.offset)
            return InputError(overrun.reason, name, line, column, self.done.deals)
        return None

    def _read_ending(self, zero_end: int) -> Steps[R, bool]:
        if zero_end == 0:
            yield self._missing_zero()
            return False
        while len(self.pending) < zero_end + 2 and not self.ended:
            yield More()
        found = bytes(self.pending[zero_end : zero_end + 2])
        if found == b"\n":
            return False
        if self.job.options.concatenated and found.startswith(b"\n"):
            self._skip(zero_end)
            return True
        fault = _departure(found, b"\n")
        yield self._fault(zero_end + fault.offset, fault.reason)
        return False


def _departure(found: bytes, expected: bytes) -> Fault:
    """The fault at the first byte in which a text differs from its canonical form."""
    at = first_difference(found, expected)
    wanted = _name_of(expected[at : at + 1])
    seen = _name_of(found[at : at + 1])
    return Fault(at, f"expected {wanted} for the canonical form, found {seen}")


def _name_of(byte: bytes) -> str:
    return _BYTE_NAMES.get(byte) or quote(byte)
