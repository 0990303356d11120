"""The inputs in a tar, compressed or not. They are read where they lie, and never unpacked."""

from __future__ import annotations

import io
import os
import re
import tarfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing
from itertools import count
from typing import Self

from ..errors import InputError
from ..text.signatures import TAR_START, is_tar
from .archives import LINK, blamed_on, check_count, check_name
from .choosing import Choice, Names, is_hidden
from .decoding import unpack
from .inputs import Input, OpenSource, Passing, Refused
from .names import member_name
from .sources import Memory, Meter, Source, Window
from .streams import CHUNK, Chunks, Contents, Stream, chunks_of, unless_changed

LONGEST_HEADER = 1 << 20  # bytes: tarfile holds all of a member's attributes in memory
NOT_FILES = (tarfile.DIRTYPE, b"D", b"V")  # a folder, one of `tar -g`, and a volume's label

_PAX_RECORD = re.compile(rb"([1-9]\d{0,6}) [^=\n]+=")  # its size and its keyword
# What pixz puts after the end: its mark, then each member's name and offset, then the end's.
_PIXZ_INDEX = re.compile(rb"\xa6L2\.\xd6\x14\xae\xdb(?:[^\0]++\0.{8})*+\0.{8}", re.DOTALL)


def read_tar(
    archive: Input, source: Source, choice: Choice, checks_first: bool
) -> Iterator[Input | Passing]:
    """Yields the inputs in a tar, in stored order, and any faults of the choice.

    A member that `needs_caller` must be read before the next is asked for. Raises `InputError`
    for a fault of the tar itself.

    checks_first: whether to go through all of it before anything is yielded. That takes a second
        pass, which a run that stops at its first fault can do without.
    """
    tar = _Tar(source, archive.name)
    names = Names(archive.name)
    refusals: list[tuple[int, Refused]] = []  # each with its file's rank
    for member in tar.members():
        if isinstance(member, Passing):
            yield member
            continue
        inner = member.inner or ""
        rank = choice.learn(inner)
        if rank == 0:  # no rank is better, so this member need not wait for the rest to be seen
            names.add(inner)
        elif refusal := choice.refusal_to_leave_out(member):
            refusals.append((rank, refusal))
        is_due = rank == 0 and not checks_first and inner not in names.twins
        yield member if is_due else Passing()
    best = choice.best
    if best is None:
        raise InputError(choice.why_none, archive.name)
    if best > 0:
        names = Names(archive.name, (inner for inner in tar.inners if choice.rank(inner) == best))
    yield from (refusal for rank, refusal in refusals if rank != best)
    yield from names.refusals()
    if best > 0 or checks_first:
        wanted = {inner for inner in tar.inners if choice.rank(inner) == best} - set(names.twins)
        for member in tar.members():
            yield member if isinstance(member, Input) and member.inner in wanted else Passing()


class _Tar:
    """One archive, which may be gone through more than once.

    inners: the paths of the files that the latest pass has met.
    """

    def __init__(self, source: Source, name: str) -> None:
        self.inners: list[str] = []
        self._source = source
        self._name = name
        self._is_plain = is_tar(source.start(TAR_START))
        self._is_verified = self._is_plain  # which has no checksum

    def members(self) -> Iterator[Input | Passing]:
        """Yields its files, apart from hidden ones, and then reads on to any checksum."""
        self.inners = []
        return unless_changed(self._source, self._members())

    def _members(self) -> Iterator[Input | Passing]:
        if self._is_plain:
            file = _Guarded(Window(self._source, 0, self._source.size), self._name)
        else:
            file = _Guarded(Stream(self._unpacked(self._source.meter)), self._name)
        with blamed_on("tar archive", self._name):
            archive = tarfile.TarFile(fileobj=file, tarinfo=_Header)
        longest_index = CHUNK
        for number in count(1):
            header = self._next_header(archive, file)
            if header is None:
                break
            check_count(number, self._name)
            check_name(header.name, self._name)
            longest_index += 4 * len(header.name) + 10
            inner = header.name.removeprefix("./")
            if not (header.type in NOT_FILES or is_hidden(inner)):
                self.inners.append(inner)
                yield self._member(archive, header, inner)
            # tarfile would pass all that is left of the member in one call.
            while not self._is_plain and file.pass_some(up_to=archive.offset - 1):
                yield Passing()
        while rest := file.read(CHUNK):
            extra = rest.lstrip(b"\0")
            if extra and not _PIXZ_INDEX.fullmatch(extra + file.read(longest_index)):
                raise InputError("other bytes follow a whole tar archive", self._name)
            yield Passing()

    def verify(self) -> Iterator[Passing]:
        """Decompresses all of it, unless that has been done. Raises `InputError` for damage."""
        if not self._is_verified:
            for _ in self._unpacked(Meter()):
                yield Passing()
            self._is_verified = True

    def _unpacked(self, meter: Meter) -> Chunks:
        stored = Window(self._source, 0, self._source.size)
        stored.meter = meter
        _, chunks = unpack(chunks_of(stored, CHUNK), self._name, CHUNK)
        return unless_changed(self._source, chunks)

    def _next_header(self, archive: tarfile.TarFile, file: _Guarded) -> tarfile.TarInfo | None:
        file.limit = archive.offset + LONGEST_HEADER
        with blamed_on("tar archive", self._name):
            header = archive.next()
        file.limit = None
        vars(archive).update(members=[], pax_headers={})  # or it would keep them all
        return header

    def _member(self, archive: tarfile.TarFile, header: tarfile.TarInfo, inner: str) -> Input:
        name = member_name(self._name, inner)
        if not header.isreg():
            return Refused(InputError(LINK, name), name, inner)
        start = header.offset_data
        stop = start + header.size
        if self._is_plain and not header.issparse() and start <= stop <= self._source.size:
            return OpenSource(Window(self._source, start, stop), name, inner)
        chunks = _extract(archive, header, name)
        if header.size <= CHUNK:
            return _SmallMember(self, b"".join(chunks), name, inner)
        return _LargeMember(self, chunks, name, inner)


class _SmallMember(OpenSource):
    """A file of a compressed tar that is held in memory, so that any thread may read it."""

    def __init__(self, tar: _Tar, data: bytes, name: str, inner: str) -> None:
        super().__init__(Memory(data), name, inner)
        self._tar = tar

    def verify(self) -> Iterator[object]:
        return self._tar.verify()


class _LargeMember(Input):
    """A file of a compressed tar that is read as the tar is decompressed."""

    needs_caller = True

    def __init__(self, tar: _Tar, chunks: Chunks, name: str, inner: str) -> None:
        super().__init__(name, inner)
        self._tar = tar
        self._chunks = chunks

    def open(self, meter: Meter) -> AbstractContextManager[Contents]:
        return closing(Stream(self._chunks, has_checksum=True))

    def verify(self) -> Iterator[object]:
        return self._tar.verify()


def _extract(archive: tarfile.TarFile, header: tarfile.TarInfo, name: str) -> Iterator[bytes]:
    with blamed_on("tar archive", name):
        file = archive.extractfile(header)
        assert file is not None  # as for every regular file
        with file:
            while chunk := file.read(min(header.size + 1, CHUNK)):
                yield chunk


class _Guarded(io.RawIOBase):
    """The file that tarfile reads. It only moves forward, and checks what tarfile would not.

    limit: the offset past which a read is refused, while a member's attributes are being read.
    """

    def __init__(self, contents: Contents, name: str) -> None:
        self.limit: int | None = LONGEST_HEADER
        self.pax_size = 0  # of the records that the next read starts with
        self.latest = b""  # what the latest read gave
        self._contents = contents
        self._name = name

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._contents.tell()

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        if offset < self.tell():
            raise tarfile.ReadError("a member has a negative size")
        if isinstance(self._contents, Source):
            self._contents.seek(offset)
        while self.pass_some(up_to=offset):
            pass
        return self.tell()

    def pass_some(self, up_to: int) -> bool:
        """Reads a chunk at most towards an offset, and drops it. Returns whether there was any."""
        return self.tell() < up_to and bool(self._contents.read(up_to - self.tell()))

    def read(self, size: int = -1, /) -> bytes:
        stop = self.tell() + size
        if self.limit is not None and stop > self.limit:
            reason = "expected at most 1 MiB of attributes for a member, found more"
            raise InputError(reason, self._name)
        chunks = []
        while self.tell() < stop and (chunk := self._contents.read(stop - self.tell())):
            chunks.append(chunk)
        self.latest = b"".join(chunks)
        _check_pax(self.latest[: self.pax_size].rstrip(b"\0"))
        self.pax_size = 0
        return self.latest


def _check_pax(records: bytes) -> None:
    """These have no checksum, and tarfile skips a damaged one, which may hold the member's name."""
    at = 0
    while at < len(records):
        record = _PAX_RECORD.match(records, at)
        at += int(record[1]) if record else 0
        if not record or at <= record.end() or records[at - 1 : at] != b"\n":
            raise tarfile.ReadError("a member's attributes cannot be read")


class _Header(tarfile.TarInfo):
    """Left to itself, tarfile takes a damaged or missing header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":  # the true end
                raise
            raise tarfile.ReadError(str(error)) from None

    def _proc_member(self, archive: tarfile.TarFile) -> object:
        """tarfile's hook for reading what follows a header."""
        file = archive.fileobj
        assert isinstance(file, _Guarded)
        if self.type == tarfile.XHDTYPE:
            file.pax_size = self.size
        # `tar -g` keeps times where POSIX has the start of a name, which tarfile takes them for.
        if file.latest[257:265] == tarfile.GNU_MAGIC:
            name = file.latest[: tarfile.LENGTH_NAME].partition(b"\0")[0]
            self.name = name.decode(archive.encoding, archive.errors)
        return super()._proc_member(archive)  # type: ignore[misc]  # the stubs leave it out
