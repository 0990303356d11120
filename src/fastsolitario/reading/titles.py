"""The title lines and comments that may stand before the first deal."""

import re

from ..errors import quote
from ..text.notation import LONGEST_DEAL, MOST_TITLES, Bytes, blanked, starts_with_letter
from ..text.signatures import TAR_START, format_of, is_tar
from .hints import UNPACK, VERDICTS
from .tokens import ANY_VALUE, SUIT, TRY_COLUMN, Fault, ForeignFile, Incomplete, Tokens

_CARD = rb"%s *+%s" % (ANY_VALUE, SUIT)
_TEN_CARDS = rb"(?:%s ++0*+){9}%s(?![A-Za-z])" % (_CARD, _CARD)


class Preamble:
    """The lines before the first deal: where each title and comment starts, and where all end."""

    def __init__(self) -> None:
        self.titles: list[int] = []
        self.comments: list[int] = []
        self.end = 0

    @property
    def start(self) -> int:
        return min(self.titles[:1] + self.comments[:1])


def find_titles(pending: Bytes, ended: bool) -> Preamble:
    """Returns the titles and comments that the text starts with. Raises `Fault` for bad ones."""
    text = bytes(pending[: 3 * LONGEST_DEAL])
    tokens = Tokens(text, ended, limit=2 * LONGEST_DEAL)  # the titles, then a deal
    found = Preamble()
    first_words: list[bytes] = []  # of the titles
    word = tokens.next()
    while word.startswith(b"#") or _starts_title(word):
        is_title = not word.startswith(b"#")
        if is_title:
            found.titles.append(tokens.start)
            first_words.append(word)
        else:
            found.comments.append(tokens.start)
        if len(found.titles) > MOST_TITLES:
            _refuse_output(first_words)
            reason = f"expected a deal after at most {MOST_TITLES} title lines, found {quote(word)}"
            raise Fault(tokens.start, reason)
        tokens.skip_line()
        found.end = tokens.stop
        line = text[tokens.start : tokens.stop]
        _refuse_tar(line, text, ended)
        if found.end > LONGEST_DEAL:
            reason = "expected at most 64 KiB of title lines and comments, found more"
            raise Fault(found.start, reason)
        if is_title and holds_a_deal(line):
            reason = f"expected a suit count, found {quote(word)}; this line holds a deal after"
            raise Fault(tokens.start, f"{reason} its label: remove the label, or " + TRY_COLUMN)
        word = tokens.next()
    _refuse_tar(word, text, ended)
    if found.end and not word and tokens.stop - found.end <= LONGEST_DEAL:
        _refuse_output(first_words)
        start = quote(text[found.start :].split()[0])
        reason = f"expected deals, found only text that starts with {start}: there are no deals"
        raise Fault(found.start, reason)
    return found


def holds_a_deal(text: bytes) -> bool:
    """Whether ten cards stand in a row anywhere in the text."""
    return bool(re.search(_TEN_CARDS, blanked(text)))


def _starts_title(word: bytes) -> bool:
    return starts_with_letter(word) and not format_of(word)


def _refuse_tar(line: bytes, text: bytes, ended: bool) -> None:
    """A tar starts with a file name, which may pass for anything, and is padded with NUL."""
    if b"\0\0\0\0" in line:
        if len(text) < TAR_START and not ended:
            raise Incomplete
        if is_tar(text):
            raise ForeignFile(0, f"expected deals, found a tar archive: {UNPACK}")


def _refuse_output(first_words: list[bytes]) -> None:
    """Raises `Fault` if every title is a verdict."""
    if first_words and all(word.upper() in VERDICTS for word in first_words):
        found = "only verdicts: there are no deals, and this looks like an output file"
        raise Fault(0, f"expected deals, found {found}")
