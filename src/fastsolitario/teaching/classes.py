"""Lists the submissions of a *class*, which is a folder or an archive.

Each participant of a platform in it is a submission. So is each other file, folder and archive,
unless that holds a class itself. Hidden files, and the headers that a loose source includes, are
none.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cache, partial
from itertools import chain, islice
from typing import NamedTuple

from ..errors import InputError, MissingExtra
from ..files.inputs import Input
from ..files.names import member_name
from ..files.sources import Memory, Meter, Source
from . import platforms
from .gathering import Allowance, gather_lone, gather_project, may_be_work, read_whole
from .includes import Files
from .languages import language_of
from .platforms import Participant
from .refusals import NoProgram
from .report_folder import ReportFolder
from .tree import (
    MOST_FILES,
    Children,
    DiskFolder,
    Folder,
    Members,
    is_archive,
    is_own_work,
    is_shown,
    open_archive,
)

DEEPEST_CLASS = 50  # levels of folders and archives, among which participants are looked for

UNREADABLE = (InputError, OSError, MissingExtra)

Holder = Folder | Input  # a folder, or an archive that is yet to be opened


class Submission(NamedTuple):
    """Something that gets a row in the results.

    name: its path.
    gather: returns its files, or raises `InputError` or `OSError` if it cannot be graded.
    code_for_error: the exit code in that case. It is 2 for what the user named, 1 for a
        submission in a class, and 0 for a loose file there that is a note or data.
    student: the name that a platform gives its author, or else the last part of its path.
    number: the one that a platform gives its author, if any.
    """

    name: str
    gather: Callable[[], Files]
    code_for_error: int = 1
    student: str = ""
    number: str = ""


class Walk:
    """Goes through a class, and any classes in it. The archives that it opens stay on `stack`."""

    def __init__(self, stack: ExitStack, saved: ReportFolder | None) -> None:
        self._stack = stack
        self._saved = saved
        self._allowance = Allowance()  # for whatever has to be unpacked into memory

    def children_of(self, holder: Holder) -> Children:
        """Returns what is in a folder or an archive, less hidden files and saved reports."""
        folder = self._open(holder) if isinstance(holder, Input) else holder

        def is_entry(name: str) -> bool:
            if not is_shown(name):
                return False
            if self._saved and isinstance(folder, DiskFolder):
                return not self._saved.accounts_for(os.path.join(folder.path, name))
            return True

        return folder.children().only(is_entry)

    def submissions(self, name: str, children: Children, levels: int) -> list[Submission]:
        """Returns those of the class of that name, and of the classes up to `levels` below it."""
        participants, others = platforms.split_class(children)
        loose = LooseFiles(name, others)
        found = [of_participant(name, participant, loose) for participant in participants]
        for inner, file in others.files.items():
            if not is_archive(inner):
                found.append(loose.submission(inner, inner, file))
        for inner, holder in _holders_among(others).items():
            path = member_name(name, inner)
            if not _holds_a_class(holder, levels):
                found.append(Submission(path, partial(_gather_holder, inner, holder)))
                continue
            try:
                found += self.submissions(path, self.children_of(holder), levels - 1)
            except UNREADABLE as error:
                found.append(refused(path, error, code=1))
        return [submission for submission in found if submission.name not in loose.included]

    def participants(self, holder: Holder, levels: int) -> Iterator[list[Participant]]:
        """Yields those in each folder and archive, down to `levels`. Their own are not opened."""
        if levels > 0:
            with suppress(*UNREADABLE):  # which is told when it is gathered
                participants, others = platforms.split_class(self.children_of(holder))
                yield participants
                for name, inner in _holders_among(others).items():
                    if is_own_work(f"{name}/"):
                        yield from self.participants(inner, levels - 1)

    def _open(self, archive: Input) -> Folder:
        if archive.path is None:  # it lies in another
            source = Memory(self._allowance.read(archive))
            return open_archive(source, archive.name, self._allowance.read)
        contents = self._stack.enter_context(archive.open(Meter()))
        if not isinstance(contents, Source):
            raise InputError("expected an archive, found an empty file or a pipe", archive.name)
        return open_archive(contents, archive.name, self._allowance.read)


class LooseFiles:
    """Gathers the files that lie loose in the class of that name, among these `neighbours`.

    included: the paths of the entries that they include, which are no submissions.
    """

    def __init__(self, name: str, neighbours: Children) -> None:
        self.included: set[str] = set()
        self._name = name
        self._neighbours = dict(neighbours.files)
        if folder := neighbours.folders.get("include"):
            with suppress(InputError, OSError):
                self._neighbours |= files_under("include", folder)
        self._read_once = cache(read_whole)  # many sources may include one header

    def submission(self, inner: str, own_name: str, file: Input) -> Submission:
        """Returns the submission for the entry `inner`, which its author called `own_name`."""
        path = member_name(self._name, inner)
        try:
            files = gather_lone(own_name, file, self._neighbours.get, self._read_once)
        except (InputError, OSError) as error:
            is_work = not isinstance(error, NoProgram) or may_be_work(own_name)
            return refused(path, error, code=1 if is_work else 0)
        for header in files.keys() - {own_name}:
            self.included.add(member_name(self._name, header.partition("/")[0]))
        return Submission(path, files.copy)


def of_participant(name: str, participant: Participant, loose: LooseFiles) -> Submission:
    """Returns the submission of a participant in the class of that name."""
    match participant.uploads:
        case [upload] if upload.name in participant.files and language_of(upload.own_name):
            found = loose.submission(upload.name, upload.own_name, participant.files[upload.name])
        case _:
            path = member_name(name, participant.name)
            found = Submission(path, lambda: gather_project(participant.all_files()))
    return found._replace(student=participant.student, number=participant.number)


def _holds_a_class(holder: Holder, levels: int) -> bool:
    """Whether an entry holds several participants at any depth, and one of them may have code.

    Pictures, data and saved reports may be named like a platform's entries, but have none.
    """
    with ExitStack() as stack:
        by_folder = islice(Walk(stack, None).participants(holder, levels), MOST_FILES)
        participants = list(chain.from_iterable(by_folder))
    if len({(one.student, one.number) for one in participants}) < 2:
        return False
    for participant in participants:
        for entry in participant.uploads:
            is_folder = entry.name not in participant.files
            if is_folder or language_of(entry.name) or is_archive(entry.name):
                return True
    return False


def _holders_among(children: Children) -> dict[str, Holder]:
    archives = {name: file for name, file in children.files.items() if is_archive(name)}
    return {**archives, **children.folders}


def _gather_holder(name: str, holder: Holder) -> Files:
    return gather_project({name: holder} if isinstance(holder, Input) else holder.all_files())


def files_under(name: str, folder: Folder) -> Members:
    return {f"{name}/{path}": file for path, file in folder.all_files().items()}


def refused(name: str, error: Exception, code: int) -> Submission:
    """Returns a submission that raises the error when it is gathered."""

    def gather() -> Files:
        raise error

    return Submission(name, gather, code)
