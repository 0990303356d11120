"""BGZF: gzip in small blocks, each of which says how long it is.

| HEADER | size - 1 | deflated text ... | CRC-32 | size of the text |
  16       2                              4        4                  bytes

A file ends with an empty block, its *end marker*. Nothing else shows that a file is cut short
between two blocks, as it is when its writer is killed.
"""

import struct

from ..text.signatures import BGZF_BLOCK_TEXT
from . import libraries

HEADER = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0"
EMPTY_DEFLATE = b"\3\0"
END_MARKER = HEADER + b"\x1b\0" + EMPTY_DEFLATE + bytes(8)
# At levels 1 and 2, isal's bytes now and then depend on the address of the thread's stack.
LEVEL = 3

_START = struct.Struct("<16sH")
_END = struct.Struct("<II")


def compress(text: bytes) -> bytes:
    """Returns the text in whole blocks. No text gives the empty block with which a file ends."""
    if not text:
        return END_MARKER
    zlib = libraries.deflater()
    blocks = []
    for start in range(0, len(text), BGZF_BLOCK_TEXT):
        part = memoryview(text)[start : start + BGZF_BLOCK_TEXT]
        deflated = zlib.compress(part, LEVEL, wbits=libraries.BARE_WINDOW)
        blocks.append(_block(deflated, zlib.crc32(part), len(part)))
    return b"".join(blocks)


def _block(deflated: bytes, checksum: int, text_size: int) -> bytes:
    size = _START.size + len(deflated) + _END.size
    return b"".join([_START.pack(HEADER, size - 1), deflated, _END.pack(checksum, text_size)])


def measure_blocks(stored: memoryview, most_text: int) -> tuple[int, int]:
    """Returns the stored size, and the text's, of the whole blocks that these bytes start with."""
    size = 0
    text_size = 0
    while size + _START.size <= len(stored):
        header, size_less_one = _START.unpack_from(stored, size)
        end = size + size_less_one + 1
        if header != HEADER or not size + _START.size + _END.size <= end <= len(stored):
            break
        more = _END.unpack_from(stored, end - _END.size)[1]
        if text_size + more > most_text:
            break
        size = end
        text_size += more
    return size, text_size


def decompress_blocks(blocks: memoryview, text_size: int) -> bytes | None:
    """Returns the text of measured blocks, or None if isal is missing or anything is amiss.

    isal's own reader goes from block to block without the GIL. It is lax about what it finds
    between frames, so it is given nothing else, and never has the last word on damage.
    """
    # Its public wrapper would copy the blocks, and hold the GIL meanwhile.
    reader = getattr(libraries.quick("isal_zlib"), "_GzipReader", None)
    if reader is None:
        return None
    try:
        file = reader(blocks)
        text: bytes = file.read(text_size)
        is_whole = len(text) == text_size and not file.read(1)
    except (EOFError, OSError, libraries.deflater().error):
        return None
    return text if is_whole else None
