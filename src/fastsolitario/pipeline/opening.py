"""Reads what comes before an input's first deal, and so learns its form.

The modules for the rarer forms are imported only if they are needed.
"""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from typing import Generic

from ..text.gaps import Damage, Place, read_gap
from ..text.notation import CTRL_Z, LINE_END, LONGEST_DEAL, blanked
from ..text.places import Ending
from ..text.signatures import TAR_START, UNPACK, is_parquet, is_tar
from .forms import DealForm, Finding, Form, note_of, skip_over
from .jobs import Job
from .tasks import R

SHORTEST_DECK = 32  # bytes

# A suit count, and a second one if it is really a number of cases.
_COUNTS = re.compile(rb"0*+[1-4]( ++)(?:[1-4] ++)?")
_CASES = rb"\d++[ \t]*+(?:\r\n?|\n)[ \t]*+[1-4][ \t]*+[\r\n]\s*+\d"
_CARD = rb"\d++[ \t]*+[OCEBoceb](?![A-Za-z])"


class Opening(Generic[R]):
    """The first `size` bytes of a text, and what was found in them.

    form: that of the input, or None if it is damaged.
    ends_input: whether nothing more is to be read.
    """

    def __init__(
        self, size: int, findings: list[Finding[R]], form: Form[R] | None, ends_input: bool
    ) -> None:
        self.size = size
        self.findings = findings
        self.form = form
        self.ends_input = ends_input


def read_opening(
    text: bytes, ending: Ending, job: Job[R], is_typed: bool = False
) -> Opening[R] | None:
    """Reads any titles, or a table's header. Returns None if more text is needed to tell."""
    mark = b"" if job.options.canonical else BOM_UTF8
    if ending != Ending.END:
        ending = Ending.OPEN
        if mark.startswith(text):
            return None
    rest = text.removeprefix(mark)  # which takes no column
    try:
        if is_parquet(text):  # one that can be read never gets here
            from ..text.hints import PARQUET

            raise Damage(0, "expected text; this is a Parquet file: " + PARQUET)
        if job.options.column is None:
            opening = _open_deals(rest, ending, job, is_typed)
        else:
            opening = _open_table(rest, ending, job, job.options.column)
    except Damage as damage:
        return Opening(0, [note_of(damage, rest)], None, ends_input=True)
    if opening:
        opening.size += len(text) - len(rest)
    return opening


def _open_table(text: bytes, ending: Ending, job: Job[R], column: str) -> Opening[R] | None:
    from ..text.headers import find_header
    from .tables import TableForm

    is_all = ending == Ending.END
    header = find_header(text.removesuffix(CTRL_Z) if is_all else text, is_all, column)
    if header is None:
        return None
    form = TableForm(job, header, column)
    return Opening(header.end, [*skip_over(text[: header.end], header.remarks)], form, False)


def _open_deals(text: bytes, ending: Ending, job: Job[R], is_typed: bool) -> Opening[R] | None:
    is_open = ending == Ending.OPEN
    if text.find(b"\0\0\0\0", 0, TAR_START) >= 0:  # as after the name of a tar's first member
        if is_open and len(text) < TAR_START:
            return None
        if is_tar(text):
            raise Damage(0, f"expected deals, found a tar archive: {UNPACK}")
    if not (is_open or job.options.canonical):
        text = text.removesuffix(CTRL_Z)
    place = Place(True, True, job.options.concatenated, is_typed)
    gap = read_gap(text, ending, place)
    if gap is None:
        return None

    deal = text[gap.size : gap.size + LONGEST_DEAL]
    if deal.startswith(b"{"):
        from ..text.hints import JSON_LINES, starts_json

        if is_open and deal in (b"{", b"{ "):
            return None
        if starts_json(deal):
            raise Damage(gap.size, "expected a suit count from 1 to 4, found '{'" + JSON_LINES)
    counts = _COUNTS.match(blanked(deal))
    if is_open and len(deal) < LONGEST_DEAL and not gap.ends_input:
        if counts and _may_grow(deal[counts.end() :]):
            return None
        if job.options.lone and len(deal) < SHORTEST_DECK and not LINE_END.search(deal):
            return None
    if counts and counts.end() > counts.end(1) and re.match(_CASES, deal):
        hunch = "this line looks like a number of cases, which this format lacks: remove it"
        hunch += ", unless it is a suit count whose cards are missing"
        raise Damage(gap.size, f"expected a deal, found a number; {hunch}")
    two_lines = bool(counts and LINE_END.search(deal, *counts.span(1)))
    may_be_table = any(delimiter in gap.last_title for delimiter in b",;\t")
    form = _kind_of_form(deal, job)(job, two_lines, may_be_table, is_typed)
    findings = list(form.findings_in(text, gap, place))
    return Opening(gap.size, findings, form, gap.ends_input)


def _may_grow(start: bytes) -> bool:
    """Whether more bytes could make a separator, or another lone count, of a token's start."""
    return start in (b"", b"1", b"2", b"3", b"4") or (len(start) < 4 and not start.isascii())


def _kind_of_form(deal: bytes, job: Job[R]) -> type[DealForm[R]]:
    if job.options.canonical:
        from .canonical import CanonicalForm

        return CanonicalForm
    if job.options.lone and re.match(_CARD, blanked(deal.splitlines()[0] if deal else b"")):
        from .lone import LoneForm

        return LoneForm
    return DealForm
