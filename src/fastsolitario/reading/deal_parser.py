"""Follows a text of deals from its titles to its final 0.

The modules that read slowly are imported where they are used, since a clean text needs few.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, assert_never

from ..backend.results import ONE_INPUT, PAST_TITLES, PAST_ZEROS, Decks, Extent
from ..errors import InputError, UnjudgedDeals, UnjudgedText
from ..files.inputs import Input
from ..game.cards import pack_of
from .events import BadDeal, Faulted, Result, Warned
from .grammars import DealGrammar, Grammar
from .jobs import Job
from .parser import More, Parser
from .scans import Scan
from .tasks import R
from .tokens import GLANCE, TRY_COLUMN, Fault, ForeignFile, Incomplete, Overrun, Tokens

if TYPE_CHECKING:
    from .parser import Steps


class DealParser(Parser[R]):
    """Reads deals in any legal spelling.

    Each step that may reach a final 0 returns whether more deals follow it, as they may in files
    that were joined.
    """

    grammar: Grammar[R]

    def __init__(self, job: Job[R], file: Input, is_terminal: bool = False) -> None:
        super().__init__(job, file)
        self.grammar = self._deal_grammar = DealGrammar(job)
        self.pack = pack_of(job.task.rules.ranks)
        self._is_terminal = is_terminal
        self._has_warned_of_comments = False
        self._has_warned_of_titles = False
        self._may_have_header = False  # whether its last title could be a table's
        self._deals_before_run = 0  # before those that have been read with nothing between them

    def accept(self, scan: Scan[R], pending: int) -> bool:
        """A scan cannot say where its first comment or title is, and a warning has to."""
        if scan.extent.comments and not self._has_warned_of_comments:
            return False
        if scan.extent.titles and not self._has_warned_of_titles:
            return False
        return super().accept(scan, pending)

    def _read(self) -> Steps[R, None]:
        yield from self._skip_byte_order_mark()
        steps = self._read_to_zero()
        while True:
            try:
                if not (yield from steps):
                    return
                steps = self._read_to_zero()
                continue
            except Fault as fault:
                error = self._error_of(fault)
                goes_on = self.job.options.recovers and not isinstance(fault, ForeignFile)
            self.is_between_deals = False
            if not goes_on:
                yield Faulted(self.file, error)
                return
            if not (yield from self._pass_bad_stretch(error)):
                return
            steps = self._read_deals()

    def _error_of(self, fault: Fault) -> InputError:
        name, line, column, deal = self._place(fault.offset)
        if isinstance(fault, Overrun) and not self.job.options.recovers:
            deal -= 1  # it has been taken already
        reason = fault.reason
        if self._may_have_header and deal <= 2:
            reason += "; if this is a table, " + TRY_COLUMN
        return InputError(reason, name, line, column, deal)

    def _read_to_zero(self) -> Steps[R, bool]:
        """Reads any titles, the deals, and the 0 after them."""
        start = bytes(self.pending[:2])
        starts_with_count = start[:1].isdigit() and start[1:].isspace()
        if not starts_with_count:
            yield from self._read_titles()
        if self.job.options.lone:
            from .lone import find_lone_deal

            deck = yield from self._when_known(
                lambda text, ended: find_lone_deal(text, ended, self.pack)
            )
            if deck:
                yield self._result_of(deck)
                return False
        return (yield from self._read_deals())

    def _read_titles(self) -> Steps[R, None]:
        from .titles import find_titles

        try:
            found = yield from self._when_known(find_titles)
        except Fault as fault:  # whose own line is what a run that recovers must pass over
            titles = len(bytes(self.pending[: fault.offset]).rstrip())
            self._skip(titles)
            fault.offset -= titles
            raise
        if found.titles and self.done.size == 0:
            last_title = self.pending[found.titles[-1] : found.end]
            self._may_have_header = bool(re.search(rb"[,;\t]", last_title))
        for start in sorted(found.titles[:1] + found.comments[:1]):
            if start in found.comments and not self._has_warned_of_comments:
                yield self._comment_warning(start)
            elif start in found.titles and not self._has_warned_of_titles:
                self._has_warned_of_titles = True
                yield self._title_warning(start, "a deal")
        self._skip(found.end)

    def _read_deals(self) -> Steps[R, bool]:
        """Lets the backend read as far as it can, and looks into whatever stops it."""
        self.is_between_deals = True
        self._deals_before_run = self.done.deals
        while True:
            extent, result = self._scan()
            if extent.deals:
                self._advance(extent)
                yield Result(self.file, result, extent.deals)
                if len(self.pending) < GLANCE and not self.ended:  # most likely half a deal
                    yield More()
                    continue
            try:
                zero_end = yield from self._read_slowly()
            except Incomplete:
                yield More()
                continue
            if zero_end is not None:
                self.is_between_deals = False
                return (yield from self._read_ending(zero_end))

    def _scan(self) -> tuple[Extent, R]:
        # A backend takes a deal only if a separator follows it.
        text = bytes(self._text()) + b"\n" if self.ended else self.pending
        reach = ONE_INPUT
        if self.job.options.concatenated:
            reach = PAST_TITLES if self._has_warned_of_titles else PAST_ZEROS
        extent, result = self._deal_grammar.scan_within(text, reach)
        if extent.comments and not self._has_warned_of_comments:
            # The warning goes between the deals before the comment and those after it.
            return self._deal_grammar.scan_within(text[: bytes(text).index(b"#")], ONE_INPUT)
        return extent, result

    def _read_slowly(self) -> Steps[R, int | None]:
        """Looks at what the backend stopped at. Raises `Fault` for a bad deal.

        Returns where the final 0 ends, 0 for the end of the input, or None to scan on.
        """
        from .faults import read_deal

        tokens = Tokens(self._text(), self.ended)
        if not self._has_warned_of_comments and tokens.next() and tokens.is_comment():
            yield self._comment_warning(tokens.start)
            return None
        try:
            cards, end = read_deal(self._text(), self.ended, self.pack, first=not self.done.deals)
        except Fault:
            if not self.job.options.recovers and (overrun := self._overrun_of_last_deal()):
                raise overrun from None
            raise
        if not cards:
            return end
        if not self.job.options.recovers:
            raise AssertionError(f"the backend refused a legal deal: {bytes(self.pending[:end])!r}")
        if overrun := self._overrun(end, self.done.deals + 1):  # for this doubt the grammar left it
            raise overrun
        self._skip(end, deals=1)
        yield self._result_of(cards)
        return None

    def _overrun_of_last_deal(self) -> Overrun | None:
        """Returns the fault if what is pending makes a deal that was just taken too long."""
        if self.done.deals == self._deals_before_run:
            return None
        return self._overrun(0, self.done.deals)

    def _overrun(self, end: int, deal: int) -> Overrun | None:
        """Returns the fault if that deal, whose last card ends at that offset, is too long."""
        from .overruns import find_overrun

        _, line, _, _ = self._place(end)
        overrun = find_overrun(self._text()[end:], self.ended, self.pack, line, deal)
        if overrun:
            overrun.offset += end
        return overrun

    def _read_ending(self, zero_end: int) -> Steps[R, bool]:
        """Reads the final 0, which ends at that offset, and looks at what follows it."""
        from . import endings

        if zero_end == 0:
            yield self._missing_zero()
            return False
        zero_start = len(bytes(self.pending[:zero_end]).rstrip(b"0"))
        may_be_cell = not self.done.deals or endings.ends_in_delimiter(self.pending[:zero_start])
        if may_be_cell:
            place_of_zero = self._place(zero_start)
        self._skip(zero_end)

        is_joined = self.job.options.concatenated
        stops_here = self._is_terminal and not is_joined  # nobody should have to type on
        if not self._has_warned_of_comments:
            comment = yield from self._when_known(
                lambda text, ended: endings.find_comment(text, ended or stops_here)
            )
            if comment is not None:
                yield self._comment_warning(comment)
        sequel = yield from self._when_known(
            lambda text, ended: endings.find_sequel(
                text, ended or stops_here, is_joined, may_be_cell
            )
        )
        match sequel:
            case endings.Nothing():
                pass
            case endings.MoreDeals():
                self._skip(sequel.start)
                return True
            case endings.MoreCells():
                yield Faulted(self.file, InputError(sequel.reason, *place_of_zero))
            case endings.Surplus():
                kind = UnjudgedDeals if sequel.holds_deals else UnjudgedText
                yield self._warning(sequel.start, sequel.reason, kind)
            case _:
                assert_never(sequel)
        return False

    def _pass_bad_stretch(self, error: InputError) -> Steps[R, bool]:
        """Reports a fault, and moves on to the next deal. Returns whether there is one."""
        from .recovery import SEARCH, find_bad_stretch

        stretch = yield from self._when_known(
            lambda text, ended: find_bad_stretch(
                text, ended, self.pack, self.done, self._starts_line()
            )
        )
        yield BadDeal(self.file, error) if stretch.is_deal else Faulted(self.file, error)
        if stretch.size:
            self._skip(stretch.size, deals=1 if stretch.is_deal else 0)
        elif len(self.pending) >= SEARCH:
            reason = "expected another deal within 128 KiB, found none; the rest is not checked"
            yield self._fault(SEARCH, reason)
        return stretch.size > 0

    def _starts_line(self) -> bool:
        """Whether the next deal is known to start a line, though no line end is pending."""
        return False

    def _result_of(self, deck: bytes) -> Result[R]:
        return Result(self.file, self.job.take(Decks.of([deck], self.pack.ranks)), deals=1)

    def _comment_warning(self, offset: int) -> Warned:
        self._has_warned_of_comments = True
        return self._warning(offset, "expected a deal, found a comment; all comments are skipped")

    def _missing_zero(self) -> Warned:
        found = "the end of the input" if self.done.deals else "an empty input"
        return self._warning(len(self._text()), f"expected a deal or the final 0, found {found}")
