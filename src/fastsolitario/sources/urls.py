"""Files at fsspec URLs, such as s3://bucket/deals.txt."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import MissingExtra
from ..hints import Any

READ_AHEAD = 1 << 23  # more would fetch much of another task's range on a cluster


def is_url(path: str) -> bool:
    return "://" in path and not os.path.exists(path)


class RemoteFile:
    """A binary file that fails only with OSError, whatever its file system raises."""

    def __init__(self, url: str) -> None:
        try:
            from fsspec.core import url_to_fs
        except ImportError:
            raise MissingExtra.needed_for("reading a URL", "dask") from None
        self._url = url
        with self._failures():
            self._system, path = url_to_fs(url)  # some close their files when they are dropped
            self._file = self._system.open(path, "rb", block_size=READ_AHEAD)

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
            cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
            raise OSError(errno.EIO, cause, self._url) from error
