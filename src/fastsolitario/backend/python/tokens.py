"""Steps through a text a token at a time."""

import re
from typing import NamedTuple

from ...game.cards import SUIT_COUNTS, SUITS
from ...text.notation import CTRL_Z, LONGEST_DEAL
from ...text.places import Ending, measure

WINDOW = 3 * LONGEST_DEAL  # bytes from a deal's start that are looked at
NO_NUMBER = -1

_WORD = re.compile(rb"[^ ]++")


class TooSoon(Exception):
    """What the block's ending hides could change the answer."""


class Token(NamedTuple):
    """A run of bytes between separators. It is empty at the end of the text.

    lines: how many line ends come just before it.
    is_known: whether more text could not change it.
    """

    start: int
    word: bytes
    lines: int = 0
    is_known: bool = True

    @property
    def stop(self) -> int:
        return self.start + len(self.word)

    @property
    def letters(self) -> bytes:
        """What follows the digits that it starts with."""
        return self.word.lstrip(b"0123456789")

    @property
    def number(self) -> int:
        """The value of those digits, if there are any and it is below 100."""
        digits = self.word.removesuffix(self.letters)
        if not digits or len(digits.lstrip(b"0")) > 2:
            return NO_NUMBER
        return int(digits[-2:])

    @property
    def is_count(self) -> bool:
        return self.word.isdigit() and self.number in SUIT_COUNTS

    @property
    def is_zero(self) -> bool:
        return self.word[:1] == b"0" and self.word.lstrip(b"0")[:1] in (b"", CTRL_Z)


class Tokens:
    """A text, up to `end`. `plain` is the same with spaces for its separators."""

    def __init__(self, text: bytes, plain: bytes, end: int, ending: Ending) -> None:
        self.text = text
        self.plain = plain
        self.end = end
        self.ending = ending

    def up_to(self, end: int) -> "Tokens":
        """Returns the same text as if it ended there, unless it ends sooner."""
        return Tokens(self.text, self.plain, end, Ending.END) if end <= self.end else self

    def at(self, offset: int) -> Token:
        """Returns the first token from that offset on."""
        found = _WORD.search(self.plain, offset, self.end)
        start, stop = found.span() if found else (self.end, self.end)
        lines, _ = measure(self.text[offset:start])
        is_known = stop < self.end or self.ending != Ending.OPEN
        return Token(start, self.plain[start:stop], lines, is_known)

    def known_after(self, token: Token) -> Token:
        """Returns the next token, or raises `TooSoon`."""
        following = self.at(token.stop)
        if not following.is_known:
            raise TooSoon
        return following

    def starts_deal(self, token: Token) -> bool:
        """Whether the token is a suit count or a final 0, and not a card's value."""
        if not (token.is_zero or token.is_count):
            return False
        following = self.at(token.stop)
        if (token.is_zero and following.lines) or following.word[:1].isdigit():
            return True
        return not is_suit(self.known_after(token).word)

    def end_of_card(self, token: Token) -> int | None:
        """Returns where a card ends, if a number and a suit start at the token on one line."""
        if token.letters == token.word:
            return None
        if token.letters:
            return token.stop if is_suit(token.letters) else None
        if self.at(token.stop).lines:
            return None
        following = self.known_after(token)
        return following.stop if is_suit(following.word) else None


def is_suit(word: bytes) -> bool:
    return len(word) == 1 and word.upper() in SUITS.encode()
