"""What a name stands for: a local file, a descriptor of this process, or a URL."""

import os

LOCAL = ("file://", "local://")
MOST_LINKS = 40


def is_url(path: str) -> bool:
    return ("://" in path or "cache::" in path) and not os.path.exists(path)


def local_file(name: str) -> str | None:
    """The path of the file that is read under this name, if it is on this machine."""
    if not is_url(name):
        return name
    last = name.rpartition("::")[2]  # as in zip://deals.in::file:///all.zip
    if last.startswith(LOCAL):
        path = last.partition("://")[2]
        has_drive = os.name == "nt" and path[:1] + path[2:3] == "/:"  # as in file:///C:/deals.in
        return os.path.expanduser(path[has_drive:])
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
