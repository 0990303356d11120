"""What zip and tar have in common: the limits, and a member as a source."""

from collections.abc import Callable, Iterator

from ..errors import InputError, quote
from .files import Source

MOST_MEMBERS = 50_000
LONGEST_NAME = 1024  # characters
PIECE = 1 << 20  # bytes that are read at a time
LINK = "expected a file, found a link or a device, which is not followed"

Members = Iterator[tuple[str, Source]]  # each with its path in the archive


class Member(Source):
    """Chunks that come out of an archive, once."""

    has_checksum = True

    def __init__(
        self, name: str, chunks: Iterator[bytes], verify: Callable[[], None] = lambda: None
    ) -> None:
        super().__init__(name)
        self._chunks, self._verify = chunks, verify

    def stream(self, size: int) -> Iterator[bytes]:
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
