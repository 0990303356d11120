"""Steps through text a token at a time, and the two ways in which that can stop short."""

from ..game.notation import LONGEST_DEAL, NO_BREAK_SPACE, blanked
from ..hints import Bytes

GLANCE = 1024  # bytes: nearly every question is settled by these, so the rest is looked at later


class Incomplete(Exception):
    """More text is needed to tell."""


class Fault(Exception):
    """What is wrong, at an offset in the text. The parser turns that into a line and a column."""

    def __init__(self, offset: int, reason: str) -> None:
        self.offset = offset
        self.reason = reason


class Tokens:
    """The tokens that start a text. `start` and `stop` bound the latest."""

    def __init__(self, text: Bytes, ended: bool, limit: int = LONGEST_DEAL) -> None:
        window = limit + len(NO_BREAK_SPACE)
        self._may_grow = not ended and len(text) < window
        self._text = text[:window]
        self._plain = blanked(bytes(text[:GLANCE]))
        self.start = self.stop = 0

    def next(self) -> bytes:
        """The next token; empty at the end of the input, or past the limit."""
        rest = self._plain[self.stop :].lstrip(b" ")
        token, space, _ = rest.partition(b" ")
        if not space and len(self._plain) < len(self._text):
            self._plain = blanked(bytes(self._text))
            return self.next()
        if not space and self._may_grow:
            raise Incomplete
        self.start = len(self._plain) - len(rest)
        self.stop = self.start + len(token)
        return token
