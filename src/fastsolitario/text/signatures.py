"""How the formats that are not plain text begin."""

import codecs

COMPRESSIONS = {
    "gzip": (b"\x1f\x8b",),
    # With the start of a block, or of the end: "BZh" alone could be a title.
    "bzip2": tuple(
        b"BZh%d%s" % (size, mark) for size in range(1, 10) for mark in (b"1A", b"\x17r")
    ),
    "xz": (b"\xfd7zXZ\0",),
    # A frame, or one of the sixteen kinds of skippable frame.
    "zstd": (b"\x28\xb5\x2f\xfd", *(b"%c\x2a\x4d\x18" % (0x50 + kind) for kind in range(16))),
}
SUFFIXES = {".gz": "gzip", ".bgz": "gzip", ".bz2": "bzip2", ".xz": "xz", ".zst": "zstd"}
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
EXECUTABLES = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"#!/")  # on Linux, on macOS, and a script
LONGEST_MARK = 7
MOST_PADDING = 1 << 20  # NUL bytes after a frame, as tar writes to a pipe
BGZF_START = 16  # bytes that tell BGZF from other gzip
BGZF_BLOCK_TEXT = 0xFF00  # bytes of text in a full block, as bgzip has them
TAR_START = 512  # bytes that tell a tar
SPREADSHEET = "; this looks like a spreadsheet: save it as text or CSV"  # ends a message
UNPACK = "unpack it, or name it as a file to judge, validate or stats"

_FORMATS = {
    **COMPRESSIONS,
    "UTF-16": UTF16_MARKS,
    # A member, the end of an empty zip, or either kind of spanning marker and then a member.
    "zip": (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08PK\x03", b"PK00PK\x03"),
    "spreadsheet": (b"\xd0\xcf\x11\xe0",),
    "7z": (b"7z\xbc\xaf",),
    "RAR": (b"Rar!\x1a",),
    "Parquet": (b"PAR1\x15",),
    "Feather": (b"ARROW1\0",),
    "binary": (b"\x89PNG", b"%PDF", b"\xff\xd8"),
}


def _by_first_byte() -> dict[bytes, dict[bytes, str]]:
    """Each mark with its format, filed under its first byte, so that plain text meets none."""
    filed: dict[bytes, dict[bytes, str]] = {}
    for kind, marks in _FORMATS.items():
        for mark in marks:
            filed.setdefault(mark[:1], {})[mark] = kind
    return filed


_BY_FIRST_BYTE = _by_first_byte()


def format_of(start: bytes) -> str | None:
    """Returns the name of the format that begins with these bytes, or None for plain text."""
    for mark, kind in _BY_FIRST_BYTE.get(start[:1], {}).items():
        if start.startswith(mark):
            return kind
    return None


def may_become_a_mark(start: bytes) -> bool:
    """Whether more bytes could change what `format_of` says."""
    marks = _BY_FIRST_BYTE.get(start[:1], ())
    return not start or any(mark.startswith(start) and mark != start for mark in marks)


def is_bgzf(start: bytes) -> bool:
    """Whether these `BGZF_START` bytes begin a gzip member with the field for a block's size."""
    return start.startswith(b"\x1f\x8b\x08\x04") and start[12:BGZF_START] == b"BC\x02\0"


def is_parquet(start: bytes) -> bool:
    """Whether these `LONGEST_MARK` bytes begin a Parquet file."""
    return format_of(start) == "Parquet"


def is_tar(start: bytes) -> bool:
    """Whether these `TAR_START` bytes are the header of a tar's first member."""
    mark = start[257:265]
    if mark != bytes(8):
        return mark.startswith((b"ustar\0", b"ustar  \0"))
    # The oldest format has no mark, only its header's checksum, for which it counts as spaces.
    checksum = sum(start[:148] + b" " * 8 + start[156:TAR_START])
    return start[148:156].strip(b" \0").lstrip(b"0") == b"%o" % checksum
