"""Scans a part of a text without knowing what came before it.

The grammar finds a boundary between two deals, and the part is scanned from there. Where the
backend stops at anything but the end, scanning goes on from a boundary a little further on:

    ... 7 E 1 O | 4 12 B ... 3 C | 4 8 O ... 4 5 O ... 1 E | 4 3 B ... 2 C | 4 10 C 2 ...
    '-- head --' '-- scanned ---' '-------- head ---------' '-- scanned --' '-- tail --'

Each boundary is a guess: it may lie in a title, or in quotes. The parser reads each head, and
takes the scan after it only if it then stands exactly at the boundary.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Generic

from ..backend.results import Extent
from ..errors import InputError
from ..files.parts import FIRST_LOOK, Part, PartReader
from ..files.sources import Source, Unread
from ..text.notation import Bytes
from .grammars import Grammar
from .tasks import R
from .tokens import GLANCE

SCAN_CHUNKS = 16  # in one scan. A part may have any number, since its frames may be any size.
NARROW_WINDOW = 1 << 15  # bytes that are scanned at first after a stop, since another may be near
DEALS_TO_PASS = 3  # a bad one, and those by which the parser finds its place again


class Scan(Generic[R]):
    """What a run of deals gave.

    head: the part's bytes between the scan before, if any, and these deals.
    opening: the first bytes of what was scanned, which show that the deal before them has ended.
    tail: the part's bytes after these deals, or None if more follows than a scan should hold.
    """

    def __init__(
        self, head: bytes, opening: bytes, extent: Extent, result: R, tail: bytes | None
    ) -> None:
        self.head = head
        self.opening = opening
        self.extent = extent
        self.result = result
        self.tail = tail


def scan_part(source: Source, part: Part, grammar: Grammar[R]) -> Generator[Scan[R], None, None]:
    """Yields the part's scans. If the last has no tail, the join must read the rest itself.

    That happens for damage, and for text in which no deal can be found.
    """
    chunk_size = grammar.job.resources.chunk_size
    unread_size = SCAN_CHUNKS * chunk_size if grammar.takes_unread else 0
    with suppress(InputError, OSError):
        yield from _PartScanner(part.reader(source, chunk_size, unread_size), grammar).scans()


class _PartScanner(Generic[R]):
    """Goes through one part. `_text` is what has been read of it, and not yet dealt with."""

    def __init__(self, reader: PartReader, grammar: Grammar[R]) -> None:
        self._reader = reader
        self._grammar = grammar
        self._gathered = _Gathered(grammar)
        self._text: Bytes | Unread = b""
        self._window: int | None = None  # how much of it the backend is given, if not all
        self._deal_size = GLANCE // 4  # of the latest deals

    def scans(self) -> Iterator[Scan[R]]:
        self._text = memoryview(self._reader.first() or b"")
        if self._text and not self._pass_over(self._text, 0):
            return
        if self._grammar.takes_unread and len(self._text) <= FIRST_LOOK:  # too little to scan
            self._extend()
        while True:
            if self._gathered.is_full():
                yield self._gathered.hand_over()
            left, is_all = self._scan()
            if left >= GLANCE and isinstance(self._text, Unread):
                self._text = memoryview(self._reader.read_back(len(self._text)))
                continue
            if left >= GLANCE:  # that is no half of a usual deal
                yield from self._gathered.hand_over_any_deals()
                if self._pass_over(self._text[:left], DEALS_TO_PASS * self._deal_size):
                    self._window = NARROW_WINDOW
                    continue
                if left >= self._grammar.longest:
                    yield self._gathered.hand_over()
                    return
            if is_all and not self._extend():
                yield self._gathered.hand_over(tail=bytes(self._text[:]))
                return

    def _scan(self) -> tuple[int, bool]:
        """Has the backend take what deals it can.

        Returns how many of the bytes that it was given are left, and whether it was given all.
        """
        given = text = self._text
        if self._window is not None and self._window < len(text):
            given = text[: self._window]
            self._window *= 4
        extent, result = self._grammar.scan(given)
        if extent.deals:
            self._gathered.add(given, extent, result)
            self._deal_size = extent.size // extent.deals
            self._text = (
                text.after(extent.size) if isinstance(text, Unread) else text[extent.size :]
            )
        return len(given) - extent.size, given is text

    def _pass_over(self, text: Bytes, least: int) -> bool:
        """Makes a head of the text up to a boundary, `least` bytes on. Returns whether it could."""
        boundary = self._grammar.find_boundary(text[least:])
        if boundary is None:
            return False
        self._gathered.head += text[: least + boundary]
        self._text = self._text[least + boundary :]
        return True

    def _extend(self) -> bool:
        """Reads another chunk. Returns whether there was one."""
        self._text = bytes(self._text[:])  # which lets go of the last before the next is made
        longer = self._reader.extend(self._text)
        if longer is None:
            return False
        self._text = longer if isinstance(longer, Unread) else memoryview(longer)
        return True


class _Gathered(Generic[R]):
    """The results of several chunks, which make one scan, since the join pays for each."""

    def __init__(self, grammar: Grammar[R]) -> None:
        self._grammar = grammar
        self._task = grammar.job.task
        self._chunk_size = grammar.job.resources.chunk_size
        self._start_afresh()

    def add(self, text: Bytes | Unread, extent: Extent, result: R) -> None:
        """Adds the deals that the text starts with."""
        if not self._results:
            self._opening = self._grammar.opening(text)
        self._extent += extent
        self._results.append(result)
        self._weight += self._task.weigh(result)

    def is_full(self) -> bool:
        is_long = self._extent.size >= SCAN_CHUNKS * self._chunk_size
        return is_long or 4 * (self._weight + len(self.head)) >= self._chunk_size

    def hand_over(self, tail: bytes | None = None) -> Scan[R]:
        result = self._task.merge(self._results)
        scan = Scan(bytes(self.head), self._opening, self._extent, result, tail)
        self._start_afresh()
        return scan

    def hand_over_any_deals(self) -> Iterator[Scan[R]]:
        """A head comes before a scan's deals, so any that are gathered must go before it grows."""
        if self._results:
            yield self.hand_over()

    def _start_afresh(self) -> None:
        self.head = bytearray()
        self._opening = b""
        self._extent = Extent()
        self._results: list[R] = []
        self._weight = 0
