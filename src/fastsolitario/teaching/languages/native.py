"""Builds programs in C and C++.

DOMJUDGE and ONLINE_JUDGE are defined because many courses' templates test for them, although
DOMjudge itself has not defined them by default since 6.0.
"""

import re
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..phrases import Phrase
from ..sandbox import Command
from .interface import (
    C_COMMENT,
    OVER_LIMITS,
    Build,
    DoesNotBuild,
    Language,
    Program,
    Tool,
    nearest_miss,
    not_installed,
)
from .toolchains import parts_of_compiler

OPTIONS = ("-O2", "-w", "-DDOMJUDGE", "-DONLINE_JUDGE")
# If the default standard fails, each group gets a try, with its first that the compiler knows.
CPP_STANDARDS = (
    ("-std=gnu++2c", "-std=gnu++2b", "-std=gnu++2a"),
    ("-std=gnu++14",),  # in which `size`, `data` and `byte` are not yet names of the library
    ("-std=gnu++11",),  # which still has `gets`
)
C_STANDARDS = (("-std=gnu11",),)  # in which a program may define `bool` for itself
SANITIZERS = ("-g", "-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
SANITIZER_SETTINGS = {
    "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}

# By the words of GCC, Clang or the linker.
_ADVICE = {
    "relocation truncated to fit": Phrase(
        "Its global or static arrays are too large to build. Make them smaller."
    ),
    "main. must return .int": Phrase("Write int main, not void main, and make it return 0."),
    r"fatal error: '?(?i:conio|windows|stdafx|pch)\.h": Phrase(
        "It includes a header that only Windows or Visual Studio has. "
        "Remove that #include, and whatever needs it."
    ),
}
# Visual Studio's versions of standard functions, as an error names them.
_SECURE_FUNCTION = re.compile(
    r"""
    (?: error: | undefined [ ] reference ) [^\n]*? \W
    (?P<name> [fs]?scanf | [fs]?printf | f(?:re)?open
            | strn?cpy | strn?cat | strtok | memcpy | memmove )
    _s \b
    """,
    re.VERBOSE,
)

_MAIN = re.compile(r"\bmain\s*+\(")
_INCLUDE_LINE = re.compile(r"#[ \t]*+include[^\n]*+")


def _find_compiler(language: str, *names: str) -> Tool:
    """Returns the first of these compilers that is on the path, for a language of its `-x`."""
    for name in names:
        if found := shutil.which(name):
            real = Path(found).resolve()
            # Some compilers choose their language by the name that they are called by.
            by_name = real.with_name(name)
            path = by_name if by_name.exists() else real
            return Tool(str(path), parts_of_compiler(path, language))
    raise not_installed(names[0])


def _build(language: str, standards: Sequence[Sequence[str]], build: Build) -> Program:
    """Builds under the compiler's default standard, or else under one of the other `standards`.

    `language` is the name that the compiler's `-x` takes.
    """
    try:
        return _build_with(language, [], build)
    except DoesNotBuild as failure:
        if failure.words == OVER_LIMITS:  # and every other try would take as long
            raise
        failures = [failure]
    for group in standards:
        for standard in group:
            try:
                return _build_with(language, [standard], build)
            except DoesNotBuild as failure:
                is_known = standard not in str(failure)  # an older compiler complains of the option
                if is_known:
                    failures.append(failure)
                    break
    raise nearest_miss(failures)


def _build_with(language: str, options: Sequence[str], build: Build) -> Program:
    """Builds the program with some more options, which its sanitized build gets too."""

    def build_sanitized() -> Command:
        command = _compile(language, [*options, *SANITIZERS], build, ".sanitized")
        return command._replace(reserves_addresses=True, variables=SANITIZER_SETTINGS)

    command = _compile(language, options, build, ".program")
    entry = build.sources[0].relative_to(build.folder)
    return Program(command, str(entry), build_sanitized, main_gives_exit_code=True)


def _compile(language: str, options: Sequence[str], build: Build, name: str) -> Command:
    """Compiles the sources to an executable of that name, and returns the command to run it."""
    executable = str(build.folder / name)
    header_folders = [f"-idirafter{folder}" for folder in sorted(build.folder.glob("**/"))]
    words = [build.tool.path, *OPTIONS, *header_folders, *options]
    words += ["-x", language, *map(str, build.sources)]
    words += ["-x", "none", *build.flags, "-lm", "-o", executable]
    try:
        build.run(Command(words, build.tool.parts))
    except DoesNotBuild as failure:
        raise DoesNotBuild(failure.words, _advice_on(failure.words)) from None
    return Command([executable], [build.folder, *build.tool.parts])


def _advice_on(complaint: str) -> Phrase | None:
    """Returns what to do about a compiler's or a linker's complaint, if that is known."""
    for pattern, advice in _ADVICE.items():
        if re.search(pattern, complaint):
            return advice
    if function := _SECURE_FUNCTION.search(complaint):
        template = (
            "Only Visual Studio has {name}_s. Write {name}, with the arguments that it takes."
        )
        return Phrase(template, name=function["name"])
    return None


CPP = Language(
    name="C++",
    suffixes=(".cpp", ".cc", ".cxx", ".c++", ".C"),
    find_tool=partial(_find_compiler, "c++", "g++", "c++", "clang++"),
    build=partial(_build, "c++", CPP_STANDARDS),
    known_good='#include <cstdio>\nint main() { try { throw 1; } catch (int) { puts("GANA"); } }',
    comment=C_COMMENT,
    main=_MAIN,
    uses=_INCLUDE_LINE,
)
C = Language(
    name="C",
    suffixes=(".c",),
    find_tool=partial(_find_compiler, "c", "gcc", "cc", "clang"),
    build=partial(_build, "c", C_STANDARDS),
    known_good='#include <stdio.h>\nint main(void) { puts("GANA"); return 0; }',
    comment=C_COMMENT,
    main=_MAIN,
    uses=_INCLUDE_LINE,
)
