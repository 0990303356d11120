"""How deals and verdicts are written: the part of the text format that everything shares."""

import re
from collections.abc import Iterable

from ..game.cards import USUAL_RANKS, pack_of

Bytes = bytes | memoryview

WORDS = ("PIERDE", "GANA")  # indexed by whether the deal wins
NO_BREAK_SPACE = "\N{NO-BREAK SPACE}".encode()
CTRL_Z = b"\x1a"
LONGEST_DEAL = 1 << 16  # bytes from a suit count to the last card; as many may lie between deals
LINE_END = re.compile(rb"\r\n?|\n")

# Regular expressions. They are compiled on first use, since most input needs none of them.
_WIDE_SPACE = (
    rb"\xe2\x80[\x80-\x8b\xaf]"  # U+2000 to U+200B, and U+202F
    rb"|\xef\xbb\xbf"  # U+FEFF
)
_LONE_NO_BREAK_SPACE = (
    rb"\xa0"  # as Latin-1 writes it,
    rb"(?<![\xc3-\xf4]\xa0)"  # unless it is the second byte of a character in UTF-8,
    rb"(?<![\xe0-\xf4][\x80-\xbf]\xa0)"  # or the third
)

_TO_SPACE = bytes.maketrans(b'\t\n\v\f\r,;"', b" " * 8)


def spell_cards(deck: Iterable[int], ranks: int = USUAL_RANKS) -> str:
    """Returns the cards' names on one line, such as "1 O 12 E"."""
    names = pack_of(ranks).names
    return " ".join([names[card] for card in deck])


def spell_deal(deck: bytes, ranks: int = USUAL_RANKS) -> bytes:
    """Returns the deal's two lines in canonical form."""
    return f"{len(deck) // ranks}\n{spell_cards(deck, ranks)}\n".encode()


def spell_verdicts(won: bytes) -> bytes:
    """Returns a line for each byte: PIERDE for a 0, GANA for a 1, and ERROR for a 2."""
    return won.replace(b"\0", b"PIERDE\n").replace(b"\1", b"GANA\n").replace(b"\2", b"ERROR\n")


def blanked(text: bytes) -> bytes:
    """Returns the text with spaces for all its separators. Offsets do not change."""
    if not text.isascii():
        text = text.replace(NO_BREAK_SPACE, b"  ")
        text = re.sub(_WIDE_SPACE, b"   ", text)
        text = re.sub(_LONE_NO_BREAK_SPACE, b" ", text)
    return text.translate(_TO_SPACE)


def first_difference(one: bytes, other: bytes) -> int:
    """Returns the first offset at which two texts differ, or the length of the shorter."""
    size = min(len(one), len(other))
    # As big-endian numbers, their highest differing bit is in their first differing byte.
    difference = int.from_bytes(one[:size]) ^ int.from_bytes(other[:size])
    return size - (difference.bit_length() + 7) // 8


def starts_with_letter(text: bytes) -> bool:
    """Whether the first character is a letter, as a title's is: in UTF-8, or else in Latin-1."""
    first = text[:4].decode(errors="surrogateescape")[:1]
    if "\udc80" <= first <= "\udcff":
        first = text[:1].decode("latin-1")
    return first.isalpha()
