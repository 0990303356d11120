"""Expands `*` and `?` in the names of inputs, which the shells of Windows leave to programs."""

import glob
import os

from ..errors import UsageError
from ..files.names import is_url
from .arguments import CommonArguments

# The arguments that name inputs: any number of them, or just one.
LISTS = ("files", "outputs")
SINGLES = ("file", "input")


def expand(args: CommonArguments) -> None:
    """Replaces each pattern in `args` with the files that match it, sorted."""
    given = vars(args)
    for name in given.keys() & LISTS:
        given[name] = [path for word in given[name] for path in _matches(word)]
    for name in given.keys() & SINGLES:
        paths = _matches(given[name])
        if len(paths) > 1:
            raise UsageError(f"{given[name]}: expected one file, found {len(paths):,} that match")
        given[name] = paths[0]


def _matches(word: str) -> list[str]:
    """Returns the files that a pattern matches, or the word itself if it is no pattern."""
    # A name on Windows may hold "[", but not "*" or "?", except in a drive such as \\?\C:.
    _, path = os.path.splitdrive(word)
    has_wildcard = "*" in path or "?" in path
    if is_url(word) or not has_wildcard:
        return [word]
    pattern = word.replace("[", "[[]")  # so that a bracket matches only itself
    # `**/` stands for any number of folders. At the end it would give a folder with those in it.
    is_recursive = os.path.basename(pattern) not in ("", "**")
    paths = sorted(set(glob.glob(pattern, recursive=is_recursive)))
    if not paths:
        raise UsageError(f"{word}: no file matches")
    return paths
