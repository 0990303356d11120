"""Tells whether a deal really ends after its last card, or has more on its line.

Deals may share a line, so what follows a deal there may be the next one, perhaps a bad one.
Anything else makes the deal too long. Each function takes the text after the last card.
"""

import re
from contextlib import suppress

from ..errors import quote
from ..game.cards import Pack
from ..text.notation import LONGEST_DEAL, Bytes, blanked
from . import hints
from .faults import read_deal
from .tokens import CARD, COUNT, GLANCE, LINE_END, SUIT, Fault, Incomplete, Overrun, Tokens

FEW_CARDS = 5  # so many in a row are taken for part of a deal, and fewer for a slip

# These match text that has spaces for its separators.
_COUNT = COUNT + rb" ++"
_CARD = CARD + rb" ++"
_ZERO = rb"0++[ \x1a]"
_OPENING = re.compile(rb" ++%s(?P<first>%s)(?:%s){%d}\d" % (_COUNT, _CARD, _CARD, FEW_CARDS - 2))
# It may stop anywhere in a card, or inside a wide separator.
_CUT_OPENING = re.compile(rb" ++%s(?:%s)*(?:\d++ *+%s?)?[\x80-\xff]{0,2}" % (_COUNT, _CARD, SUIT))
_FINAL_ZERO = re.compile(rb" ++%s" % _ZERO)
_ONE_CARD = re.compile(_CARD)
_ONE_COUNT = re.compile(_COUNT)
_LATER_DEAL = re.compile(rb"%s ++(?:%s|%s%s)" % (SUIT, _ZERO, _COUNT, _CARD))


def proof_of_end(after: bytes) -> bytes:
    """Returns the first bytes of the text, as many as show that the deal before it has ended.

    They reach the line's end, or on that line a final 0 or some way into another deal. Failing
    that, there are none.
    """
    line_end = LINE_END.search(after)
    line = after[: line_end.end()] if line_end else after
    plain = blanked(line)
    if line_end and not plain.strip(b" "):
        return line
    proof = _OPENING.match(plain) or _FINAL_ZERO.match(plain)
    return line[: proof.end()] if proof else b""


def find_overrun(after: Bytes, ended: bool, pack: Pack, line: int, deal: int) -> Overrun | None:
    """Returns the fault if the deal is too long. Raises `Incomplete` if it is too soon to tell.

    line, deal: the numbers of its last line and of the deal, which tell how deals lie on lines.
    """
    if proof_of_end(bytes(after[:GLANCE])):
        return None
    with suppress(Fault):
        read_deal(after, ended, pack)
        return None

    text = bytes(after[:LONGEST_DEAL])
    may_grow = not ended and len(text) < LONGEST_DEAL
    plain = blanked(text) if may_grow else blanked(text) + b" "
    line_end = LINE_END.search(text)
    is_cut = bool(_CUT_OPENING.fullmatch(plain))
    if may_grow and (is_cut or not line_end):
        raise Incomplete
    rest = plain[: line_end.end() if line_end else None].lstrip(b" ")
    if not rest or proof_of_end(text) or (is_cut and not line_end):
        return None
    has_own_line = line in (deal, 2 * deal - 1)  # with a blank one between deals, or without
    is_stray_number = has_own_line and _ONE_COUNT.fullmatch(rest)
    if not is_stray_number and _opens_over_lines(text, plain):
        return None
    if line < max(deal, 2) and _is_another_deal(rest):
        return None
    return Overrun(len(plain) - len(plain.lstrip(b" ")), _reason(rest))


def _opens_over_lines(text: bytes, plain: bytes) -> bool:
    """Whether a deal starts here and goes on below, as in text that is wrapped at some width.

    If its first value stands alone on a line, that is more likely the next deal's count.
    """
    opening = _OPENING.match(plain)
    if opening is None:
        return False
    value_at = opening.start("first")
    suit_at = value_at + len(opening["first"].rstrip(b" "))
    is_alone = LINE_END.search(text, 0, value_at) and LINE_END.search(text, value_at, suit_at)
    return not is_alone


def _is_another_deal(rest: bytes) -> bool:
    """Whether the rest of a line that deals share starts with a bad deal.

    That takes several cards, with a suit count before them, or a further deal or a 0 after them.
    """
    if _ONE_COUNT.match(rest) and not _ONE_CARD.match(rest):
        return len(_ONE_CARD.findall(rest)) >= FEW_CARDS
    later = _LATER_DEAL.search(rest)
    if later is None:
        return False
    return len(_ONE_CARD.findall(rest, 0, later.start() + 2)) >= FEW_CARDS


def _reason(rest: bytes) -> str:
    expected = "expected the deal to end after its last card"
    if card := _ONE_CARD.match(rest):
        return f"{expected}, found {quote(b' '.join(card[0].split()))}: it has too many cards"
    token = Tokens(rest, ended=True).next()
    return f"{expected}, found {quote(token)} on the same line" + hints.about_a_number(token)
