"""Tells the canonical form: accepted deals are spelled again, and must give the same bytes.

A deal's text starts with the line end that the spelling of the one before it ends with.
"""

from ..aliases import Bytes
from ..backend.interface import Backend
from ..backend.results import Decks, Extent
from ..errors import quote
from ..game.notation import first_difference
from ..game.rules import Rules
from .tokens import GLANCE, Fault


def read_canonical(backend: Backend, text: Bytes, rules: Rules) -> tuple[Extent, Decks]:
    """Like the backend's `read`, but it stops at a deal that is not canonical."""
    done, parts, size, agrees = Extent(), [], GLANCE, True
    while agrees:  # in growing pieces, so that a fault does not cost a whole chunk
        piece = text[done.size : done.size + size]
        extent, decks = backend.read(piece, rules)
        found, spelled = piece[: extent.size], backend.spell_deals(decks)
        agrees = found[:1] == b"\n" and spelled.startswith(found[1:])
        if not agrees:
            same = first_difference(bytes(found), b"\n" + spelled)
            extent, decks = backend.read(bytes(found[:same]) + b" ", rules)
        done, size = done + extent, 8 * size
        parts.append(decks)
    return done, Decks.concatenate(parts, rules.ranks)


def departure(found: bytes, expected: bytes) -> Fault:
    names = {b"": "the end of the input", b" ": "a space", b"\n": "LF", b"\r": "CR"}
    at = first_difference(found, expected)
    bytes_there = expected[at : at + 1], found[at : at + 1]
    wanted, seen = (names.get(byte) or quote(byte) for byte in bytes_there)
    return Fault(at, f"expected {wanted} for the canonical form, found {seen}")
