"""Finds which of a submission's files is its program, and which others are built with that."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from .includes import Files, included_names, lower_name
from .languages import LANGUAGES, language_of
from .languages.interface import DoesNotBuild, Language, text_of
from .languages.native import CPP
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


class CodeFile:
    """A source or a header of a submission, with what its text says about its role."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.stem = PurePosixPath(path).stem
        self.language = language_of(path) or CPP  # a header may have any suffix
        self.text = text_of(data)
        code = self.language.code(self.text)
        self.has_main = bool(self.language.main.search(code))
        self.reads_input = bool(_READS_INPUT.search(code))
        self.is_aside = bool(_ASIDE.search(path))
        uses = " ".join(self.language.uses.findall(self.text))
        self._used_names = set(re.findall(r"\w+", uses))

    def uses(self, other: "CodeFile") -> bool:
        """Whether this file seems to include, import or refer to the other."""
        return other.stem in self._used_names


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
            if user.uses(file) and file not in reached:
                reached.add(file)
                waiting.append(file)
    return reached
