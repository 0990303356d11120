"""Opens a URL with fsspec."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import MissingExtra, cause_of
from .names import anchored
from .redacting import redact_text

READ_AHEAD = 1 << 23  # more would fetch much of another task's range on a cluster
CACHES = ("simplecache", "filecache", "blockcache", "cached")
# What file systems call the facts that change when a file is replaced.
STAMPS = ("size", "mtime", "ETag", "etag", "LastModified", "Last-Modified", "generation")
SILENCE = 300  # seconds for which a web server may send nothing


class RemoteFile(io.IOBase):
    """A binary file that fails only with `OSError`, whatever its file system raises.

    name: what errors call it. They never hold the secrets of the URL.
    in_order: whether it will be read from start to end. HTTP then needs no ranges, which many
    servers lack.
    """

    def __init__(self, url: str, name: str, in_order: bool = True) -> None:
        self._url = url
        self._name = name
        self._file: io.BufferedIOBase = io.BytesIO()  # for `close`, if opening fails
        try:
            from fsspec.core import url_to_fs
        except ImportError:
            raise MissingExtra.needed_for("reading a URL", "dask") from None
        is_download = in_order and url.startswith(("http://", "https://"))
        with self._failures():
            # The file system is kept, since some close their files when they are dropped.
            self._system, self._path = url_to_fs(anchored(url), **_settings(url))
            self._system.invalidate_cache()
            self._file = self._system.open(self._path, block_size=0 if is_download else READ_AHEAD)
        if isinstance(self._file, io.BytesIO):  # memory:// gives every reader the same object
            self._file = io.BytesIO(self._file.getvalue())

    def stamp(self) -> list[object]:
        """Returns facts about the file that change if it is replaced."""
        with self._failures():
            self._system.invalidate_cache()
            facts = self._system.info(self._path)
        return [facts.get(name) for name in STAMPS]

    def read(self, size: int = -1, /) -> bytes:
        with self._failures():
            return bytes(self._file.read(size))

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        with self._failures():
            return self._file.seek(offset, whence)

    def seekable(self) -> bool:
        with self._failures():
            return self._file.seekable()

    def close(self) -> None:
        super().close()
        with self._failures():
            self._file.close()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # A traceback would print the cause, and with it the whole URL.
            raise OSError(*_explain(_true_cause(error), self._url), self._name) from None


def is_cached(url: str) -> bool:
    """Whether the URL asks for a local copy, which is fetched whole however little is read."""
    return any(link in CACHES for link in url.split("::"))


def _settings(url: str) -> dict[str, dict[str, object]]:
    """The options for each protocol in the URL that needs any."""
    settings: dict[str, dict[str, object]] = {}
    for link in url.split("::"):
        protocol = link.partition("://")[0]
        if protocol in CACHES:  # fsspec keeps its file systems, and so what they have cached
            settings[protocol] = {"skip_instance_cache": True}
        elif protocol in ("http", "https"):
            try:
                from aiohttp import ClientTimeout
            except ImportError:
                raise MissingExtra.needed_for("HTTP", "aiohttp") from None
            from fsspec.config import conf

            timeout = ClientTimeout(total=None, sock_connect=SILENCE, sock_read=SILENCE)
            configured = conf.get(protocol, {}).get("client_kwargs", {})
            settings[protocol] = {"client_kwargs": {"timeout": timeout, **configured}}
    return settings


def _true_cause(error: Exception) -> Exception:
    """fsspec calls a file missing whenever it cannot ask the web server for its size."""
    cause = error.__cause__
    if not (isinstance(error, FileNotFoundError) and isinstance(cause, Exception)):
        return error
    is_from_web = type(cause).__module__.startswith("aiohttp") or isinstance(cause, TimeoutError)
    return cause if is_from_web else error


def _explain(error: Exception, url: str) -> tuple[int, str]:
    """The number and the words for an `OSError` that stands for this error."""
    status = getattr(error, "status", None)
    if status == 404 or isinstance(error, FileNotFoundError):
        return errno.ENOENT, os.strerror(errno.ENOENT)
    if status:
        message = redact_text(str(getattr(error, "message", "")), url)
        return errno.EIO, f"the server answered {status} {message}".rstrip()
    if isinstance(error, TimeoutError):
        return errno.ETIMEDOUT, "the server stopped answering"
    return errno.EIO, redact_text(cause_of(error), url)
