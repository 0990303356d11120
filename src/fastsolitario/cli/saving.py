"""Writes to the file that `-o` names, without losing what was there."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from ..errors import UsageError
from ..hints import TYPE_CHECKING
from ..sources.inputs import Input
from ..sources.paths import as_descriptor, local_file
from ..system.signals import OnSignal
from .output import Write, write_all, write_stdout

if TYPE_CHECKING:
    from typing import BinaryIO


class Originals:
    """The files that are read under some names, by identity, so that no link can hide one."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = names
        self._found: set[tuple[int, int]] | None = None

    def protect(self, output: str | int, name: str) -> None:
        if identity := _identity(output):
            self._found = self._found or set(filter(None, map(_identity, self._files())))
            if identity in self._found:
                raise UsageError(f"{name}: the output would overwrite its own input")

    def _files(self) -> Iterator[str | int]:
        for name in self._names:
            if name == "-":
                yield 0
            elif (given := Input(name)).is_folder():
                with suppress(OSError):  # it is reported when its turn comes
                    yield from (member.path or "" for member in given.members())
            else:
                yield local_file(name) or ""


@contextmanager
def open_output(path: str | None, inputs: Originals | None = None) -> Iterator[Write]:
    """A function that writes to the path, or to standard output."""
    if path is None or path == "-":
        if inputs:
            inputs.protect(1, path or "<stdout>")
        yield write_stdout
        return
    from ..sources.compression import SUFFIXES, compressor

    if inputs:
        inputs.protect(path, path)
    kind = SUFFIXES.get(os.path.splitext(path)[1].lower())
    packer = kind and compressor(kind)
    with _open(path) as file:
        write = partial(write_all, file, path)
        yield (lambda data: write(packer.compress(data))) if packer else write
        if packer:
            write(packer.flush())


@contextmanager
def _open(path: str) -> Iterator[BinaryIO]:
    old = _stat(path)
    with ExitStack() as stack:
        if descriptor := as_descriptor(path):  # to open it anew would erase what it holds
            number, is_ours = descriptor
            if is_ours and old:
                yield stack.enter_context(open(number, "wb", buffering=0, closefd=False))
            else:
                yield stack.enter_context(open(path, "ab", buffering=0))
        elif (old and not stat.S_ISREG(old.st_mode)) or not os.path.basename(path):
            yield stack.enter_context(open(path, "wb", buffering=0))  # a device, or "new/"
        else:
            # A link keeps pointing at the result.
            yield stack.enter_context(_replace(path, os.path.realpath(path), old))


@contextmanager
def open_entry(path: str) -> Iterator[Write]:
    """Like `open_output`, but it replaces a link or a FIFO, and so changes no other file."""
    old = None if os.path.islink(path) else _stat(path)
    is_plain = old and stat.S_ISREG(old.st_mode) and old.st_nlink == 1
    with _replace(path, path, old if is_plain else None) as file:
        yield partial(write_all, file, path)


@contextmanager
def _replace(path: str, target: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    """A new file that takes the place of `target` on success. Messages call it `path`."""
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    temporary = os.path.join(os.path.dirname(target), f".fastsolitario-{os.urandom(6).hex()}")
    file = None

    def discard() -> None:
        with suppress(OSError):
            if file:
                file.close()  # Windows removes no file that is open
            os.remove(temporary)

    with OnSignal(discard):
        try:
            with open(temporary, "xb", buffering=0) as file:
                can_rename = not old or _take_after(temporary, target, old)
                yield file
            if can_rename:
                os.replace(temporary, target)
            else:
                import shutil

                shutil.copyfile(temporary, target)
                os.remove(temporary)
        except BaseException as error:
            discard()
            if isinstance(error, OSError) and error.filename == temporary:
                error.filename = path
            raise


def _take_after(new: str, path: str, old: os.stat_result) -> bool:
    """Gives a new file the old one's mode, owner and ACL. False if it still cannot pass for it."""
    os.chmod(new, stat.S_IMODE(old.st_mode) | stat.S_IRUSR)
    if old.st_nlink > 1 or not old.st_mode & stat.S_IRUSR:
        return False
    with suppress(AttributeError, OSError):
        for attribute in os.listxattr(path):
            os.setxattr(new, attribute, os.getxattr(path, attribute))
    try:
        if hasattr(os, "chown"):
            os.chown(new, old.st_uid, old.st_gid)
    except OSError:
        return False
    return True


def _stat(file: str | int) -> os.stat_result | None:
    try:
        return os.stat(file)
    except (OSError, ValueError):
        return None


def _identity(file: str | int) -> tuple[int, int] | None:
    status = _stat(file)
    return (status.st_dev, status.st_ino) if status and stat.S_ISREG(status.st_mode) else None
