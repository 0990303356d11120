"""How deals and verdicts are written: the part of the text format that everything shares."""

from .cards import NAMES, RANKS

WORDS = ("PIERDE", "GANA")
NO_BREAK_SPACE = "\N{NO-BREAK SPACE}".encode()
CTRL_Z = b"\x1a"
SEPARATOR = rb"(?:[\s,;]|\xc2\xa0)"  # as a regular expression
LONGEST_DEAL = 1 << 16  # bytes, with the blank space before and inside it

_TO_SPACE = bytes.maketrans(b"\t\n\v\f\r,;", b" " * 7)


def spell_deal(deck: bytes) -> bytes:
    """The deal's two lines in canonical form."""
    return f"{len(deck) // RANKS}\n{' '.join([NAMES[card] for card in deck])}\n".encode()


def spell_verdicts(won: bytes) -> bytes:
    return won.replace(b"\0", b"PIERDE\n").replace(b"\1", b"GANA\n")


def blanked(text: bytes) -> bytes:
    """The text with spaces for all its separators. Offsets do not change."""
    return text.replace(NO_BREAK_SPACE, b"  ").translate(_TO_SPACE)


def measure(text: bytes) -> tuple[int, int]:
    """How many lines end in the text, and how many bytes follow the last of them."""
    lines = text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")
    return lines, len(text) - 1 - max(text.rfind(b"\n"), text.rfind(b"\r"))


def first_difference(one: bytes, other: bytes) -> int:
    """The first offset at which two texts differ, or the length of the shorter."""
    size = min(len(one), len(other))
    difference = int.from_bytes(one[:size]) ^ int.from_bytes(other[:size])
    return size - (difference.bit_length() + 7) // 8
