"""What a name stands for: a local file, a descriptor of this process, or a URL."""

import os

LOCAL = ("file://", "local://")
WEB = ("http://", "https://")
MOST_LINKS = 40


class Descriptor:
    """An open file that a path such as /dev/stderr leads to, in this process or in another."""

    def __init__(self, number: int, is_ours: bool) -> None:
        self.number = number
        self.is_ours = is_ours


def is_url(path: str) -> bool:
    """Whether fsspec is to open it. A local file of that very name comes first."""
    return ("://" in path or "cache::" in path) and not os.path.exists(path)


def shown_name(path: str) -> str:
    """Returns what outputs and messages call a path or a URL. A URL loses its secrets."""
    if not is_url(path):
        return path
    from .redacting import redact_url

    return redact_url(path)


def numbered(url: str, number: int) -> str:
    """Returns the name of the second or a later URL among those that are shown alike."""
    return f"{url} ({number})"


def split_number(name: str) -> tuple[str, str]:
    """Returns a name without what `numbered` added to it, and that ending, which may be empty."""
    url, _, number = name.removesuffix(")").rpartition(" (")
    if is_url(url) and number.isdecimal():
        return url, name.removeprefix(url)
    return name, ""


def local_file(name: str) -> str | None:
    """Returns the path of the file that is read under this name, if it is on this machine."""
    if not is_url(name):
        return name
    if name.startswith(WEB):  # which is no chain, even if it holds a "::"
        return None
    last = name.rpartition("::")[2]  # as in zip://deals.in::file:///all.zip
    if last.startswith(LOCAL):
        return _path_in(last)
    return None if "://" in last else os.path.expanduser(last)


def _path_in(file_url: str) -> str:
    from urllib.parse import unquote

    path = file_url.replace("://localhost/", ":///").partition("://")[2]
    if os.name == "nt" and path.startswith("/") and path[2:3] == ":":  # as in file:///C:/deals.in
        path = path[1:]
    path = os.path.expanduser(path)
    return path if os.path.lexists(path) else unquote(path, errors="surrogateescape")


def anchored(name: str) -> str:
    """Returns a name that means the same in another working directory.

    `abspath` would not do: it takes "link/.." for the folder that holds the link.
    """
    path = local_file(name)
    if path is None:
        return name
    if not path.startswith("/"):  # or Windows would add a drive, which the workers may not have
        path = os.path.join(os.getcwd(), path)
    if is_url(name) and "::" in name:
        return f"{name.rpartition('::')[0]}::file://{path}"
    return path


def as_descriptor(path: str) -> Descriptor | None:
    """Follows a path's links, and returns the descriptor that they lead to, if any."""
    for _ in range(MOST_LINKS):
        folder, name = os.path.split(path)
        if not (name.isdecimal() or os.path.islink(path)):
            break
        folder = os.path.realpath(folder)
        parts = folder.split("/")  # as in /dev/fd, or /proc/123/fd
        if name.isdecimal() and parts[-1] == "fd" and parts[1] in ("dev", "proc"):
            return Descriptor(int(name), parts[1] == "dev" or parts[2] == str(os.getpid()))
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def member_name(holder: str, inner: str) -> str:
    """Returns what messages call a file that lies in a folder or an archive."""
    return f"{holder.rstrip('/' + os.sep)}/{inner}"
