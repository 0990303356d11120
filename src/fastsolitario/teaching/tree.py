"""Folders on disk and in zips, as one kind of tree. Links in them are never followed."""

from __future__ import annotations

import os
import re
import stat
from collections import defaultdict
from typing import NamedTuple, Protocol

from ..errors import InputError
from ..files.archives import LINK
from ..files.choosing import is_hidden
from ..files.inputs import Input, NamedFile, Refused
from ..files.sources import Source
from ..files.zips import ZipDirectory
from .phrases import Phrase
from .refusals import Ungradable, check_count

MOST_FILES = 10_000  # in one submission

_MADE_BY_TOOLS = re.compile(r"(^|/)(cmake-build-[^/]*|CMakeFiles|venv|site-packages|node_modules)/")

Members = dict[str, Input]  # files that are yet to be read, by their paths in a folder


class Children(NamedTuple):
    """What lies directly in a folder, by name. A link or a device counts as a file."""

    files: Members
    folders: dict[str, Folder]


class Folder(Protocol):
    """A folder on disk or in a zip. Its methods may raise `InputError` or `OSError`."""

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


class ZipFolder:
    """A whole zip, as `open_zip` gives it, or a folder in one."""

    def __init__(self) -> None:
        self.files: Members = {}  # at any depth
        self.folder_paths: list[str] = []  # as the zip lists them, which shows the empty ones

    def children(self) -> Children:
        files: Members = {}
        folders: defaultdict[str, ZipFolder] = defaultdict(ZipFolder)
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


def open_zip(source: Source, name: str) -> ZipFolder:
    """Returns what is shown of a zip. Raises `InputError` if it is damaged, or has no files."""
    directory = ZipDirectory(source, name)
    top = ZipFolder()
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
    """Returns a path from a zip, less any parts that could lead out of the folder it is put in."""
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


def is_zip(path: str) -> bool:
    return path.lower().endswith(".zip")


def is_shown(path: str) -> bool:
    """Whether a path is neither hidden nor in Python's cache."""
    return not is_hidden(path) and "__pycache__" not in path.split("/")


def is_own_work(path: str) -> bool:
    """Whether a path is shown, and lies in no folder that a tool makes, such as `venv`."""
    return is_shown(path) and not _MADE_BY_TOOLS.search(path)
