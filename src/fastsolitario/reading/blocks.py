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

import re
from collections.abc import Callable, Iterable, Iterator

from ..jobs import Job
from ..syntax import LONGEST_DEAL, SEPARATOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..backend.interface import Columns, Extent, Text

_CUT = rb"[OCEBoceb](%s)%s*+\d++%s++\d" % (SEPARATOR, SEPARATOR, SEPARATOR)


class Block:
    """The bytes of a text from `start` to `stop`, and how to read them."""

    def __init__(self, read_at: Callable[[int, int], Text], start: int, stop: int) -> None:
        self.read_at = read_at
        self.start = start
        self.stop = stop

    @classmethod
    def holding(cls, chunk: bytes) -> Block:
        return cls(lambda offset, size: memoryview(chunk)[offset : offset + size], 0, len(chunk))

    def read(self, offset: int, size: int) -> Text:
        return self.read_at(offset, min(size, self.stop - offset))

    def chunks(self, offset: int, size: int) -> Iterator[bytes]:
        for at in range(offset, self.stop, size):
            yield bytes(self.read(at, size))


class Scan:
    """The deals after a block's first cut. It is small, and it pickles."""

    def __init__(self, job: Job, block: Block, text: Text, cut: re.Match[bytes]) -> None:
        self.head = bytes(text[: cut.end(1)])
        self.separator = bytes(cut[1])  # ends the head, and starts what is scanned
        self.taken = False
        self.extent: Extent = (0, 0, 0, 0)
        scans = []
        at, text = block.start + cut.start(1), memoryview(text)[cut.start(1) :]
        while True:
            extent, columns = job.scan_ahead(text)
            scans.append(columns)
            self.extent = _followed_by(self.extent, extent)
            deals, size = extent[:2]
            if not deals or at + len(text) == block.stop:
                break
            at += size
            text = block.read(at, job.chunk_size)
        self.columns: Columns = job.merge(scans)
        self.tail = bytes(text[size:])
        self.tail_end = at + len(text)  # short of the block's end if the scan stopped early


def scan_block(job: Job, block: Block) -> Scan | None:
    text = block.read(block.start, job.chunk_size)
    cut = re.compile(_CUT).search(text, 0, LONGEST_DEAL)
    return Scan(job, block, text, cut) if cut else None


def offer(scans: Iterable[tuple[Block, Scan | None]], size: int) -> Iterator[bytes | Scan]:
    """The blocks as the parser takes them in: text, in which a scan may stand for its part."""
    tail = b""  # held back for the next head, since half a deal is slow to examine
    for block, scan in scans:
        yield tail + scan.head if scan else tail
        tail, resume = b"", block.start
        if scan:
            yield scan
            resume += len(scan.head)
        if scan and scan.taken:
            tail, resume = scan.tail, scan.tail_end
        if resume < block.stop:
            yield tail
            tail = b""
            yield from block.chunks(resume, size)
    yield tail


def _followed_by(first: Extent, second: Extent) -> Extent:
    deals, size, lines, last_line = second
    return (
        first[0] + deals,
        first[1] + size,
        first[2] + lines,
        last_line + (0 if lines else first[3]),
    )
