"""The kinds of thing that there are to read. None is opened until its turn comes."""

from __future__ import annotations

import io
import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING

from ..errors import InputError, MissingExtra, forget_frames
from ..system.pipes import is_terminal
from ..text.signatures import LONGEST_MARK, is_parquet
from .names import LOCAL, is_url, local_file, numbered, shown_name
from .sources import BinaryFile, Memory, Meter, Regular, Seekable, Source
from .streams import CHUNK, Contents, Stream, arrivals

if TYPE_CHECKING:
    from typing_extensions import TypeIs

Readable = str | bytes | os.PathLike[str] | os.PathLike[bytes] | BinaryFile
Readables = Readable | Sequence[Readable] | Iterator[Readable]


class Input:
    """Something that holds one text of deals, or an archive of them.

    name: what outputs and messages call it. It never holds the secrets of a URL.
    inner: its path within the folder or the archive that it comes from, if any.
    """

    path: str | None = None  # or URL, by which another process could open it
    size = 0  # its stored bytes, as far as they are known
    is_in_memory = False
    # Whether only the calling thread may read it, and only once all before it are delivered.
    needs_caller = False

    def __init__(self, name: str, inner: str | None = None) -> None:
        self.name = name
        self.inner = inner

    @staticmethod
    def of(readable: Readable, name: str | None = None) -> Input:
        """Returns the input for what a user gives: a path, a URL or a binary file object."""
        if isinstance(readable, str | bytes | os.PathLike):
            path = os.fsdecode(readable)
            name = name or shown_name(path)
            if path.startswith(LOCAL) and "::" not in path:
                return NamedFile(local_file(path) or "", name)
            return NamedFile(path, name)
        if not hasattr(readable, "read"):
            found = type(readable).__name__
            raise TypeError(f"expected a path or a binary file object, or a list, found {found}")
        if name is None:
            own_name = getattr(readable, "name", None)
            name = shown_name(own_name) if isinstance(own_name, str) else "<stream>"
        if isinstance(readable, Source):
            return OpenSource(readable, name)
        return FileObject(readable, name)

    @property
    def is_member(self) -> bool:
        """Whether it lies in an archive."""
        return self.inner is not None and self.path is None

    def open(self, meter: Meter) -> AbstractContextManager[Contents]:
        """Returns its stored bytes, which the meter counts as they are read."""
        raise NotImplementedError

    def verify(self) -> Iterator[object]:
        """Reads any compressed archive that it lies in, in steps, and raises for damage."""
        return iter(())

    def __reduce__(self) -> tuple[type[Input], tuple[object, ...]]:
        """What is open in this process cannot travel, so only the names do."""
        return Input, (self.name, self.inner)


class NamedFile(Input):
    """A path or a URL of which nothing is known. It may be a pipe, so opening it may wait."""

    path: str
    needs_caller = True

    def __init__(self, path: str, name: str, inner: str | None = None) -> None:
        super().__init__(name, inner)
        self.path = path

    def open(self, meter: Meter) -> AbstractContextManager[Contents]:
        return _open_path(self.path, self.name, meter)

    def __reduce__(self) -> tuple[type[Input], tuple[object, ...]]:
        return NamedFile, (self.path, self.name, self.inner)


class ListedFile(Input):
    """A path or a URL that led to a file of `size` bytes when it was listed."""

    path: str

    def __init__(self, path: str, name: str, inner: str | None, size: int) -> None:
        super().__init__(name, inner)
        self.path = path
        self.size = size

    def open(self, meter: Meter) -> AbstractContextManager[Contents]:
        return _open_path(self.path, self.name, meter)

    def __reduce__(self) -> tuple[type[Input], tuple[object, ...]]:
        return type(self), (self.path, self.name, self.inner, self.size)


class DiskFile(ListedFile):
    """One that is a regular file on this machine."""


class FileObject(Input):
    """A binary file that the user opened. It is read from where it stands, and left open."""

    needs_caller = True

    def __init__(self, file: BinaryFile, name: str) -> None:
        super().__init__(name)
        self.file = file

    def open(self, meter: Meter) -> AbstractContextManager[Contents]:
        return _contents_of(self.file, self.name, meter)


class OpenSource(Input):
    """Bytes that are already at hand: a text in memory, or a member of a plain tar."""

    def __init__(self, source: Source, name: str, inner: str | None = None) -> None:
        super().__init__(name, inner)
        self.source = source
        self.size = source.size
        self.is_in_memory = isinstance(source, Memory)

    def open(self, meter: Meter) -> AbstractContextManager[Contents]:
        return nullcontext(self.source)


class Refused(Input):
    """An input that is known to be unreadable. Opening it raises the error, and so in its turn."""

    def __init__(
        self, error: InputError | OSError | MissingExtra, name: str, inner: str | None = None
    ) -> None:
        super().__init__(name, inner)
        forget_frames(error)
        self.error = error

    def open(self, meter: Meter) -> AbstractContextManager[Contents]:
        raise self.error

    def __reduce__(self) -> tuple[type[Input], tuple[object, ...]]:
        return Refused, (self.error, self.name, self.inner)


class Passing:
    """Stands among an archive's inputs while much is passed over, as a chance to stop."""


def inputs_of(readables: Readables) -> list[Input]:
    """Returns the inputs for what a user gives: one thing to read, or several."""
    if _is_one(readables):
        return [Input.of(readables)]
    return named_apart(map(Input.of, readables))


def named_apart(inputs: Iterable[Input]) -> list[Input]:
    """Returns the inputs, with a number after each URL that is shown like another before it."""
    files = list(inputs)
    urls: dict[str, dict[str, int]] = {}  # for each name, the number of each URL that has it
    for file in files:
        if file.path and is_url(file.path):
            numbers = urls.setdefault(file.name, {})
            number = numbers.setdefault(file.path, len(numbers) + 1)
            if number > 1:
                file.name = numbered(file.name, number)
    return files


def _is_one(readables: Readables) -> TypeIs[Readable]:
    """A file object is an iterator too. What is neither one nor several, `Input.of` refuses."""
    return hasattr(readables, "read") or not isinstance(readables, list | tuple | Iterator)


def regular_size(file: BinaryFile) -> int:
    """Returns the size of the regular file that this object reads, or 0 for anything else."""
    # Wrappers such as gzip.GzipFile have a descriptor too, but it holds other bytes.
    raw = file.raw if type(file) is io.BufferedReader else file
    if type(raw) is not io.FileIO:
        return 0
    status = os.fstat(raw.fileno())
    return status.st_size if stat.S_ISREG(status.st_mode) else 0


@contextmanager
def _open_path(path: str, name: str, meter: Meter) -> Iterator[Contents]:
    if is_url(path):
        with _open_url(path, name, meter) as contents:
            yield contents
    else:
        with open(path, "rb", buffering=0) as file, _contents_of(file, name, meter) as contents:
            yield contents


@contextmanager
def _open_url(url: str, name: str, meter: Meter) -> Iterator[Contents]:
    """Text is downloaded in order, and Parquet by offset. Its usual name saves a first look."""
    from .remote import RemoteFile

    if not name.lower().endswith(".parquet"):
        with closing(RemoteFile(url, name)) as remote:
            stream = Stream(arrivals(remote, CHUNK, meter))
            if not is_parquet(stream.start(LONGEST_MARK)):
                yield stream
                return
    from .ranges import open_by_offset

    with open_by_offset(url, name, meter) as source:
        yield source


@contextmanager
def _contents_of(file: BinaryFile, name: str, meter: Meter) -> Iterator[Contents]:
    if size := regular_size(file):
        yield Regular(file, name, file.tell(), size, meter)
        file.seek(0, os.SEEK_END)  # where reading it in order would have left it
        return
    stream = Stream(arrivals(file, CHUNK, meter), is_terminal=is_terminal(file))
    origin = None if stream.is_terminal else _position_in(file)
    if origin is not None and is_parquet(stream.start(LONGEST_MARK)):  # it is read by offset
        file.seek(0, os.SEEK_END)
        yield Seekable(file, name, origin, file.tell(), meter)
    else:
        yield stream


def _position_in(file: BinaryFile) -> int | None:
    """Returns where a file object stands, or None if it cannot seek."""
    with suppress(AttributeError, OSError):  # a member of a streamed tar raises the first
        if isinstance(file, io.IOBase) and file.seekable():
            return file.tell()
    return None
