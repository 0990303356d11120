"""Finds which of a submission's files is its program, and which others go with that."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from ..phrases import Phrase
from .languages import LANGUAGES, DoesNotBuild, Language, language_of, text_of

Files = dict[str, bytes]  # by their paths in a submission

# Such a file is taken for the program only if there is no other.
_ASIDE = (
    r"(?i)(^|/)(build|out|target|bin|obj|debug|release|tests?|env|old|antiguo|backup)/"
    r"|(^|/)(test|prueba|conftest|setup\.py)[^/]*$|(_test|(?-i:Tests?))\.\w+$"
)
_READS_INPUT = r"\b(cin|scanf|getchar|stdin|input|System\.in)\b"


class Source:
    def __init__(self, path: str, data: bytes, language: Language) -> None:
        self.path, self.language, self.stem = path, language, PurePosixPath(path).stem
        self.text = text_of(data)
        self.code = language.code(self.text)
        self.has_main = bool(re.search(language.main, self.code))
        self.is_aside = bool(re.search(_ASIDE, path))
        self.names = set(re.findall(r"\w+", " ".join(re.findall(language.uses, self.text))))


def has_main(data: bytes) -> bool:
    """Of C or C++."""
    return bool(re.search(LANGUAGES[0].main, LANGUAGES[0].code(text_of(data))))


def includes(data: bytes) -> list[str]:
    return re.findall(r'#[ \t]*+include[ \t]*+["<]([^">\n\0]{1,200})[">]', text_of(data))


def find_entry(files: Files) -> tuple[Language, list[list[str]]]:
    """The language, and the lists of sources to try, each with the entry point first."""
    known = [Source(path, data, language_of(path) or LANGUAGES[0]) for path, data in files.items()]
    included = {
        PurePosixPath(name).name.lower() for data in files.values() for name in includes(data)
    }
    sources = [one for one in known if language_of(one.path)]
    sources = [
        one for one in sources if PurePosixPath(one.path).name.lower() not in included
    ] or sources
    entry = _choose(sources, known)
    others = [one for one in sources if one.language is entry.language and one is not entry]
    reached = _reach(entry, known)
    plain = {one for one in others if not one.has_main and one.is_aside <= entry.is_aside}
    # A helper may have a main of its own, and a stray file may not build.
    sets = plain, plain | reached, reached
    choices = dict.fromkeys(tuple(one.path for one in others if one in taken) for taken in sets)
    return entry.language, [[entry.path, *rest] for rest in choices]


def _choose(sources: list[Source], known: list[Source]) -> Source:
    """Each preference narrows the choice, unless it would leave nothing."""
    preferences: list[Callable[[Source], object]] = [
        lambda one: one.has_main,
        lambda one: any("PIERDE" in used.text.upper() for used in _reach(one, known)),
        lambda one: not one.is_aside,
        lambda one: one.stem.lower() in one.language.usual_entries,
        lambda one: re.search(_READS_INPUT, one.code),
        lambda one: not any(one.stem in other.names for other in left if other is not one),
        lambda one: one.language is min((other.language for other in left), key=LANGUAGES.index),
    ]
    left = list({"".join(one.text.split()): one for one in sources[::-1]}.values())[
        ::-1
    ]  # less any copies
    for preference in preferences:
        left = list(filter(preference, left)) or left
    if len(left) > 1 and left[0].has_main:
        template = "It holds more than one program: {one} and {other}. Hand in only one."
        raise DoesNotBuild(Phrase(template, one=left[0].path, other=left[1].path))
    return left[0]


def _reach(start: Source, known: list[Source]) -> set[Source]:
    """It, and the files that it names, and those that they name."""
    reached, waiting = {start}, [start]
    while waiting:
        names = waiting.pop().names
        waiting += (more := [one for one in known if one.stem in names and one not in reached])
        reached.update(more)
    return reached
