"""Which files of a folder or an archive are inputs."""

import errno
import os
from collections.abc import Iterable, Iterator

from .compression import SUFFIXES
from .files import Refused, Source
from .paths import member_name

_INPUT_ENDINGS = tuple(f".in{suffix}" for suffix in ("", *SUFFIXES))


def is_hidden(inner: str) -> bool:
    parts = [part for part in inner.split("/") if part not in (".", "..")]
    return any(part.startswith(".") or part == "__MACOSX" for part in parts)


def is_input(inner: str) -> bool:
    return inner.lower().endswith(_INPUT_ENDINGS)


def choose(paths: Iterable[str]) -> list[str]:
    """The *.in files among these; or else the only one; or else none."""
    shown = [path for path in paths if not is_hidden(path)]
    return [path for path in shown if is_input(path)] or (shown if len(shown) == 1 else [])


def no_inputs(others: int) -> str:
    return f"expected *.in files, or just one file, found {others or 'no'} other files"


def list_folder(folder: str, name: str) -> Iterator[tuple[str, str | Source]]:
    """Each input's path within the folder, and what to open for it."""
    files = sorted(_walk(folder, "", ()))
    if not (chosen := choose(files)):
        raise IsADirectoryError(errno.EISDIR, no_inputs(len(files)), name)
    for inner in chosen:
        path = os.path.join(folder, inner)
        if os.path.isfile(path) or not os.path.exists(path):
            yield inner, path
        else:  # such as a FIFO, which would wait for ever
            yield inner, Refused(member_name(name, inner), "expected a regular file")


def _walk(folder: str, inner: str, above: tuple[str, ...]) -> Iterator[str]:
    """Links are followed, except back to a folder that is being listed."""
    if (real := os.path.realpath(folder)) in above:
        return
    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if not is_hidden(entry.name)]
    for entry in entries:
        if entry.is_dir():
            yield from _walk(entry.path, f"{inner}{entry.name}/", (*above, real))
        else:
            yield inner + entry.name
