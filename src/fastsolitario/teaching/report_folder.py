"""The folder of `grade --save`, which has a report and a failing input for each program."""

import json
import os
import stat
from collections import Counter
from collections.abc import Sequence
from hashlib import file_digest, sha256
from pathlib import Path

from ..errors import UsageError
from ..files.listing import Listing
from ..files.saving import open_to_replace, write_all
from .platforms import feedback_prefix
from .tree import is_shown

RECORD = ".fastsolitario-saved.json"  # which Moodle passes over, as it does any hidden file
LONGEST_NAME = 200  # bytes of a program's name, in the name of a saved file

Digests = dict[str, list[str]]  # by the name of a file, the SHA-256 of what was saved in it


class ReportFolder:
    """A folder in which nothing is replaced or removed but what was saved there, unchanged.

    It knows those files by a hidden record of their names and their digests. Any other file that
    has a name that it needs, even a report that has been edited, is a `UsageError`.
    """

    def __init__(self, path: str) -> None:
        self.path = Path(path)
        self._digests = _read_record(self.path / RECORD)
        self._stems: list[str] = []

    def accounts_for(self, path: str) -> bool:
        """Whether a path is that of a saved file, or of this folder if it has no other files."""
        folder, name = os.path.split(path)
        if os.path.realpath(path) == os.path.realpath(self.path):
            return all(name in self._digests for name in os.listdir(path) if is_shown(name))
        return name in self._digests and os.path.realpath(folder) == os.path.realpath(self.path)

    def reserve(self, programs: Sequence[str], tests: Listing) -> None:
        """Names each program's files, and makes the folder. Raises `UsageError` if one is taken.

        tests: the user's, which are never replaced, even if they were saved here.
        """
        self._stems = _stems(programs)
        for stem in self._stems:
            for name in (f"{stem}.txt", f"{stem}.in"):
                path = self.path / name
                if self._digest_to_replace(name) and tests.holds(path.stat()):
                    raise _taken(path, "it is one of the tests")
        self.path.mkdir(parents=True, exist_ok=True)
        self._write_record()

    def save(self, index: int, report: str | None, failing_input: str | None) -> None:
        """Saves the files of the program that had that index in `reserve`. None removes one."""
        stem = self._stems[index]
        self._update(f"{stem}.in", failing_input)
        self._update(f"{stem}.txt", report)

    def _update(self, name: str, text: str | None) -> None:
        old = self._digest_to_replace(name)  # again, since grading takes a while
        if text:
            data = text.encode(errors="backslashreplace")
            new = sha256(data).hexdigest()
            # Both are recorded first, so that the file is known wherever the run is stopped.
            self._digests[name] = [old, new] if old else [new]
            self._write_record()
            _write(self.path / name, data)
        elif name in self._digests:
            (self.path / name).unlink(missing_ok=True)
            del self._digests[name]
            self._write_record()

    def _digest_to_replace(self, name: str) -> str | None:
        """Returns a saved file's digest, or None for a free name. Raises for any other file."""
        path = self.path / name
        if not os.path.lexists(path):
            return None
        if name not in self._digests or not stat.S_ISREG(path.lstat().st_mode):
            raise _taken(path, "--save did not write it")
        with path.open("rb") as file:
            digest = file_digest(file, "sha256").hexdigest()
        if digest not in self._digests[name]:
            raise _taken(path, "it has changed since --save wrote it")
        return digest

    def _write_record(self) -> None:
        _write(self.path / RECORD, json.dumps({"sha256": self._digests}).encode())


def _read_record(path: Path) -> Digests:
    """Returns what a record lists, which is nothing if there is none yet."""
    if not os.path.lexists(path):
        return {}
    try:
        record = json.loads(path.read_bytes()) if path.is_file() else None
    except ValueError:
        record = None
    match record:
        case {"sha256": dict(digests)} if all(isinstance(own, list) for own in digests.values()):
            return digests
    raise _taken(path, "it is not a record that --save wrote")


def _write(path: Path, data: bytes) -> None:
    with open_to_replace(str(path)) as file:
        write_all(file, str(path), data)


def _taken(path: Path, why: str) -> UsageError:
    remedy = "move it, or save to another folder"
    return UsageError(f"{path}: --save needs this name, but {why}: {remedy}")


def _stems(programs: Sequence[str]) -> list[str]:
    """Returns the name of each program's files, without a suffix. No two are the same.

    Programs of one name are told apart by their folders, or else by numbers.
    """
    paths = [Path(os.path.abspath(program)) for program in programs]
    shared_folder = os.path.commonpath([path.parent for path in paths])
    uses = Counter(_stem(path.name, ()) for path in paths)
    taken: set[str] = set()  # in one letter case, which a disk may ignore
    stems = []
    for path in paths:
        is_shared = uses[_stem(path.name, ())] > 1
        folders = path.parent.relative_to(shared_folder).parts if is_shared else ()
        wanted = _stem(path.name, folders)
        stem = wanted
        number = 1
        while stem.casefold() in taken:
            number += 1
            stem = f"{wanted}-{number}"
        taken.add(stem.casefold())
        stems.append(stem)
    return stems


def _stem(name: str, folders: Sequence[str]) -> str:
    """Returns the stem for a program's name, with those of any folders that tell it apart."""
    if prefix := feedback_prefix(name):
        whole = os.fsencode("-".join([f"{prefix}report", *folders]))
        return whole[:LONGEST_NAME].decode(errors="ignore")
    whole = os.fsencode("-".join([*folders, name]))
    return os.fsdecode(whole[-LONGEST_NAME:])
