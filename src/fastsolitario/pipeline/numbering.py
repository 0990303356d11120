"""Adds up the places of what is found in one input, and so turns it into events with messages."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import Generic

from ..errors import InputError, InputWarning
from ..files.inputs import Input
from ..text.places import Extent, Fault
from .events import BadDeal, Event, Result, SetAside, Waiting, Warned
from .forms import DAMAGE, NO_ZERO, BadRows, Finding, Judged, Note, Skipped
from .jobs import Options
from .seams import BlockReader
from .tasks import R

MOST_TYPED = 100  # deals; an input of no more may lack its final 0, since it was probably typed


class Numbering(Generic[R]):
    """Gives one input's faults their lines and numbers. `done` is the extent of it so far.

    blocks: what reads its text, or None if it is Parquet, which has no lines.
    """

    def __init__(self, file: Input, options: Options, blocks: BlockReader[R] | None) -> None:
        self.done = Extent()
        self._file = file
        self._options = options
        self._blocks = blocks
        self._room = options.most_problems or sys.maxsize  # for problems
        self._topics: set[str] = set()  # of the warnings so far
        self._latest_bad_deal = 0
        self._bad_rows = 0  # of the next deals to be judged, which are set aside already

    def events(self, findings: Iterator[Finding[R] | Waiting]) -> Iterator[Event[R]]:
        """Yields the events, up to any limit in the options. A last fault is raised."""
        for finding in findings:
            if isinstance(finding, Waiting):
                yield finding
            elif isinstance(finding, Note):
                yield from self._warn(finding)
            elif isinstance(finding, BadRows):
                yield self._set_rows_aside(finding)
            else:
                yield from self._move_past(finding)
                if self._has_enough_deals():
                    return
            if not self._room:
                return

    def _move_past(self, finding: Judged[R] | Skipped) -> Iterator[Event[R]]:
        """Yields the bad deals and the result of the next stretch of the input."""
        scan = finding.scan
        if scan.faults:
            yield from self._set_aside(scan.faults)
        if isinstance(finding, Judged) and scan.extent.deals:
            good = scan.extent.deals - len(scan.faults) - self._bad_rows
            self._bad_rows = 0
            yield Result(self._file, finding.result, good)
        before = self.done
        self.done = before.then(scan.extent)
        if scan.last_fault and self._room and not self._has_enough_deals():
            deal, line, column, reason, _ = self._worded([scan.last_fault], before)[0]
            raise InputError(reason, self._file.name, line, column, deal)

    def _has_enough_deals(self) -> bool:
        return 0 < self._options.most_deals <= self.done.deals

    def _set_aside(self, faults: Sequence[Fault]) -> Iterator[SetAside]:
        if self._options.canonical:
            faults = [fault for fault in faults if self._is_news(fault)]
        deals = self._worded(faults[: self._room], self.done)
        self._room -= len(deals)
        yield SetAside(self._file, deals)

    def _set_rows_aside(self, bad: BadRows) -> SetAside:
        """Raises `InputError` for the first, unless the run goes on past them."""
        first = self.done.deals + 1
        if not self._options.goes_on:
            raise InputError(bad.reasons[0], self._file.name, deal=first + bad.indices[0])
        rows = zip(bad.indices[: self._room], bad.reasons, bad.kept, strict=False)
        deals: list[BadDeal] = [
            (first + index, None, None, reason, kept) for index, reason, kept in rows
        ]
        self._room -= len(deals)
        self._bad_rows = len(bad.indices)
        return SetAside(self._file, deals)

    def _is_news(self, fault: Fault) -> bool:
        """A fault of form is listed only if its deal has had no fault yet."""
        from ..text.kinds import Kind

        deal = self.done.deals + fault.deal + 1
        is_news = fault.cause.kind < Kind.NOT_CANONICAL or deal != self._latest_bad_deal
        self._latest_bad_deal = deal
        return is_news

    def _worded(self, faults: Sequence[Fault], before: Extent) -> list[BadDeal]:
        """Returns the faults of the block after that extent, with their places in the input."""
        from ..text.wording import Setting, reason_for

        form = self._blocks.form if self._blocks else None
        assert form is not None  # only its blocks have faults
        setting = Setting(form.job.task.rules.ranks, self._options.column, form.column_place)
        reasons = {cause: reason_for(cause, setting) for cause in {one.cause for one in faults}}
        first, first_line = before.deals + 1, before.lines + 1
        indent = before.last_line  # of the block's own first line
        deals: list[BadDeal] = [
            (
                first + deal,
                first_line + line,
                1 + column + (0 if line else indent),
                reasons[cause],
                kept,
            )
            for deal, line, column, cause, kept in faults
        ]
        for index, (deal, line, column, _, kept) in enumerate(deals):
            if deal > 2:  # only the first two get more hints
                break
            reason = reason_for(faults[index].cause, setting, deal == 1) + form.hint
            deals[index] = deal, line, column, reason, kept
        return deals

    def _warn(self, note: Note) -> Iterator[Warned]:
        """Yields the first warning on each topic. Raises `InputError` for what is damage."""
        if self._blocks is None:  # Parquet has no notes but those of damage
            raise InputError(note.reason, self._file.name)
        if note.topic in self._topics:
            return
        self._topics.add(note.topic)
        before = self.done.then(note.ahead)
        reason = note.reason
        is_damage = note.topic == DAMAGE or self._options.strict
        if note.topic == NO_ZERO and before.deals:
            reason += ", found the end of the input; add the 0, if the input is whole"
            is_damage = is_damage or before.deals > MOST_TYPED
        elif note.topic == NO_ZERO:
            reason += ", found an empty input; a lone 0 means no deals"
            is_damage = True
        place = self._file.name, before.lines + 1, before.last_line + 1, before.deals + 1
        if is_damage:
            raise InputError(reason, *place)
        self._room -= 1
        yield Warned(self._file, InputWarning(reason, *place))
