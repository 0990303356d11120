"""Opens a URL with fsspec."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol, TypedDict

from ..errors import MissingExtra, cause_of
from .names import WEB, anchored
from .redacting import redact_text
from .sources import CHANGED

READ_AHEAD = 1 << 23  # bytes
UNKNOWN = -1  # as a size, which keeps fsspec from asking a web server for one
CACHES = ("simplecache", "filecache", "blockcache", "cached")
# What file systems call the facts that change when a file is replaced.
STAMPS = ("size", "mtime", "ETag", "etag", "LastModified", "Last-Modified", "generation")


class Entry(TypedDict):
    """What fsspec says of any file or folder. Each file system adds facts of its own."""

    name: str
    type: str
    size: int | None


class FileSystem(Protocol):
    """The part of fsspec's interface that is used."""

    async_impl: bool

    def open(self, path: str, **options: int) -> io.BufferedIOBase: ...
    def info(self, path: str) -> Entry: ...
    def isdir(self, path: str) -> bool: ...
    def ls(self, path: str, detail: bool) -> list[Entry]: ...
    def find(self, path: str, detail: bool) -> dict[str, Entry]: ...
    def invalidate_cache(self) -> None: ...


class RemoteFile(io.IOBase):
    """A binary file that fails only with `OSError`, whatever its file system raises.

    name: what errors call it. They never hold the secrets of the URL.
    in_order: whether it will be read from start to end. HTTP then needs no ranges, which many
    servers lack.
    ahead: how many bytes to fetch beyond those that are asked for.
    """

    def __init__(self, url: str, name: str, in_order: bool = True, ahead: int = READ_AHEAD) -> None:
        self._url = url
        self._name = name
        self._file: io.BufferedIOBase = io.BytesIO()  # for `close`, if opening fails
        require_fsspec()
        with self._failures():
            # The file system is kept, since some close their files when they are dropped.
            self._system, self._path = locate(url)
            if in_order and url.startswith(WEB):
                self._file = self._system.open(self._path, block_size=0, size=UNKNOWN)
            else:
                self._file = self._system.open(self._path, block_size=ahead)
            # An object store opens a prefix as an empty file.
            if getattr(self._file, "details", {}).get("type") == "directory":
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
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

    def _failures(self) -> AbstractContextManager[None]:
        return as_os_errors(self._url, self._name)


def require_fsspec() -> None:
    """Raises `MissingExtra` if no URL can be read."""
    try:
        import fsspec.core  # noqa: F401
    except ImportError:
        raise MissingExtra.needed_for("reading a URL", "dask") from None


def locate(url: str) -> tuple[FileSystem, str]:
    """Returns a URL's file system, which remembers nothing of its files, and the path in that."""
    from fsspec.core import url_to_fs

    if any(link.startswith(WEB) for link in url.split("::")):
        try:
            from . import web
        except ImportError:  # Dask brings fsspec, but no client for the web
            raise MissingExtra.needed_for("HTTP", "dask") from None
    if url.startswith(WEB):
        return web.WebFiles(**web.settings()), web.sendable(url)
    links = anchored(url).split("::")
    settings: dict[str, dict[str, object]] = {}
    for index, link in enumerate(links):
        protocol = link.partition("://")[0]
        if protocol in CACHES:  # fsspec keeps its file systems, and so what they have cached
            settings[protocol] = {"skip_instance_cache": True}
        elif link.startswith(WEB):
            settings[protocol] = web.settings()
            links[index] = web.sendable(link)
    system, path = url_to_fs("::".join(links), **settings)
    system.invalidate_cache()
    return system, path


@contextmanager
def as_os_errors(url: str, name: str) -> Iterator[None]:
    """Turns whatever is raised into an `OSError` about `name`, without the secrets of the URL."""
    try:
        yield
    except Exception as error:
        # A traceback would print the cause, and with it the whole URL.
        raise OSError(*_explain(_true_cause(error), url), name) from None


def is_cached(url: str) -> bool:
    """Whether the URL asks for a local copy, which is fetched whole however little is read."""
    return any(link in CACHES for link in url.split("::"))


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
    if isinstance(error, IsADirectoryError):
        return errno.EISDIR, os.strerror(errno.EISDIR)
    if type(error).__name__ == "FileExpired":  # from s3fs, which asks for one version throughout
        return errno.EIO, CHANGED
    if status:
        message = redact_text(str(getattr(error, "message", "")), url)
        return errno.EIO, f"the server answered {status} {message}".rstrip()
    if isinstance(error, TimeoutError):
        return errno.ETIMEDOUT, "the server stopped answering"
    return errno.EIO, redact_text(cause_of(error), url)
