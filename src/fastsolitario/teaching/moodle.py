"""Puts together the entries that Moodle's "Download all submissions" makes for each participant.

Moodle names each entry after the participant, and after the way in which the work was handed in:

    Ana Gil_17_assignsubmission_file/             with folders; before Moodle 4.1 it ends in "_"
    Ana Gil_17_assignsubmission_onlinetext/
    Ana Gil_17_assignsubmission_file_main.cpp     without folders
"""

import re
from collections import defaultdict
from typing import NamedTuple

from ..files.choosing import is_hidden
from .tree import Children, Members

LONGEST_STUDENT = 40  # characters, so that the number always fits in the name of a file

_NAME = re.compile(
    r"""
    (?P<prefix>
        (?P<student> .+? ) (?: _ (?P<number> \d+ ) )?    # the default group has no number
        _assignsubmission_ (?P<kind> [a-z]+ ) _?
    )
    (?P<rest> .* )
    """,
    re.VERBOSE | re.DOTALL,
)


class Entry(NamedTuple):
    """A file or a folder that Moodle named."""

    name: str
    prefix: str  # the part of the name that Moodle added
    student: str
    participant: str  # what tells namesakes apart
    is_upload: bool  # as opposed to text that was typed in, for one
    own_name: str  # the name that the student gave it, or empty for a folder of Moodle's


def parse(name: str) -> Entry | None:
    """Returns what a name says, or None if it is not one of Moodle's."""
    parts = _NAME.fullmatch(name)
    if not parts:
        return None
    return Entry(
        name=name,
        prefix=parts["prefix"],
        student=parts["student"],
        participant=parts["number"] or parts["student"],
        is_upload=parts["kind"] == "file",
        # A folder that was zipped again is left with just ".zip".
        own_name=name if is_hidden(parts["rest"]) else parts["rest"],
    )


def student_of(name: str) -> str:
    """Returns the name of a class's entry, less anything that Moodle added to it."""
    entry = parse(name)
    return entry.student if entry else name


def feedback_prefix(name: str) -> str | None:
    """Returns how a file's name must start for Moodle to take it as feedback on an entry.

    Moodle splits the name at each "_", and looks for the participant's number in the second part.
    Returns None for an entry that has no such number.
    """
    entry = parse(name)
    if not entry or not entry.participant.isdecimal():
        return None
    student = entry.student.replace("_", " ")[:LONGEST_STUDENT]
    return f"{student}_{entry.participant}_assignsubmission_file_"


class Participant:
    """All the entries of one participant, among the `children` of a class."""

    def __init__(self, entries: list[Entry], children: Children) -> None:
        self.entries = entries
        self.uploads = [entry for entry in entries if entry.is_upload]
        self._children = children

    @property
    def name(self) -> str:
        """The name of the entry that holds the work, or the start of their names if several do."""
        first, *others = self.uploads or self.entries
        return first.prefix if others else first.name

    def all_files(self) -> Members:
        """Returns the files of every entry, under the names that the student gave them."""
        members: Members = {}
        for entry in self.entries:
            if folder := self._children.folders.get(entry.name):
                place = f"{entry.own_name}/" if entry.own_name else ""
                files = {place + path: file for path, file in folder.all_files().items()}
            else:
                files = {entry.own_name or entry.name: self._children.files[entry.name]}
            for path, file in files.items():
                members[f"{entry.prefix}/{path}" if path in members else path] = file
        return members


def split_class(children: Children) -> tuple[list[Participant], Children]:
    """Returns a class's participants, and whatever in the class Moodle did not name."""
    entries = defaultdict(list)
    for name in sorted({*children.files, *children.folders}):
        if entry := parse(name):
            entries[entry.participant].append(entry)
    others = Children(
        {name: file for name, file in children.files.items() if not parse(name)},
        {name: folder for name, folder in children.folders.items() if not parse(name)},
    )
    return [Participant(own, children) for own in entries.values()], others
