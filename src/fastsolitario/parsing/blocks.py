"""Scans a block of text without knowing what came before it.

A suit count is the only number followed by another number, so the end of a
deal can be recognised anywhere. A block is scanned from the first such cut:

    ... 7 E 1 O | 4 12 B ... 3 C  4 5 O ... 1 E | 4 10 C 2 ...
    '-- head --' '---------- scanned ----------' '-- tail --'

That is a guess: the cut may lie in a title, or past a fault. The parser reads
the head after the last block's tail, and takes the scan only if it then stands
exactly at the cut. Otherwise it reads the block itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..backend.results import Extent
from ..game.notation import LONGEST_DEAL
from ..hints import Bytes, Final, Generic, T

# A suit, its separator, any comments, a count and a value. It is loose, and so quick to compile.
_CUT = rb"[OCEBoceb]([\x80-\xff]++|\W)(?:[^\w#]|#[^\r\n]*+)*+\d++\W++\d"


class Block:
    """The bytes of a text from `start` to `stop`, and how to read them."""

    def __init__(self, read_at: Callable[[int, int], Bytes], start: int, stop: int) -> None:
        self.read_at = read_at
        self.start = start
        self.stop = stop

    @classmethod
    def holding(cls, chunk: bytes) -> Block:
        return cls(lambda offset, size: memoryview(chunk)[offset : offset + size], 0, len(chunk))

    def read(self, offset: int, size: int) -> Bytes:
        return self.read_at(offset, min(size, self.stop - offset))

    def chunks(self, offset: int, size: int) -> Iterator[bytes]:
        for at in range(offset, self.stop, size):
            yield bytes(self.read(at, size))


class Scan(Generic[T]):
    """What a block's deals gave. It is small, it never changes, and it pickles."""

    def __init__(
        self, head: bytes, separator: bytes, extent: Extent, result: T, tail: bytes
    ) -> None:
        self.head: Final = head
        self.separator: Final = separator  # ends the head, and starts what was scanned
        self.extent: Final = extent
        self.result: Final = result
        self.tail: Final = tail  # short of the block's end, if the scan met a fault


def scan_block(
    block: Block,
    scan: Callable[[Bytes], tuple[Extent, T]],
    merge: Callable[[list[T]], T],
    chunk_size: int,
) -> Scan[T] | None:
    """Scans a chunk at a time, and merges the results. Gives None if the block has no cut."""
    import re

    text = block.read(block.start, chunk_size)
    cut = re.compile(_CUT).search(text, 0, LONGEST_DEAL)
    if not cut:
        return None
    head, separator = bytes(text[: cut.end(1)]), bytes(cut[1])
    start, text = block.start + cut.start(1), memoryview(text)[cut.start(1) :]
    scanned, results = Extent(), []
    while True:
        extent, result = scan(text)
        results.append(result)
        is_last = start + scanned.size + len(text) == block.stop
        scanned += extent
        if is_last or not extent.deals:
            return Scan(head, separator, scanned, merge(results), bytes(text[extent.size :]))
        text = block.read(start + scanned.size, chunk_size)
