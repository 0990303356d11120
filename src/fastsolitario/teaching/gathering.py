"""Reads the files that one submission needs, within limits of size and count.

A submission is either a *project*, which is a folder or an archive of its own, or a *lone* file,
whose neighbours may be other students' work. Sources in UTF-16 are converted.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import PurePosixPath

from ..files.inputs import Input, Refused
from ..files.sources import Memory, Meter
from ..files.streams import CHUNK, chunks_of
from ..text.signatures import UTF16_MARKS
from .includes import (
    Files,
    check_source_count,
    lower_name,
    with_included_spellings,
    with_includes,
)
from .languages import language_of
from .languages.interface import text_of
from .languages.native import CPP, C
from .phrases import Phrase
from .refusals import NoProgram, check_count, too_much
from .tree import MOST_FILES, MOST_UNPACKED, Members, is_archive, is_link, is_own_work, open_archive

MOST_BYTES = 64 << 20  # that are read of one submission
DEEPEST_ARCHIVE = 3

_EXECUTABLE_MARKS = (b"#!", b"\x7fELF", b"\xcf\xfa")  # of a script, and on Linux and on macOS
_HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tpp", ".tcc")
_PROSE_SUFFIXES = ("", ".txt", ".md")
_DATA_SUFFIXES = (".log", ".csv", ".tsv", ".json", ".in", ".ans", ".out")
_TEACHERS_NOTES = ("readme", "leeme", "léeme", "notes", "notas", "statement", "enunciado")
_EXECUTABLE_SUFFIXES = ("", ".out", ".sh")


def gather_project(members: Members) -> Files:
    """Returns a project's sources and the files that they include, or else its one executable.

    If it has no source outside its archives, those are opened. Raises `InputError` or `OSError`.
    """
    allowance = Allowance()
    members = _unpack_to_sources(members, allowance)
    paths = [path for path in members if language_of(path)]
    if not paths:
        return _only_executable(members, allowance)
    check_source_count(len(paths))
    sources = {path: _as_utf8(allowance.read(members[path])) for path in paths}
    files = with_includes(sources, _Project(members, allowance))
    return dict(sorted(with_included_spellings(files).items()))


def gather_lone(
    name: str,
    file: Input,
    find_neighbour: Callable[[str], Input | None],
    read: Callable[[Input], bytes],
) -> Files:
    """Returns a lone source and the files that it includes, or else a lone executable.

    Raises `InputError` or `OSError`.

    find_neighbour: returns the file at a path from the lone one's folder, if there is one.
    read: `read_whole`, or a version of it that remembers what it has read.
    """
    if language_of(name):
        return with_includes({name: _as_utf8(read(file))}, _Neighbours(find_neighbour, read))
    if _may_be_executable(name, file):
        data = read(file)
        if data.startswith(_EXECUTABLE_MARKS):
            return {name: data}
    raise _no_program([name])


def read_whole(file: Input, most: int = MOST_BYTES) -> bytes:
    """Returns a file's contents. Raises `InputError` if it has more than `most` bytes."""
    data = bytearray()
    with file.open(Meter()) as contents:
        for chunk in chunks_of(contents, CHUNK):
            data += chunk or b""
            if len(data) > most:
                raise too_much(MOST_BYTES >> 20, Phrase("MiB"))
    return bytes(data)


class Allowance:
    """Reads the files of one project, up to `MOST_BYTES` between them."""

    def __init__(self) -> None:
        self._bytes_left = MOST_BYTES

    def read(self, file: Input) -> bytes:
        data = read_whole(file, self._bytes_left)
        self._bytes_left -= len(data)
        return data


class _Project:
    """The surroundings of a project's sources: any of its files, in any folder or letter case."""

    def __init__(self, members: Members, allowance: Allowance) -> None:
        self._members = members
        self._allowance = allowance
        self._paths_by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in members:
            self._paths_by_name[lower_name(path)].append(path)

    def places(self, includer: str, name: str) -> list[str]:
        return self._paths_by_name.get(lower_name(name), [])

    def header(self, path: str) -> bytes:
        return _as_utf8(self._allowance.read(self._members[path]))


class _Neighbours:
    """The surroundings of a lone source: the C and C++ files beside it or under `include/`.

    It may not include another program, which is probably another student's. Nor may it include a
    file of any other kind, which may be private, since the compiler would quote it in the report.
    """

    def __init__(self, find: Callable[[str], Input | None], read: Callable[[Input], bytes]) -> None:
        self._find = find
        self._read = read

    def places(self, includer: str, name: str) -> list[str]:
        folders = PurePosixPath(includer).parent, PurePosixPath("include")
        return [os.path.normpath(folder / name) for folder in folders]

    def header(self, path: str) -> bytes | None:
        leads_outside = path.startswith(("/", ".."))
        is_code = language_of(path) in (C, CPP) or path.lower().endswith(_HEADER_SUFFIXES)
        if leads_outside or not is_code:
            return None
        file = self._find(path)
        if file is None:
            return None
        data = _as_utf8(self._read(file))
        has_main = CPP.main.search(CPP.code(text_of(data)))
        if has_main or data.startswith(_EXECUTABLE_MARKS):
            return None
        return data


def _unpack_to_sources(members: Members, allowance: Allowance) -> Members:
    """Returns a project's own files, with its archives opened in turn until a source shows."""
    members = _own_files(members)
    depth = 0
    while any(map(is_archive, members)) and not any(map(language_of, members)):
        depth += 1
        check_count(depth, DEEPEST_ARCHIVE, Phrase("levels of archives"))
        members = _own_files(_unpack_once(members, allowance))
    return members


def _unpack_once(members: Members, allowance: Allowance) -> Members:
    """Returns the files, with each archive replaced by a folder of the same name."""
    unpacked = {path: file for path, file in members.items() if not is_archive(path)}
    for path, file in members.items():
        if is_archive(path):
            folder = open_archive(Memory(allowance.read(file)), file.name, allowance.read)
            for inner, member in folder.all_files().items():
                unpacked[f"{path}/{inner}"] = member
            check_count(len(unpacked), MOST_UNPACKED, Phrase("files"))
    return unpacked


def _own_files(members: Members) -> Members:
    """Returns the files, less links and whatever is hidden or was made by a tool."""
    own = {path: file for path, file in members.items() if is_own_work(path) and not is_link(file)}
    check_count(len(own), MOST_FILES, Phrase("files"))
    return own


def _only_executable(members: Members, allowance: Allowance) -> Files:
    """Returns the one executable among the files. Raises `NoProgram` for none, or several."""
    executables = {}
    for path, file in members.items():
        if _may_be_executable(path, file):
            data = allowance.read(file)
            if data.startswith(_EXECUTABLE_MARKS):
                executables[path] = data
    if len(executables) != 1:
        raise _no_program(members)
    return executables


def _no_program(paths: Collection[str]) -> NoProgram:
    """Returns the error for a submission that has only these files."""
    return NoProgram(paths, next(filter(_is_disguised_source, sorted(paths)), None))


def _is_disguised_source(path: str) -> bool:
    """Whether a file is named like main.cpp.txt."""
    return path.lower().endswith(".txt") and bool(language_of(PurePosixPath(path).stem))


def is_note(path: str) -> bool:
    """Whether a file has the suffix of prose or of data."""
    suffix = PurePosixPath(path).suffix.lower()
    return suffix in _PROSE_SUFFIXES + _DATA_SUFFIXES and not _is_disguised_source(path)


def may_be_work(path: str) -> bool:
    """Whether a loose file that is no program may still be a student's, as luis.txt may."""
    name = PurePosixPath(path.lower())
    if name.suffix in _PROSE_SUFFIXES:
        return name.stem not in _TEACHERS_NOTES
    return name.suffix not in _DATA_SUFFIXES


def _may_be_executable(path: str, file: Input) -> bool:
    """Whether a file is worth reading to see if it is an executable.

    So is one that cannot be read, because the error then tells why.
    """
    if isinstance(file, Refused):
        return True
    if file.path is None:  # it is in an archive, which may have lost the permission
        return PurePosixPath(path).suffix in _EXECUTABLE_SUFFIXES
    return os.access(file.path, os.X_OK) or not os.path.exists(file.path)


def _as_utf8(source: bytes) -> bytes:
    """Converts a source from UTF-16, which Visual Studio may save but no other compiler reads."""
    if source.startswith(UTF16_MARKS):
        return source.decode("utf-16", "replace").encode()
    return source
