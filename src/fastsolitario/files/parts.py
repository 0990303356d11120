"""Cuts a plain file into parts, which threads can read apart. `frames.py` cuts a compressed one."""

from collections.abc import Callable, Iterable, Iterator

from ..text.notation import Bytes
from .sources import Source, Window
from .streams import chunks_of


class PartReader:
    """Goes through a part's text in blocks. `done` counts the bytes of it that have been read."""

    done = 0

    def extend(self, rest: bytes) -> Bytes | None:
        """Returns `rest`, which ends the last block, and the next chunk; or None at the end.

        This thread's next call may overwrite the bytes. Raises `InputError` for damage.
        """
        raise NotImplementedError


class Part:
    """A range of a file's stored bytes."""

    def __init__(self, start: int, stop: int) -> None:
        self.start = start
        self.stop = stop

    @property
    def is_first(self) -> bool:
        return self.start == 0

    def text(
        self, source: Source, name: str, chunk_size: int, skip: int, later: Iterable["Part"]
    ) -> Iterator[bytes]:
        """Yields its text but for the first `skip` bytes, in chunks of about `chunk_size` bytes.

        If it proves to end inside a frame, it takes as many `later` parts as that frame needs.
        Raises `InputError` for damage.
        """
        return filter(None, chunks_of(Window(source, self.start + skip, self.stop), chunk_size))

    def reader(self, source: Source, chunk_size: int) -> PartReader:
        """Returns the quickest way through its text."""
        return _PlainReader(source, self, chunk_size)


class Cuts:
    """Where a file can be cut. A plain one can be cut anywhere."""

    compression: str | None = None

    def parts(self, source: Source, wanted: Callable[[], int]) -> Iterator[Part]:
        """Yields parts of about the size that is `wanted` then."""
        start = 0
        while start < source.size:
            stop = min(start + wanted(), source.size)
            yield Part(start, stop)
            start = stop


class _PlainReader(PartReader):
    """Reads the rest again with each chunk, which is quicker than to join the two."""

    def __init__(self, source: Source, part: Part, chunk_size: int) -> None:
        self._source = source
        self._part = part
        self._chunk_size = chunk_size

    def extend(self, rest: bytes) -> Bytes | None:
        at = self._part.start + self.done
        more = min(self._chunk_size, self._part.stop - at)
        if not more:
            return None
        block = self._source.view_at(at - len(rest), len(rest) + more)
        self.done += more
        self._source.meter.done += more
        return block
