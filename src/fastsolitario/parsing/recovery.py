"""A parser that carries on after a fault, so that all of an input's faults can be listed."""

import re
from collections.abc import Iterator

from ..errors import InputError, InputProblem
from ..game.notation import LONGEST_DEAL, blanked
from ..hints import T
from .parser import Parser
from .tokens import GLANCE, Fault, Incomplete

SEARCH = 2 * LONGEST_DEAL  # how far past a bad deal's start the next is looked for

# In text with spaces for separators: a number followed by another; or, less surely, a 0, or
# anything but a suit followed by a number.
_DEAL_START = re.compile(
    rb"(?<! ) ++(?P<count>(?P<sure>\d++)(?= ++\d)|0++(?= )|[^ ]++(?<![OCEBoceb])(?= ++\d))"
)
_CARD = re.compile(rb"\d *+[OCEBoceb] ")
_LINE_END = re.compile(rb"[\r\n]")


class RecoveringParser(Parser[T]):
    """After a fault, skips to the next thing that looks like the start of a deal."""

    def on_fault(self, fault: Fault) -> InputError:
        self.step = self.read_bad_deal
        return InputError(*self.describe(fault.offset, fault.reason))

    def read_bad_deal(self) -> Iterator[T | InputProblem]:
        text = self.text()
        if gap := self._find_next_deal(GLANCE) or self._find_next_deal(SEARCH):
            self.skip(gap, deals=bool(_CARD.search(blanked(bytes(text[:gap])))))  # not a title
            self.step = self.read_deals
            return
        if len(text) < SEARCH and not self.ended:
            raise Incomplete
        if len(self.pending) >= SEARCH:
            reason = "expected another deal within 128 KiB, found none; the rest is not checked"
            yield InputError(*self.describe(SEARCH, reason))
        self.step = None

    def _find_next_deal(self, window: int) -> int:
        """Where the separators before the next deal start; 0 if there is none in the window."""
        text = bytes(self.text()[:window])
        plain = blanked(text) + b" " * (self.ended and len(text) < window)
        count_at = len(plain) - len(plain.lstrip())
        # Where deals start lines, a card that has lost its suit cannot pass for a count.
        by_line = _LINE_END.search(text, 0, count_at if self.done.deals else count_at + 4)
        for match in _DEAL_START.finditer(plain, count_at):
            if _LINE_END.search(text, match.start(), match.start("count")):
                return match.start()
            if match["sure"] and not by_line:
                return match.start()
        return 0
