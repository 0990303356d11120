"""Tells by its start whether a file holds deals, so that it is neither left out nor replaced."""

from codecs import BOM_UTF8
from contextlib import suppress

from ..errors import InputError
from ..files.decoding import text_start
from ..files.inputs import Input
from ..game.cards import VALUES, Pack, pack_of
from ..game.rules import Rules
from .cells import Row
from .faults import starts_legal_deal
from .headers import find_header
from .lone import read_lone_deal
from .titles import find_titles
from .tokens import Fault

SAMPLE = 1 << 17  # bytes of text that are looked at
KING = b"12"  # every deal has this value, in every pack


def looks_like_input(file: Input, column: str | None) -> bool:
    """Whether the file starts with a legal deal of any pack, or is a table with one in `column`."""
    text = _sample(file)
    if KING not in text:
        return False
    for pack in map(pack_of, VALUES):
        if _starts_with_deal(text, pack):
            return True
        if column is not None and _has_deal_in_column(text, column, pack):
            return True
    return False


def holds_deals(path: str, column: str, rules: Rules) -> bool:
    """Whether the regular file at this path is a table with a legal deal in `column`."""
    return _has_deal_in_column(_sample(Input.of(path)), column, pack_of(rules.ranks))


def _sample(file: Input) -> bytes:
    with suppress(InputError, OSError):
        return text_start(file, SAMPLE).removeprefix(BOM_UTF8)
    return b""


def _starts_with_deal(text: bytes, pack: Pack) -> bool:
    with suppress(Fault):
        return starts_legal_deal(text[find_titles(text, True).end :], True, pack)
    return False


def _has_deal_in_column(text: bytes, column: str, pack: Pack) -> bool:
    with suppress(Fault):
        header, _ = find_header(text, True, column)
        layout = header.layout(column, ())
        row = header.row
        while row.end < len(text):
            row = Row(text, True, row.end + 1, layout.delimiter)
            if cell := row.cell(layout.column):
                with suppress(Fault):
                    return bool(read_lone_deal(bytes(cell[0]), pack))
    return False
