"""What a name stands for: a local file, a descriptor of this process, or a URL."""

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
STAMPS = ("size", "mtime", "ETag", "etag", "LastModified", "Last-Modified", "generation")
LOCAL = ("file://", "local://")
MOST_LINKS = 40
SILENCE = 300  # seconds for which a web server may send nothing


def is_url(path: str) -> bool:
    return ("://" in path or "cache::" in path) and not os.path.exists(path)


def local_file(name: str) -> str | None:
    """The path of the file that is read under this name, if it is on this machine."""
    if not is_url(name):
        return name
    last = name.rpartition("::")[2]  # as in zip://deals.in::file:///all.zip
    if last.startswith(LOCAL):
        from urllib.parse import unquote

        path = last.replace("://localhost/", ":///").partition("://")[2]
        has_drive = os.name == "nt" and path[:1] + path[2:3] == "/:"  # as in file:///C:/deals.in
        path = os.path.expanduser(path[has_drive:])
        return path if os.path.lexists(path) else unquote(path, errors="surrogateescape")
    return None if "://" in last else os.path.expanduser(last)


def anchored(name: str) -> str:
    """A name that means the same in another working directory.

    `abspath` would not do: it takes "link/.." for the folder that holds the link.
    """
    if (path := local_file(name)) is None:
        return name
    if not path.startswith("/"):  # or Windows would add a drive, which the workers may not have
        path = os.path.join(os.getcwd(), path)
    return f"{name.rpartition('::')[0]}::file://{path}" if is_url(name) and "::" in name else path


def as_descriptor(path: str) -> tuple[int, bool] | None:
    """The descriptor that a path such as /dev/stderr leads to, and whether it is this process's."""
    for _ in range(MOST_LINKS):
        folder, name = os.path.split(path)
        if not (name.isdecimal() or os.path.islink(path)):
            break
        folder = os.path.realpath(folder)
        parts = folder.split("/")
        if name.isdecimal() and parts[-1] == "fd" and parts[1] in ("dev", "proc"):
            return int(name), parts[1] == "dev" or parts[2] == str(os.getpid())
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def member_name(holder: str, inner: str) -> str:
    return f"{holder.rstrip('/' + os.sep)}/{inner}"


class RemoteFile:
    """A binary file that fails only with OSError, whatever its file system raises."""

    def __init__(self, url: str, in_order: bool = True) -> None:
        try:
            from fsspec.core import url_to_fs
        except ImportError:
            raise MissingExtra.needed_for("reading a URL", "dask") from None
        self._url = url
        links = [link.partition("://")[0] for link in url.split("::")]
        # Read in order, HTTP needs no ranges, which many servers lack.
        is_download = in_order and url.startswith(("http://", "https://"))
        with self._failures():
            # Some file systems close their files when they are dropped.
            settings = {link: own for link in links if (own := _settings(link))}
            self._system, self._path = url_to_fs(anchored(url), **settings)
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
        except Exception as error:
            # fsspec calls a file missing whenever it cannot ask for its size.
            cause = isinstance(error, FileNotFoundError) and error.__cause__
            is_web = type(cause).__module__.startswith("aiohttp") or isinstance(cause, TimeoutError)
            raise OSError(*_explain(cause if is_web else error), self._url) from error


def _settings(protocol: str) -> dict[str, object]:
    if protocol in CACHES:  # fsspec keeps its file systems, and with them what they have cached
        return {"skip_instance_cache": True}
    if protocol not in ("http", "https"):
        return {}
    from aiohttp import ClientTimeout
    from fsspec.config import conf

    timeout = ClientTimeout(total=None, sock_connect=SILENCE, sock_read=SILENCE)
    return {
        "client_kwargs": {"timeout": timeout, **conf.get(protocol, {}).get("client_kwargs", {})}
    }


def _explain(error: Any) -> tuple[int, str]:
    status = getattr(error, "status", None)
    if status == 404 or isinstance(error, FileNotFoundError):
        return errno.ENOENT, os.strerror(errno.ENOENT)
    if status:
        return errno.EIO, f"the server answered {status} {getattr(error, 'message', '')}".rstrip()
    if isinstance(error, TimeoutError):
        return errno.ETIMEDOUT, "the server stopped answering"
    return errno.EIO, cause_of(error)
