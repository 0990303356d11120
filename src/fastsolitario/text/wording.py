"""Puts a fault into words. They depend on its cause and its setting, never on who found it."""

from functools import lru_cache
from typing import NamedTuple

from ..errors import counted, quote
from ..game.cards import SUITS, VALUES, Pack, pack_of
from . import hints
from .gaps import TRY_JOINED
from .kinds import Kind
from .notation import blanked
from .places import Cause

MOST_NAMED = 3  # of the cards that are missing

ROW_REASONS: dict[int, str] = {
    Kind.SAME_HEADER: "expected a deal, found the header again; if tables are joined here, "
    + TRY_JOINED,
    Kind.OTHER_HEADER: "expected a deal, found the header again with its columns in another order: "
    "judge the tables separately",
    Kind.STRAY_QUOTE: "expected a row on each line, found a quoted cell of several lines that "
    "takes in a deal: close or remove the quote that opens it",
    Kind.OPEN_QUOTE: "expected a row of CSV, found a quote that is not closed",
    Kind.LONG_QUOTE: "expected a row of CSV, found a quote that is not closed within 4 MiB",
    Kind.LONG_ROW: "expected a row of CSV, found one that does not end within 4 MiB",
    Kind.LONG_BLANK: "expected a row of CSV, found more than 4 MiB of empty rows: remove them",
}
_BYTE_NAMES = {b"": "the end of the input", b" ": "a space", b"\n": "LF", b"\r": "CR"}


class Setting(NamedTuple):
    """What the words need to know of a fault's input.

    column, place: the name of the column of deals and its place, if the input is a table.
    """

    ranks: int
    column: str | None = None
    place: int = 0


@lru_cache(maxsize=1 << 12)  # as a rule, many faults have few causes
def reason_for(cause: Cause, setting: Setting, is_first: bool = False) -> str:
    """Returns what was expected, and what was found. An input's first deal gets more hints."""
    kind, found, count, expected = cause
    pack = pack_of(setting.ranks)
    progress = f"the deal has only {count} of its {expected} cards"
    other_pack = (
        hints.OTHER_PACK if count and count * pack.ranks / (expected or 1) in VALUES else ""
    )
    match kind:
        case Kind.BAD_COUNT:
            hint = (is_first and hints.about_the_file(found)) or hints.about_a_number(found)
            return f"expected a suit count from 1 to 4, found {quote(found)}" + hint
        case Kind.NO_COUNT:
            found_card = f"found {_card(found)}; the suit count before the cards is missing"
            return f"expected a suit count from 1 to 4, {found_card}"
        case Kind.BAD_VALUE:
            hint = hints.about_a_number(found) or hints.about_a_value(found, progress + other_pack)
            return f"expected a card value ({pack.values_in_words}), found {quote(found)}" + hint
        case Kind.BAD_SUIT:
            hint = hints.about_a_suit(found, progress + other_pack)
            return f"expected a suit (O, C, E or B), found {quote(found)}" + hint
        case Kind.REPEATED:
            return f"expected each card once, found {pack.names[found[0]]} twice" + _missing(
                found[1:], pack
            )
        case Kind.OTHER_SUIT:
            letters = ", ".join(SUITS[suit] for suit in found[1:])
            suits = f"only {counted(len(found) - 1, 'suit')} ({letters})"
            return f"expected {suits}, found {pack.names[found[0]]}, of another suit"
        case Kind.BAD_CODE:
            return hints.about_a_code(found[0], pack)
        case Kind.CUT_SHORT:
            return (
                f"expected {expected} cards, found the end of the input after {count}" + other_pack
            )
        case Kind.NEXT_DEAL:
            return f"expected more cards before the next deal or the 0: {progress}" + other_pack
        case Kind.LONG_DEAL:
            return "expected a deal of at most 64 KiB, found a longer one"
        case Kind.EXTRA_CARD:
            reason = f"expected the deal to end after its last card, found {_card(found)}"
            return f"{reason}: it has too many cards"
        case Kind.EXTRA_TEXT:
            reason = f"expected the deal to end after its last card, found {quote(found)}"
            return f"{reason} on the same line" + hints.about_a_number(found)
        case Kind.ONLY_ZERO:
            return "expected a deal, found 0"
        case Kind.MORE_IN_CELL:
            return f"expected one deal, found more after {count} cards"
        case Kind.NOT_CANONICAL:
            wanted = _name_of(bytes([expected])) if expected else "a suit count or the final 0"
            return f"expected {wanted} for the canonical form, found {_name_of(found)}"
        case Kind.SURPLUS:
            return f"expected the end of the input for the canonical form, found {_name_of(found)}"
    return ROW_REASONS.get(kind) or _about_cells(cause, setting, is_first)


def _about_cells(cause: Cause, setting: Setting, is_first: bool) -> str:
    if setting.column is None:
        return "expected a deal, found an empty text"
    deal = f"a deal in the column {setting.column!r}"
    if cause.kind == Kind.EMPTY_CELL:
        return f"expected {deal}, found an empty cell"
    if cause.kind == Kind.MISSING_CELL:
        wanted = deal if cause.held <= setting.place else "a cell in each kept column"
        return f"expected {wanted}, found a row with {cause.held} of its {cause.expected} cells"
    reason = f"expected {cause.expected} cells, as in the header, found {cause.held}"
    reason += ": quote any cell that holds a delimiter, and give each row a line of its own"
    if is_first and cause.held == cause.expected + 1:
        reason += "; if the header is a cell short, as R writes it, add a name at its start"
    return reason


def _missing(cards: bytes, pack: Pack) -> str:
    if not cards:
        return ""
    named = ", ".join(pack.names[card] for card in cards[:MOST_NAMED])
    if len(cards) > MOST_NAMED:
        named += f" and {len(cards) - MOST_NAMED} more"
    return f"; {named} {'is' if len(cards) == 1 else 'are'} missing"


def _card(text: bytes) -> str:
    return quote(b" ".join(blanked(text).split()))


def _name_of(byte: bytes) -> str:
    return _BYTE_NAMES.get(byte) or quote(byte)
