"""Cuts a plain file into parts, which threads can read apart. `frames.py` cuts a compressed one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from ..errors import InputWarning
from ..text.notation import Bytes
from .sources import Source, Unread, Window
from .streams import Chunks, chunks_of

FIRST_LOOK = 1 << 14  # bytes that are read to find a cut, when the backend is to read the rest
LONGEST_REST = 1 << 16  # bytes that a backend may leave over at the end of a chunk


class Cuts:
    """Where a file can be cut. A plain one can be cut anywhere."""

    compression: str | None = None

    def parts(self, source: Source, wanted: Callable[[], int]) -> Iterator[Part]:
        """Yields parts of about the size that is `wanted` then. The file may grow meanwhile."""
        start = 0
        while start < source.size or start < source.measure():
            stop = min(start + wanted(), source.size)
            yield Part(start, stop)
            start = stop

    def warnings(self, name: str) -> list[InputWarning]:
        """Returns any that the file's stored bytes draw, which no one part could tell."""
        return []


class Part:
    """A range of a file's stored bytes."""

    can_seek = True  # whether `text` gets past the bytes to skip without reading them

    def __init__(self, start: int, stop: int) -> None:
        self.start = start
        self.stop = stop

    def text(
        self, source: Source, name: str, chunk_size: int, skip: int, later: Iterable[Part] = ()
    ) -> Chunks:
        """Yields its text but for the first `skip` bytes, in chunks of about `chunk_size` bytes.

        If it proves to end inside a frame, it takes as many `later` parts as that frame needs.
        Raises `InputError` for damage.
        """
        return chunks_of(Window(source, self.start + skip, self.stop), chunk_size)

    def reader(self, source: Source, chunk_size: int, unread_size: int) -> PartReader:
        """Returns the quickest way through its text.

        Unless `unread_size` is 0, a regular file comes `Unread`, so many bytes at a time.
        """
        return _PlainReader(
            source, self, chunk_size, 0 if source.descriptor is None else unread_size
        )


class PartReader:
    """Goes through a part's text in chunks that overlap, so that each can start at a deal."""

    def first(self) -> Bytes | None:
        """Returns the first chunk, or None if the part has no text."""
        raise NotImplementedError

    def extend(self, rest: bytes) -> Bytes | Unread | None:
        """Returns `rest`, which ends the last chunk, with the next after it; or None at the end.

        Raises `InputError` for damage. The join reads the part again to word the message.
        """
        raise NotImplementedError

    def read_back(self, size: int) -> Bytes:
        """Returns a chunk that starts `size` bytes before the end of the last, which was `Unread`.

        No chunk after it is `Unread`.
        """
        raise NotImplementedError


class _PlainReader(PartReader):
    def __init__(self, source: Source, part: Part, chunk_size: int, unread_size: int) -> None:
        self._source = source
        self._at = part.start
        self._stop = part.stop
        self._chunk_size = chunk_size
        self._unread_size = unread_size

    def first(self) -> Bytes | None:
        start = self._at
        self._advance(min(self._chunk_size, FIRST_LOOK) if self._unread_size else self._chunk_size)
        return self._source.view_at(start, self._at - start) if self._at > start else None

    def extend(self, rest: bytes) -> Bytes | Unread | None:
        if self._at == self._stop:
            return None
        start = self._at - len(rest)
        self._advance(self._unread_size or self._chunk_size)
        if self._unread_size:
            return Unread(self._source, start, self._at - start, self._chunk_size + LONGEST_REST)
        return self._source.view_at(start, self._at - start)

    def read_back(self, size: int) -> Bytes:
        self._advance(-size)
        self._unread_size = 0
        start = self._at
        self._advance(self._chunk_size)
        return self._source.view_at(start, self._at - start)

    def _advance(self, most: int) -> None:
        more = min(most, self._stop - self._at)
        self._at += more
        self._source.meter.done += more
