"""What a language supplies to the grader, and what it is given in order to build a program."""

import errno
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..phrases import Phrase
from ..sandbox import Command

OVER_LIMITS = Phrase("The build went over its limits.")

# These are verbose patterns. A string or a comment that is never closed still matches.
_STRING = r"""
      "{3} .*? (?: "{3} | \Z )           # in triple quotes, over any number of lines
    | '{3} .*? (?: '{3} | \Z )
    | " (?: [^"\\\n]++ | \\. )*+ "?      # on one line, with escapes
    | ' (?: [^'\\\n]++ | \\. )*+ '?
"""
C_COMMENT = r"""
      // [^\n]*+                # to the end of the line
    | /\* .*? (?: \*/ | \Z )    # between marks
"""
_FILE_BEFORE_LINE = re.compile(r"(?<![\w$])[\w$]++\.\w++(?=:\d)")


class DoesNotBuild(Exception):
    """A submission cannot be built, by its own fault. The words are ours or the compiler's.

    advice: what to do about the compiler's words, where that is known.
    """

    def __init__(self, words: str, advice: Phrase | None = None) -> None:
        super().__init__(words)
        self.words = words
        self.advice = advice


class Tool(NamedTuple):
    """A compiler or an interpreter on this machine."""

    path: str
    parts: Sequence[Path]  # its files and folders, which the sandbox has to show
    version: int = 0  # the major one, for a language that needs to know it


class Build(NamedTuple):
    """A request to build one program."""

    tool: Tool
    folder: Path  # which holds the submission's files, and takes whatever is built
    sources: Sequence[Path]  # the first has the entry point
    flags: Sequence[str]  # the user's options for the C and C++ compilers
    memory: int  # the bytes that the program will be allowed
    run: Callable[[Command], None]  # runs a compiler, and raises `DoesNotBuild` if that fails


class Program(NamedTuple):
    """A program that is ready to run."""

    command: Command
    entry: str  # the file or the class that it starts in
    build_sanitized: Callable[[], Command] | None = None  # builds it again, with sanitizers
    own_names: Mapping[str, str] = {}  # the student's name for each source that the build renamed
    main_gives_exit_code: bool = False  # as it does in C and C++


class Language(NamedTuple):
    """How to recognise the sources of one language, and how to build them."""

    name: str
    suffixes: tuple[str, ...]
    find_tool: Callable[[], Tool]  # raises `OSError` if this machine has none
    build: Callable[[Build], Program]
    known_good: str  # a program that prints GANA, with which to try the tool
    comment: str  # a verbose pattern for a comment
    main: re.Pattern[str]  # matches in the code of a source that can be run
    uses: re.Pattern[str]  # matches each part of a source that may name other files
    usual_entries: tuple[str, ...] = ()  # the usual stems of an entry point, in lower case

    def code(self, text: str) -> str:
        """Returns a source's text with a space in place of each comment and each string."""
        return re.sub(f"{_STRING}|{self.comment}", " ", text, flags=re.VERBOSE | re.DOTALL)


def text_of(source: bytes) -> str:
    """Decodes a source as UTF-8, without any byte order mark. Bad bytes are replaced."""
    return source.decode("utf-8-sig", "replace")


def with_own_names(message: str, own_names: Mapping[str, str]) -> str:
    """Returns a tool's message, with the student's name for the file in each "Main.java:12"."""
    return _FILE_BEFORE_LINE.sub(lambda name: own_names.get(name[0], name[0]), message)


def nearest_miss(failures: Iterable[DoesNotBuild]) -> DoesNotBuild:
    """Of several failed builds of one program, returns that with the shortest complaint."""
    return min(failures, key=lambda failure: len(str(failure)))


def not_installed(tool: str) -> OSError:
    """Returns the error for a tool that this machine lacks."""
    return FileNotFoundError(errno.ENOENT, f"{tool} is not installed, so this cannot be built")
