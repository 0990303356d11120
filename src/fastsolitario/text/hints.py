"""Says what a wrong token may mean. Most of these give the end of a message, or nothing."""

import re
from codecs import BOM_UTF8

from ..errors import Advice
from ..game.cards import DECK_SIZES, USUAL_RANKS, VALUES, Pack
from .notation import WORDS
from .signatures import COMPRESSIONS, SPREADSHEET, UNPACK, format_of

OTHER_PACK = " (for another pack, see " + Advice("Rules(ranks=)", "--ranks") + ")"
OTHER_VALUES = tuple(set(VALUES[13]) - set(VALUES[USUAL_RANKS]))
VERDICTS = [word.encode() for word in WORDS]
PARQUET = (
    "give its column with "
    + Advice("column=", "--column")
    + ", and the file itself, not through a pipe, an archive or more compression"
)
JSON_LINES = (
    "; this looks like JSON lines: convert them to Parquet or CSV, as with "
    """duckdb -c "COPY (FROM 'deals.jsonl') TO 'deals.parquet'\""""
)

_UTF16 = rb"(?:\xff\xfe|\xfe\xff)?(?:\0|\0?(?:[ -~]\0)+)"


def about_the_file(token: bytes) -> str:
    """What kind of file begins with this token."""
    kind = format_of(token)
    if kind == "zip":
        return f"; this is a spreadsheet, to be saved as CSV, or a zip file: {UNPACK}"
    if kind == "spreadsheet":
        return SPREADSHEET
    if kind in ("7z", "RAR"):
        return f"; this is a {kind} archive: unpack it, or make a zip or a tar of it"
    if kind == "Parquet":
        return "; this is a Parquet file: " + PARQUET
    if kind == "Feather":
        return "; this is a Feather file: save it as Parquet or CSV"
    if starts_json(token):
        return JSON_LINES
    # These two get here when nothing is decoded, or when they were applied twice.
    if kind == "UTF-16" or token.startswith(BOM_UTF8):
        return "; this starts with a byte order mark"
    if kind in COMPRESSIONS:
        return f"; this is compressed with {kind}"
    if looks_like_utf16(token):
        return "; this looks like UTF-16 without a byte order mark, or UTF-32: save it as UTF-8"
    if token.isdigit():
        return "; if this is a number of cases, remove it: this format lacks one"
    if kind or re.search(rb"[\0-\x08]", token):
        return "; this looks like a binary file, not text"
    return ""


def starts_json(text: bytes) -> bool:
    """Whether the text starts as an object of JSON does, with a brace and a key."""
    return bool(re.match(rb'\{ ?"', text))


def looks_like_utf16(token: bytes) -> bool:
    """Whether the token is ASCII with a NUL beside each character."""
    return bool(re.fullmatch(_UTF16, token))


def about_a_number(token: bytes) -> str:
    """Why this stands where a suit count or a card's value should."""
    if looks_like_utf16(token) and token != b"\0":
        return "; the encoding changes to UTF-16 here: save the whole file as UTF-8"
    # A long token is cut short, perhaps inside a character.
    if re.fullmatch(rb"[\d\s,;OCEB]+", token.decode(errors="ignore").encode("utf-16-le")):
        return "; the encoding changes from UTF-16 here: save the whole file as UTF-8"
    if re.fullmatch(rb"\d+\.\d*", token):
        return "; write whole numbers, without decimals"
    if token == b"#":
        return "; a comment needs a line of its own, between deals, and a blank after its #"
    return ""


def about_a_value(token: bytes, progress: str) -> str:
    """Why a card cannot have this value. A 0 is most likely the end, after too few cards."""
    number = re.match(rb"0*(\d\d?)(?!\d)", token)
    value = int(number[1]) if number else None
    if value in OTHER_VALUES:
        return f"; this deck has no {13 if value == 13 else '8 or 9'}" + OTHER_PACK
    return "; " + progress if value == 0 else ""


def about_a_suit(token: bytes, progress: str) -> str:
    """Why this stands where a suit should. `progress` says how many cards the deal has so far."""
    if token == b"0":
        return "; oros is the letter O"
    if token.isdigit():
        return "; a suit is missing, or " + progress
    if token in VERDICTS:
        return "; this looks like an output file"
    if re.match(rb"\d*+[OCEBoceb]\d", token):
        return "; cards need a space between them"
    return ""


def about_a_code(code: int, pack: Pack) -> str:
    """The whole reason why this is no card's code."""
    reason = f"expected a card code from 0 to {pack.size - 1}, found {code}"
    return reason + OTHER_PACK if 0 <= code < max(DECK_SIZES) else reason
