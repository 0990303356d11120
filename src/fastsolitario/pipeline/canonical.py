"""The canonical form: legal deals are spelled again, and must give the same bytes.

Where they do not, that is a fault of form. It is listed as a bad deal is, and reading goes on.
"""

import re
from collections.abc import Iterator

from ..backend.blocks import Skips, Text
from ..backend.results import Decks, Scan
from ..text.gaps import Gap, Place
from ..text.kinds import Kind
from ..text.notation import Bytes, blanked, first_difference, spell_deal
from ..text.places import Cause, Extent, Fault, extent_of
from .forms import DealForm, Finding, Skipped
from .tasks import R

LF = ord("\n")

_GAP = re.compile(rb"(?:0*[ \x1a])*")  # in text that has spaces for its separators

Departure = tuple[int, int, Cause]  # a deal, and where and how its text is not canonical


class CanonicalForm(DealForm[R]):
    """Checks each deal, and each gap between two, by itself. So no cut can hide a fault."""

    def run(self, block: Text) -> tuple[Scan, R]:
        backend = self.job.resources.backend
        block = block._replace(skips=block.skips & Skips.ZEROS)
        scan, decks = backend.read(block, self.job.task.rules)
        found = bytes(block.text[: scan.extent.size]).replace(b"\n0\n", b"\n").removeprefix(b"\n")
        faults = scan.faults
        if faults or scan.last_fault or found != backend.spell_deals(decks)[:-1]:
            text = bytes(block.text)
            faults = sorted([*_placed(text, self._departures(text, scan, decks)), *faults])
        return scan._replace(faults=faults, ends=b""), self.job.run(decks)[1]

    def findings_in(self, text: Bytes, gap: Gap, place: Place) -> Iterator[Finding[R]]:
        """A title or a comment is a fault of form, and needs no warning besides."""
        own = bytes(text[: gap.size])
        faults = list(_placed(own, self._check_gap(own, 0, len(own), 0, place.starts_input)))
        for finding in super().findings_in(text, gap._replace(remarks=[]), place):
            if isinstance(finding, Skipped):
                finding.scan = finding.scan._replace(faults=faults)
            yield finding

    def _departures(self, text: bytes, scan: Scan, decks: Decks) -> Iterator[Departure]:
        plain = blanked(text)
        start = 0
        for deal, (deck, end) in enumerate(
            zip(decks, memoryview(scan.ends).cast("I"), strict=True)
        ):
            count = _end_of_gap(plain, start)
            if count > start:  # or it lay in the block before
                yield from self._check_gap(text, start, count, deal)
            expected = spell_deal(deck, decks.ranks)
            if deck and text[count:end] != expected[:-1]:
                at = first_difference(text[count:end], expected)
                found = text[count + at : count + at + 1]
                yield deal, count + at, Cause(Kind.NOT_CANONICAL, found, expected=expected[at])
            start = end
        if scan.last_fault and (count := _end_of_gap(plain, start)) > start:
            yield from self._check_gap(text, start, count, len(decks))

    def _check_gap(
        self, text: bytes, start: int, stop: int, deal: int, starts_input: bool = False
    ) -> Iterator[Departure]:
        """Yields the first departure, if any, in the gap before a deal or the end of the input."""
        at = start
        if not starts_input:
            if text[at : at + 1] != b"\n":  # which belongs to the deal before
                yield deal - 1, at, Cause(Kind.NOT_CANONICAL, text[at : at + 1], expected=LF)
                return
            at += 1
        while text.startswith(b"0\n", at, stop):
            at += 2
            if at < stop and not self.job.options.concatenated:
                yield deal, at, Cause(Kind.SURPLUS, text[at : at + 1])
                return
        if text.startswith(b"0", at, stop):
            yield deal, at + 1, Cause(Kind.NOT_CANONICAL, text[at + 1 : at + 2], expected=LF)
        elif at < stop:
            yield deal, at, Cause(Kind.NOT_CANONICAL, text[at : at + 1])


def _end_of_gap(plain: bytes, start: int) -> int:
    gap = _GAP.match(plain, start)
    return gap.end() if gap else start


def _placed(text: bytes, departures: Iterator[Departure]) -> Iterator[Fault]:
    before = Extent()
    for deal, offset, cause in departures:
        before = before.then(extent_of(text[before.size : offset]))
        yield Fault(deal, before.lines, before.last_line, cause)
