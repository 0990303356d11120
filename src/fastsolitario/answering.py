"""Writes a file of verdicts for each input. One bad input does not stop the rest."""

import errno
import os
from collections.abc import Iterator
from itertools import chain, repeat

from .errors import ClusterError, InputError, UsageError
from .files.inputs import Input, Listing
from .files.names import as_descriptor, is_url, local_file
from .files.saving import make_folder, open_entry, protect
from .files.signatures import SUFFIXES
from .files.sources import CHANGED
from .reading.reader import Reader, by_file
from .reading.work import Events
from .writing import Form, write


class Answers:
    """They go under `folder`, or with None beside their inputs."""

    def __init__(self, folder: str | None, inputs: Listing) -> None:
        self.folder, self.inputs = folder, inputs
        self.claimed: set[str] = set()

    def write(self, reader: Reader, events: Events) -> Iterator[Exception | None]:
        """For each file, why it was not answered, or None."""
        for file, own in by_file(events):
            try:
                reader.heed(first := next(own))  # a file that cannot be opened claims no path
                path = self._claim(self._folder_for(file), file)
                make_folder(os.path.dirname(path))
                with open_entry(path) as output:
                    write(reader, zip(repeat(file), chain([first], own)), output, Form())
                    if any(map(self.inputs.has_changed, _origins(file))):
                        raise OSError(errno.EIO, CHANGED, file.name)
            except ClusterError:
                raise
            except (InputError, OSError) as error:
                yield error
            else:
                yield None

    def _folder_for(self, file: Input) -> str:
        """The one that this file's answers must not leave."""
        if self.folder is not None:
            return self.folder
        holder = _holder(file)
        path = local_file(holder) if file.path and not is_url(file.path) else None
        if path is None or (not file.inner and as_descriptor(path)):
            raise UsageError(f"{holder}: --answers needs -o FOLDER for an archive or a URL")
        return path or os.sep if file.inner else os.path.dirname(path)

    def _claim(self, folder: str, file: Input) -> str:
        """The path for the file's answers."""
        stem, suffix = os.path.splitext(file.inner or os.path.basename(file.name))
        stem = os.path.splitext(stem)[0] if suffix.lower() in SUFFIXES else stem
        path = os.path.join(folder, f"{stem}.ans")
        if "\0" in stem or (os.name == "nt" and ":" in stem):  # that names a drive or a stream
            raise InputError("no file can have such a name", file.name)
        real = _resolved(*os.path.split(path))
        is_inside = real.startswith(_resolved(folder, ""))
        if not is_inside or os.path.isabs(stem) or ".." in stem.split("/"):
            raise InputError(f"its answers would be written outside {folder or '.'}", file.name)
        if real in self.claimed:
            raise InputError(f"{path} is for the answers of an earlier input", file.name)
        try:
            protect(self.inputs, path, path)
        except UsageError:
            raise InputError(f"its answers would overwrite the input {path}", file.name) from None
        self.claimed.add(real)
        return path


def _holder(file: Input) -> str:
    return file.name.removesuffix(f"/{file.inner}") if file.inner else file.name


def _origins(file: Input) -> Iterator[str]:
    """The local paths that it may have been read from: its own, or its archive's."""
    return filter(None, map(local_file, {file.name, _holder(file)}))


def _resolved(folder: str, name: str) -> str:
    """The path of that entry, with its folder's links followed, and Windows' case folded."""
    return os.path.normcase(os.path.join(os.path.realpath(folder), name))
