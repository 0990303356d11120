"""What may lie between deals: separators, comments, a final 0, and an input's titles.

Backends pass the gaps that are sure to be legal. Any other is read here, and so is every input's
start and end.
"""

import re
from typing import NamedTuple

from ..errors import QUOTED_BYTES, Advice, quote
from .notation import CTRL_Z, LINE_END, LONGEST_DEAL, WORDS, Bytes, blanked, starts_with_letter
from .places import Ending
from .signatures import TAR_START, format_of

MOST_TITLES = 5  # lines before an input's first deal
NULLS = (b"NULL", b"NA", b"NAN", b"NONE", b"#N/A")  # what tools write for a missing value
TRY_COLUMN = Advice("try column=", "try --column")
TRY_JOINED = Advice("try concatenated=True", "try --concatenated")

# These match text that has spaces for its separators, and are compiled on first use.
_CARD = rb"0*+(?:1[0-3]|[1-9]) *+[OCEBoceb]"
_FIVE_CARDS = rb"(?<!\d)(?:%s ++){4}%s[^A-Za-z]" % (_CARD, _CARD)
_WORD = re.compile(rb"[^ ]++|\Z")
_WORD_AFTER_ZERO = rb"[^ \x1a][^ ]*+|\Z"  # a Ctrl-Z may end each of several joined files


class Damage(Exception):
    """What is wrong at an offset in a text, outside any deal. Nothing after it can be read."""

    def __init__(self, offset: int, reason: str) -> None:
        self.offset = offset
        self.reason = reason


class Remark(NamedTuple):
    """Something that costs nothing, and so only draws a warning: once for each `topic`."""

    offset: int
    topic: str
    reason: str


class Gap(NamedTuple):
    """All that lies before the next deal, or else up to the end of the block.

    starts_line: whether that deal starts a line.
    has_zero: whether it holds a final 0.
    ends_input: whether nothing after it is to be read.
    last_title: its last title, if it has any.
    """

    size: int
    starts_line: bool
    has_zero: bool
    ends_input: bool
    remarks: list[Remark]
    last_title: bytes


class Place(NamedTuple):
    """Where a gap lies.

    starts_input: whether nothing comes before it, so that it may have titles.
    starts_line: whether it is known to start a line.
    is_joined: whether another input may follow a final 0.
    is_typed: whether a person is typing, who should not have to go on after the 0.
    """

    starts_input: bool
    starts_line: bool
    is_joined: bool
    is_typed: bool = False


def read_gap(text: Bytes, ending: Ending, place: Place) -> Gap | None:
    """Reads the gap that the text starts with. Returns None if more text is needed to tell.

    Raises `Damage` if no deal after it can be trusted.
    """
    for size in (TAR_START, 2 * LONGEST_DEAL + TAR_START):  # the first is nearly always enough
        is_all = len(text) <= size
        gap = _GapReader(bytes(text[:size]), ending if is_all else Ending.OPEN, place).read()
        if gap or is_all:
            return gap
    raise AssertionError("a gap is refused before it gets so long")


def holds_cards(text: bytes) -> bool:
    """Whether five cards stand in a row, with something after them, anywhere in the text."""
    return bool(re.search(_FIVE_CARDS, blanked(text)))


def check_title(line: bytes, offset: int) -> None:
    """Raises `Damage` if a line that would be skipped as a title may stand for a deal."""
    words = blanked(line).split()
    if len(words) == 1 and words[0].upper() in NULLS:
        reason = f"expected a deal or a title, found {quote(words[0])}, which marks a missing value"
        raise Damage(offset, f"{reason}: restore the deal, or remove the line")
    if not line.startswith(b"#") and holds_cards(line + b" "):
        reason = f"expected a suit count, found {quote(words[0])}; this line holds a deal after"
        raise Damage(offset, f"{reason} its label: remove the label, or " + TRY_COLUMN)


def title_remark(offset: int, line: bytes, expected: str) -> Remark:
    """Returns the warning for the first title line."""
    found = f"title lines, starting with {quote(line[: 2 * QUOTED_BYTES])}"
    return Remark(offset, "titles", f"expected {expected}, found {found}")


class _GapReader:
    """Goes through one gap. `_word` is its latest token, which starts at `_at`."""

    def __init__(self, text: bytes, ending: Ending, place: Place) -> None:
        self._text = text
        self._plain = blanked(text)
        self._ending = ending
        self._place = place
        self._at = 0
        self._word = b""
        self._starts_line = place.starts_line
        self._has_zero = False
        self._remarks: list[Remark] = []
        self._titles: list[tuple[int, bytes]] = []  # of the latest input, each with its offset

    def read(self) -> Gap | None:
        stop: int | None = 0
        while stop is not None:
            self._move_past(stop)
            self._check_size(self._at)
            if self._is_unfinished():
                return None
            if self._is_zero():
                if not self._place.is_joined:
                    return self._read_last_zero()
                stop = self._pass_zero()
            elif self._is_comment() or self._is_title():
                stop = self._pass_line()
            else:
                ends_input = not self._word and self._ending == Ending.END
                if ends_input:
                    self._refuse_only_text()
                return self._gap(self._at, ends_input)
        return None

    def _gap(self, size: int, ends_input: bool) -> Gap:
        last_title = self._titles[-1][1] if self._titles else b""
        return Gap(size, self._starts_line, self._has_zero, ends_input, self._remarks, last_title)

    def _move_past(self, stop: int) -> None:
        pattern = re.compile(_WORD_AFTER_ZERO) if self._has_zero else _WORD
        found = pattern.search(self._plain, stop)
        assert found is not None  # at worst it is the end
        self._at, self._word = found.start(), found[0]
        has_line_end = bool(LINE_END.search(self._text, stop, self._at))
        self._starts_line = has_line_end or (stop == 0 and self._starts_line)

    def _check_size(self, size: int) -> None:
        if size > LONGEST_DEAL:
            what = "title lines and comments" if self._opens_input() else "blank space and comments"
            raise Damage(0, f"expected a deal or the final 0, found more than 64 KiB of {what}")

    def _is_unfinished(self) -> bool:
        """Whether more text could change what the token is. A long one is known, but for 0s."""
        if self._ending != Ending.OPEN or self._at + len(self._word) < len(self._text):
            return False
        if self._word.strip(b"0"):
            return len(self._word) < TAR_START
        self._check_size(len(self._text))
        return True

    def _opens_input(self) -> bool:
        return self._place.starts_input or self._has_zero

    def _is_zero(self) -> bool:
        return self._word[:1] == b"0" and self._word.lstrip(b"0")[:1] in (b"", CTRL_Z)

    def _is_comment(self) -> bool:
        """After a deal, white space must follow the #, so that a spreadsheet's #N/A stays bad."""
        if self._opens_input():
            return self._word.startswith(b"#")
        return self._starts_line and self._text[self._at : self._at + 2].rstrip() == b"#"

    def _is_title(self) -> bool:
        return self._opens_input() and starts_with_letter(self._word) and not format_of(self._word)

    def _pass_line(self) -> int | None:
        """Takes in a comment or a title. Returns where it ends, if that is known."""
        line_end = LINE_END.search(self._text, self._at)
        stop = line_end.start() if line_end else len(self._text)
        self._check_size(stop)
        if line_end is None and self._ending != Ending.END:
            return None
        line = self._text[self._at : stop]
        if self._opens_input():
            check_title(line, self._at)
        if line.startswith(b"#"):
            self._remark_on_comment()
            return stop
        self._titles.append((self._at, line))
        if len(self._titles) > MOST_TITLES:
            self._refuse_verdicts()
            reason = f"expected a deal after at most {MOST_TITLES} title lines"
            raise Damage(self._at, f"{reason}, found {quote(self._word)}")
        self._remark(title_remark(self._at, line, "a deal"))
        return stop

    def _remark_on_comment(self) -> None:
        reason = "expected a deal, found a comment; all comments are skipped"
        self._remark(Remark(self._at, "comments", reason))

    def _remark(self, remark: Remark) -> None:
        if all(earlier.topic != remark.topic for earlier in self._remarks):
            self._remarks.append(remark)

    def _refuse_only_text(self) -> None:
        """Raises `Damage` if the last input has titles, or the only one comments, and no more."""
        self._refuse_verdicts()
        if self._titles or (self._remarks and self._place.starts_input and not self._has_zero):
            start = self._titles[0][0] if self._has_zero else self._remarks[0].offset
            found = f"only text that starts with {quote(self._text[start:].split()[0])}"
            raise Damage(start, f"expected deals, found {found}: there are no deals")

    def _refuse_verdicts(self) -> None:
        first_words = {
            blanked(line).split()[0].upper().decode("latin-1") for _, line in self._titles
        }
        if first_words and first_words <= set(WORDS):
            found = "only verdicts: there are no deals, and this looks like an output file"
            raise Damage(self._titles[0][0], f"expected deals, found {found}")

    def _move_past_zero(self) -> int:
        """Returns where the 0 ends. Raises `Damage` if it is a cell of a table, and no end at all.

        It is taken for one if a number follows it, and it follows a delimiter or no deal.
        """
        zero = self._at
        stop = zero + len(self._word) - len(self._word.lstrip(b"0"))
        self._check_size(stop)
        may_be_cell = self._place.starts_input
        may_be_cell |= self._text[:zero].rstrip(b' \t"').endswith((b",", b";"))
        self._has_zero = True
        self._titles = []
        self._move_past(stop)
        is_in_doubt = not (self._starts_line and self._place.is_joined)
        is_near = self._at - stop < LONGEST_DEAL
        if may_be_cell and is_in_doubt and is_near and re.match(rb"[-+]?\d", self._word):
            found = "a 0 with more numbers after it; it looks like a row index, or another cell"
            reason = f"expected a deal, found {found} of a table: " + TRY_COLUMN
            if self._starts_line:
                reason += "; if inputs are joined here, " + TRY_JOINED
            raise Damage(zero, reason)
        return stop

    def _pass_zero(self) -> int | None:
        """Takes in the 0 of one of several inputs. Returns where it ends, unless it is in doubt."""
        may_be_cell = self._text[: self._at].rstrip(b' \t"').endswith((b",", b";"))
        stop = self._move_past_zero()
        is_at_cut = self._ending == Ending.CUT and not self._word
        if is_at_cut and not self._starts_line and may_be_cell:
            return None
        return stop

    def _read_last_zero(self) -> Gap | None:
        """Reads the final 0 and all that follows it, which must be short and hold no deal."""
        stop = self._move_past_zero()
        limit = min(stop + LONGEST_DEAL + 1, len(self._text))
        is_too_long = limit - stop > LONGEST_DEAL
        is_all = self._ending == Ending.END or self._place.is_typed
        while self._at < limit and self._starts_line and self._is_spaced_comment():
            self._remark_on_comment()
            line_end = LINE_END.search(self._text, self._at)
            self._move_past(line_end.start() if line_end else len(self._text))
        surplus = self._text[self._at : limit]
        reason = f"expected nothing after the final 0, found {quote(self._word)}"
        if holds_cards(surplus + b" " * is_all) or re.match(rb"[1-4][ \t]*+[\r\n]", surplus):
            reason += ", which starts more deals"
            if not self._starts_line:
                reason += "; for a table, " + TRY_COLUMN
            raise Damage(self._at, reason + "; name several files separately, or " + TRY_JOINED)
        if is_too_long:
            reason = "expected nothing after the final 0, found over 64 KiB more: remove that, or "
            raise Damage(stop, reason + TRY_JOINED)
        if not is_all:
            return None
        if surplus:
            self._remark(Remark(self._at, "surplus", f"{reason}, which is not judged"))
        return self._gap(len(self._text), ends_input=True)

    def _is_spaced_comment(self) -> bool:
        return self._text[self._at : self._at + 2].rstrip() == b"#"
