"""Follows the `#include` lines of C and C++, to find the files that some sources need."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Protocol

from .languages.interface import text_of
from .phrases import Phrase
from .refusals import check_count

MOST_SOURCES = 200  # with their headers, in one submission

Files = dict[str, bytes]  # the contents of files, by their paths in a submission

_INCLUDE = re.compile(
    r"""
    \# [ \t]*+ include [ \t]*+
    ["<] ( [^">\n\0]{1,200} ) [">]    # the name, in quotes or in angle brackets
    """,
    re.VERBOSE,
)


class Surroundings(Protocol):
    """The files that a submission's sources may include."""

    def places(self, includer: str, name: str) -> Iterable[str]:
        """Returns the paths that a name may stand for, in an `#include` of the file `includer`."""

    def header(self, path: str) -> bytes | None:
        """Returns the contents of one of those, or None if it is missing or may not be included."""


def with_includes(sources: Files, surroundings: Surroundings) -> Files:
    """Returns the sources, the files that they include, those that these include, and so on."""
    files = dict(sources)
    waiting = list(sources)
    while waiting:
        includer = waiting.pop()
        for name in included_names(files[includer]):
            for path in surroundings.places(includer, name):
                if path in files:
                    continue
                data = surroundings.header(path)
                if data is not None:
                    files[path] = data
                    waiting.append(path)
                    check_source_count(len(files))
    return files


def with_included_spellings(files: Files) -> Files:
    """Returns the files, with a copy of each under any other letter case that it is included in.

    A project that was written on Windows may include `Game.H` as "game.h".
    """
    spellings: dict[str, set[str]] = {lower_name(path): set() for path in files}
    for data in files.values():
        for name in included_names(data):
            if lower_name(name) in spellings:
                spellings[lower_name(name)].add(PurePosixPath(name).name)
    with_copies = dict(files)
    for path, data in files.items():
        for spelling in spellings[lower_name(path)]:
            with_copies.setdefault(str(PurePosixPath(path).with_name(spelling)), data)
    return with_copies


def included_names(source: bytes) -> list[str]:
    """Returns the names in a source's `#include` lines, as they are written, without repeats."""
    return list(dict.fromkeys(_INCLUDE.findall(text_of(source))))


def lower_name(path: str) -> str:
    """Returns the last part of a path, in lower case."""
    return PurePosixPath(path).name.lower()


def check_source_count(count: int) -> None:
    """Raises `InputError` if a submission may not have that many sources and headers."""
    check_count(count, MOST_SOURCES, Phrase("sources and headers"))
