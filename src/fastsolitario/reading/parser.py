"""What every parser does: it is fed one input's text, and knows where in it it stands."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Generic, TypeVar

from ..backend.results import Extent
from ..errors import QUOTED_BYTES, InputError, InputWarning, quote
from ..files.inputs import Input
from ..text.notation import CTRL_Z, measure
from .events import Faulted, Result, Warned
from .grammars import Grammar
from .jobs import Job
from .scans import Scan
from .tasks import R
from .tokens import Incomplete


class More:
    """What a parser's steps yield to wait for more text."""


U = TypeVar("U")

if TYPE_CHECKING:
    Parsed = Result[R] | Warned | Faulted
    Steps = Generator[Parsed[R] | More, None, U]  # which return a `U`


class Parser(Generic[R]):
    """Turns text into the task's results, with any warnings and faults among them.

    A subclass writes `_read`, which goes through the text from start to end, and yields `More`
    wherever `pending` holds too little to tell. It carries on after a fault if it is asked to.

    done: the extent of all the text before `pending`.
    ended: whether `pending` reaches the end of the input.
    is_over: whether the parser wants no more text.
    is_between_deals: whether `pending` starts where a deal ended, so that a scan may follow.
    """

    grammar: Grammar[R] | None = None  # for scans that are made ahead, once it is known

    def __init__(self, job: Job[R], file: Input) -> None:
        self.job = job
        self.file = file
        self.done = Extent()
        self.pending = memoryview(b"")
        self.ended = False
        self.is_over = False
        self.is_between_deals = False
        self._steps = self._read()

    def feed(self, chunk: bytes, ended: bool = False) -> Iterator[Parsed[R]]:
        """Yields what the chunk settles. A fault near its end may not show until the next call."""
        self.hold(chunk)
        self.ended = ended
        for step in self._steps:
            if isinstance(step, More):
                return
            yield step
        self.is_over = True

    def accept(self, scan: Scan[R], pending: int) -> bool:
        """Moves past a scan that was made ahead, if the deals so far end just where it starts.

        They do if all that is pending is the scan's own first bytes, of which it was fed so many.
        """
        if not self.is_between_deals or len(self.pending) != pending:
            return False
        self.done += scan.extent
        self.pending = memoryview(b"")
        return True

    def hold(self, chunk: bytes) -> None:
        """Takes a chunk, but does not look at it until the next is fed."""
        if chunk and not self.is_over:
            self.pending = memoryview(bytes(self.pending) + chunk)

    def close(self) -> None:
        """Lets go of the text. Its steps refer back to it, so it would else outlast its use."""
        self.is_over = True
        self._steps.close()
        self.pending = memoryview(b"")

    def _read(self) -> Steps[R, None]:
        raise NotImplementedError

    def _skip_byte_order_mark(self) -> Steps[R, None]:
        while BOM_UTF8[:-1].startswith(self.pending[: len(BOM_UTF8)]) and not self.ended:
            yield More()
        if bytes(self.pending[: len(BOM_UTF8)]) == BOM_UTF8:
            self.pending = self.pending[len(BOM_UTF8) :]  # it takes no column

    def _when_known(self, find: Callable[[memoryview, bool], U]) -> Steps[R, U]:
        """Returns what `find` makes of the text and of whether it ended, once there is enough."""
        while True:
            with suppress(Incomplete):
                return find(self._text(), self.ended)
            yield More()

    def _text(self) -> memoryview:
        """What is pending, less a final Ctrl-Z."""
        if self.ended and self.pending[-1:] == CTRL_Z:
            return self.pending[:-1]
        return self.pending

    def _advance(self, extent: Extent) -> None:
        self.done += extent
        self.pending = self.pending[extent.size :]

    def _skip(self, size: int, deals: int = 0) -> None:
        """Moves past some bytes, which count as that many deals."""
        self._advance(Extent(deals, size, *measure(bytes(self.pending[:size]))))

    def _place(self, offset: int) -> tuple[str, int, int, int]:
        """The name, line, column and deal of an offset in `pending`."""
        before = self.done + Extent(0, offset, *measure(bytes(self.pending[:offset])))
        return self.file.name, before.lines + 1, before.last_line + 1, before.deals + 1

    def _fault(self, offset: int, reason: str) -> Faulted:
        return Faulted(self.file, InputError(reason, *self._place(offset)))

    def _warning(self, offset: int, reason: str, kind: type[InputWarning] = InputWarning) -> Warned:
        return Warned(self.file, kind(reason, *self._place(offset)))

    def _title_warning(self, offset: int, expected: str) -> Warned:
        line = bytes(self.pending[offset : offset + 2 * QUOTED_BYTES]).splitlines()[0]
        found = f"title lines, starting with {quote(line)}"
        return self._warning(offset, f"expected {expected}, found {found}")
