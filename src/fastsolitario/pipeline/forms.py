"""Judges one block of an input, by a function that needs nothing but the block.

An input has one *form*, which its opening shows: plain deals, or a table. What a form finds in a
block has places that count from the block's start, since no block knows what came before it.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from typing import Generic

from ..backend.blocks import Skips, Text
from ..backend.results import Scan, Stop
from ..text.gaps import TRY_COLUMN, Damage, Gap, Place, Remark, read_gap
from ..text.notation import CTRL_Z, Bytes
from ..text.places import Cut, Ending, Extent, extent_of
from .jobs import Job
from .tasks import R

# The topics of two notes that are more than warnings.
DAMAGE = "damage"
NO_ZERO = "no zero"

_SKIPS = {"comments": Skips.COMMENTS, "titles": Skips.TITLES}


class Judged(Generic[R]):
    """The next deals of a block: how far they reach, their faults, and the task's result."""

    def __init__(self, scan: Scan, result: R) -> None:
        self.scan = scan
        self.result = result


class Skipped:
    """The next stretch of a block, which has no deal."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan


class Note:
    """Something to be said of the place that lies `ahead` of what has been judged or skipped."""

    def __init__(self, topic: str, reason: str, ahead: Extent) -> None:
        self.topic = topic
        self.reason = reason
        self.ahead = ahead


class BadRows:
    """Some of the next rows of an input that has no lines, with why each is bad.

    indices: how many rows lie ahead of each.
    kept: the cells of each, as CSV with a comma before each cell.
    """

    def __init__(self, indices: list[int], reasons: list[str], kept: list[bytes]) -> None:
        self.indices = indices
        self.reasons = reasons
        self.kept = kept


Finding = Judged[R] | Skipped | Note | BadRows
Judging = Generator[Finding[R], None, Cut | None]


class Form(Generic[R]):
    """How the blocks of one input are judged. It never changes, so any thread may use it.

    column_place: the place of the column of deals, if it is a table.
    hint: what is added to the words for a fault in its first deal or its second.
    """

    column_place = 0
    hint = ""

    def __init__(self, job: Job[R]) -> None:
        self.job = job

    def find_cut(self, text: Bytes) -> Cut | None:
        """Returns where a block can start, near the start of a text that may begin anywhere."""
        raise NotImplementedError

    def judge(self, text: memoryview, ending: Ending, starts_line: bool) -> Judging[R]:
        """Yields what a block holds, as far as no text after it could change that.

        Returns where the rest starts, with which the next block must begin; or None if the input
        ends here, whole or not.
        """
        raise NotImplementedError


class DealForm(Form[R]):
    """Deals in any spelling, each after its suit count, and then a 0.

    two_lines: whether the first deal has its suit count on a line of its own.
    may_be_table: whether its last title could be the header of a table.
    is_typed: whether a person is typing it.
    """

    def __init__(
        self, job: Job[R], two_lines: bool, may_be_table: bool = False, is_typed: bool = False
    ) -> None:
        super().__init__(job)
        self.two_lines = two_lines
        self.hint = "; if this is a table, " + TRY_COLUMN if may_be_table else ""
        self.is_typed = is_typed

    def find_cut(self, text: Bytes) -> Cut | None:
        from ..text.cuts import find_cut

        return find_cut(text)

    def judge(self, text: memoryview, ending: Ending, starts_line: bool) -> Judging[R]:
        """The backend takes the deals, and leaves each unusual gap between them to `read_gap`."""
        options = self.job.options
        if ending == Ending.END and text[-1:] == CTRL_Z and not options.canonical:
            text = text[:-1]
        skips = Skips.ZEROS if options.concatenated else Skips.NOTHING
        at = 0
        while True:
            block = Text(text[at:], ending, starts_line, self.two_lines, options.goes_on, skips)
            scan, result = self.run(block)
            if scan.extent.deals or scan.last_fault:
                yield Judged(scan, result)
                at += scan.extent.size
                starts_line = False
            if scan.stop == Stop.UNFINISHED:
                return Cut(at, starts_line)
            if scan.stop == Stop.FAULT:
                return None
            if scan.stop == Stop.FULL:
                continue

            place = Place(False, starts_line, options.concatenated, self.is_typed)
            try:
                gap = read_gap(text[at:], ending, place)
            except Damage as damage:
                yield note_of(damage, text[at:])
                return None
            if gap is None:
                return Cut(at, starts_line)
            yield from self.findings_in(text[at:], gap, place)
            if gap.ends_input:
                return None
            at += gap.size
            starts_line = gap.starts_line
            if at == len(text):
                return Cut(at, starts_line)
            assert gap.size, "the backend stopped where there is no gap"
            for remark in gap.remarks:  # one warning is enough, so the backend may skip the rest
                skips |= _SKIPS[remark.topic]

    def run(self, block: Text) -> tuple[Scan, R]:
        return self.job.run(block)

    def findings_in(self, text: Bytes, gap: Gap, place: Place) -> Iterator[Finding[R]]:
        """Yields what is to be said of the gap that the text starts with, and skips it."""
        yield from skip_over(text[: gap.size], gap.remarks)
        if gap.ends_input and not gap.has_zero:
            yield Note(NO_ZERO, "expected a deal or the final 0", Extent())


def skip_over(text: Bytes, remarks: Sequence[Remark]) -> Iterator[Skipped | Note]:
    """Yields a note for each remark on a text that has no deal, and then skips that text."""
    for remark in remarks:
        yield Note(remark.topic, remark.reason, extent_of(text[: remark.offset]))
    yield Skipped(Scan(extent_of(text)))


def note_of(damage: Damage, text: Bytes) -> Note:
    """Returns the note for damage at an offset in the text that comes next."""
    return Note(DAMAGE, damage.reason, extent_of(text[: damage.offset]))
