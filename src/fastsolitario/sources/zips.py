"""The inputs in a zip file, sorted by path."""

import copy
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..errors import InputError, MissingExtra
from .compression import decompress
from .files import Refused, Source
from .folders import choose, is_hidden, is_input, no_inputs
from .members import LINK, PIECE, Member, Members, check_limits
from .paths import member_name
from .signatures import SPREADSHEET

LARGEST_DIRECTORY = 1 << 23  # bytes: zipfile holds the whole list of members in memory
DIRECTORY_ENTRY = b"PK\1\2"
# zipfile would inflate these without a bound, or not at all.
OWN_METHODS = {zipfile.ZIP_BZIP2: "bzip2", 93: "zstd"}


class _File:
    """A source as the file object that zipfile needs."""

    def __init__(self, source: Source) -> None:
        self.source, self.at, self.is_listing = source, 0, True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.at

    def seek(self, offset: int, whence: int = 0) -> int:
        self.at = max(offset + (0, self.at, self.source.size)[whence], 0)
        return self.at

    def read(self, size: int = -1) -> bytes:
        left = max(self.source.size - self.at, 0)
        size = left if size < 0 else min(size, left)
        if size > LARGEST_DIRECTORY:
            reason = "expected a list of members of at most 8 MiB, found a longer one"
            raise InputError(reason, self.source.name)
        pieces = range(self.at, self.at + size, PIECE)
        self.at += size
        data = b"".join(bytes(self.source.read_at(at, min(PIECE, self.at - at))) for at in pieces)
        if self.is_listing and data.startswith(DIRECTORY_ENTRY):
            check_limits(self.source.name, data.count(DIRECTORY_ENTRY))
        return data


def read_zip(source: Source) -> Members:
    with _damage(source.name):
        archive = zipfile.ZipFile(file := _File(source))
    file.is_listing = False
    entries = []
    for number, entry in enumerate(archive.infolist(), 1):
        check_limits(source.name, number, entry.filename)
        inner = entry.filename.replace("\\", "/")  # as some Windows tools write them
        if not inner.endswith("/") and not is_hidden(inner):
            entries.append((inner, entry))
        _check_listing(archive, entry, source.name)
    if not (chosen := set(choose(inner for inner, _ in entries))):
        is_office = any(inner in ("[Content_Types].xml", "mimetype") for inner, _ in entries)
        raise InputError(no_inputs(len(entries)) + SPREADSHEET * is_office, source.name)
    for inner, entry in sorted(entries, key=lambda pair: pair[0]):
        if inner in chosen:
            name = member_name(source.name, inner)
            if stat.S_ISLNK(entry.external_attr >> 16):
                yield inner, Refused(name, LINK)
            elif entry.flag_bits & 1:
                yield inner, Refused(name, "expected a file, found one that is encrypted")
            else:
                yield inner, Member(name, entry.file_size, _read(archive, entry, name))


def _check_listing(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> None:
    """The list of members has no checksum, and damage to it could hide an input."""
    with _damage(name):
        if DIRECTORY_ENTRY in entry.extra + entry.comment:
            raise zipfile.BadZipFile("one member's entry runs into the next")
        if not is_input(entry.filename) or is_hidden(entry.filename):
            with suppress(NotImplementedError, RuntimeError):  # an odd method, or encryption
                archive.open(entry).close()  # this compares the name with the member's own copy


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> Iterator[bytes]:
    if kind := OWN_METHODS.get(entry.compress_type):
        packed = copy.copy(entry)
        packed.compress_type, packed.file_size = zipfile.ZIP_STORED, entry.compress_size
        del packed.CRC  # which is of the unpacked bytes
        chunks = decompress(_chunks(archive, packed, name), kind, name, PIECE)
    else:
        chunks = _chunks(archive, entry, name)
    size = checksum = 0
    for chunk in chunks:
        size, checksum = size + len(chunk), zlib.crc32(chunk, checksum) if kind else entry.CRC
        if size > entry.file_size:
            break
        yield chunk
    if size != entry.file_size or (size and checksum != entry.CRC):
        raise InputError("the zip file is damaged (a member has the wrong size or checksum)", name)


def _chunks(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> Iterator[bytes]:
    # For LZMA, only the size of what goes in bounds what comes out.
    size = 4096 if entry.compress_type == zipfile.ZIP_LZMA else PIECE
    with _damage(name), archive.open(entry) as file:
        while chunk := file.read(size):
            yield chunk


@contextmanager
def _damage(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MissingExtra, MemoryError, OSError):
        raise
    except NotImplementedError as error:
        raise InputError(f"the zip file cannot be read ({error})", name) from None
    except Exception as error:  # zipfile lets through whatever its parts raise
        raise InputError(
            f"the zip file is damaged ({str(error) or 'it ends early'})", name
        ) from None
