"""Finds where the next deal starts after a fault, so that all the faults can be listed."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ..aliases import Bytes
from ..game.cards import Pack
from ..game.notation import LONGEST_DEAL, blanked_with_comments
from .faults import read_deal
from .tokens import GLANCE, LINE_END, Fault, Incomplete

SEARCH = 2 * LONGEST_DEAL  # how far past a bad deal's start the next is looked for
SLIP = 2  # the cards by which a mistake may leave a deal too short or too long

# These match text with spaces for separators. A deal may start at a number followed by another;
# or, less surely, at a 0, or at anything but a suit that is followed by a number.
_DEAL_START = re.compile(
    rb"(?<! ) ++(?P<count>(?P<sure>\d++)(?= ++\d)|0++(?= )|[^ ]++(?<![OCEBoceb])(?= ++\d))"
)
_COUNT = re.compile(rb" *+0*+([1-4]) ")
_NUMBER = re.compile(rb" \d")
_CARD = re.compile(rb"\d *+[OCEBoceb] ")


def find_next_deal(
    pending: Bytes, ended: bool, pack: Pack, is_first: bool, starts_line: bool
) -> tuple[int, bool]:
    """Where the separators before it start, or 0 for nowhere; and whether cards come sooner."""
    for window in (GLANCE, SEARCH):
        text = bytes(pending[:window])
        is_all = ended and len(text) < window
        plain = blanked_with_comments(text, b" ") + b" " * is_all
        count_at = len(plain) - len(plain.lstrip())
        by_line = starts_line or bool(LINE_END.search(text, 0, count_at + 4 * is_first))
        starts = _possible_starts(text, plain, count_at, by_line)
        if gap := _choose(starts, plain, is_all or len(text) == SEARCH, pack):
            return gap, bool(_CARD.search(plain, 0, gap + 1))
    if len(text) < SEARCH and not ended:
        raise Incomplete
    return 0, False


def _possible_starts(text: bytes, plain: bytes, count_at: int, by_line: bool) -> Iterator[int]:
    for match in _DEAL_START.finditer(plain, count_at):
        starts_line = LINE_END.search(text, match.start(), match.start("count"))
        if starts_line or (not by_line and (match["sure"] or not match["count"].strip(b"0"))):
            yield match.start()


def _choose(starts: Iterator[int], plain: bytes, is_last_look: bool, pack: Pack) -> int:
    """One of the starts, or 0 if this text does not tell.

    A card that has lost its suit looks like a count. So a legal deal is preferred, and next
    a start that comes where the bad deal's count says; failing both, the first is taken.
    """
    count = _COUNT.match(plain)
    best, best_miss = 0, SLIP + 1
    for gap in starts:
        if not count:
            return gap
        extra = len(_NUMBER.findall(plain, count.end() - 1, gap)) - pack.ranks * int(count[1])
        if extra > SLIP:
            return best or gap
        try:
            if _starts_deal(plain[gap:], is_last_look, pack):
                return gap if extra >= -SLIP else best or gap
        except Incomplete:
            return 0
        if not best or abs(extra) < best_miss:
            best, best_miss = gap, min(abs(extra), best_miss)
    return best if is_last_look else 0


def _starts_deal(plain: bytes, ended: bool, pack: Pack) -> bool:
    """Whether a legal deal comes first, or a 0 with nothing after it."""
    with suppress(Fault):
        cards, end = read_deal(plain, ended, pack)
        if not cards and not ended and plain[end:].isspace():
            raise Incomplete
        return bool(cards) or plain[end:].isspace()
    return False
