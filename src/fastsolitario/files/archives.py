"""The inputs in a zip or a tar. They are read where they lie, and never unpacked to disk."""

import copy
import re
import stat
import tarfile
import zipfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from math import inf

from ..aliases import Any
from ..errors import InputError, MissingExtra, quote
from .choosing import Choice, is_hidden
from .compression import decompress, deflater
from .decoding import unpack
from .inputs import CHUNK, UNKNOWN, Input
from .names import member_name
from .signatures import SPREADSHEET, TAR_START, is_tar
from .sources import Chunks, Memory, Meter, Source, Stream, Window, chunks_of

MOST_MEMBERS = 50_000
LONGEST_NAME = 1024  # characters
LARGEST_DIRECTORY = 1 << 23  # bytes: zipfile holds the whole list of members in memory
LONGEST_HEADER = 1 << 20  # bytes: tarfile holds all of a member's attributes in memory
DIRECTORY_ENTRY = b"PK\1\2"
# zipfile would inflate these slowly, or without a bound, or not at all.
OWN_METHODS = {zipfile.ZIP_DEFLATED: "deflate", zipfile.ZIP_BZIP2: "bzip2", 93: "zstd"}
OTHER_METHODS = {9: "Deflate64", 95: "xz", 98: "PPMd"}
PAX_KEYS = rb"[acm]time|(hdr)?charset|comment|[gu](id|name)|(link)?path|size|\w+\.[^=]+"
LINK = "expected a file, found a link or a device, which is not followed"


def read_zip(given: Input, source: Source, choice: Choice) -> Iterator[Input]:
    """Sorted by path."""
    with _damage("zip file", given.name):
        archive = zipfile.ZipFile(file := _ZipBytes(source, given.name))
    file.is_listing = False
    _check_ends(archive, source, given.name)
    entries = []
    for number, entry in enumerate(archive.infolist(), 1):
        _check_limits(given.name, number, entry.filename)
        inner = _path_of(entry)
        rank = -1 if inner.endswith("/") or is_hidden(inner) else choice.learn(inner)
        entries.append((inner, rank, entry))
        _check_listing(archive, entry, rank == 0, given.name)
    if (best := choice.best) is None:
        is_office = any(inner in ("[Content_Types].xml", "mimetype") for inner, _, _ in entries)
        raise InputError(choice.why_none + SPREADSHEET * is_office, given.name)
    if warning := choice.left_out(given.name):
        yield given.failing(warning)
    for inner, rank, entry in sorted(entries, key=lambda listed: listed[0]):
        if rank != best:
            continue
        name = member_name(given.name, inner)
        if reason := _refusal(entry):
            yield Input(InputError(reason, name), name, inner, 0)
        else:
            member = Stream(_unzip(archive, entry, name), has_checksum=True)
            yield Input(member, name, inner, entry.compress_size)


def zip_folders(source: Source) -> list[str]:
    """Their paths, which end in a slash. `read_zip` must have accepted the file."""
    paths = map(_path_of, zipfile.ZipFile(Window(source, 0, source.size)).infolist())
    return [path for path in paths if path.endswith("/")]


def _path_of(entry: zipfile.ZipInfo) -> str:
    path = entry.filename
    if not entry.flag_bits & 0x800:  # macOS and Info-ZIP write UTF-8 without saying so
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return path.replace("\\", "/")  # as some Windows tools write them


def _refusal(entry: zipfile.ZipInfo) -> str | None:
    if stat.S_ISLNK(entry.external_attr >> 16):
        return LINK
    if entry.flag_bits & 1:
        return "expected a file, found one that is encrypted"
    if method := OTHER_METHODS.get(entry.compress_type):
        return f"expected a file, found one packed with {method}, which cannot be read: unzip it"
    return None


def _check_ends(archive: zipfile.ZipFile, source: Source, name: str) -> None:
    """zipfile reads the last zip in a file, and passes over whatever lies around it."""
    if min((entry.header_offset for entry in archive.infolist()), default=0) > 0:
        reason = "expected one zip file, found several joined together: name them separately"
        raise InputError(reason, name)
    size = min(source.size, 1 << 17)
    ending = source.read_at(source.size - size, size).rpartition(b"PK\5\6")[2]
    if ending[18 + len(archive.comment) :].strip(b"\0"):
        raise InputError("other bytes follow a whole zip file", name)


class _ZipBytes(Window):
    """Refuses a list of members that is too long, before zipfile has it in memory."""

    def __init__(self, source: Source, name: str) -> None:
        super().__init__(source, 0, source.size)
        self.archive, self.is_listing = name, True

    def read_at(self, offset: int, size: int) -> bytes:
        if size > LARGEST_DIRECTORY:
            reason = "expected a list of members of at most 8 MiB, found a longer one"
            raise InputError(reason, self.archive)
        data = super().read_at(offset, size)
        if self.is_listing and data.startswith(DIRECTORY_ENTRY):
            _check_limits(self.archive, data.count(DIRECTORY_ENTRY))
        return data


def _check_listing(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, is_read: bool, name: str
) -> None:
    """The list of members has no checksum, and damage to it could hide an input."""
    if DIRECTORY_ENTRY in entry.extra + entry.comment:
        raise InputError("the zip file is damaged (one member's entry runs into the next)", name)
    if not is_read:
        with _damage("zip file", name), suppress(RuntimeError):  # an odd method, or encryption
            archive.open(entry).close()  # this compares the name with the member's own copy


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> Chunks:
    if kind := OWN_METHODS.get(entry.compress_type):
        packed = copy.copy(entry)
        packed.compress_type, packed.file_size = zipfile.ZIP_STORED, entry.compress_size
        del packed.CRC  # which is of the unpacked bytes
        chunks = decompress(_zip_chunks(archive, packed, name), kind, name, CHUNK)
    else:
        chunks = _zip_chunks(archive, entry, name)
    size, checksum, crc = 0, 0, deflater().crc32
    for chunk in filter(None, chunks):
        size, checksum = size + len(chunk), crc(chunk, checksum) if kind else entry.CRC
        if size > entry.file_size:
            break
        yield chunk
    if size != entry.file_size or (size and checksum != entry.CRC):
        raise InputError("the zip file is damaged (a member has the wrong size or checksum)", name)


def _zip_chunks(archive: Any, entry: zipfile.ZipInfo, name: str) -> Chunks:
    # For LZMA, only the size of what goes in bounds what comes out.
    size = 4096 if entry.compress_type == zipfile.ZIP_LZMA else CHUNK // 4
    with _damage("zip file", name), archive.open(entry) as file:
        yield from chunks_of(file, size)


def read_tar(given: Input, source: Source, choice: Choice, verifies: bool) -> Iterator[Input]:
    """In stored order. A member without a size must be read before the next is asked for."""
    for member in _tar_files(given, source):
        deque(member.verify() if verifies else (), maxlen=0)
        if choice.learn(member.inner or "") == 0:
            yield member
    if (best := choice.best) is None:
        raise InputError(choice.why_none, given.name)
    for member in _tar_files(given, source) if best else ():
        if choice.rank(member.inner or "") == best:
            yield member
    if warning := choice.left_out(given.name):
        yield given.failing(warning)


class _TarBytes:
    """What tarfile reads: the bytes in full, and no more of them than `limit` allows."""

    def __init__(self, file: Source | Stream, name: str) -> None:
        self.file, self.archive, self.limit, self.tell = file, name, inf, file.tell
        self.pax_size = 0  # of the records that are to be read next

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int) -> None:
        if offset < self.tell():
            raise tarfile.ReadError("a member has a negative size")
        if isinstance(self.file, Source):
            self.file.seek(offset)
        while self.tell() < offset and self.file.read(offset - self.tell()):
            pass

    def read(self, size: int) -> bytes:
        if (stop := self.tell() + size) > self.limit:
            reason = "expected at most 1 MiB of attributes for a member, found more"
            raise InputError(reason, self.archive)
        pieces = []
        while self.tell() < stop and (piece := self.file.read(stop - self.tell())):
            pieces.append(piece)
        data, size, self.pax_size = b"".join(pieces), self.pax_size, 0
        _check_pax(data[:size].rstrip(b"\0"))
        return data


def _check_pax(records: bytes) -> None:
    """These have no checksum, and tarfile skips a damaged one, which may hold the member's name."""
    at, start = 0, re.compile(rb"([1-9]\d{0,6}) (%s)=" % PAX_KEYS)
    while at < len(records):
        record = start.match(records, at)
        if not record or records[(at := at + int(record[1])) - 1 : at] != b"\n":
            raise tarfile.ReadError("a member's attributes cannot be read")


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

    def _proc_member(self, archive: Any) -> Any:
        """tarfile's hook for what follows a header."""
        archive.fileobj.pax_size = self.size if self.type == tarfile.XHDTYPE else 0
        return super()._proc_member(archive)  # type: ignore[misc]


def _tar_files(given: Input, source: Source) -> Iterator[Input]:
    is_sound = is_plain = is_tar(source.start(TAR_START))

    def unpacked(meter: Meter) -> Chunks:
        (stored := Window(source, 0, source.size)).meter = meter
        return unpack(chunks_of(stored, CHUNK), given.name, CHUNK)[1]

    def verify() -> Chunks:
        nonlocal is_sound
        yield from () if is_sound else unpacked(Meter())
        is_sound = True

    whole = Window(source, 0, source.size) if is_plain else Stream(unpacked(source.meter))
    file: Any = _TarBytes(whole, given.name)
    file.limit = LONGEST_HEADER
    with _damage("tar archive", given.name):
        archive: Any = tarfile.TarFile(fileobj=file, tarinfo=_Entry)
    for number in count(1):
        file.limit = archive.offset + LONGEST_HEADER
        with _damage("tar archive", given.name):
            entry = archive.next()
        file.limit = inf
        if entry is None:
            break
        archive.members.clear()  # or it would keep them all
        archive.pax_headers.clear()
        _check_limits(given.name, number, entry.name)
        inner, start, size = entry.name.removeprefix("./"), entry.offset_data, entry.size
        if entry.isdir() or is_hidden(inner):
            continue
        name = member_name(given.name, inner)
        if not entry.isreg():
            yield Input(InputError(LINK, name), name, inner, 0)
        elif is_plain and not entry.issparse() and start <= start + size <= source.size:
            yield Input(Window(source, start, start + size), name, inner, size)
        elif size <= CHUNK:
            data = b"".join(_untar(archive, entry, name))
            yield Input(Memory(data), name, inner, len(data), verify)
        else:
            yield Input(Stream(_untar(archive, entry, name), True), name, inner, UNKNOWN, verify)
    while rest := file.read(CHUNK):  # on to any checksum
        if rest.strip(b"\0"):
            raise InputError("other bytes follow a whole tar archive", given.name)


def _untar(archive: Any, entry: tarfile.TarInfo, name: str) -> Iterator[bytes]:
    with _damage("tar archive", name), archive.extractfile(entry) as file:
        while chunk := file.read(min(entry.size + 1, CHUNK)):
            yield chunk


def _check_limits(archive: str, members: int, name: str = "") -> None:
    if members > MOST_MEMBERS:
        raise InputError(f"expected at most {MOST_MEMBERS:,} members, found more", archive)
    if len(name) > LONGEST_NAME:
        found = quote(name.encode(errors="replace"))
        reason = f"expected member names of at most {LONGEST_NAME:,} characters, found {found}"
        raise InputError(reason, archive)


@contextmanager
def _damage(kind: str, name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MissingExtra, MemoryError, OSError):
        raise
    except NotImplementedError as error:
        raise InputError(f"the {kind} cannot be read ({error})", name) from None
    except Exception as error:  # both libraries let through whatever their parts raise
        cause = str(error) or "it ends early"
        raise InputError(f"the {kind} is damaged ({cause})", name) from None
