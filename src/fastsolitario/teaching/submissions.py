"""Lists the submissions of a class, which is a folder or a zip."""

import errno
import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from typing import NamedTuple

from ..errors import InputError
from ..files.inputs import Input, NamedFile
from ..files.names import member_name, shown_name
from ..files.sources import Meter, Source
from . import moodle
from .gathering import gather_lone, gather_project, read_whole
from .includes import Files
from .languages import language_of
from .refusals import NoProgram
from .report_folder import ReportFolder
from .tree import Children, DiskFolder, Folder, Members, disk_file, is_shown, is_zip, open_zip


class Submission(NamedTuple):
    """Something that gets a row in the results.

    gather: returns its files, or raises `InputError` or `OSError` if it cannot be graded.
    code_for_error: the exit code in that case. It is 2 for what the user named, 1 for a
        submission in a class, and 0 for a loose file there that is no program.
    """

    name: str
    gather: Callable[[], Files]
    code_for_error: int = 1

    @property
    def student(self) -> str:
        """The name of its entry, less anything that Moodle added."""
        return moodle.student_of(os.path.basename(self.name))


def find_submissions(
    path: str, stack: ExitStack, saved: ReportFolder | None = None
) -> list[Submission]:
    """Returns the submissions of a class, sorted by name, or the one that a single file is.

    stack: keeps a class's zip open, for as long as its submissions may be gathered.
    saved: the folder that reports are saved in. Neither it nor they are taken for a student's.
    """
    name = shown_name(path)
    if os.path.isdir(path):
        holder = name
        children = _list_folder(path, saved)
    elif is_zip(name):
        try:
            holder, children = _list_zip(path, name, stack)
        except (InputError, OSError) as error:
            return [_refused(name, error, code=2)]
    else:
        return [_named_file(path, name)]

    found = sorted(_submissions_among(children), key=lambda submission: submission.name)
    if all(submission.code_for_error == 0 for submission in found):
        raise FileNotFoundError(errno.ENOENT, "expected programs in it, found none", name)
    return [submission._replace(name=member_name(holder, submission.name)) for submission in found]


def _list_folder(path: str, saved: ReportFolder | None) -> Children:
    """Returns what is shown in a class's folder, less any saved reports."""

    def is_entry(name: str) -> bool:
        return is_shown(name) and not (saved and saved.accounts_for(os.path.join(path, name)))

    children = DiskFolder(path).children()
    files = {name: file for name, file in children.files.items() if is_entry(name)}
    folders = {name: folder for name, folder in children.folders.items() if is_entry(name)}
    return Children(files, folders)


def _list_zip(path: str, name: str, stack: ExitStack) -> tuple[str, Children]:
    """Returns the name of the folder that holds a zip's submissions, and what is in that folder.

    It is the zip itself, unless one folder holds every entry and is not a student's from Moodle.
    """
    source = stack.enter_context(NamedFile(path, name).open(Meter()))
    if not isinstance(source, Source):
        raise InputError("expected a zip file, found an empty file or a pipe", name)
    children = open_zip(source, name).children()
    if len(children.folders) == 1 and not children.files:
        [(inner, folder)] = children.folders.items()
        if not moodle.parse(inner):
            return member_name(name, inner), folder.children()
    return name, children


def _submissions_among(children: Children) -> list[Submission]:
    """Returns one for each participant in Moodle, and for each other file and folder of a class.

    What a loose source includes gets none. Loose files are gathered at once, to find that out.
    """
    participants, others = moodle.split_class(children)
    neighbours = others.files | _shared_headers(others)
    read_once = cache(read_whole)  # many sources may include one header
    included: set[str] = set()

    def loose(name: str, own_name: str) -> Submission:
        try:
            files = gather_lone(own_name, children.files[name], neighbours.get, read_once)
        except (InputError, OSError) as error:
            return _refused(name, error, code=0 if isinstance(error, NoProgram) else 1)
        included.update(_first_part(path) for path in files if path != own_name)
        return Submission(name, files.copy)

    found = []
    for participant in participants:
        match participant.uploads:
            case [upload] if upload.name in children.files and language_of(upload.own_name):
                found.append(loose(upload.name, upload.own_name))
            case _:
                found.append(Submission(participant.name, partial(_gather_all, participant)))
    for name, file in others.files.items():
        if is_zip(name):
            found.append(Submission(name, partial(gather_project, {name: file})))
        else:
            found.append(loose(name, name))
    for name, folder in others.folders.items():
        found.append(Submission(name, partial(_gather_all, folder)))
    return [submission for submission in found if submission.name not in included]


def _shared_headers(children: Children) -> Members:
    """Returns the files under a class's `include` folder, if it has one that can be listed."""
    if folder := children.folders.get("include"):
        with suppress(InputError, OSError):
            return {f"include/{path}": file for path, file in folder.all_files().items()}
    return {}


def _first_part(path: str) -> str:
    return path.partition("/")[0]


def _gather_all(holder: Folder | moodle.Participant) -> Files:
    return gather_project(holder.all_files())


def _named_file(path: str, name: str) -> Submission:
    """Returns the submission for a single file that the user named, and that is shown as `name`."""
    folder, own_name = os.path.split(name)
    find_neighbour = partial(_find_on_disk, folder)
    gather = partial(gather_lone, own_name, NamedFile(path, name), find_neighbour, read_whole)
    return Submission(name, gather, code_for_error=2)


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


def _refused(name: str, error: InputError | OSError, code: int) -> Submission:
    """Returns a submission that raises the error when it is gathered."""

    def gather() -> Files:
        raise error

    return Submission(name, gather, code)
