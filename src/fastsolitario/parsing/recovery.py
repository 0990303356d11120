"""A parser that carries on after a fault, so that all of an input's faults can be listed."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ..errors import InputError, InputProblem
from ..game.cards import Pack
from ..game.notation import LONGEST_DEAL, blanked_with_comments
from ..hints import T
from .faults import read_deal
from .parser import Parser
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


class RecoveringParser(Parser[T]):
    """After a fault, skips to the start of the next deal."""

    def on_fault(self, fault: Fault) -> InputError:
        self.step = self.read_bad_deal
        return self.error(fault.offset, fault.reason)

    def read_bad_deal(self) -> Iterator[T | InputProblem]:
        for window in (GLANCE, SEARCH):
            text = bytes(self.text()[:window])
            is_all = self.ended and len(text) < window
            plain = blanked_with_comments(text, b" ") + b" " * is_all
            if gap := self._find_next_deal(text, plain, is_all or len(text) == SEARCH):
                self.skip(gap, deals=bool(_CARD.search(plain, 0, gap + 1)))  # not a title
                self.step = self.read_deals
                return
        if len(text) < SEARCH and not self.ended:
            raise Incomplete
        if len(self.pending) >= SEARCH:
            reason = "expected another deal within 128 KiB, found none; the rest is not checked"
            yield self.error(SEARCH, reason)
        self.step = None

    def _find_next_deal(self, text: bytes, plain: bytes, is_last_look: bool) -> int:
        """Where the separators before the next deal start; 0 if this text does not tell.

        A card that has lost its suit looks like a count. So a legal deal is preferred, and next
        a start that comes where the bad deal's count says; failing both, the first is taken.
        """
        count = _COUNT.match(plain)
        best, best_miss = 0, SLIP + 1
        for gap in self._possible_starts(text, plain):
            if not count:
                return gap
            extra = len(_NUMBER.findall(plain, count.end() - 1, gap)) - self.pack.ranks * int(
                count[1]
            )
            if extra > SLIP:
                return best or gap
            try:
                if _starts_deal(plain[gap:], is_last_look, self.pack):
                    return gap if extra >= -SLIP else best or gap
            except Incomplete:
                return 0
            if not best or abs(extra) < best_miss:
                best, best_miss = gap, min(abs(extra), best_miss)
        return best if is_last_look else 0

    def _possible_starts(self, text: bytes, plain: bytes) -> Iterator[int]:
        count_at = len(plain) - len(plain.lstrip())
        by_line = LINE_END.search(text, 0, count_at if self.done.deals else count_at + 4)
        for match in _DEAL_START.finditer(plain, count_at):
            starts_line = LINE_END.search(text, match.start(), match.start("count"))
            if starts_line or (not by_line and (match["sure"] or not match["count"].strip(b"0"))):
                yield match.start()


def _starts_deal(plain: bytes, ended: bool, pack: Pack) -> bool:
    """Whether a legal deal comes first, or a 0 with nothing after it."""
    with suppress(Fault):
        cards, end = read_deal(plain, ended, pack)
        if not cards and not ended and plain[end:].isspace():
            raise Incomplete
        return bool(cards) or plain[end:].isspace()
    return False
