"""Lists the inputs of a run, with those in its folders, and notes their sizes and identities."""

from __future__ import annotations

import os
import stat
from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ..errors import InputError, MissingExtra, counted
from .inputs import DiskFile, FileObject, Input, NamedFile, Refused, regular_size
from .names import is_url, local_file, member_name

if TYPE_CHECKING:
    from .choosing import Choice

_NOT_REGULAR = -1  # in an array of sizes


class Listing:
    """Inputs, with each folder replaced by the files in it.

    new_choice: makes what chooses among a folder's files. With None, no folder is looked into.
    keeps_aliases: whether a link to another input of its folder is an input too.
    size: the stored bytes that are known of.
    is_sized: whether that is all of them, as it is not with a pipe or the URL of a file.
    """

    def __init__(
        self,
        inputs: Iterable[Input],
        new_choice: Callable[[], Choice] | None,
        keeps_aliases: bool = False,
    ) -> None:
        self._keeps_aliases = keeps_aliases
        self.size = 0
        self.is_sized = True
        self._entries: list[Input | _Folder] = []
        self._signs = array("q")  # the identity and the version of each regular file
        for file in inputs:
            if new_choice and isinstance(file, NamedFile) and os.path.isdir(file.path):
                self._add_folder(file, new_choice())
            elif new_choice and isinstance(file, NamedFile) and _is_remote_folder(file.path):
                self._add_remote_folder(file, new_choice())
            else:
                self._entries.append(self._measured(file))

    def __iter__(self) -> Iterator[Input]:
        for entry in self._entries:
            if isinstance(entry, _Folder):
                yield from entry
            else:
                yield entry

    def __len__(self) -> int:
        """How many inputs there are. An archive counts as one."""
        return sum(len(one.inners) if isinstance(one, _Folder) else 1 for one in self._entries)

    @property
    def label(self) -> str:
        """What a progress bar calls them all: the name of the only one, or how many they are."""
        return self._entries[0].name if len(self) == 1 else counted(len(self), "file")

    def holds(self, status: os.stat_result) -> bool:
        """Whether that file is among them. It goes by identity, so no link can hide it."""
        return _identity(status) in self._known

    def has_changed(self, path: str) -> bool:
        """Whether one of them is a regular file that is no longer as it was listed."""
        return os.path.isfile(path) and _version(os.stat(path)) not in self._known

    @cached_property
    def _known(self) -> set[int]:
        return set(self._signs)

    def _add_folder(self, folder: NamedFile, choice: Choice) -> None:
        """Adds the faults of the choice first, so that they are met before any deal is judged."""
        from .folders import choose_in_folder

        try:
            refusals, inners = choose_in_folder(folder, choice, self._keeps_aliases)
        except OSError as error:
            self._entries.append(Refused(error, folder.name))
            return
        prefix = os.path.join(folder.path, "")
        for refusal in refusals:
            self._note(prefix + (refusal.inner or ""))  # so that no output replaces it
        self._entries += refusals
        sizes = array("q", [self._note(prefix + inner) for inner in inners])
        self._entries.append(_Folder(prefix, folder.name, inners, sizes))

    def _add_remote_folder(self, folder: NamedFile, choice: Choice) -> None:
        from .remote_folders import choose_under_url

        try:
            refusals, files = choose_under_url(folder, choice)
        except (OSError, MissingExtra) as error:
            self._entries.append(Refused(error, folder.name))
            return
        for file in files:
            self._remember(local_file(file.path) or "")  # a chain of URLs may end on this machine
            self.size += file.size
        self._entries += [*refusals, *files]

    def _measured(self, file: Input) -> Input:
        """Counts an input that is no folder. Returns it, as a `DiskFile` if it proves to be one."""
        if isinstance(file, NamedFile):
            size = self._note(local_file(file.path) or "")
            if size > 0 and not is_url(file.path):  # a file in /proc claims to be empty
                return DiskFile(file.path, file.name, None, size)
            self.is_sized = False
        elif isinstance(file, FileObject):
            if regular_size(file.file):
                self._note(file.file.fileno())
            else:
                self.is_sized = False
        else:
            self.size += file.size
        return file

    def _note(self, file: str | int) -> int:
        """Counts and remembers a regular file, and returns its size."""
        size = self._remember(file)
        self.size += max(size, 0)
        return size

    def _remember(self, file: str | int) -> int:
        """Remembers a regular file's identity and version, and returns its size."""
        try:
            status = os.stat(file)
        except (OSError, ValueError):  # it is reported when its turn comes
            return 0
        if not stat.S_ISREG(status.st_mode):
            return _NOT_REGULAR
        self._signs.append(_identity(status))
        self._signs.append(_version(status))
        return status.st_size


class _Folder:
    """The inputs in one folder. There may be very many, so each is made only in its turn."""

    def __init__(self, prefix: str, name: str, inners: list[str], sizes: array[int]) -> None:
        self.prefix = prefix
        self.name = name
        self.inners = inners
        self.sizes = sizes

    def __iter__(self) -> Iterator[Input]:
        name_prefix = member_name(self.name, "")
        for inner, size in zip(self.inners, self.sizes, strict=True):
            name = name_prefix + inner
            if size == _NOT_REGULAR:  # such as a FIFO, which would wait for ever
                yield Refused(InputError("expected a regular file", name), name, inner)
            else:
                yield DiskFile(self.prefix + inner, name, inner, size)


def _is_remote_folder(path: str) -> bool:
    if not is_url(path):
        return False
    from .remote_folders import is_folder

    return is_folder(path)


def _identity(status: os.stat_result) -> int:
    """A number for which file this is."""
    return hash((status.st_dev, status.st_ino))


def _version(status: os.stat_result) -> int:
    """A number that changes when the file does."""
    return hash((status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns))
