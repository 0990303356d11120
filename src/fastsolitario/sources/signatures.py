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
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
TAR_START = 265  # bytes that tell a tar
SPREADSHEET = "; this looks like a spreadsheet: save it as text or CSV"  # ends a message

_FORMATS = {
    **COMPRESSIONS,
    "UTF-16": UTF16_MARKS,
    "zip": (b"PK\x03\x04", b"PK\x05\x06"),
    "spreadsheet": (b"\xd0\xcf\x11\xe0",),
    "binary": (b"\x89PNG", b"%PDF", b"\xff\xd8"),
}


def format_of(start: bytes) -> str | None:
    return next((kind for kind, marks in _FORMATS.items() if start.startswith(marks)), None)


def is_tar(start: bytes) -> bool:
    return start.startswith((b"ustar\0", b"ustar  \0"), 257)
