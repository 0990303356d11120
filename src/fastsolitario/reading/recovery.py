"""Finds where the next deal starts after a fault, so that reading can go on.

Lines tell it best, and `lines.py` tries them. Where deals do not keep to lines, tokens must tell.
"""

import re
from collections.abc import Iterator

from ..backend.results import Extent
from ..game.cards import Pack
from ..text.notation import LONGEST_DEAL, Bytes, blanked_with_comments
from .faults import starts_legal_deal
from .lines import Lines, find_by_lines
from .tokens import COUNT, GLANCE, LINE_END, SUIT, Incomplete

SEARCH = 2 * LONGEST_DEAL  # how far past a bad deal's start the next is looked for
SLIP = 2  # the cards by which a mistake may leave a deal too short or too long

# These match text that has spaces for its separators.
_DEAL_START = re.compile(
    rb"""(?x)
    (?<![ ]) [ ]++
    (?P<count>
        (?P<sure> \d++ ) (?= [ ]++ \d )  # a number that another follows
      | 0++ (?= [ ] )                    # less surely, a 0
      | [^ ]++ (?<!%s) (?= [ ]++ \d )    # or anything but a suit, if a number follows
    )"""
    % SUIT
)
_COUNT = re.compile(rb" *+(%s) " % COUNT)
_NUMBER = re.compile(rb" \d")
_END_OF_CARD = re.compile(rb"\d *+%s " % SUIT)
_JUST_ZERO = re.compile(rb" ++0++ ++")


class Stretch:
    """The bad text that is to be passed over.

    size: where the separators before the next deal start, or 0 if no deal is found.
    is_deal: whether it was meant as a deal, and so takes a deal's number.
    """

    def __init__(self, size: int, is_deal: bool) -> None:
        self.size = size
        self.is_deal = is_deal


class _Window:
    """The first `size` bytes of what is pending, since few are enough to tell as a rule.

    plain: the same with spaces for its separators and comments.
    start: where its first token is.
    """

    def __init__(self, pending: Bytes, ended: bool, size: int) -> None:
        self.text = bytes(pending[:size])
        self.is_all = ended and len(self.text) < size
        self.may_grow = not ended and len(self.text) < size
        self.plain = blanked_with_comments(self.text, b" ")
        if self.is_all:
            self.plain += b" "
        self.start = len(self.plain) - len(self.plain.lstrip())


def find_bad_stretch(
    pending: Bytes, ended: bool, pack: Pack, done: Extent, starts_line: bool
) -> Stretch:
    """Measures the bad text that comes first. Raises `Incomplete` if it is too soon to tell.

    done: the extent of the text before it.
    starts_line: whether it is known to start a line, though no line end comes first.
    """
    stretch = _by_lines(pending, ended, pack, done)
    return stretch or _by_tokens(pending, ended, pack, not done.deals, starts_line)


def _by_lines(pending: Bytes, ended: bool, pack: Pack, done: Extent) -> Stretch | None:
    for size in (GLANCE, 8 * GLANCE, SEARCH):
        window = _Window(pending, ended, size)
        if done.deals and window.start < len(window.text):
            starts_line = LINE_END.search(window.text, 0, window.start)
            if not starts_line:
                return None
        lines = Lines(window.text, window.plain, window.is_all)
        try:
            stop = find_by_lines(lines, pack, done)
        except Incomplete:
            if window.may_grow:
                raise
        else:
            return None if stop is None else Stretch(stop, is_deal=True)
    return None


def _by_tokens(
    pending: Bytes, ended: bool, pack: Pack, is_first: bool, starts_line: bool
) -> Stretch:
    for size in (GLANCE, SEARCH):
        window = _Window(pending, ended, size)
        # Deals that start lines are looked for only there. The first shows it by a line end
        # just after its count.
        reach = window.start + 4 if is_first else window.start
        by_line = starts_line or bool(LINE_END.search(window.text, 0, reach))
        starts = _possible_starts(window.text, window.plain, window.start, by_line)
        is_last_look = window.is_all or len(window.text) == SEARCH
        if gap := _choose(starts, window.plain, is_last_look, pack):
            return Stretch(gap, _is_deal(window.plain[: gap + 1], is_first))
    if window.may_grow:
        raise Incomplete
    return Stretch(0, _is_deal(window.plain, is_first))


def _is_deal(plain: bytes, is_first: bool) -> bool:
    """Whether bad text holds a card or a suit count. A lone number at the top may count cases."""
    if _END_OF_CARD.search(plain):
        return True
    count = _COUNT.match(plain)
    if count is None:
        return False
    return not is_first or bool(plain[count.end() :].strip())


def _possible_starts(text: bytes, plain: bytes, count_at: int, by_line: bool) -> Iterator[int]:
    for match in _DEAL_START.finditer(plain, count_at):
        starts_line = LINE_END.search(text, match.start(), match.start("count"))
        is_likely = match["sure"] or not match["count"].strip(b"0")
        if starts_line or (is_likely and not by_line):
            yield match.start()


def _choose(starts: Iterator[int], plain: bytes, is_last_look: bool, pack: Pack) -> int:
    """Returns one of the starts, or 0 if this text does not tell.

    A card that has lost its suit looks like a count. So a legal deal is preferred, and next
    a start that comes where the bad deal's count says; failing both, the first is taken.
    """
    count = _COUNT.match(plain)
    if not count:
        return next(starts, 0)
    best = 0
    best_miss = SLIP + 1
    for gap in starts:
        cards = len(_NUMBER.findall(plain, count.end() - 1, gap))
        extra = cards - pack.ranks * int(count[1][-1:])
        if extra > SLIP:
            return best or gap
        try:
            is_legal = _reads_on(plain[gap:], is_last_look, pack)
        except Incomplete:
            return 0
        if is_legal:
            return gap if extra >= -SLIP else best or gap
        if not best or abs(extra) < best_miss:
            best = gap
            best_miss = min(abs(extra), best_miss)
    return best if is_last_look else 0


def _reads_on(plain: bytes, ended: bool, pack: Pack) -> bool:
    """Whether a legal deal comes first, or a 0 with nothing after it. May raise `Incomplete`."""
    if not _JUST_ZERO.fullmatch(plain):
        return starts_legal_deal(plain, ended, pack)
    if not ended:
        raise Incomplete
    return True
