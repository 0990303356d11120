"""The inputs in a folder, at any depth."""

import os
from collections.abc import Iterator

from .choosing import Choice, Names, is_hidden
from .inputs import NamedFile, Refused
from .names import member_name


def choose_in_folder(
    folder: NamedFile, choice: Choice, keeps_aliases: bool
) -> tuple[list[Refused], list[str]]:
    """Returns the faults of the choice, and the paths of the inputs within the folder, in order.

    keeps_aliases: whether a link to another of its inputs is an input too.

    Raises `OSError` if the folder cannot be read, or has no inputs.
    """
    is_alias = dict(_walk(folder.path))
    inners, others = choice.divide(sorted(is_alias), folder.name)
    prefix = os.path.join(folder.path, "")
    if any(is_alias.values()):
        copies = _copies(prefix, inners, others, is_alias)
        others = [inner for inner in others if inner not in copies]
        if not keeps_aliases:
            inners = [inner for inner in inners if inner not in copies]
    refusals = []
    for inner in others:
        file = NamedFile(prefix + inner, member_name(folder.name, inner), inner)
        if os.path.isfile(file.path) and (refusal := choice.refusal_to_leave_out(file)):
            refusals.append(refusal)
    names = Names(folder.name, inners)
    return [*refusals, *names.refusals()], [inner for inner in inners if inner not in names.twins]


def _copies(
    prefix: str, inners: list[str], others: list[str], is_alias: dict[str, bool]
) -> set[str]:
    """Returns the paths in a folder that lead to an input which has a better path.

    inners, others: the paths that are chosen as inputs, and those that are not.
    """
    copies = set()
    read = set()
    for inner in sorted(inners, key=is_alias.__getitem__):
        real = os.path.realpath(prefix + inner)
        if is_alias[inner] and real in read:
            copies.add(inner)
        read.add(real)
    return copies | {inner for inner in others if os.path.realpath(prefix + inner) in read}


def _walk(top: str) -> Iterator[tuple[str, bool]]:
    """Yields the path of each file under a folder, and whether it is an *alias*.

    An alias goes through a link that points into this same folder. Links are followed, but never
    in a circle.
    """
    inside = os.path.join(os.path.realpath(top), "")
    waiting: list[tuple[str, str, bool, frozenset[int]]] = [(top, "", False, frozenset())]
    while waiting:
        folder, inner, is_under_alias, above = waiting.pop()
        status = os.stat(folder)
        identity = hash((status.st_dev, status.st_ino))
        if identity in above:
            continue
        with os.scandir(folder) as entries:
            for entry in entries:
                name = f"{entry.name}/" if entry.is_dir() else entry.name
                if is_hidden(name):
                    continue
                is_alias = is_under_alias or (entry.is_symlink() and _points(entry.path, inside))
                if name.endswith("/"):
                    waiting.append((entry.path, inner + name, is_alias, above | {identity}))
                else:
                    yield inner + name, is_alias


def _points(link: str, inside: str) -> bool:
    """Whether a link names a path that starts with `inside`, or leads to one in the end."""
    target = os.path.join(os.path.realpath(os.path.dirname(link)), os.readlink(link))
    return any(
        resolve(target).startswith(inside) for resolve in (os.path.normpath, os.path.realpath)
    )
