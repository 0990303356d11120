"""Files at fsspec URLs, such as s3://bucket/deals.txt."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager

from ..aliases import Any
from ..errors import MissingExtra, cause_of

READ_AHEAD = 1 << 23  # more would fetch much of another task's range on a cluster
CACHES = ("simplecache", "filecache", "blockcache", "cached")
# What file systems call the facts that change when a file is replaced.
STAMPS = ("size", "mtime", "ino", "ETag", "etag", "LastModified", "Last-Modified", "generation")


class RemoteFile:
    """A binary file that fails only with OSError, whatever its file system raises."""

    def __init__(self, url: str, in_order: bool = True) -> None:
        try:
            from fsspec.core import url_to_fs
        except ImportError:
            raise MissingExtra.needed_for("reading a URL", "dask") from None
        self._url = url
        # fsspec keeps its file systems, and with them whatever they have cached.
        fresh = {link: {"skip_instance_cache": True} for link in url.split("::") if link in CACHES}
        # Read in order, HTTP needs no ranges, which many servers lack.
        is_download = in_order and url.startswith(("http://", "https://"))
        with self._failures():
            # Some file systems close their files when they are dropped.
            self._system, self._path = url_to_fs(url, **fresh)
            self._system.invalidate_cache()
            self._file = self._system.open(self._path, block_size=0 if is_download else READ_AHEAD)
        if isinstance(self._file, io.BytesIO):  # memory:// gives every reader the same object
            self._file = io.BytesIO(self._file.getvalue())

    def stamp(self) -> list[object]:
        with self._failures():
            self._system.invalidate_cache()
            return list(map(self._system.info(self._path).get, STAMPS))

    def __getattr__(self, method: str) -> Any:
        if method not in ("read", "readinto", "seek", "tell", "seekable", "close"):
            raise AttributeError(method)
        return self._failures()(getattr(self._file, method))

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), self._url) from None
        except Exception as error:
            raise OSError(errno.EIO, cause_of(error), self._url) from error
