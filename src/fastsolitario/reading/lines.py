"""Finds the deal after a bad one, where each deal has a line of its own, or two.

Nothing in the bad deal's cards is trusted, since damage can look like anything. A layout is tried
by following it from the bad deal to the next whole one: every step must land on a suit count.
"""

import re

from ..backend.results import Extent
from ..game.cards import Pack
from ..text.notation import measure
from .faults import starts_legal_deal
from .tokens import CARD, COUNT, SUIT, Incomplete

MOST_STEPS = 12  # bad deals in a row, after which a layout is believed without a whole one

_LINE = re.compile(rb"[^\r\n]++")

# These match text that has spaces for its separators.
_GAP = rb"(?: ++|\Z)"
_COUNT = re.compile(COUNT + _GAP)
_LONE_NUMBER = re.compile(rb"(?P<count>%s)|0++\x1a?" % COUNT)
_CARDS = re.compile(rb"(?:%s%s)++" % (CARD, _GAP))
_REST_OF_CARD = re.compile(rb" *+\d*+ *+%s " % SUIT)
_TWO_TOKENS = re.compile(rb"(?: *+[^ ]*+){2}")
_INNER_DEAL = re.compile(rb" %s ++(?=(?:%s%s){10})" % (COUNT, CARD, _GAP))
_FINAL_ZERO = re.compile(rb"(?<! ) ++0++\Z")


class Line:
    """A line that is not blank: its `words`, which lie from `start` to `stop` in the text."""

    def __init__(self, words: bytes, start: int) -> None:
        self.words = words
        self.start = start
        self.stop = start + len(words)
        number = _LONE_NUMBER.fullmatch(words)
        self.is_count = number is not None and number["count"] is not None
        self.is_zero = number is not None and number["count"] is None


class Lines:
    """The lines of a text that starts with a bad deal. They are split only as they are asked for.

    plain: the text with spaces for its separators and comments.
    is_all: whether the input ends with it.
    """

    def __init__(self, text: bytes, plain: bytes, is_all: bool) -> None:
        self.text = text
        self.plain = plain
        self._is_all = is_all
        self._unsplit = _LINE.finditer(text)
        self._split: list[Line] = []

    def at(self, index: int) -> Line | None:
        """Returns a line, or None past the input's end. Raises `Incomplete` past the text's."""
        while index >= len(self._split):
            found = next(self._unsplit, None)
            if not self._is_all and (found is None or found.end() == len(self.text)):
                raise Incomplete
            if found is None:
                return None
            padded = self.plain[found.start() : found.end()]
            if words := padded.strip(b" "):
                self._split.append(Line(words, found.end() - len(padded.lstrip(b" "))))
        return self._split[index]

    def follows_blank_line(self, index: int) -> bool:
        """Whether a blank line comes before a line that has been asked for."""
        between = self.text[self._split[index - 1].stop : self._split[index].start]
        line_ends, _ = measure(between)
        return line_ends > 1

    def ends_deals(self, index: int) -> bool:
        """Whether the deals end here, with the input or with a 0 that is not among cards."""
        line = self.at(index)
        if line is None:
            return True
        if not line.is_zero:
            return False
        self.at(index + 2)  # a card may take two lines
        return not _REST_OF_CARD.match(self.plain, line.stop)


class Layout:
    """One way in which deals lie on lines. Each method takes the index of a deal's first line."""

    def __init__(self, lines: Lines, pack: Pack) -> None:
        self.lines = lines
        self.pack = pack

    def second_deal(self) -> int | None:
        """Returns the line on which the deal after the bad one starts, if this layout fits."""
        starts = [0]
        while len(starts) <= MOST_STEPS:
            index = starts[-1]
            line = self.lines.at(index)
            if line is None or not self._may_start_deal(line):
                return None
            if index and self._is_whole(index, line):
                break
            starts.append(self._step(index))
            if self.lines.ends_deals(starts[-1]):
                break
        return starts[1]

    def _may_start_deal(self, line: Line) -> bool:
        raise NotImplementedError

    def _is_whole(self, index: int, line: Line) -> bool:
        """Whether the deal has as many cards as its count says, and nothing else."""
        raise NotImplementedError

    def _step(self, index: int) -> int:
        """Returns the index of the next deal's first line."""
        raise NotImplementedError

    def _are_cards(self, words: bytes, suits: int) -> bool:
        letters = words.translate(None, b" 0123456789")
        return len(letters) == suits * self.pack.ranks and bool(_CARDS.fullmatch(words))


class OneLine(Layout):
    """Each deal has its suit count and its cards on one line."""

    def _may_start_deal(self, line: Line) -> bool:
        return bool(_COUNT.match(line.words))

    def _is_whole(self, index: int, line: Line) -> bool:
        count, _, cards = line.words.partition(b" ")
        return self._are_cards(cards.lstrip(b" "), int(count[-1:]))

    def _step(self, index: int) -> int:
        return index + 1


class TwoLines(Layout):
    """Each deal has a line for its suit count, and the next for its cards."""

    def _may_start_deal(self, line: Line) -> bool:
        return line.is_count

    def _is_whole(self, index: int, line: Line) -> bool:
        cards = self.lines.at(index + 1)
        return cards is not None and self._are_cards(cards.words, int(line.words[-1:]))

    def _step(self, index: int) -> int:
        """A lone number after the count is either all that is left of the cards, or comes next."""
        cards = self.lines.at(index + 1)
        if cards is None:
            return index + 1
        if not (cards.is_count or cards.is_zero):
            return index + 2
        if self.lines.follows_blank_line(index + 1):  # which is where the cards were
            return index + 1
        after = self.lines.at(index + 2)
        if after is not None and (after.is_count or after.is_zero):
            return index + 2
        return index + 1


def find_by_lines(lines: Lines, pack: Pack, done: Extent) -> int | None:
    """Returns where the bad deal stops, or 0 if nothing follows it. None if no layout fits.

    done: the extent of the text before it.
    """
    for kind in _likeliest_first(lines, done):
        second = kind(lines, pack).second_deal()
        if second is None:
            continue
        if not done.deals and kind is TwoLines and _may_count_cases(lines, second):
            return None
        last = lines.at(second - 1)
        assert last is not None
        bad = lines.plain[: last.stop]
        if kind is OneLine and _holds_legal_deal(bad, pack):  # so deals share lines after all
            return None
        if lines.at(second) is not None:
            return last.stop
        zero = _FINAL_ZERO.search(bad)
        return zero.start() if zero else 0
    return None


def _likeliest_first(lines: Lines, done: Extent) -> tuple[type[Layout], ...]:
    """A deal that has lost its cards may fit both layouts, so the deals before it decide."""
    lines_each = (done.lines + 1) / done.deals if done.deals else 2
    if lines.at(1) is not None and lines.follows_blank_line(1):
        lines_each /= 2  # as every line may have a blank one after it
    return (OneLine, TwoLines) if lines_each < 1.5 else (TwoLines, OneLine)


def _may_count_cases(lines: Lines, second: int) -> bool:
    """Whether the first line is a number with a suit count just under it."""
    line = lines.at(1)
    if second > 1 or line is None:
        return False
    return line.is_count and not lines.follows_blank_line(1)


def _holds_legal_deal(bad: bytes, pack: Pack) -> bool:
    """Whether one starts after the bad deal's count and first token."""
    opening = _TWO_TOKENS.match(bad)
    assert opening is not None
    return any(
        starts_legal_deal(bad[found.start() :], True, pack)
        for found in _INNER_DEAL.finditer(bad, opening.end())
    )
