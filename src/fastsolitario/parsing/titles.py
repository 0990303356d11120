"""The title lines that may stand before the first deal."""

from ..errors import quote
from ..game.notation import LONGEST_DEAL
from .faults import OFFICE_FILE
from .tokens import Fault, Incomplete, Tokens

MOST_TITLES = 5


def find_titles(text: bytes, ended: bool) -> tuple[int, int]:
    """Where the titles start and end; both 0 if there are none."""
    tokens = Tokens(text, ended, limit=2 * LONGEST_DEAL)  # the titles, then a deal
    words: list[bytes] = []
    start = end = 0
    while _starts_title(word := tokens.next()):
        words.append(word)
        start = start if end else tokens.start
        if len(words) > MOST_TITLES:
            reason = f"expected a deal after at most {MOST_TITLES} title lines, found {quote(word)}"
            raise _no_deals(words) if _are_verdicts(words) else Fault(tokens.start, reason)
        line_ends = [at for byte in b"\r\n" if (at := text.find(byte, tokens.start)) >= 0]
        end = tokens.stop = min(line_ends, default=len(text))
        if text[:end].startswith(b"ustar", 257):
            raise Fault(0, "expected deals, found a tar archive: unpack it first")
        if end > LONGEST_DEAL:
            raise Fault(start, "expected at most 64 KiB of title lines, found more")
        if not line_ends and not ended:
            raise Incomplete
    if words and not word and tokens.stop - end <= LONGEST_DEAL:
        raise _no_deals(words)
    return start, end


def _starts_title(word: bytes) -> bool:
    if word.startswith(OFFICE_FILE):
        return False
    letters = word[:8].decode(errors="replace")[:2]
    if "\N{REPLACEMENT CHARACTER}" in letters and min(word[:2]) < 0x80:
        letters = word[:2].decode("latin-1")
    return word.startswith(b"#") or (len(letters) == 2 and letters.isalpha())


def _are_verdicts(words: list[bytes]) -> bool:
    return all(word.upper() in (b"GANA", b"PIERDE") for word in words)


def _no_deals(words: list[bytes]) -> Fault:
    if _are_verdicts(words):
        found = "only verdicts: there are no deals, and this looks like an output file"
    else:
        found = f"only text that starts with {quote(words[0])}: there are no deals"
    return Fault(0, f"expected deals, found {found}")
