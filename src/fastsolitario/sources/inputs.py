"""Something to read, by name. It is opened only when its turn comes."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ..hints import Readable
from .files import Source, wrap
from .urls import RemoteFile, is_url


class Input:
    """A path, a URL, a binary file object or a source. `name` is what messages call it."""

    def __init__(self, given: Readable | Source, name: str | None = None) -> None:
        self.given = given
        self.path = os.fsdecode(given) if isinstance(given, str | bytes | os.PathLike) else None
        if self.path is None and not (isinstance(given, Source) or hasattr(given, "read")):
            kind = type(given).__name__
            raise TypeError(f"expected a path or a binary file object, found {kind}")
        own_name = getattr(given, "name", None) if self.path is None else self.path
        self.name = name or (own_name if isinstance(own_name, str) else "<stream>")

    @contextmanager
    def open(self) -> Iterator[Source]:
        """A file object that was given is left open."""
        if (path := self.path) is None:
            yield self.given if isinstance(self.given, Source) else wrap(self.given, self.name)
            return
        with closing(RemoteFile(path)) if is_url(path) else open(path, "rb", buffering=0) as file:
            yield wrap(file, self.name)
