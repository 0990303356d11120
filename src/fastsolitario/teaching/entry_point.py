"""Finds which of a submission's files is its program, and which others are built with that.

Where a submission has several entry points, each of these preferences narrows them in turn:

1. It mentions PIERDE, itself or through the files that it uses.
2. It is no test, and lies in no folder such as `build`, `old` or `test`.
3. In Java and Python, its file is called `Main` or `main`.
4. It reads standard input.
5. No other of them uses it.
6. Its language comes first in `LANGUAGES`.
"""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from .includes import Files, included_names, lower_name
from .languages import LANGUAGES, language_of
from .languages.interface import DoesNotBuild, Language, text_of
from .languages.native import CPP, C
from .languages.python import PYTHON
from .phrases import Phrase

# A file with such a path is taken for the program only if there is no other.
_ASIDE = re.compile(
    r"""
      # in a folder of built, old or test code
      (^|/) (build|out|target|bin|obj|debug|release|tests?|env|old|antiguo|backup) /
      # with a name that starts like that of a test or an installer
    | (^|/) (test|prueba|conftest|setup\.py) [^/]* $
      # with a name like game_test.py or GameTest.java, but not latest.c
    | (_test | (?-i:Tests?)) \.\w+ $
    """,
    re.VERBOSE | re.IGNORECASE,
)
_READS_INPUT = re.compile(r"\b(cin|scanf|getchar|stdin|input|System\.in)\b")
# In C and C++, a function with a ";" is needed from somewhere, and one with a "{" is defined.
_FUNCTION = re.compile(
    r"""
    (?<! [\w.>] ) (?! (?: if | for | while | switch | catch | return | main ) \b ) ( \w++ )
    \s*+ \( [^(){};]*+ \) \s*+ (?: const \s*+ )? ( [;{] )
    """,
    re.VERBOSE,
)


def is_aside(path: str) -> bool:
    """Whether a path in a submission is named as a test, or as built or old code."""
    return bool(_ASIDE.search(path))


class CodeFile:
    """A source or a header of a submission, with what its text says about its role."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.stem = PurePosixPath(path).stem
        self.folder = PurePosixPath(path).parent.name
        self.language = language_of(path) or CPP  # a header may have any suffix
        self.text = text_of(data)
        code = self.language.code(self.text)
        self.has_main = bool(self.language.main.search(code))
        self.reads_input = bool(_READS_INPUT.search(code))
        self.is_aside = is_aside(path)
        is_native = self.language in (C, CPP)  # whose #include names a file in a string
        uses = " ".join(self.language.uses.findall(self.text if is_native else code))
        self._used_names = set(re.findall(r"\w+", uses))
        functions = _FUNCTION.findall(code) if is_native else []
        self._defined = {name for name, mark in functions if mark == "{"}
        self._needed = {name for name, _ in functions} - self._defined

    def uses(self, other: "CodeFile") -> bool:
        """Whether this file seems to include, import, refer to or be linked with the other."""
        if other.stem in self._used_names:
            return True
        return not other.has_main and not self._needed.isdisjoint(other._defined)

    def claims_folder(self, name: str) -> bool:
        """Whether a folder of that name belongs to the program that starts in this file."""
        return name in {"src", "include", "lib", "test", "tests", *self._used_names}


class EntryPoint(NamedTuple):
    """The source that a program starts in, and the others that may belong to the program."""

    language: Language
    path: str
    companions: list[tuple[str, ...]]  # sets of other sources to build it with, the best first


def find_entry_point(files: Files) -> EntryPoint:
    """Returns the entry point among files of which at least one is a source.

    Raises `DoesNotBuild` if two programs are equally likely to be the one that was meant.
    """
    everything = [CodeFile(path, data) for path, data in files.items()]
    sources = [file for file in everything if language_of(file.path)]
    # A source that another includes is built as part of that one.
    included = {lower_name(name) for data in files.values() for name in included_names(data)}
    sources = _prefer(sources, lambda file: lower_name(file.path) not in included)

    entry = _choose(sources, everything)
    others = [file for file in sources if file.language is entry.language and file is not entry]
    return EntryPoint(entry.language, entry.path, _companions(entry, others, everything))


def sole_entry_point(files: Files) -> CodeFile | None:
    """Returns the entry point if the sources are surely one program, and not several people's.

    They are if they have one language and one entry point, and each other source is used by that,
    or is a test of what it uses.
    """
    everything = [CodeFile(path, data) for path, data in files.items()]
    sources = [file for file in everything if language_of(file.path)]
    if len({file.language.name for file in sources}) > 1:
        return None
    entries = _prefer([file for file in sources if file.has_main], lambda file: not file.is_aside)
    if sources and sources[0].language is PYTHON:  # where a library may run statements too
        entries = [file for file in entries if not _is_used_by_another(file, entries)]
    if len(entries) != 1:
        return None
    [entry] = entries
    used = _reached_from(entry, everything)
    for file in sources:
        is_test = file.is_aside and any(map(file.uses, used))
        if file not in used and not is_test:
            return None
    return entry


def _choose(sources: list[CodeFile], everything: list[CodeFile]) -> CodeFile:
    """Returns the source that is left when each preference has narrowed the choice in turn."""

    def mentions_a_verdict(file: CodeFile) -> bool:
        return any("PIERDE" in used.text.upper() for used in _reached_from(file, everything))

    left = _without_copies(sources)
    left = _prefer(left, lambda file: file.has_main)
    left = _prefer(left, mentions_a_verdict)
    left = _prefer(left, lambda file: not file.is_aside)
    left = _prefer(left, lambda file: file.stem.lower() in file.language.usual_entries)
    left = _prefer(left, lambda file: file.reads_input)
    left = _prefer(left, lambda file: not _is_used_by_another(file, left))
    first_language = min((file.language for file in left), key=LANGUAGES.index)
    left = _prefer(left, lambda file: file.language is first_language)
    if len(left) > 1 and left[0].has_main:
        template = "It holds more than one program: {one} and {other}. Hand in only one."
        raise DoesNotBuild(Phrase(template, one=left[0].path, other=left[1].path))
    return left[0]


def _prefer(files: list[CodeFile], is_preferred: Callable[[CodeFile], bool]) -> list[CodeFile]:
    """Returns the files that are preferred, or all of them if none is."""
    return [file for file in files if is_preferred(file)] or files


def _without_copies(files: list[CodeFile]) -> list[CodeFile]:
    """Returns the files, with only the first of any that differ just in their white space."""
    by_text = {}
    for file in reversed(files):  # so that an earlier copy replaces a later one
        by_text["".join(file.text.split())] = file
    return list(reversed(by_text.values()))


def _is_used_by_another(file: CodeFile, files: list[CodeFile]) -> bool:
    return any(other.uses(file) for other in files if other is not file)


def _companions(
    entry: CodeFile, others: list[CodeFile], everything: list[CodeFile]
) -> list[tuple[str, ...]]:
    """Returns the different sets of `others` that are worth building with the entry point."""
    libraries = {file for file in others if not file.has_main}
    if not entry.is_aside:
        libraries = {file for file in libraries if not file.is_aside}
    used = _reached_from(entry, everything)

    companions = []
    # The second set is for a library with a main of its own, and the third for a stray file that
    # does not build.
    for chosen in (libraries, libraries | used, used):
        paths = tuple(file.path for file in others if file in chosen)
        if paths not in companions:
            companions.append(paths)
    return companions


def _reached_from(start: CodeFile, everything: list[CodeFile]) -> set[CodeFile]:
    """Returns a file, the files that it uses, those that they use, and so on."""
    reached = {start}
    waiting = [start]
    while waiting:
        user = waiting.pop()
        for file in everything:
            is_package = file.stem == "__init__" and user.claims_folder(file.folder)
            if (user.uses(file) or is_package) and file not in reached:
                reached.add(file)
                waiting.append(file)
    return reached
