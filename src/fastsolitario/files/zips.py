"""The inputs in a zip. They are read where they lie, and never unpacked to disk.

`zipfile` reads the list of members, and nothing else. Threads cannot safely share a `ZipFile`, so
a member's bytes are read by their offset, like those of any other file:

    | header | name | extra | packed bytes | header | name | ... | list of members | end |
"""

from __future__ import annotations

import stat
import struct
import zipfile
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, suppress
from itertools import chain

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

SPANNING_MARK = 4  # bytes that may come before the first member
ENDING = 1 << 17  # bytes in which the end record must lie
MEMBER_MARK = b"PK\3\4"
DIRECTORY_MARK = b"PK\1\2"
END_MARK = b"PK\5\6"
END_SIZE = 18  # after its mark, and before its comment
OFFICE_MEMBERS = ("[Content_Types].xml", "mimetype")

METHODS = {8: "deflate", 12: "bzip2", 14: "lzma", 93: "zstd"}
OTHER_METHODS = {9: "Deflate64", 95: "xz", 98: "PPMd"}
UNKNOWN_SIZE = 2**64 - 1  # in the header of a .lzma file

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
        whole = Window(source, 0, source.size)
        with blamed_on("zip file", name), zipfile.ZipFile(whole) as archive:
            self._entries = archive.infolist()
        check_count(len(self._entries), name)
        for entry in self._entries:
            check_name(entry.orig_filename, name)
            if DIRECTORY_MARK in entry.extra + entry.comment:
                raise _damaged("one member's entry runs into the next", name)
        self.paths = [_as_path(entry.orig_filename, entry.flag_bits) for entry in self._entries]
        self._starts = sorted(entry.header_offset for entry in self._entries)
        self._check_ends(archive.comment)

    def member(self, index: int) -> Input:
        """Returns the input for one entry. Any thread may read it."""
        member = self._member(index, member_name(self._name, self.paths[index]))
        if reason := _why_unreadable(self._entries[index]):
            return Refused(InputError(reason, member.name), member.name, member.inner)
        return member

    def check(self, index: int) -> None:
        """Checks the name of an entry that will not be read. Damage to it could hide an input."""
        self._member(index, self._name).packed_bytes()

    def _member(self, index: int, name: str) -> _Member:
        """Each must end before the next starts. Members that overlap could unpack without end."""
        entry = self._entries[index]
        following = bisect_left(self._starts, entry.header_offset) + 1
        limit = min([self._source.size, *self._starts[following : following + 1]])
        return _Member(self._source, entry, limit, name, self.paths[index])

    def _check_ends(self, comment: bytes) -> None:
        """zipfile reads the last zip in a file, and passes over whatever lies around it."""
        if self._starts and self._starts[0] > SPANNING_MARK:
            reason = "expected one zip file, found several joined together: name them separately"
            raise InputError(reason, self._name)
        record = self._source.end(ENDING).rpartition(END_MARK)[2]
        if record[END_SIZE + len(comment) :].strip(b"\0"):
            raise InputError("other bytes follow a whole zip file", self._name)


class _Member(Input):
    """A file in a zip, whose bytes must end by the offset `limit`."""

    def __init__(
        self, source: Source, entry: zipfile.ZipInfo, limit: int, name: str, path: str
    ) -> None:
        super().__init__(name, path)
        self.size = min(entry.compress_size, source.size)  # damage may give any
        self._source = source
        self._entry = entry
        self._limit = limit

    def open(self, meter: Meter) -> AbstractContextManager[Contents]:
        chunks = unless_changed(self._source, self._checked_chunks())
        return closing(Stream(chunks, has_checksum=True))

    def packed_bytes(self) -> Window:
        """Returns its bytes as they are stored, once its own header agrees with the list."""
        offset = self._entry.header_offset
        if not 0 <= offset <= self._limit - _HEADER.size:
            raise _damaged("a member is not where the list says", self.name)
        # One read is enough for the name too: no character takes over four bytes.
        longest = _HEADER.size + 4 * len(self._entry.orig_filename)
        header = self._source.read_at(offset, min(longest, self._limit - offset))
        mark, flags, name_size, extra_size = _HEADER.unpack_from(header)
        if mark != MEMBER_MARK:
            raise _damaged("a member is not where the list says", self.name)
        start = offset + _HEADER.size + name_size + extra_size
        if start + self.size > self._limit:
            raise _damaged("a member runs into the next", self.name)
        encoding = "utf-8" if flags & UTF8_NAME else "cp437"
        own_name = header[_HEADER.size :][:name_size].decode(encoding, "replace")
        if _as_path(own_name, flags) != self.inner:
            raise _damaged("a member has another name than the list gives it", self.name)
        return Window(self._source, start, start + self.size)

    def _checked_chunks(self) -> Chunks:
        crc32 = checksummer()
        size = 0
        checksum = 0
        for chunk in filter(None, self._unpacked_chunks()):
            size += len(chunk)
            if size > self._entry.file_size:
                break
            checksum = crc32(chunk, checksum)
            yield chunk
        if size != self._entry.file_size or checksum != self._entry.CRC:
            raise _damaged("a member has the wrong size or checksum", self.name)

    def _unpacked_chunks(self) -> Chunks:
        packed = self.packed_bytes()
        if self._entry.compress_type == zipfile.ZIP_STORED:
            return chunks_of(packed, CHUNK)
        compression = METHODS[self._entry.compress_type]
        chunks = chunks_of(packed, CHUNK // 2)
        if compression == "lzma":
            chunks = chain([self._lzma_header(packed)], chunks)
        return decompress(chunks, compression, self.name, CHUNK)

    def _lzma_header(self, packed: Source) -> bytes:
        """Reads the header that a zip gives to LZMA, and returns the one of a .lzma file."""
        properties = packed.read(9)[4:]  # after a version, and their own size
        size = UNKNOWN_SIZE if self._entry.flag_bits & LZMA_END_MARKER else self._entry.file_size
        return properties + size.to_bytes(8, "little")


def _why_unreadable(entry: zipfile.ZipInfo) -> str | None:
    """Returns why a member cannot be read, if it cannot."""
    if stat.S_ISLNK(entry.external_attr >> 16):
        return LINK
    if entry.flag_bits & ENCRYPTED:
        return "expected a file, found one that is encrypted"
    if entry.flag_bits & PATCH:
        return "expected a file, found a patch to one"
    if entry.compress_type in (zipfile.ZIP_STORED, *METHODS):
        return None
    method = OTHER_METHODS.get(entry.compress_type, f"method {entry.compress_type}")
    return f"expected a file, found one packed with {method}, which cannot be read: unzip it"


def _as_path(name: str, flags: int) -> str:
    """Returns a member's name as it was meant, from the name as the format says to read it."""
    if not (flags & UTF8_NAME or name.isascii()):  # macOS and Info-ZIP write UTF-8 unflagged
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.partition("\0")[0].replace("\\", "/")  # as some Windows tools write them


def _damaged(cause: str, name: str) -> InputError:
    return InputError(f"the zip file is damaged ({cause})", name)
