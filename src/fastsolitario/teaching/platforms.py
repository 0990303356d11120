"""Puts together the entries that a platform's download of a class has for each participant.

A platform names each entry after the participant. Moodle adds how the work was handed in, and
Canvas a number for the file:

    Ana Gil_17_assignsubmission_file/             with folders; before Moodle 4.1 it ends in "_"
    Ana Gil_17_assignsubmission_onlinetext/       typed text, which is not graded
    Ana Gil_17_assignsubmission_file_main.cpp     without folders
    gilana_17_9001_main.cpp
    gilana_LATE_17_9001_main.cpp
"""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from ..files.choosing import is_hidden
from .tree import Children, Members

LONGEST_STUDENT = 40  # characters, so that the number always fits in the name of a file

# How each platform's names start. The rest is the name that the student gave the file.
PLATFORMS = {
    "Moodle": r"""
        (?P<prefix>
            (?P<student> .+? ) (?: _ (?P<number> \d+ ) )?    # the default group has no number
            _assignsubmission_ (?P<kind> [a-z]+ ) _?
        )
    """,
    "Canvas": r"""
        (?P<prefix> (?P<student> [^_A-Z]+ ) (?: _LATE | _late )? _ (?P<number> \d+ ) )
        _ (?P<serial> \d{3,} ) _
    """,
}


class Entry(NamedTuple):
    """A file or a folder that a platform named."""

    name: str
    platform: str
    prefix: str  # the start of the name, which stands for the participant
    student: str  # which is the same for everyone under anonymous marking
    number: str  # the participant's, or empty if there is none
    serial: str  # the file's own number, or empty if the platform gives none
    is_upload: bool  # as opposed to text that was typed in, for one
    own_name: str  # the name that the student gave it, or empty for a folder of the platform's


def parse(name: str) -> Entry | None:
    """Returns what a name says, or None if it is no platform's."""
    for platform, pattern in PLATFORMS.items():
        if start := re.match(pattern, name, re.VERBOSE | re.DOTALL):
            parts = start.groupdict("")
            rest = name[start.end() :]
            return Entry(
                name=name,
                platform=platform,
                prefix=parts["prefix"],
                student=parts["student"],
                number=parts["number"],
                serial=parts.get("serial", ""),
                is_upload=parts.get("kind", "file") == "file",
                # A folder that was zipped again is left with just ".zip".
                own_name=name if is_hidden(rest) else rest,
            )
    return None


def feedback_prefix(name: str) -> str | None:
    """Returns how a file's name must start for Moodle to take it as feedback on an entry.

    Moodle splits the name at each "_". It needs the participant's number as the second part, and
    "file" as the fourth. Returns None for an entry that is not Moodle's, or has no such number.
    """
    entry = parse(name)
    if not entry or entry.platform != "Moodle" or not entry.number:
        return None
    student = entry.student.replace("_", " ")[:LONGEST_STUDENT]
    return f"{student}_{entry.number}_assignsubmission_file_"


class Participant:
    """All the entries of one participant, among the `children` of a class.

    files: the loose files of that class, among which are any of the participant's.
    """

    def __init__(self, entries: list[Entry], children: Children) -> None:
        self.entries = entries
        self.uploads = [entry for entry in entries if entry.is_upload]
        self.student = entries[0].student
        self.number = entries[0].number
        self.files = children.files
        self._folders = children.folders

    @property
    def name(self) -> str:
        """The name of the entry that holds the work, or the start of their names if several do."""
        first, *others = self.uploads or self.entries
        return first.prefix if others else first.name

    def all_files(self) -> Members:
        """Returns the files of every entry, under the names that the student gave them."""
        members: Members = {}
        for entry in self.entries:
            if folder := self._folders.get(entry.name):
                place = f"{entry.own_name}/" if entry.own_name else ""
                files = {place + path: file for path, file in folder.all_files().items()}
            else:
                files = {entry.own_name or entry.name: self.files[entry.name]}
            for path, file in files.items():
                members[f"{entry.prefix}/{path}" if path in members else path] = file
        return members


def split_class(children: Children) -> tuple[list[Participant], Children]:
    """Returns a class's participants, and whatever in the class no platform named.

    A serial number belongs to one file. So names such as lab_1_2026_ana.py and lab_1_2026_luis.py
    only look like a platform's.
    """
    entries = list(filter(None, map(parse, sorted({*children.files, *children.folders}))))
    serials = Counter(entry.serial for entry in entries)
    by_participant = defaultdict(list)
    taken = set()
    for entry in entries:
        if not entry.serial or (serials[entry.serial] == 1 and entry.name in children.files):
            by_participant[entry.student, entry.number].append(entry)
            taken.add(entry.name)
    participants = [Participant(own, children) for own in by_participant.values()]
    return participants, children.only(lambda name: name not in taken)
