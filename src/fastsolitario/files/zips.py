"""The inputs in a zip. They are read where they lie, and never unpacked to disk.

`zipfile` reads the list of members, and nothing else. Threads cannot safely share a `ZipFile`, so
a member's bytes are read by their offset, like those of any other file:

    | header | name | extra | packed bytes | header | name | ... | list of members | end |
"""

from __future__ import annotations

import stat
import struct
import zipfile
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, suppress
from itertools import chain, pairwise

from ..errors import InputError
from ..text.signatures import SPREADSHEET
from .archives import LINK, blamed_on, check_count, check_name
from .choosing import Choice, Names, is_hidden
from .compression import decompress
from .inputs import Input, Refused
from .libraries import checksummer
from .names import member_name
from .sources import Meter, Source, Window
from .streams import CHUNK, Chunks, Contents, Stream, chunks_of, unless_changed

LARGEST_DIRECTORY = 1 << 23  # bytes: zipfile holds the whole list of members in memory
LARGEST_SIZE = 2**63 - 1
ENDING = 1 << 17  # bytes in which the end record must lie
MEMBER_MARK = b"PK\3\4"
DIRECTORY_MARK = b"PK\1\2"
END_MARK = b"PK\5\6"
END_SIZE = 18  # after its mark, and before its comment
OFFICE_MEMBERS = ("[Content_Types].xml", "mimetype")

STORED = 0
METHODS = {8: "deflate", 12: "bzip2", 14: "lzma", 93: "zstd"}
OTHER_METHODS = {9: "Deflate64", 95: "xz", 98: "PPMd"}

# A member's flags.
ENCRYPTED = 0x41
LZMA_END_MARKER = 0x02
PATCH = 0x20
UTF8_NAME = 0x800

_HEADER = struct.Struct("<4s2xH18xHH")  # its mark and flags, and the sizes of the name and extra


def read_zip(archive: Input, source: Source, choice: Choice) -> Iterator[Input]:
    """Yields any faults of the choice, and then the inputs in a zip, sorted by path.

    Raises `InputError`, before it yields anything, for a fault of the zip itself.
    """
    directory = ZipDirectory(source, archive.name)
    paths = directory.paths
    ranks = [
        None if path.endswith("/") or is_hidden(path) else choice.learn(path) for path in paths
    ]
    best = choice.best
    for index, rank in enumerate(ranks):
        if rank is None or rank != best:
            directory.check(index)
    if best is None:
        reason = choice.why_none
        if any(path in OFFICE_MEMBERS for path in paths):
            reason += SPREADSHEET
        raise InputError(reason, archive.name)
    order = sorted(range(len(paths)), key=paths.__getitem__)
    names = Names(archive.name, (paths[index] for index in order if ranks[index] == best))
    for index in order:
        is_left_out = ranks[index] not in (None, best)
        if is_left_out and (refusal := choice.refusal_to_leave_out(directory.member(index))):
            yield refusal
    yield from names.refusals()
    for index in order:
        if ranks[index] == best and paths[index] not in names.twins:
            yield directory.member(index)


class ZipDirectory:
    """A zip's list of members. Raises `InputError` if that is damaged, or too long.

    paths: those of all its entries, in stored order. A folder's ends in a slash.
    """

    def __init__(self, source: Source, name: str) -> None:
        self._source = source
        self._name = name
        self.paths: list[str] = []
        self._numbers = array("q")  # each `_Entry`, in a tenth of the room that a `ZipInfo` takes
        with blamed_on("zip file", name), _Lister(_Bounded(source, name), self._add) as archive:
            comment = archive.comment
        offsets = self._numbers[:: _Entry.NUMBERS]
        self._check_ends(min(offsets, default=0), comment)
        self._limits = _limits(offsets, source.size)

    def member(self, index: int) -> Input:
        """Returns the input for one entry. Any thread may read it."""
        path = self.paths[index]
        name = member_name(self._name, path)
        entry = self._entry(index)
        if reason := entry.refusal():
            return Refused(InputError(reason, name), name, path)
        return _Member(self._source, entry, name, path)

    def check(self, index: int) -> None:
        """Checks the name of an entry that will not be read. Damage to it could hide an input."""
        self._entry(index).find_bytes(self._source, self.paths[index], self._name)

    def _add(self, entry: zipfile.ZipInfo) -> None:
        check_count(len(self.paths) + 1, self._name)
        check_name(entry.orig_filename, self._name)
        if DIRECTORY_MARK in entry.extra + entry.comment:
            raise _damaged("one member's entry runs into the next", self._name)
        self.paths.append(_as_path(entry.orig_filename, entry.flag_bits))
        self._numbers.extend(_Entry.numbers_of(entry))

    def _entry(self, index: int) -> _Entry:
        numbers = self._numbers[_Entry.NUMBERS * index : _Entry.NUMBERS * (index + 1)]
        return _Entry(numbers, self._limits[index])

    def _check_ends(self, first_offset: int, comment: bytes) -> None:
        """zipfile reads the last zip in a file, and passes over whatever lies around it."""
        if first_offset > 0:
            reason = "expected one zip file, found several joined together: name them separately"
            raise InputError(reason, self._name)
        record = self._source.end(ENDING).rpartition(END_MARK)[2]
        if record[END_SIZE + len(comment) :].strip(b"\0"):
            raise InputError("other bytes follow a whole zip file", self._name)


class _Lister(zipfile.ZipFile):
    """Hands each entry to `add` as it is listed. zipfile would keep nearly a kilobyte of each."""

    def __init__(self, file: Source, add: Callable[[zipfile.ZipInfo], None]) -> None:
        self._sieve = _Sieve(add)
        super().__init__(file)

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, self._sieve if name in ("filelist", "NameToInfo") else value)


class _Sieve:
    """Stands in for both the list and the dictionary of a zip's entries, and stays empty."""

    def __init__(self, append: Callable[[zipfile.ZipInfo], None]) -> None:
        self.append = append

    def __setitem__(self, name: str, entry: zipfile.ZipInfo) -> None:
        pass

    def __iter__(self) -> Iterator[zipfile.ZipInfo]:
        return iter(())


class _Bounded(Window):
    """A zip that refuses a list of members that is too long, before zipfile has it in memory."""

    def __init__(self, source: Source, name: str) -> None:
        super().__init__(source, 0, source.size)
        self._archive = name

    def read_at(self, offset: int, size: int) -> bytes:
        if size > LARGEST_DIRECTORY:
            reason = "expected a list of members of at most 8 MiB, found a longer one"
            raise InputError(reason, self._archive)
        return super().read_at(offset, size)


class _Entry:
    """What the list says of one member. Its header is at `offset`, and the next at `limit`."""

    NUMBERS = 7

    def __init__(self, numbers: Sequence[int], limit: int) -> None:
        self.offset, self.packed_size, self.size = numbers[:3]
        self.checksum, self.method, self.flags, self.mode = numbers[3:]
        self.limit = limit

    @staticmethod
    def numbers_of(entry: zipfile.ZipInfo) -> list[int]:
        sizes = [entry.header_offset, entry.compress_size, entry.file_size]
        bounded = [max(min(size, LARGEST_SIZE), -1) for size in sizes]  # damage may give any
        mode = entry.external_attr >> 16
        return [*bounded, entry.CRC, entry.compress_type, entry.flag_bits, mode]

    def refusal(self) -> str | None:
        """Returns why the member cannot be read, if it cannot."""
        if stat.S_ISLNK(self.mode):
            return LINK
        if self.flags & ENCRYPTED:
            return "expected a file, found one that is encrypted"
        if self.flags & PATCH:
            return "expected a file, found a patch to one"
        if self.method == STORED or self.method in METHODS:
            return None
        method = OTHER_METHODS.get(self.method, f"method {self.method}")
        return f"expected a file, found one packed with {method}, which cannot be read: unzip it"

    def find_bytes(self, source: Source, path: str, name: str) -> Window:
        """Returns the member's packed bytes, once its own header agrees with the list."""
        limit = min(self.limit, source.size)
        if not 0 <= self.offset <= limit - _HEADER.size:
            raise _damaged("a member is not where the list says", name)
        # One read is enough for the name too: no character takes over four bytes.
        header = source.read_at(self.offset, min(_HEADER.size + 4 * len(path), limit - self.offset))
        mark, flags, name_size, extra_size = _HEADER.unpack_from(header)
        if mark != MEMBER_MARK:
            raise _damaged("a member is not where the list says", name)
        start = self.offset + _HEADER.size + name_size + extra_size
        if start + self.packed_size > limit:
            raise _damaged("a member runs into the next", name)
        encoding = "utf-8" if flags & UTF8_NAME else "cp437"
        own_name = header[_HEADER.size :][:name_size].decode(encoding, "replace")
        if _as_path(own_name, flags) != path:
            raise _damaged("a member has another name than the list gives it", name)
        return Window(source, start, start + self.packed_size)


class _Member(Input):
    """A file in a zip."""

    inner: str

    def __init__(self, source: Source, entry: _Entry, name: str, path: str) -> None:
        super().__init__(name, path)
        self.size = entry.packed_size
        self._source = source
        self._entry = entry

    def open(self, meter: Meter) -> AbstractContextManager[Contents]:
        chunks = unless_changed(self._source, self._checked_chunks())
        return closing(Stream(chunks, has_checksum=True))

    def _checked_chunks(self) -> Chunks:
        crc32 = checksummer()
        size = 0
        checksum = 0
        for chunk in filter(None, self._unpacked_chunks()):
            size += len(chunk)
            if size > self._entry.size:
                break
            checksum = crc32(chunk, checksum)
            yield chunk
        if size != self._entry.size or checksum != self._entry.checksum:
            raise _damaged("a member has the wrong size or checksum", self.name)

    def _unpacked_chunks(self) -> Chunks:
        packed = self._entry.find_bytes(self._source, self.inner, self.name)
        if self._entry.method == STORED:
            return chunks_of(packed, CHUNK)
        compression = METHODS[self._entry.method]
        chunks = chunks_of(packed, CHUNK // 2)
        if compression == "lzma":
            chunks = chain([self._lzma_header(packed)], chunks)
        return decompress(chunks, compression, self.name, CHUNK)

    def _lzma_header(self, packed: Source) -> bytes:
        """Reads the header that a zip gives to LZMA, and returns the one of a .lzma file."""
        properties = packed.read(9)[4:]  # after a version, and their own size
        size = -1 if self._entry.flags & LZMA_END_MARKER else self._entry.size
        return properties + size.to_bytes(8, "little", signed=True)


def _limits(offsets: Sequence[int], size: int) -> Sequence[int]:
    """Where the next member starts, for each. Members that overlap could unpack without end."""
    limits = array("q", [size]) * len(offsets)
    for index, following in pairwise(sorted(range(len(offsets)), key=offsets.__getitem__)):
        limits[index] = offsets[following]
    return limits


def _as_path(name: str, flags: int) -> str:
    """Returns a member's name as it was meant, from the name as the format says to read it."""
    if not (flags & UTF8_NAME or name.isascii()):  # macOS and Info-ZIP write UTF-8 unflagged
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.partition("\0")[0].replace("\\", "/")  # as some Windows tools write them


def _damaged(cause: str, name: str) -> InputError:
    return InputError(f"the zip file is damaged ({cause})", name)
