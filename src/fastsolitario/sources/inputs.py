"""Something to read, by name. It is opened only when its turn comes."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager

from ..hints import Readable
from .files import Source, wrap
from .paths import LOCAL, is_url, local_file, member_name
from .signatures import COMPRESSIONS, TAR_START, format_of, is_tar


class Input:
    """A path, a URL, a binary file object or a source.

    name: what messages call it.
    column: the one that holds the deals, if it is a table.
    inner: its path within the folder or archive that it comes from, if any.
    """

    def __init__(
        self,
        given: Readable | Source,
        name: str | None = None,
        column: str | None = None,
        inner: str | None = None,
    ) -> None:
        self.given, self.column, self.inner = given, column, inner
        self.path = os.fsdecode(given) if isinstance(given, str | bytes | os.PathLike) else None
        if self.path is None and not (isinstance(given, Source) or hasattr(given, "read")):
            kind = type(given).__name__
            raise TypeError(f"expected a path or a binary file object, found {kind}")
        own_name = getattr(given, "name", None) if self.path is None else self.path
        self.name = name or (own_name if isinstance(own_name, str) else "<stream>")
        if self.path and self.path.startswith(LOCAL) and "::" not in self.path:
            self.path = local_file(self.path)

    @contextmanager
    def open(self) -> Iterator[Source]:
        """A file object that was given is left open."""
        if (path := self.path) is None:
            yield self.given if isinstance(self.given, Source) else wrap(self.given, self.name)
        elif is_url(path):
            from .urls import RemoteFile

            with closing(RemoteFile(path)) as remote:
                yield wrap(remote, self.name)
        else:
            with open(path, "rb", buffering=0) as file:
                yield wrap(file, self.name)

    def is_folder(self) -> bool:
        return self.path is not None and os.path.isdir(self.path)

    def members(self) -> Generator[Input, None, None]:
        """The inputs that this stands for. Each must be read before the next is asked for."""
        if self.path is not None and self.is_folder():
            from .folders import list_folder

            for inner, file in list_folder(self.path, self.name):
                yield self._member(file, inner)
            return
        with self.open() as source:
            start = bytes(source.read_at(0, min(source.size, TAR_START))) if source.size else b""
            found = None
            if format_of(start) in ("zip", *COMPRESSIONS) or is_tar(start):
                from .archives import open_archive

                found = open_archive(source, start)
            if found is None:
                yield Input(source, self.name, self.column)
                return
            for inner, member in found:
                yield self._member(member, inner)

    def _member(self, given: str | Source, inner: str) -> Input:
        return Input(given, member_name(self.name, inner), self.column, inner)
