"""What there is to read: the files that are named, and those in folders."""

from __future__ import annotations

import errno
import os
import stat
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from ..aliases import Readable
from ..errors import InputError, counted
from ..system.pipes import is_terminal
from .names import LOCAL, is_url, local_file, member_name
from .signatures import SUFFIXES
from .sources import File, Meter, Regular, Source, Stream, arrivals, regular_size

CHUNK = 1 << 20  # the most that is taken from a stream at a time
UNKNOWN = -1  # as a size

_INPUT_ENDINGS = tuple(f".in{suffix}" for suffix in ("", *SUFFIXES))


class Input:
    """Something to read, which is opened only when its turn comes.

    given: a path or a URL, a binary file object, or the error that opening it is to raise.
    name: what messages call it.
    inner: its path within the folder or archive that it comes from, if any.
    size: its stored bytes, if any thread may read it at any time.
    verify: reads the compressed archive that it comes from, and raises if that is damaged.
    """

    __slots__ = ("given", "inner", "name", "size", "verify")

    def __init__(
        self,
        given: Any,
        name: str,
        inner: str | None = None,
        size: int = UNKNOWN,
        verify: Callable[[], Iterable[object]] = tuple,
    ) -> None:
        self.given, self.name, self.inner, self.size, self.verify = given, name, inner, size, verify

    @staticmethod
    def of(given: Readable, name: str | None = None) -> Input:
        """For what a user gives."""
        if isinstance(given, str | bytes | os.PathLike):
            path = os.fsdecode(given)
            is_local = path.startswith(LOCAL) and "::" not in path
            return Input(local_file(path) if is_local else path, name or path)
        if not hasattr(given, "read"):
            raise TypeError(
                f"expected a path or a binary file object, found {type(given).__name__}"
            )
        own_name = getattr(given, "name", None)
        size = given.size if isinstance(given, Source) else UNKNOWN
        return Input(
            given, name or (own_name if isinstance(own_name, str) else "<stream>"), None, size
        )

    @property
    def path(self) -> str | None:
        return self.given if isinstance(self.given, str) else None

    def failing(self, error: Exception) -> Input:
        return Input(error, self.name, self.inner, 0)

    @contextmanager
    def open(self, meter: Meter) -> Iterator[File]:
        """A file object that was given is left open, and read from where it stands."""
        given = self.given
        if isinstance(given, str) and is_url(given):
            from .urls import RemoteFile

            with closing(RemoteFile(given)) as remote:
                yield Stream(arrivals(remote, CHUNK, meter))
        elif isinstance(given, str):
            with open(given, "rb", buffering=0) as file:
                yield self._wrap(file, 0, meter)
        elif isinstance(given, Exception):
            raise given
        elif isinstance(given, Source):
            yield given
        elif isinstance(given, Stream):
            with closing(given):
                yield given
        else:
            yield (wrapped := self._wrap(given, None, meter))
            if wrapped.size:
                given.seek(0, os.SEEK_END)

    def _wrap(self, file: Any, origin: int | None, meter: Meter) -> File:
        if not (size := regular_size(file)):
            return Stream(arrivals(file, CHUNK, meter), is_terminal=is_terminal(file))
        source = Regular(file, self.name, file.tell() if origin is None else origin, size)
        source.meter = meter
        return source

    def __reduce__(self) -> tuple[type[Input], tuple[object, ...]]:
        given = self.given if isinstance(self.given, str | Exception) else None
        return Input, (given, self.name, self.inner, self.size)


class Listing:
    """Inputs, with each folder replaced by its files. It keeps little of each until its turn."""

    def __init__(self, inputs: Iterable[Input], folders: bool = True) -> None:
        self._lists = [_list(given, folders) for given in inputs]
        self.size = sum(sum(size for size in sizes if size > 0) for _, _, sizes in self._lists)
        self.is_sized = all(given.size != UNKNOWN for given, _, _ in self._lists)

    @property
    def label(self) -> str:
        """What a progress bar calls them all."""
        files = sum(len(inners) or 1 for _, inners, _ in self._lists)
        return self._lists[0][0].name if files == 1 else counted(files, "file")

    def __iter__(self) -> Iterator[Input]:
        for given, inners, sizes in self._lists:
            if not inners:
                yield given
                continue
            folder, name = os.path.join(given.given, ""), member_name(given.name, "")
            for inner, size in zip(inners, sizes, strict=True):
                if size == UNKNOWN:  # such as a FIFO, which would wait for ever
                    error = InputError("expected a regular file", name + inner)
                    yield Input(error, name + inner, inner, 0)
                else:
                    yield Input(folder + inner, name + inner, inner, size)


def _list(given: Input, folders: bool) -> tuple[Input, list[str], Iterable[int]]:
    """The input, measured; the paths of those in it, if it is a folder; and all their sizes."""
    if (path := given.path) is None or not (folders and os.path.isdir(path)):
        size = given.size if path is None else _size(path, UNKNOWN) or UNKNOWN
        return Input(given.given, given.name, None, size), [], [size]
    try:
        files = sorted(_walk(path))
        if not (chosen := choose(files)):
            raise IsADirectoryError(errno.EISDIR, no_inputs(len(files)), given.name)
    except OSError as error:
        return given.failing(error), [], []
    folder = os.path.join(path, "")
    sizes = array("q", (_size(folder + inner, 0) for inner in chosen))
    return Input(path, given.name, None, 0), chosen, sizes


def _size(path: str, if_missing: int) -> int:
    with suppress(OSError, ValueError):  # it is reported when its turn comes
        status = os.stat(path)
        return status.st_size if stat.S_ISREG(status.st_mode) else UNKNOWN
    return if_missing


def _walk(top: str) -> Iterator[str]:
    """The paths of the files under it. Links are followed, except back to a folder above."""
    waiting: list[tuple[str, str, frozenset[str]]] = [(top, "", frozenset())]
    while waiting:
        folder, inner, above = waiting.pop()
        if (real := os.path.realpath(folder)) in above:
            continue
        with os.scandir(folder) as entries:
            for entry in entries:
                if (name := entry.name)[0] == "." or name == "__MACOSX":
                    continue
                if entry.is_dir():
                    waiting.append((entry.path, f"{inner}{name}/", above | {real}))
                else:
                    yield inner + name


def is_hidden(inner: str) -> bool:
    parts = [part for part in inner.split("/") if part not in (".", "..")]
    return any(part.startswith(".") or part == "__MACOSX" for part in parts)


def is_input(inner: str) -> bool:
    return inner.lower().endswith(_INPUT_ENDINGS)


def choose(paths: list[str]) -> list[str]:
    """The *.in files among these; or else the only one; or else none."""
    return list(filter(is_input, paths)) or (paths if len(paths) == 1 else [])


def no_inputs(others: int) -> str:
    return f"expected *.in files, or just one file, found {others or 'no'} other files"
