"""Opens a URL so that it can be read by offset, as Parquet must be."""

import errno
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from shutil import copyfileobj
from tempfile import TemporaryFile

from .remote import RemoteFile
from .sources import CHANGED, Meter, Seekable, Source

AHEAD = 1 << 16  # bytes; more would be wasted, since columns lie apart and are read in turn


@contextmanager
def open_by_offset(url: str, name: str, meter: Meter) -> Iterator[Source]:
    """Gives the URL's bytes: by ranges if its server has them, or else from a temporary copy."""
    with closing(RemoteFile(url, name, in_order=False, ahead=AHEAD)) as remote:
        source = None
        with suppress(OSError):  # any other cause shows again in the download
            source = _Ranges(remote, name, meter)
        if source:
            yield source
            return
    with closing(RemoteFile(url, name)) as remote, TemporaryFile() as copy:
        copyfileobj(remote, copy)
        yield Seekable(copy, name, 0, copy.tell(), meter)


class _Ranges(Seekable):
    """A remote file. Raises `OSError` unless its server gives its size, and any part of it."""

    def __init__(self, remote: RemoteFile, name: str, meter: Meter) -> None:
        super().__init__(remote, name, 0, remote.seek(0, os.SEEK_END), meter)
        self._remote = remote
        self._when_opened = remote.stamp()
        self.end(1)

    def check(self) -> None:
        if self._remote.stamp() != self._when_opened:
            raise OSError(errno.EIO, CHANGED, self._name)
