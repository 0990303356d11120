"""Points to `grade` if a command that reads deals has failed on what looks like programs."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress

from ..backend.resources import Resources
from ..errors import BackendError, InputError
from ..files.archives import blamed_on
from ..files.choosing import ARCHIVES, is_hidden
from ..files.inputs import Input
from ..pipeline.sniffing import holds_deals
from ..text.signatures import EXECUTABLES, LONGEST_MARK, SUFFIXES
from .arguments import CommonArguments, FileArguments, RuleArguments
from .options import rules_in
from .reading import named_inputs

# Those of the languages that `grade` builds, which take too long to import at every failure.
SOURCES = (".c", ".c++", ".cc", ".cpp", ".cxx", ".java", ".py")
LARGEST_ARCHIVE = 1 << 26  # bytes; a hint is not worth listing a larger one again


def pointer_to_grade(args: CommonArguments) -> str | None:
    """Returns the message for the first input that looks like a program or a class, if one does."""
    if not isinstance(args, RuleArguments):
        return None
    # Whoever says which files or which column to read has not mistaken the command.
    takes_holders = not (isinstance(args, FileArguments) and (args.glob or args.column))
    for path in named_inputs(args):
        word = f"./{path}" if path.startswith("-") else path
        command = f"fastsolitario grade {shlex.quote(word)}"
        with suppress(OSError, InputError, BackendError):  # the command has told of these
            if _is_program(path, args):
                return f"{path} looks like a program; to run and grade it: {command}"
            if takes_holders and _holds_programs(path):
                return f"if {path} holds programs, to run and grade them: {command}"
    return None


def _is_program(path: str, args: RuleArguments) -> bool:
    """Whether it is named as a source, or starts as an executable does, and holds no deals."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        is_executable = file.read(LONGEST_MARK).startswith(EXECUTABLES)
    if not (is_executable or path.lower().endswith(SOURCES)):
        return False
    return not holds_deals(Input.of(path), None, rules_in(args), Resources(args.backend))


def _holds_programs(path: str) -> bool:
    """Whether it is a folder or an archive with sources or students' archives, and no `*.in`."""
    has_programs = False
    for name in _names_in(path):
        if is_hidden(name):
            continue
        plain = _plain_name(name)
        if plain.endswith(".in"):
            return False
        if plain.endswith((*SOURCES, *ARCHIVES)):
            has_programs = True
    return has_programs


def _plain_name(name: str) -> str:
    """Returns the name in lower case, without any suffix of compression."""
    stem, suffix = os.path.splitext(name.lower())
    return stem if suffix in SUFFIXES else stem + suffix


def _is_small_archive(path: str) -> bool:
    is_archive = _plain_name(path).endswith(ARCHIVES) and os.path.isfile(path)
    return is_archive and os.path.getsize(path) <= LARGEST_ARCHIVE


def _names_in(path: str) -> Iterator[str]:
    """Yields the paths inside a folder or an archive, and nothing for any other file."""
    if os.path.isdir(path):
        for folder, _, names in os.walk(path):
            yield from (os.path.relpath(os.path.join(folder, name), path) for name in names)
    elif _is_small_archive(path):
        import tarfile
        import zipfile

        with blamed_on("archive", path):
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as zipped:
                    yield from zipped.namelist()
            else:
                with tarfile.open(path) as tar:
                    yield from (member.name for member in tar)
