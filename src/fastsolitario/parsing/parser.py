"""Follows one text from its titles to its final 0, and knows where in it it stands."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator

from ..backend.results import Extent
from ..errors import QUOTED_BYTES, InputError, InputProblem, InputWarning, quote
from ..game.cards import Pack
from ..game.notation import CTRL_Z, LONGEST_DEAL, measure
from ..hints import Bytes, Generic, T
from .blocks import Scan
from .faults import read_deal
from .titles import find_titles
from .tokens import LINE_END, Fault, Incomplete, Tokens


class Parser(Generic[T]):
    """Is fed text, and yields events: what `scan` gives for the deals, and any problems.

    Each `read_*` method is a step, which takes what it can of `pending` and names the next step.
    One that raises `Incomplete` is tried again when there is more text. This parser raises
    `InputError` at the first fault; a subclass may yield it, and carry on.
    """

    decodes = True  # whether compressed and UTF-16 input is to be decoded for it

    def __init__(
        self,
        name: str,
        scan: Callable[[Bytes], tuple[Extent, T]],
        pack: Pack,
        is_terminal: bool = False,
    ) -> None:
        self.name = name
        self.scan = scan
        self.pack = pack
        self.is_terminal = is_terminal
        self.step: Callable[[], Iterator[T | InputProblem]] | None = self.read_start
        self.done = Extent()  # all the text before `pending`
        self.pending = memoryview(b"")
        self.ended = False
        self.warns_of_comments = True  # until it has done so
        self.if_number_follows: InputError | None = None  # what the final 0 is then

    def feed(self, chunk: bytes, ended: bool = False) -> Iterator[T | InputProblem]:
        self.pending, self.ended = memoryview(b"".join([self.pending, chunk])), ended
        while self.step:
            try:
                yield from self.step()
            except Incomplete:
                return
            except Fault as fault:
                yield self.on_fault(fault)

    def accept(self, scan: Scan[T]) -> bool:
        """Moves past a scan that was made ahead, if the deals so far end just where it starts."""
        if self.step != self.read_deals or self.pending != scan.separator:
            return False
        if scan.extent.comments and self.warns_of_comments:
            return False
        self.done += scan.extent
        self.pending = memoryview(scan.tail)  # half a deal: it can wait for the next `feed`
        return True

    def on_fault(self, fault: Fault) -> InputError:
        raise self.error(fault.offset, fault.reason) from None

    def read_start(self) -> Iterator[T | InputProblem]:
        start = bytes(self.pending[: len(BOM_UTF8)])
        if start == BOM_UTF8:
            self.pending = self.pending[len(BOM_UTF8) :]
        elif BOM_UTF8.startswith(start) and not self.ended:
            raise Incomplete
        self.step = self.read_titles
        return iter(())

    def read_titles(self) -> Iterator[T | InputProblem]:
        titles, comments, end = find_titles(bytes(self.text()), self.ended)
        for start in sorted(titles[:1] + comments[:1]):
            if start in comments:
                yield self.comment_warning(start)
            else:
                found = f"title lines, starting with {self.quote_line(start)}"
                yield self.warning(start, f"expected a deal, found {found}")
        self.skip(end)
        self.step = self.read_deals

    def read_deals(self) -> Iterator[T | InputProblem]:
        text = bytes(self.text()) + b"\n" if self.ended else self.pending
        extent, result = self.scan(text)
        if extent.comments and self.warns_of_comments:  # the warning goes between two results
            extent, result = self.scan(text[: bytes(text).index(b"#")])
        if extent.deals:
            self.advance(extent)
            yield result
        if warning := self.find_comment(Tokens(self.text(), self.ended)):
            yield warning
        elif zero_end := self.find_zero():
            self.reach_zero(zero_end)
        else:
            found = "the end of the input" if self.done.deals else "an empty input"
            yield self.warning(len(self.text()), f"expected a deal or the final 0, found {found}")
            self.step = None

    def find_comment(self, tokens: Tokens) -> InputProblem | None:
        if self.warns_of_comments and tokens.next() and tokens.is_comment():
            return self.comment_warning(tokens.start)
        return None

    def comment_warning(self, offset: int) -> InputWarning:
        self.warns_of_comments = False
        return self.warning(offset, "expected a deal, found a comment; all comments are skipped")

    def find_zero(self) -> int:
        """Where the final 0 ends, or 0 at the end of the input. Raises for anything else."""
        cards, end = read_deal(self.text(), self.ended, self.pack, first=not self.done.deals)
        if cards:
            raise AssertionError(f"the backend refused a legal deal: {bytes(self.pending[:end])!r}")
        return end

    def reach_zero(self, end: int) -> None:
        before = bytes(self.pending[:end]).rstrip(b"0")
        if not self.done.deals or before.rstrip(b' \t"').endswith((b",", b";")):
            found = "a 0 with more numbers after it; it looks like a row index, or another cell"
            reason = f"expected a deal, found {found} of a table: try --column"
            self.if_number_follows = self.error(len(before), reason)
        self.skip(end)
        self.step = self.read_ending

    def read_ending(self) -> Iterator[T | InputProblem]:
        text, ended = bytes(self.pending).replace(CTRL_Z, b" "), self.ended or self.is_terminal
        if warning := self.find_comment(Tokens(text, ended)):
            yield warning
        tokens = Tokens(text, ended)
        if (token := tokens.next_between_deals()) and tokens.start < LONGEST_DEAL:
            if self.if_number_follows and re.match(rb"[-+]?\d", token):
                yield self.if_number_follows
            else:
                is_cell = not LINE_END.search(text, 0, tokens.start)
                advice = "for a table, try --column" if is_cell else "name several files separately"
                found = f"{quote(token)}, which is not judged; {advice}"
                yield self.warning(
                    tokens.start, f"expected nothing after the final 0, found {found}"
                )
        self.step = None

    def quote_line(self, offset: int) -> str:
        return quote(bytes(self.pending[offset : offset + 2 * QUOTED_BYTES]).splitlines()[0])

    def text(self) -> memoryview:
        """What is pending, less a final Ctrl-Z."""
        return self.pending[:-1] if self.ended and self.pending[-1:] == CTRL_Z else self.pending

    def advance(self, extent: Extent) -> None:
        self.done += extent
        self.pending = self.pending[extent.size :]

    def skip(self, size: int, deals: int = 0) -> None:
        self.advance(Extent(deals, size, *measure(bytes(self.pending[:size]))))

    def error(self, offset: int, reason: str) -> InputError:
        return InputError(*self.describe(offset, reason))

    def warning(self, offset: int, reason: str) -> InputWarning:
        return InputWarning(*self.describe(offset, reason))

    def describe(self, offset: int, reason: str) -> tuple[str, str, int, int, int]:
        """The arguments of an error or a warning about this offset in `pending`."""
        place = self.done + Extent(0, offset, *measure(bytes(self.pending[:offset])))
        return reason, self.name, place.lines + 1, place.last_line + 1, place.deals + 1
