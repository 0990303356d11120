"""The inputs in a tar file, compressed or not, in stored order."""

import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from math import inf

from ..errors import InputError
from ..hints import Any
from .decoding import Decoded, unpack
from .files import Refused, Source
from .folders import is_hidden, is_input, no_inputs
from .members import LINK, PIECE, Member, Members, check_limits
from .paths import member_name

LONGEST_HEADER = 1 << 20  # bytes: tarfile holds all of a member's attributes in memory


class _File:
    """A source's unpacked bytes, as a file object that only moves forward."""

    def __init__(self, source: Source) -> None:
        self.name, self.chunks = source.name, unpack(source, PIECE)[1]
        self.held, self.at, self.limit = memoryview(b""), 0, inf

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.at

    def seek(self, offset: int) -> None:
        if offset < self.at:
            raise tarfile.ReadError("a member has a negative size")
        while self.at < offset and self._take(offset - self.at):
            pass

    def read(self, size: int) -> bytes:
        if self.at + size > self.limit:
            reason = "expected at most 1 MiB of attributes for a member, found more"
            raise InputError(reason, self.name)
        pieces = []
        while size > 0 and (piece := self._take(size)):
            pieces.append(piece)
            size -= len(piece)
        return b"".join(pieces)

    def _take(self, size: int) -> memoryview:
        self.held = self.held or memoryview(next(filter(None, self.chunks), b""))
        piece, self.held = self.held[:size], self.held[size:]
        self.at += len(piece)
        return piece


class _Entry(tarfile.TarInfo):
    """Left to itself, tarfile takes a damaged or missing header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(str(error)) from None


def read_tar(source: Source) -> Members:
    inputs = others = 0
    for inner, member in _files(source):
        if is_input(inner):
            inputs += 1
            yield inner, member
        else:
            others += 1
    if not inputs and others != 1:
        raise InputError(no_inputs(others), source.name)
    if not inputs:
        yield from _files(source)


def _files(source: Source) -> Members:
    file: Any = _File(source)
    verify = cache(lambda: Decoded(source, PIECE).verify())
    file.limit = LONGEST_HEADER
    with _damage(source.name):
        archive: Any = tarfile.TarFile(fileobj=file, tarinfo=_Entry)
    for number in count(1):
        file.limit = archive.offset + LONGEST_HEADER
        with _damage(source.name):
            entry = archive.next()
        file.limit = inf
        if entry is None:
            break
        archive.members.clear()  # or it would keep them all
        archive.pax_headers.clear()
        check_limits(source.name, number, entry.name)
        inner = entry.name.removeprefix("./")
        if not entry.isdir() and not is_hidden(inner):
            name = member_name(source.name, inner)
            if entry.isreg():
                yield inner, Member(name, entry.size, _read(archive, entry, name), verify)
            else:
                yield inner, Refused(name, LINK)
    while rest := file.read(PIECE):  # on to any checksum
        if rest.strip(b"\0"):
            raise InputError("other bytes follow a whole tar archive", source.name)


def _read(archive: Any, entry: tarfile.TarInfo, name: str) -> Iterator[bytes]:
    with _damage(name), archive.extractfile(entry) as file:
        while chunk := file.read(min(entry.size + 1, PIECE)):
            yield chunk


@contextmanager
def _damage(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (tarfile.TarError, ValueError, LookupError, RecursionError) as error:
        raise InputError(f"the tar archive is damaged ({error})", name) from None
