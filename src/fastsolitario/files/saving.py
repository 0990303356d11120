"""Writes a file without losing what was there: beside it first, and into its place on success."""

import errno
import io
import os
import stat
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial

from ..system.pipes import is_pipe
from ..system.signals import OnSignal
from .names import as_descriptor

WRITE = os.O_WRONLY | getattr(os, "O_BINARY", 0)
BLOCK = 1 << 20
ACL = "system.posix_acl_access"
OPEN_TO_ALL = stat.S_IXGRP | stat.S_IXOTH  # the mode of a folder that anybody may enter


def open_to_save(path: str) -> AbstractContextManager[io.FileIO]:
    """Opens a file whose contents take the path's place on success.

    A device, a FIFO or a descriptor is written directly. A link keeps pointing at the result.
    """
    old = status_of(path)
    if is_replaced(path):
        return _replace(path, os.path.realpath(path), old)
    if descriptor := as_descriptor(path):  # to open it anew would erase what it holds
        if descriptor.is_ours and old:
            return open(descriptor.number, "wb", buffering=0, closefd=False)
        return open(path, "ab", buffering=0)
    return open(path, "wb", buffering=0)  # for "new/", this raises the right error


def is_replaced(path: str) -> bool:
    """Whether `open_to_save` puts a new file at this path, rather than writing to it directly."""
    if as_descriptor(path) or not os.path.basename(path):
        return False
    old = status_of(path)
    return old is None or stat.S_ISREG(old.st_mode)


def open_to_replace(path: str) -> AbstractContextManager[io.FileIO]:
    """Like `open_to_save`, but it replaces a link or a FIFO, and so changes no other file.

    The new file is open to nobody who could not read the old one.
    """
    if not os.path.lexists(path):
        return _replace(path, path, None)
    old = os.lstat(path)
    if stat.S_ISREG(old.st_mode) and old.st_nlink == 1:
        return _replace(path, path, old)
    return _replace_link(path)


def make_folder(path: str) -> None:
    """Like `os.makedirs`, which recurses, and so fails at a thousand levels."""
    missing: list[str] = []
    while path and not os.path.isdir(path) and path not in missing[-1:]:
        missing.append(path)
        path = os.path.dirname(path)
    for folder in reversed(missing):
        os.makedirs(folder, exist_ok=True)


def write_all(file: io.RawIOBase, name: str, data: bytes) -> None:
    """Writes all the data to an unbuffered file. An error calls the file `name`."""
    rest = memoryview(data)
    try:
        while rest:
            written = file.write(rest)
            if written is None:  # a full pipe that does not block
                time.sleep(0.001)
            else:
                rest = rest[written:]
    except OSError as error:
        if error.errno == errno.EINVAL and is_pipe(file):  # how Windows says that it is closed
            raise BrokenPipeError(errno.EPIPE, "Broken pipe", name) from None
        error.filename = name
        raise


def status_of(file: str | int) -> os.stat_result | None:
    """Like `os.stat`, but it returns None where that fails."""
    try:
        return os.stat(file)
    except (OSError, ValueError):
        return None


@contextmanager
def _replace_link(path: str) -> Iterator[io.FileIO]:
    """Opens a file to take a link's place. It is private, unless it can be shared as that was."""
    with _replace(path, path, None, is_private=True) as file:
        old = status_of(path)
        if old and stat.S_ISREG(old.st_mode) and not _leads_into_closed_folder(path):
            _take_after(str(file.name), path, old)
        yield file


def _leads_into_closed_folder(link: str) -> bool:
    """Whether a folder keeps some people from the link's file, though not from the link."""
    from pathlib import Path

    here = Path(link).parent.resolve()
    folders = set(Path(link).resolve().parents) - {here, *here.parents}
    return any(folder.stat().st_mode & OPEN_TO_ALL != OPEN_TO_ALL for folder in folders)


@contextmanager
def _replace(
    path: str, target: str, old: os.stat_result | None, is_private: bool = False
) -> Iterator[io.FileIO]:
    """Opens a new file that takes the place of `target` on success. Messages call it `path`.

    old: the status of a file that it is to pass for. If it cannot, it is copied over that file.
    is_private: whether it starts as its owner's alone, as it always does with `old`.
    """
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    folder = os.path.dirname(target)
    can_rename = not old or os.access(folder or ".", os.W_OK)
    if not can_rename:
        from tempfile import gettempdir

        folder = gettempdir()
    temporary = os.path.join(folder, f".fastsolitario-{os.urandom(6).hex()}")
    opener = partial(os.open, mode=0o600 if old or is_private else 0o666)
    file = None

    def discard() -> None:
        with suppress(OSError):
            if file:
                file.close()  # Windows removes no file that is open
            os.remove(temporary)

    with OnSignal(discard):
        try:
            with open(temporary, "xb", buffering=0, opener=opener) as file:
                if old and can_rename:
                    # A file that its owner may not read could not be copied, if renaming failed.
                    is_plain = old.st_nlink == 1 and bool(old.st_mode & stat.S_IRUSR)
                    can_rename = is_plain and _take_after(temporary, target, old)
                yield file
            if can_rename and _rename(temporary, target, must=not old):
                return
        except BaseException as error:
            discard()
            if isinstance(error, OSError) and error.filename == temporary:
                error.filename = path
            raise
    _write_over(temporary, target, path)


def _rename(temporary: str, target: str, must: bool) -> bool:
    """Returns whether it worked. It does not for a file that is mounted."""
    try:
        os.replace(temporary, target)
    except OSError:
        if must:
            raise
        return False
    return True


def _write_over(temporary: str, target: str, path: str) -> None:
    """Moves the contents into a file that cannot be replaced. A full disk leaves it as it was."""

    def copy_from(start: int) -> int:
        with open(temporary, "rb") as new, open(os.open(target, WRITE), "wb", buffering=0) as file:
            new.seek(start)
            file.seek(start)
            while block := new.read(BLOCK):
                write_all(file, path, block)
            return file.tell()

    def finish() -> None:
        old_size = os.path.getsize(target)
        try:
            copy_from(old_size)  # first what needs more room
        except OSError:
            os.truncate(target, old_size)
            raise
        new_size = copy_from(0)
        os.truncate(target, new_size)
        os.remove(temporary)

    try:
        with OnSignal(finish):
            finish()
    except OSError as error:
        reason = f"{error.strerror}; the whole output is kept in {temporary}"
        raise OSError(error.errno, reason, path) from None


def _take_after(new: str, path: str, old: os.stat_result) -> bool:
    """Gives a private file the old one's owner, ACL and mode. Returns whether it could.

    The mode comes last, since with another group or ACL it would let other people in.
    """
    try:
        if hasattr(os, "chown"):
            os.chown(new, old.st_uid, old.st_gid)
        _copy_attributes(path, new)
    except OSError:
        return False
    os.chmod(new, stat.S_IMODE(old.st_mode))
    return True


def _copy_attributes(path: str, new: str) -> None:
    """Copies what extended attributes it can. Raises `OSError` if the ACLs would differ."""
    try:
        attributes = os.listxattr(path)
    except (AttributeError, OSError):  # the system or the disk has none
        return
    if ACL in os.listxattr(new):  # from its folder
        os.removexattr(new, ACL)
    for attribute in attributes:
        try:
            os.setxattr(new, attribute, os.getxattr(path, attribute))
        except OSError:
            if attribute == ACL:
                raise
