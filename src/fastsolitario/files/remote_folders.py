"""The inputs under the URL of a folder, such as an S3 prefix, at any depth."""

import errno
import re
from collections.abc import Iterator

from ..errors import printable
from .choosing import Choice, Names, is_hidden
from .inputs import ListedFile, NamedFile, Refused
from .names import WEB, member_name
from .remote import CACHES, FileSystem, as_os_errors, locate, require_fsspec


def is_folder(url: str) -> bool:
    """Whether a URL is known to be that of a folder. A failure shows again when it is opened.

    The web has no folders. A path within an archive is a folder's only if it ends in a slash,
    since to ask could mean to fetch the archive once more.
    """
    link, *holders = _without_caches(url).split("::")
    if link.startswith(WEB):
        return False
    if link.endswith("/") or holders:
        return link.endswith("/")
    try:
        with as_os_errors(url, ""):
            system, path = locate(link)
            return system.info(path)["type"] == "directory"
    except OSError:
        return False


def choose_under_url(folder: NamedFile, choice: Choice) -> tuple[list[Refused], list[ListedFile]]:
    """Returns the faults of the choice, and the inputs in order.

    Raises `OSError` if the folder cannot be listed, or has no inputs.
    """
    require_fsspec()
    with as_os_errors(folder.path, folder.name):
        files = {
            inner: ListedFile(url, member_name(folder.name, inner), inner, size)
            for inner, url, size in sorted(_list(folder.path))
        }
    inners, others = choice.divide(files, folder.name)
    refusals = [choice.refusal_to_leave_out(files[inner]) for inner in others]
    names = Names(folder.name, inners)
    chosen = [files[inner] for inner in inners if inner not in names.twins]
    return [*filter(None, refusals), *names.refusals()], chosen


def _list(url: str) -> Iterator[tuple[str, str, int]]:
    """Yields the path within the folder, the URL and the size of each file that is not hidden."""
    from fsspec.core import strip_protocol

    link = _without_caches(url).partition("::")[0]
    place = re.split("[?#]", link)[0]
    if strip_protocol(place) != strip_protocol(link):  # that was no query, but part of the path
        place = link
    before, _, after = url.partition(place)
    query = link.removeprefix(place)
    slash = "" if place.endswith("/") else "/"

    system, top = locate(_without_caches(url))
    for path, size in _walk(system, top):
        inner = path.removeprefix(top.rstrip("/") + "/")
        if is_hidden(inner):
            continue
        if "::" in inner or strip_protocol(place + slash + inner + query) != path:
            raise OSError(errno.EINVAL, f"no URL can name its file {printable(inner)}: rename that")
        yield inner, before + place + slash + inner + after, size
    system.invalidate_cache()  # it would keep the whole list


def _walk(system: FileSystem, folder: str) -> Iterator[tuple[str, int]]:
    """Yields the path and the size of each file under a folder.

    An object store lists them all at once. For any other file system, `find` would pass over the
    folders that it cannot read.
    """
    if system.async_impl:
        entries = list(system.find(folder, detail=True).values())
    else:
        entries = system.ls(folder, detail=True)
    for entry in entries:
        path = entry["name"].rstrip("/")
        is_link = entry["type"] == "link" or entry.get("islink")
        is_inner_folder = system.isdir(path) if is_link else entry["type"] == "directory"
        if path == folder.rstrip("/"):
            continue
        if not is_inner_folder:
            if not entry["name"].endswith("/"):  # as the key does that stands for an empty folder
                yield path, entry["size"] or 0
        elif not is_hidden(path.rpartition("/")[2] + "/"):
            if is_link:
                reason = f"{printable(path)} is a link to a folder, which a URL does not follow"
                raise OSError(errno.ELOOP, reason)
            yield from _walk(system, path)


def _without_caches(url: str) -> str:
    """Returns the URL without the caches at its start, which hold files but no lists of them."""
    link, _, rest = url.partition("::")
    return _without_caches(rest) if link in CACHES else url
