"""Expands `*` and `?` in the names of inputs, which the shells of Windows leave to programs."""

import glob
import os
from argparse import Namespace

from ..errors import UsageError
from ..files.names import is_url

LISTS, SINGLES = ("files", "outputs"), ("file", "input")  # the arguments that name inputs


def expand(args: Namespace) -> None:
    """Replaces each pattern in `args` with the files that match it, sorted."""
    given = vars(args)
    for name in given.keys() & LISTS:
        given[name] = [path for word in given[name] for path in _matches(word)]
    for name in given.keys() & SINGLES:
        if len(paths := _matches(given[name])) > 1:
            raise UsageError(f"{given[name]}: expected one file, found {len(paths):,} that match")
        given[name] = paths[0]


def _matches(word: str) -> list[str]:
    # A name on Windows may hold "[", but not "*" or "?", except in a drive such as \\?\C:.
    if is_url(word) or not {"*", "?"} & set(os.path.splitdrive(word)[1]):
        return [word]
    if not (paths := sorted(glob.glob(word.replace("[", "[[]")))):
        raise UsageError(f"{word}: no file matches")
    return paths
