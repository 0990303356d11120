"""Folders on disk and in archives, as one kind of tree. Links in them are never followed."""

from __future__ import annotations

import os
import re
import stat
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple, Protocol

from ..errors import InputError
from ..files.archives import LINK
from ..files.choosing import Choice, is_hidden
from ..files.inputs import Input, NamedFile, OpenSource, Refused
from ..files.sources import Memory, Meter, Source
from ..files.tars import read_tar
from ..files.zips import ZipDirectory
from ..text.signatures import TAR_START, format_of
from .phrases import Phrase
from .refusals import Ungradable, check_count

MOST_FILES = 10_000  # in one submission
MOST_UNPACKED = 5 * MOST_FILES  # files of its archives, with those that tools made

_ARCHIVE = re.compile(r"\.(zip|tar(\.(gz|bz2|xz|zst))?|tgz|tbz2?|txz|tzst)$", re.IGNORECASE)
_MADE_BY_TOOLS = re.compile(r"(^|/)(cmake-build-[^/]*|CMakeFiles|venv|site-packages|node_modules)/")

Members = dict[str, Input]  # files that are yet to be read, by their paths in a folder


class Children(NamedTuple):
    """What lies directly in a folder, by name. A link or a device counts as a file."""

    files: Members
    folders: dict[str, Folder]

    def only(self, is_wanted: Callable[[str], bool]) -> Children:
        """Returns those whose names are wanted."""
        return Children(
            {name: file for name, file in self.files.items() if is_wanted(name)},
            {name: folder for name, folder in self.folders.items() if is_wanted(name)},
        )


class Folder(Protocol):
    """A folder on disk or in an archive. Its methods may raise `InputError` or `OSError`."""

    def children(self) -> Children:
        """Returns what lies directly in the folder."""

    def all_files(self) -> Members:
        """Returns the files at any depth. It may leave out those that are not `is_own_work`."""


class DiskFolder:
    """A folder on disk, which is listed only when it is asked."""

    def __init__(self, path: str) -> None:
        self.path = path

    def children(self) -> Children:
        children = Children({}, {})
        for name in os.listdir(self.path):
            path = os.path.join(self.path, name)
            if os.path.isdir(path) and not os.path.islink(path):
                children.folders[name] = DiskFolder(path)
            else:
                children.files[name] = disk_file(path)
        return children

    def all_files(self) -> Members:
        members: Members = {}
        waiting: list[tuple[str, Folder]] = [("", self)]  # each with the start of its files' paths
        while waiting:
            prefix, folder = waiting.pop()
            children = folder.children()
            for name, file in children.files.items():
                members[prefix + name] = file
            for name, subfolder in children.folders.items():
                if is_own_work(f"{name}/"):
                    waiting.append((f"{prefix}{name}/", subfolder))
            check_count(len(members), MOST_FILES, Phrase("files"))
        return members


class PackedFolder:
    """A whole archive, as `open_archive` gives it, or a folder in one."""

    def __init__(self) -> None:
        self.files: Members = {}  # at any depth
        self.folder_paths: list[str] = []  # as the zip lists them, which shows the empty ones

    def children(self) -> Children:
        files: Members = {}
        folders: defaultdict[str, PackedFolder] = defaultdict(PackedFolder)
        for path, file in self.files.items():
            name, _, rest = path.partition("/")
            if rest:
                folders[name].files[rest] = file
            else:
                files[name] = file
        for path in self.folder_paths:
            name, _, rest = path.partition("/")
            folder = folders[name]
            if rest:
                folder.folder_paths.append(rest)
        return Children(files, dict(folders))

    def all_files(self) -> Members:
        return self.files


class _Unpacked(Input):
    """A file of a tar, in memory. It may be read any number of times."""

    def __init__(self, data: bytes, name: str) -> None:
        super().__init__(name)
        self._data = data

    def open(self, meter: Meter) -> AbstractContextManager[Source]:
        return nullcontext(Memory(self._data))


def open_archive(source: Source, name: str, read: Callable[[Input], bytes]) -> PackedFolder:
    """Returns what is shown of a zip or a tar. Raises `InputError` if it is damaged or empty.

    read: returns a file's contents. A tar can only be read in order, so its files are read at once.
    """
    if name.lower().endswith(".zip") or format_of(source.start(TAR_START)) == "zip":
        return _open_zip(source, name)
    top = PackedFolder()
    every_file = Choice(["*"], are_tables=False, holds_deals=lambda _: False)
    members = read_tar(OpenSource(source, name), source, every_file, checks_first=False)
    for count, member in enumerate(members, 1):
        check_count(count, MOST_UNPACKED, Phrase("files"))
        if isinstance(member, Input) and is_own_work(member.inner or ""):
            path = _confined(member.inner or "") or "_"
            if isinstance(member, Refused):
                top.files[path] = member
            else:
                top.files[path] = _Unpacked(read(member), member.name)
    return top


def _open_zip(source: Source, name: str) -> PackedFolder:
    directory = ZipDirectory(source, name)
    top = PackedFolder()
    files = []
    for index, path in enumerate(directory.paths):
        if path.endswith("/") or is_hidden(path):
            directory.check(index)
        else:
            files.append((path, index))
        if path.endswith("/") and is_shown(path) and _confined(path):
            top.folder_paths.append(_confined(path))
    if not files:
        raise Ungradable(Phrase("The zip holds no files."))

    for number, (stored_path, index) in enumerate(sorted(files), 1):
        path = _confined(stored_path) or "_"
        if path in top.files:  # a zip may hold a name twice
            stem, suffix = os.path.splitext(path)
            path = f"{stem} ({number}){suffix}"
        if is_shown(path):
            top.files[path] = directory.member(index)
    return top


def _confined(path: str) -> str:
    """Returns a path from an archive, less any parts that could lead out of its folder."""
    return "/".join(part for part in path.split("/") if part not in ("", ".", ".."))


def disk_file(path: str) -> Input:
    """Returns the input for a path, which refuses to be read unless it is a regular file."""
    if stat.S_ISREG(os.lstat(path).st_mode):
        return NamedFile(path, path)
    return Refused(InputError(LINK), path)


def is_link(file: Input) -> bool:
    """Whether a file of a tree is really a link or a device."""
    if isinstance(file, Refused) and isinstance(file.error, InputError):
        return file.error.reason == LINK
    return False


def is_archive(path: str) -> bool:
    """Whether a path is named as a zip or a tar."""
    return bool(_ARCHIVE.search(path))


def is_shown(path: str) -> bool:
    """Whether a path is neither hidden nor in Python's cache."""
    return not is_hidden(path) and "__pycache__" not in path.split("/")


def is_own_work(path: str) -> bool:
    """Whether a path is shown, and lies in no folder that a tool makes, such as `venv`."""
    return is_shown(path) and not _MADE_BY_TOOLS.search(path)
