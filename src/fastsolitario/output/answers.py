"""Writes a file of verdicts for each input. One bad input does not stop the rest."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from ..backend.results import Outcomes
from ..errors import ClusterError, InputError, StaleAnswers, UsageError, forget_frames
from ..files.inputs import Input, NamedFile
from ..files.listing import Listing
from ..files.names import as_descriptor, is_url, local_file, split_number
from ..files.outputs import open_entry, protect
from ..files.saving import make_folder
from ..files.sources import CHANGED
from ..pipeline.events import Faulted, Opened, Unreadable
from ..pipeline.reader import Reader, by_file
from ..text.signatures import SUFFIXES
from .writing import VerdictLines, write

if TYPE_CHECKING:
    from ..pipeline.events import Event, FileEvent, Problem


class Answers:
    """The `.ans` files of some inputs. They go under `folder`, or with None beside the inputs."""

    def __init__(self, folder: str | None, inputs: Listing) -> None:
        self._folder = folder
        self._inputs = inputs
        self._claimed: set[str] = set()

    def write(
        self, reader: Reader, events: Iterable[Event[Outcomes]]
    ) -> Iterator[InputError | OSError | None]:
        """Answers each input, and yields None for it; or else, why it was not answered.

        If that leaves old answers in place, a warning follows.
        """
        for file, own in by_file(events):
            first = next(own)
            path = None
            try:
                if isinstance(first, Opened):
                    path = self._path_for(file)
                    self._claimed.add(_resolved(*os.path.split(path)))
                    self._answer(reader, file, chain([first], own), path)
                    yield None
                elif isinstance(first, Faulted | Unreadable):  # which claims no path
                    path = self._old_path(first)
                    reader.report(first)
            except ClusterError:
                raise
            except (InputError, OSError) as error:
                forget_frames(error)
                yield error
                if path and os.path.isfile(path):
                    reader.on_warning(
                        StaleAnswers(f"{path} is stale: {file.name} was not answered")
                    )

    def _answer(
        self, reader: Reader, file: Input, events: Iterable[FileEvent[Outcomes]], path: str
    ) -> None:
        make_folder(os.path.dirname(path))
        with open_entry(path) as output:
            write(reader, events, output, VerdictLines())
            if any(map(self._inputs.has_changed, _origins(file))):
                raise OSError(errno.EIO, CHANGED, file.name)

    def _old_path(self, problem: Problem) -> str | None:
        """Returns where an earlier run would have answered an input that cannot be opened now."""
        file = problem.file
        is_plain_file = isinstance(problem, Unreadable) and not os.path.isdir(file.name)
        if not (file.inner or is_plain_file):  # a folder or an archive has no answers of its own
            return None
        if not file.inner or os.path.isdir(_holder(file)):  # a refused input has lost its path
            file = NamedFile(local_file(file.name) or file.name, file.name, file.inner)
        try:
            return self._path_for(file)
        except (InputError, UsageError):
            return None

    def _folder_for(self, file: Input) -> str:
        """Returns the folder that this input's answers must not leave."""
        if self._folder is not None:
            return self._folder
        holder = _holder(file)
        path = local_file(holder) if file.path and not is_url(file.path) else None
        if path is None or (not file.inner and as_descriptor(path)):
            raise UsageError(f"{holder}: --answers needs -o FOLDER for an archive or a URL")
        if file.inner:
            return path or os.sep
        return os.path.dirname(path)

    def _path_for(self, file: Input) -> str:
        """Returns the path for the input's answers. Raises `InputError` if it may not have it."""
        folder = self._folder_for(file)
        stem = _stem(file)
        path = os.path.join(folder, f"{stem}.ans")
        if "\0" in stem or (os.name == "nt" and ":" in stem):  # that names a drive or a stream
            raise InputError("no file can have such a name", file.name)
        real = _resolved(*os.path.split(path))
        is_inside = real.startswith(_resolved(folder, ""))
        if not is_inside or os.path.isabs(stem) or ".." in stem.split("/"):
            raise InputError(f"its answers would be written outside {folder or '.'}", file.name)
        if real in self._claimed:
            raise InputError(f"{path} is for the answers of an earlier input", file.name)
        try:
            protect(self._inputs, path, path)
        except UsageError:
            raise InputError(f"its answers would overwrite the input {path}", file.name) from None
        return path


def _stem(file: Input) -> str:
    """The path of an input's answers within their folder, without the `.ans`."""
    if file.inner:
        name, number = file.inner, ""
    else:
        name, number = split_number(file.name)
        name = os.path.basename(name.rstrip("/"))
    stem, suffix = os.path.splitext(name)
    if suffix.lower() in SUFFIXES:
        stem = os.path.splitext(stem)[0]
    return stem + number


def _holder(file: Input) -> str:
    """The name of the folder or the archive that the input lies in, or else its own."""
    return file.name.removesuffix(f"/{file.inner}") if file.inner else file.name


def _origins(file: Input) -> Iterator[str]:
    """The local paths that the input may have been read from: its own, or its archive's."""
    return filter(None, map(local_file, {file.name, _holder(file)}))


def _resolved(folder: str, name: str) -> str:
    """The path of that entry, with its folder's links followed, and Windows' case folded."""
    return os.path.normcase(os.path.join(os.path.realpath(folder), name))
