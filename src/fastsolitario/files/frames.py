"""Cuts a compressed file into parts whose frames can be decompressed apart.

Nobody walks from frame to frame. Every frame starts with the same mark, so a part holds those
whose marks lie in its range, and whoever reads the part looks for them:

    |mark.......|mark....:...|mark.......|mark...:....|mark......
    '------ range -------'-------- range --------'
    '-------- part ----------'--------- part ---------'

Compressed bytes can look like a mark. The part before it then ends inside a frame, which shows.
One stream of xz has no such marks, but its index says where its blocks lie.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from ..text.notation import Bytes
from ..text.signatures import BGZF_START, COMPRESSIONS, is_bgzf
from . import bgzf, xz
from .compression import decompress
from .parts import Cuts, Part, PartReader
from .sources import Source, Window
from .streams import Chunks, chunks_of

MARK_SIZES = {"gzip": 4, "bzip2": 10, "xz": 12}  # of the start that a file's frames share
LONGEST_FRAME = 1 << 24  # stored bytes in which a second frame is looked for
SHORTEST_FRAME = 16  # pzstd puts 12 bytes before its first, which are not a frame of text
SEARCH = 1 << 16  # bytes that are searched at a time


def find_cuts(source: Source, compression: str) -> Cuts | None:
    """Returns where the file can be cut, or None if its frames are too few or too long."""
    if is_bgzf(source.start(BGZF_START)) and source.end(len(bgzf.END_MARKER)) != bgzf.END_MARKER:
        return None  # it may be cut short, which only shows if it is read in order
    if compression == "xz":
        records = xz.read_records(source)
        if len(records) > 1:
            return _BetweenBlocks(source.start(xz.HEADER_SIZE), records)
    if compression in MARK_SIZES:
        mark = source.start(MARK_SIZES[compression])
    else:  # zstd may start with a skippable frame, which has another mark
        mark = COMPRESSIONS[compression][0]
    limit = min(source.size // 4, LONGEST_FRAME)
    second = _find(source, mark, SHORTEST_FRAME, limit)
    if second >= limit:
        return None
    return _AtMarks(compression, mark, second)


class _AtMarks(Cuts):
    """The file's frames start with `mark`, and lie about `stride` bytes apart."""

    compression: str

    def __init__(self, compression: str, mark: bytes, stride: int) -> None:
        self.compression = compression
        self._mark = mark
        self._stride = stride

    def parts(self, source: Source, wanted: Callable[[], int]) -> Iterator[Part]:
        start = 0
        while start < source.size:
            stop = min(start + max(wanted(), self._stride), source.size)
            yield _FramePart(start, stop, self.compression, self._mark)
            start = stop


class _BetweenBlocks(Cuts):
    """The file is one xz stream, with this header and a block for each record."""

    compression = "xz"

    def __init__(self, header: bytes, records: list[bytes]) -> None:
        self._header = header
        self._records = records

    def parts(self, source: Source, wanted: Callable[[], int]) -> Iterator[Part]:
        start = stop = xz.HEADER_SIZE
        held: list[bytes] = []
        for record in self._records:
            held.append(record)
            stop += xz.block_size(record)
            if stop - start >= wanted():
                yield _BlockPart(start, stop, self._header, held)
                start = stop
                held = []
        if held:
            yield _BlockPart(start, stop, self._header, held)


class _FramePart(Part):
    """The frames whose marks lie in a range."""

    def __init__(self, start: int, stop: int, compression: str, mark: bytes) -> None:
        super().__init__(start, stop)
        self._compression = compression
        self._mark = mark

    def text(
        self, source: Source, name: str, chunk_size: int, skip: int, later: Iterable[Part]
    ) -> Iterator[bytes]:
        sequels = (
            part._stored(source, chunk_size) for part in later if isinstance(part, _FramePart)
        )
        stored = self._stored(source, chunk_size)
        for chunk in decompress(stored, self._compression, name, chunk_size, sequels):
            if chunk:
                yield chunk[skip:]
                skip = max(skip - len(chunk), 0)

    def reader(self, source: Source, chunk_size: int) -> PartReader:
        stored = self._stored(source, chunk_size)
        return _FrameReader(decompress(stored, self._compression, "", chunk_size, sequels=()))

    def _stored(self, source: Source, chunk_size: int) -> Chunks:
        start = 0 if self.start == 0 else _find(source, self._mark, self.start, self.stop)
        if start == self.stop:  # a frame that began earlier covers the whole range
            return iter(())
        stop = _find(source, self._mark, self.stop, source.size)
        return chunks_of(Window(source, start, stop), chunk_size)


class _BlockPart(_FramePart):
    """Some blocks of xz. They are made into a stream of their own, which the library checks."""

    def __init__(self, start: int, stop: int, header: bytes, records: list[bytes]) -> None:
        super().__init__(start, stop, "xz", header)
        self._records = records

    @property
    def is_first(self) -> bool:
        return self.start == xz.HEADER_SIZE

    def _stored(self, source: Source, chunk_size: int) -> Chunks:
        blocks = chunks_of(Window(source, self.start, self.stop), chunk_size)
        return chain([self._mark], blocks, [xz.ending(self._mark, self._records)])


class _FrameReader(PartReader):
    def __init__(self, chunks: Chunks) -> None:
        self._chunks = filter(None, chunks)

    def extend(self, rest: bytes) -> Bytes | None:
        chunk = next(self._chunks, None)
        if chunk is None:
            return None
        self.done += len(chunk)
        return b"".join([rest, chunk])


def _find(source: Source, mark: bytes, start: int, stop: int) -> int:
    """Returns the offset of the first mark from `start` on, or `stop` if none comes sooner."""
    for at in range(start, stop, SEARCH):
        found = source.read_at(at, min(SEARCH + len(mark), source.size - at)).find(mark)
        if found >= 0:
            return min(at + found, stop)
    return stop
