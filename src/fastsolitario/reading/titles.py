"""The title lines and comments that may stand before the first deal."""

import re

from ..aliases import Bytes
from ..errors import quote
from ..files.signatures import TAR_START, format_of, is_tar
from ..game.notation import LONGEST_DEAL, blanked
from .hints import UNPACK, VERDICTS
from .tokens import ANY_VALUE, Fault, Incomplete, Tokens

MOST_TITLES = 5

_CARD = rb"%s *+[OCEBoceb]" % ANY_VALUE
_TEN_CARDS = rb"(?:%s ++0*+){9}%s(?![A-Za-z])" % (_CARD, _CARD)


def find_titles(pending: Bytes, ended: bool) -> tuple[list[int], list[int], int]:
    """Where each title starts, where each comment does, and where the last of them ends."""
    text = bytes(pending[: 3 * LONGEST_DEAL])
    tokens = Tokens(text, ended, limit=2 * LONGEST_DEAL)  # the titles, then a deal
    titles: dict[int, bytes] = {}
    comments: list[int] = []
    end = 0
    while (word := tokens.next()).startswith(b"#") or _starts_title(word):
        if word.startswith(b"#"):
            comments.append(tokens.start)
        else:
            titles[tokens.start] = word
        if len(titles) > MOST_TITLES:
            reason = f"expected a deal after at most {MOST_TITLES} title lines, found {quote(word)}"
            raise _output_file(titles) or Fault(tokens.start, reason)
        tokens.skip_line()
        line, end = text[tokens.start : tokens.stop], tokens.stop
        _refuse_tar(line, text, ended)
        if end > LONGEST_DEAL:
            reason = "expected at most 64 KiB of title lines and comments, found more"
            raise Fault(min([*titles, *comments]), reason)
        if tokens.start in titles and holds_a_deal(line):
            reason = f"expected a suit count, found {quote(word)}; this line holds a deal after"
            raise Fault(tokens.start, f"{reason} its label: remove the label, or try column=")
    _refuse_tar(word, text, ended)
    if end and not word and tokens.stop - end <= LONGEST_DEAL:
        start = quote(text[(first := min([*titles, *comments])) :].split()[0])
        reason = f"expected deals, found only text that starts with {start}: there are no deals"
        raise _output_file(titles) or Fault(first, reason)
    return list(titles), comments, end


def holds_a_deal(text: bytes) -> bool:
    return bool(re.search(_TEN_CARDS, blanked(text)))


def _starts_title(word: bytes) -> bool:
    letter = word[:4].decode(errors="replace")[:1]
    if letter == "\N{REPLACEMENT CHARACTER}":
        letter = word[:1].decode("latin-1")
    return letter.isalpha() and not format_of(word)


def _refuse_tar(piece: bytes, text: bytes, ended: bool) -> None:
    """A tar starts with a file name, which may pass for anything, and is padded with NUL."""
    if b"\0\0\0\0" in piece:
        if len(text) < TAR_START and not ended:
            raise Incomplete
        if is_tar(text):
            raise Fault(0, f"expected deals, found a tar archive: {UNPACK}")


def _output_file(titles: dict[int, bytes]) -> Fault | None:
    if not titles or any(word.upper() not in VERDICTS for word in titles.values()):
        return None
    found = "only verdicts: there are no deals, and this looks like an output file"
    return Fault(0, f"expected deals, found {found}")
