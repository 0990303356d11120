"""Steps through text a token at a time, and the two ways in which that can stop short."""

import re

from ..errors import Advice
from ..text.notation import LONGEST_DEAL, Bytes, blanked

GLANCE = 1024  # bytes: nearly every question is settled by these, so the rest is looked at later
LINE_END = re.compile(rb"[\r\n]")
TRY_COLUMN = Advice("try column=", "try --column")

# Parts of patterns, for text that has spaces for its separators.
COUNT = rb"0*+[1-4]"  # of suits
ANY_VALUE = rb"(?:1[0-3]|[1-9])"  # of a card in any pack
SUIT = rb"[OCEBoceb]"
CARD = rb"\d++[ ]*+%s" % SUIT  # whatever its value

_WIDEST_SEPARATOR = 3
_TOKEN = re.compile(rb"[^ ]++|\Z")


class Incomplete(Exception):
    """More text is needed to tell."""


class Fault(Exception):
    """What is wrong, at an offset in the text. The parser turns that into a line and a column."""

    def __init__(self, offset: int, reason: str) -> None:
        self.offset = offset
        self.reason = reason


class Overrun(Fault):
    """The fault of a deal that has all its cards, and then more."""


class ForeignFile(Fault):
    """The input is another kind of file, such as an archive, so no deal in it can be trusted."""


class Tokens:
    """The tokens that start a text. `start` and `stop` bound the latest.

    ended: whether the text is all that there is. If not, a step may raise `Incomplete`.
    limit: the bytes that are looked at.
    starts_line: whether the text is known to start a line.
    """

    def __init__(
        self, text: Bytes, ended: bool, limit: int = LONGEST_DEAL, starts_line: bool = False
    ) -> None:
        window = limit + _WIDEST_SEPARATOR
        self.start = 0
        self.stop = 0
        self._gap = 0  # where the separators before the latest token start
        self._starts_line = starts_line
        self._may_grow = not ended and len(text) < window
        self._text = text[:window]
        self._plain = blanked(bytes(text[:GLANCE]))

    def next(self) -> bytes:
        """Returns the next token. It is empty at the end of the input, or past the limit."""
        token = _TOKEN.search(self._plain, self.stop)
        if not token or token.end() == len(self._plain) < len(self._text):  # a glance is too little
            self._plain = blanked(bytes(self._text))
            return self.next()
        if self._may_grow and token.end() == len(self._plain):
            raise Incomplete
        self._gap = self.stop
        self.start, self.stop = token.span()
        return token[0]

    def skip_over(self, pattern: re.Pattern[bytes]) -> bytes:
        """Moves past what the pattern matches next, and returns it with spaces for separators."""
        found = pattern.match(self._plain, self.stop, LONGEST_DEAL)
        if found is None:
            return b""
        self.stop = found.end()
        return found[0]

    def next_between_deals(self) -> bytes:
        """Like `next`, but it passes over comments."""
        token = self.next()
        while self.is_comment():
            self.skip_line()
            token = self.next()
        return token

    def is_comment(self) -> bool:
        """Whether the latest token is a # that starts its line, with white space after it."""
        if bytes(self._text[self.start : self.start + 2]).rstrip() != b"#":
            return False
        is_first = self._starts_line and self._gap == 0
        return is_first or bool(LINE_END.search(self._text, self._gap, self.start))

    def skip_line(self) -> None:
        """Makes the latest token reach the end of its line."""
        line_end = LINE_END.search(self._text, self.stop)
        if not line_end and self._may_grow:
            raise Incomplete
        self.stop = line_end.start() if line_end else len(self._text)
