"""Tells what follows a final 0. Each function takes the text after it, and whether that is all."""

import re

from ..errors import Advice, quote
from ..text.notation import CTRL_Z, LONGEST_DEAL, Bytes
from .tokens import GLANCE, LINE_END, TRY_COLUMN, Incomplete, Tokens

TRY_JOINED = Advice("try concatenated=True", "try --concatenated")
SAMPLE = 4 * GLANCE  # bytes of surplus text that are searched for a deal


class Nothing:
    """Only blank space and comments follow, as far as anyone looks."""


class MoreDeals:
    """The text of another input follows, from `start` on."""

    def __init__(self, start: int) -> None:
        self.start = start


class MoreCells:
    """Numbers follow that show the 0 to be a cell of a table. That is a fault."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Surplus:
    """Other text follows, from `start` on, which is not judged. That draws a warning."""

    def __init__(self, start: int, reason: str, holds_deals: bool) -> None:
        self.start = start
        self.reason = reason
        self.holds_deals = holds_deals


def ends_in_delimiter(before_zero: Bytes) -> bool:
    """Whether a 0 that comes after this text stands where a table's cell would."""
    return bytes(before_zero).rstrip(b' \t"').endswith((b",", b";"))


def find_comment(after_zero: Bytes, ended: bool) -> int | None:
    """Returns where a comment starts, if that is the first thing after the 0."""
    tokens = Tokens(_near(after_zero), ended)
    return tokens.start if tokens.next() and tokens.is_comment() else None


def find_sequel(
    after_zero: Bytes, ended: bool, is_joined: bool, may_be_cell: bool
) -> Nothing | MoreDeals | MoreCells | Surplus:
    """Returns what follows the 0. Raises `Incomplete` if more text is needed to tell.

    is_joined: whether inputs may follow one another.
    may_be_cell: whether the 0 comes before any deal, or after a delimiter.
    """
    text = _near(after_zero)
    tokens = Tokens(text, ended)
    token = tokens.next_between_deals()
    start = tokens.start
    if start >= LONGEST_DEAL:
        return MoreDeals(0) if is_joined else Nothing()
    if not token:
        return Nothing()
    is_on_same_line = not LINE_END.search(text, 0, start)
    is_number = re.match(rb"[-+]?\d", token)
    if may_be_cell and is_number and (is_on_same_line or not is_joined):
        return _more_cells(is_on_same_line)
    if is_joined:
        return MoreDeals(bytes(after_zero[:start]).rfind(CTRL_Z) + 1)
    return _surplus(token, start, text[start : start + SAMPLE], ended, is_on_same_line)


def _near(after_zero: Bytes) -> bytes:
    """As much of the text as is looked at. A Ctrl-Z may end each of several joined files."""
    return bytes(after_zero[: 2 * LONGEST_DEAL]).replace(CTRL_Z, b" ")


def _more_cells(is_on_same_line: bool) -> MoreCells:
    found = "a 0 with more numbers after it; it looks like a row index, or another cell of a table"
    reason = f"expected a deal, found {found}: " + TRY_COLUMN
    if not is_on_same_line:
        reason += "; if inputs are joined here, " + TRY_JOINED
    return MoreCells(reason)


def _surplus(
    token: bytes, start: int, sample: bytes, ended: bool, is_on_same_line: bool
) -> Surplus:
    from .titles import holds_a_deal

    holds_deals = token in (b"1", b"2", b"3", b"4") or holds_a_deal(sample)
    if not (holds_deals or ended or len(sample) == SAMPLE):
        raise Incomplete
    reason = f"expected nothing after the final 0, found {quote(token)}, which is not judged"
    if is_on_same_line:
        reason += "; for a table, " + TRY_COLUMN
    if holds_deals or not is_on_same_line:
        reason += "; name several files separately, or " + TRY_JOINED
    return Surplus(start, reason, holds_deals)
