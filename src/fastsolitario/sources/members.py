"""What zip and tar have in common: the limits, and a member as a source."""

from collections.abc import Callable, Iterator

from ..errors import InputError, quote
from ..hints import Bytes
from .files import Source

MOST_MEMBERS = 50_000
LONGEST_NAME = 1024  # characters
SMALL = 1 << 16
PIECE = 1 << 20  # bytes that are read at a time
LINK = "expected a file, found a link or a device, which is not followed"

Members = Iterator[tuple[str, Source]]  # each with its path in the archive


class Member(Source):
    """Chunks that come out of an archive, once. A small one is read whole, which is quicker."""

    has_checksum = True

    def __init__(
        self,
        name: str,
        size: int,
        chunks: Iterator[bytes],
        verify: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(name)
        self._chunks, self._verify, self._data = chunks, verify, b""
        self._error: InputError | None = None
        try:
            self._data = b"".join(chunks) if size <= SMALL else b""
        except InputError as error:  # it waits for the member's turn
            self._error = error
        self.size = len(self._data)

    def read_at(self, offset: int, size: int) -> Bytes:
        return self._data[offset : offset + size]

    def stream(self, size: int) -> Iterator[bytes]:
        if self._error:
            raise self._error
        done = 0
        for chunk in self._chunks:
            self.on_progress(done := done + len(chunk), 0)
            yield from (chunk[at : at + size] for at in range(0, len(chunk), size))

    def verify_container(self) -> None:
        self._verify()


def check_limits(archive: str, members: int, name: str = "") -> None:
    if members > MOST_MEMBERS:
        raise InputError(f"expected at most {MOST_MEMBERS:,} members, found more", archive)
    if len(name) > LONGEST_NAME:
        found = quote(name.encode(errors="replace"))
        reason = f"expected member names of at most {LONGEST_NAME:,} characters, found {found}"
        raise InputError(reason, archive)
