"""Finds the submissions in what the user names: classes, single files, or one project."""

import errno
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial

from ..errors import InputError
from ..files.inputs import Input, NamedFile
from ..files.names import member_name, shown_name
from . import platforms
from .classes import (
    DEEPEST_CLASS,
    UNREADABLE,
    LooseFiles,
    Submission,
    Walk,
    files_under,
    of_participant,
    refused,
)
from .entry_point import is_aside, sole_entry_point
from .gathering import gather_lone, gather_project, is_note, read_whole
from .languages import language_of
from .refusals import NoProgram
from .report_folder import ReportFolder
from .tree import (
    MOST_FILES,
    Children,
    DiskFolder,
    disk_file,
    is_archive,
    is_own_work,
)


def find_all(
    paths: Sequence[str], stack: ExitStack, saved: ReportFolder | None
) -> list[Submission]:
    """Returns the submissions in all that the user named, each with a `student` of its own.

    The other arguments are those of `find_submissions`.
    """
    found, paths = _named_participants(paths)
    others = [one for path in paths for one in find_submissions(path, stack, saved)]
    if not found and not any(os.path.isdir(path) or is_archive(path) for path in paths):
        others = _join_named_sources(others)
    return _told_apart(found + others)


def find_submissions(
    path: str, stack: ExitStack, saved: ReportFolder | None = None
) -> list[Submission]:
    """Returns the submissions of a class, sorted by name, or the one that a single file is.

    stack: keeps a class's archive open, for as long as its submissions may be gathered.
    saved: the folder that reports are saved in. Neither it nor they are taken for a student's.
    """
    name = shown_name(path)
    walk = Walk(stack, saved)
    if os.path.isdir(path):
        children = walk.children_of(DiskFolder(path))
    elif is_archive(name):
        try:
            name, children = _unwrapped(name, NamedFile(path, name), walk)
        except UNREADABLE as error:
            return [refused(name, error, code=2)]
    else:
        return [_named_file(path, name)]

    found = _submissions_in(name, children, walk, DEEPEST_CLASS)
    if all(submission.code_for_error == 0 for submission in found):
        raise FileNotFoundError(errno.ENOENT, "expected programs in it, found none", name)
    return found


def _submissions_in(name: str, children: Children, walk: Walk, levels: int) -> list[Submission]:
    """Returns those of a project or a class, sorted by name.

    A lone folder in it is one student's, unless several of its entries are solutions by themselves.
    """
    if project := _as_project(name, children):
        return project
    if len(children.folders) == 1 and all(map(is_note, children.files)):
        [(inner, folder)] = children.folders.items()
        if not platforms.parse(inner) and levels > 0:
            with suppress(*UNREADABLE):  # which is told when it is gathered
                path = member_name(name, inner)
                below = _submissions_in(path, walk.children_of(folder), walk, levels - 1)
                if sum(map(_is_a_solution, below)) > 1:
                    return below
    found = walk.submissions(name, children, DEEPEST_CLASS)
    return sorted(found, key=lambda submission: submission.name)


def _is_a_solution(submission: Submission) -> bool:
    """Whether it could print the verdicts, and is named as no test or old copy is."""
    own_name = os.path.basename(submission.name)
    if is_aside(own_name) or is_aside(f"{own_name}/"):
        return False
    try:
        return any(b"PIERDE" in source for source in submission.gather().values())
    except UNREADABLE:
        return False


def _told_apart(submissions: list[Submission]) -> list[Submission]:
    """Gives each its name as `student`, with its number if that is shared, or else its path."""
    students = [one.student or os.path.basename(one.name) for one in submissions]
    numbered = [f"{one.student} ({one.number})" if one.number else one.name for one in submissions]
    for longer in (numbered, [one.name for one in submissions]):
        uses = Counter(students)
        pairs = zip(students, longer, strict=True)
        students = [short if uses[short] == 1 else long for short, long in pairs]
    return [one._replace(student=name) for one, name in zip(submissions, students, strict=True)]


def _unwrapped(name: str, archive: Input, walk: Walk) -> tuple[str, Children]:
    """Returns the name and the contents of an archive, or of the one folder that holds all of it.

    A participant's folder does not count, since it is a class of one.
    """
    children = walk.children_of(archive)
    if len(children.folders) == 1 and not children.files:
        [(inner, folder)] = children.folders.items()
        if not platforms.parse(inner):
            return member_name(name, inner), walk.children_of(folder)
    return name, children


def _as_project(name: str, children: Children) -> list[Submission]:
    """Returns the one program that a named folder or archive is, or nothing if it is a class.

    A project shows itself by sources in several entries, by a `src` folder, or by a folder that a
    tool made. Its entry point claims every folder with sources. An executable keeps its own row.
    """
    if platforms.split_class(children)[0] or any(map(is_archive, children.files)):
        return []
    own = children.only(lambda inner: is_own_work(f"{inner}/"))
    has_tools_folder = own.folders.keys() != children.folders.keys()
    try:
        members = dict(own.files)
        for inner, folder in own.folders.items():
            members |= files_under(inner, folder)
            if len(members) > MOST_FILES or any(map(is_archive, members)):
                return []
        with_sources = {path.partition("/")[0] for path in members if language_of(path)}
        if not (len(with_sources) > 1 or "src" in with_sources or has_tools_folder):
            return []
        files = gather_project(members)
    except (InputError, OSError):
        return []
    entry = sole_entry_point(files)
    if not entry or not all(map(entry.claims_folder, with_sources & children.folders.keys())):
        return []
    loose = LooseFiles(name, children)
    others = (inner for inner in sorted(children.files) if not language_of(inner))
    beside = (loose.submission(inner, inner, children.files[inner]) for inner in others)
    project = Submission(name, files.copy, student=os.path.basename(os.path.abspath(name)))
    return [project, *filter(_is_program, beside)]


def _named_participants(paths: Sequence[str]) -> tuple[list[Submission], list[str]]:
    """Returns a submission for each participant whose entries were named, and the other paths.

    That is what a shell makes of class/*. A lone name that is only like Canvas's proves too little.
    """
    by_folder: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for path in paths:
        folder, inner = os.path.split(path.rstrip("/"))
        entry = platforms.parse(inner)
        is_sure = entry and (entry.platform == "Moodle" or len(paths) > 1)
        if is_sure and os.path.exists(path) and not os.path.islink(path):
            by_folder[folder][inner] = path
    found = []
    taken: set[str] = set()
    for folder, named in by_folder.items():
        name = folder or os.curdir
        children = DiskFolder(name).children()
        participants, _ = platforms.split_class(children.only(named.__contains__))
        loose = LooseFiles(name, platforms.split_class(children)[1])
        for participant in participants:
            submission = of_participant(name, participant, loose)
            path = os.path.join(folder, participant.name)
            found.append(submission._replace(name=path, code_for_error=2))
            taken.update(named[entry.name] for entry in participant.entries)
    return found, [path for path in paths if path not in taken]


def _join_named_sources(named: list[Submission]) -> list[Submission]:
    """Returns named files as they are, or with their sources as one if those are one program."""
    sources = {os.path.abspath(one.name): one for one in named if language_of(one.name)}
    if len(named) < 2 or not sources or not all(map(os.path.isfile, sources)):
        return named
    top = os.path.commonpath([os.path.dirname(path) for path in sources])
    files = {}
    try:
        for path, source in sources.items():
            folder = os.path.relpath(os.path.dirname(path), top)
            for inner, data in source.gather().items():
                files[os.path.normpath(os.path.join(folder, inner))] = data
    except UNREADABLE:
        return named
    entry = sole_entry_point(files)
    program = sources.get(os.path.join(top, entry.path)) if entry else None
    if not program or len(files) < 2:
        return named
    beside = (one for one in named if not language_of(one.name))
    return [program._replace(gather=files.copy), *filter(_is_program, beside)]


def _is_program(submission: Submission) -> bool:
    """Whether a file is a program, or else cannot be read, which deserves a row too."""
    try:
        submission.gather()
    except UNREADABLE as error:
        return not isinstance(error, NoProgram)
    return True


def _named_file(path: str, name: str) -> Submission:
    """Returns the submission for a single file that the user named, and that is shown as `name`."""
    folder, own_name = os.path.split(name)
    find_neighbour = partial(_find_on_disk, folder)
    gather = partial(gather_lone, own_name, NamedFile(path, name), find_neighbour, read_whole)
    entry = platforms.parse(own_name)
    return Submission(name, gather, code_for_error=2, student=entry.student if entry else "")


def _find_on_disk(folder: str, inner: str) -> Input | None:
    """Returns the file at a path from a named source's folder, unless a link leads to it."""
    places = [folder]
    if inner.startswith("include/"):  # a project may keep that beside the folder of its sources
        places.append(os.path.join(folder, ".."))
    for place in places:
        path = os.path.join(os.path.realpath(place), inner)
        if os.path.realpath(path) == path and os.path.isfile(path):
            return disk_file(path)
    return None
