"""Follows one text from its titles to its final 0, and knows where in it it stands."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Generator, Iterator

from ..errors import InputError, InputWarning, quote
from ..jobs import Job
from ..syntax import CTRL_Z, LONGEST_DEAL, measure
from .blocks import Scan
from .faults import Fault, Incomplete, Tokens, read_deal
from .titles import find_titles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..backend.interface import Columns, Extent

    # Only a parser that carries on after a fault yields errors; this one raises them.
    Event = Columns | InputWarning | InputError


class Parser:
    """`pending` is the text not yet accounted for. It starts at `line` and `column`."""

    decodes = True  # whether compressed and UTF-16 input is to be decoded for it

    def __init__(
        self, job: Job, name: str, feed: Iterator[bytes | Scan], is_terminal: bool = False
    ) -> None:
        self.job = job
        self.name = name
        self.feed = feed
        self.is_terminal = is_terminal
        self.pending = b""
        self.ended = False
        self.deals = 0
        self.line = self.column = 1

    def events(self) -> Iterator[Event]:
        try:
            yield from self.read_titles()
        except Fault as fault:
            if not (yield from self.recover(fault)):
                return
        while True:
            extent, columns = self.job.scan(self.text() + b"\n" if self.ended else self.pending)
            if extent[0]:
                self.advance(extent)
                yield self.job.merge([columns])
            try:
                zero_end = self.find_end()
                break
            except Incomplete:
                scan = self.read_more()
                if scan and self.can_take(scan):
                    scan.taken = True
                    self.advance(scan.extent)
                    self.pending = b""
                    yield scan.columns
            except Fault as fault:
                if not (yield from self.recover(fault)):
                    return
        yield from self.read_ending(zero_end)

    def can_take(self, scan: Scan) -> bool:
        return self.pending == scan.separator and self.job.may_skip_to(self.deals + scan.extent[0])

    def read_titles(self) -> Iterator[Event]:
        while len(self.pending) < len(BOM_UTF8) and self.pending[:1] in BOM_UTF8 and not self.ended:
            self.read_more()
        self.pending = self.pending.removeprefix(BOM_UTF8)
        while True:
            try:
                start, end = find_titles(self.text(), self.ended)
                break
            except Incomplete:
                self.read_more()
        if end:
            title = quote(self.pending[start:end].splitlines()[0])
            reason = f"expected a deal, found title lines, starting with {title}"
            yield InputWarning(*self.describe(start, reason))
            self.skip(end)

    def find_end(self) -> int:
        """Where the final 0 ends, or 0 at the end of the input. Raises for anything else."""
        cards, end = read_deal(self.text(), self.ended, first=not self.deals)
        if cards:
            raise AssertionError(f"the backend refused a legal deal: {self.pending[:end]!r}")
        return end

    def recover(self, fault: Fault) -> Generator[Event, None, bool]:
        """Deals with a fault, and says whether to carry on."""
        raise self.error(fault.offset, fault.reason) from None

    def read_ending(self, zero_end: int) -> Iterator[Event]:
        if not zero_end:
            found = "the end of the input" if self.deals else "an empty input"
            reason = f"expected a deal or the final 0, found {found}"
            yield InputWarning(*self.describe(len(self.text()), reason))
            return
        self.skip(zero_end)
        while True:
            rest = self.pending.replace(CTRL_Z, b" ")
            tokens = Tokens(rest, self.ended or self.is_terminal)
            try:
                token = tokens.next()
                break
            except Incomplete:
                self.read_more()
        if token and tokens.start < LONGEST_DEAL:
            reason = (
                f"expected nothing after the final 0, found {quote(token)}, which is not judged"
            )
            yield InputWarning(*self.describe(tokens.start, reason))

    def text(self) -> bytes:
        return self.pending.removesuffix(CTRL_Z) if self.ended else self.pending

    def read_more(self) -> Scan | None:
        """Adds to `pending`, or returns a scan of what follows it, which may be ignored."""
        item = next(self.feed, None)
        if isinstance(item, Scan):
            return item
        if item is None:
            self.ended = True
        else:
            self.pending += item
        return None

    def advance(self, extent: Extent) -> None:
        deals, size, lines, last_line = extent
        self.deals += deals
        self.pending = self.pending[size:]
        self.line, self.column = self._after(lines, last_line)

    def skip(self, size: int) -> None:
        self.advance((0, size, *measure(self.pending[:size])))

    def error(self, offset: int, reason: str) -> InputError:
        return InputError(*self.describe(offset, reason))

    def describe(self, offset: int, reason: str) -> tuple[str, str, int, int, int]:
        """The arguments of an error or a warning about this offset in `pending`."""
        return reason, self.name, *self._after(*measure(self.pending[:offset])), self.deals + 1

    def _after(self, lines: int, last_line: int) -> tuple[int, int]:
        return self.line + lines, last_line + (1 if lines else self.column)
