"""Builds programs in Java, and finds the class that each one starts in.

A file need not be named after its class. A program whose `main`, or use of `IO`, needs a later JDK
gets no result, so that it can be graded again with one. Other code that is too new does not build.
The stack may take a quarter of the memory limit, and the heap the rest.
"""

import errno
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..phrases import Phrase
from ..refusals import Ungradable
from ..sandbox import Command
from .interface import (
    C_COMMENT,
    OVER_LIMITS,
    Build,
    DoesNotBuild,
    Language,
    Program,
    Tool,
    not_installed,
    text_of,
    with_own_names,
)
from .toolchains import parts_of_jdk

# With these, the JVM starts sooner, and keeps to one core.
JVM_OPTIONS = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
# The versions of Java in which other forms than `public static void main(String[])` are a preview.
SHORT_MAIN_PREVIEWS = range(21, 25)
FIRST_WITH_LIST_ENDS = 21  # the version in which a `List` gains `getLast` and the like
FIRST_WITH_IO = 25  # the version in which `IO.println` is no longer a preview

_OUTLINE_TOKEN = re.compile(
    r"""
      [{};]
    | \b (?P<modifier> public | static ) \b
    | \b (?P<kind> class | interface | enum | record ) \s++ (?P<name> [\w$]++ )
    | \b void \s++ main \s*+ \( \s*+ (?P<parameters> [^()]*+ ) \)
    """,
    re.VERBOSE,
)
_ANNOTATION = re.compile(r"@(?!interface\b)[\w.]++\s*+(?:\([^()]*+\))?")
_STRING_ARRAY = re.compile(r"(?:final\s++)?(?:java\.lang\.)?String\b[^,\[.]*+(?:\[|\.{3})[^,]*+")
_USES_IO = re.compile(r"\bIO\s*+\.\s*+(?:print|println|readln)\b")
_DECLARES_IO = re.compile(r"\b(?:class|interface|enum)\s++IO\b|\bIO\s++IO\b")
# What javac says of code that a later version would accept.
_NEWER_FEATURE = re.compile("preview feature|preview API|not supported in -source|'_' is a keyword")
_MISSING_LIST_METHOD = re.compile(
    r"""
    symbol: \s++ method [ ] (?P<method> (?: get | add | remove ) (?: First | Last ) | reversed )
    \( .*+ \n \s*+ location: .* [ ] (?: List | ArrayList | Stack | Vector ) \b
    """,
    re.VERBOSE,
)
_PACKAGE = re.compile(r"\bpackage\s+([\w.]+)\s*;")
# How a class file holds the name "in" of System.in: a tag for text, its length, and the text.
_SYSTEM_IN = b"\x01\x00\x02in"


class Landmark(NamedTuple):
    """A class that matters to the build: one with a main method, or else a public one."""

    name: str  # such as "Outer$Inner", or empty for a main method that is in no class
    is_main: bool
    is_classic: bool = False  # whether that method has the one form that every Java accepts


class _Block(NamedTuple):
    """What lies between two braces."""

    name: str | None  # if it is a class
    is_interface: bool


def _find_jdk() -> Tool:
    """Returns the real javac. The one on the path may be a shim, so it is asked where it lives."""
    javac = shutil.which("javac")
    if not javac:
        raise not_installed("javac")
    question = [javac, "-J-XshowSettings:properties", "-version"]
    said = subprocess.run(question, capture_output=True, errors="replace", timeout=120).stderr
    home = re.search(r"java\.home = (.*?)(?:/jre)?$", said, re.MULTILINE)
    version = re.search(r"java\.specification\.version = (?:1\.)?(\d+)", said)  # 8 is 1.8
    if not (home and version):
        raise OSError(errno.EIO, f"javac does not run: {said.strip()[:200]}")
    return Tool(f"{home[1]}/bin/javac", parts_of_jdk(Path(home[1])), int(version[1]))


def _build(build: Build) -> Program:
    """Compiles the sources, and returns the program that starts in the first of them."""
    jdk = build.tool
    # The entry point is written last, so that it survives if another source takes the same name.
    renamed = {_rewrite_for_javac(source): source for source in reversed(build.sources)}
    own_names = {new.name: source.name for new, source in renamed.items()}
    entry = next(new for new, source in renamed.items() if source == build.sources[0])

    code = _code_of(entry)
    mains = [found for found in _outline(code) if found.is_main]
    if not mains:
        template = "It has no main method. Write public static void main(String[] args)."
        raise DoesNotBuild(Phrase(template))
    classic = [found for found in mains if found.is_classic]
    if not classic and jdk.version < SHORT_MAIN_PREVIEWS.start:
        raise _too_old(jdk, _needs_io(renamed))
    needs_preview = not classic and jdk.version in SHORT_MAIN_PREVIEWS
    try:
        classes = _compile(build, renamed, needs_preview)
    except DoesNotBuild as failure:
        if jdk.version < FIRST_WITH_IO and _needs_io(renamed):
            raise _too_old(jdk, needs_io=True) from None
        if failure.words == OVER_LIMITS:
            raise
        # Newer syntax may draw any complaint at all, so the version is always told.
        template = "The compiler of Java {version} says:\n{complaint}"
        complaint = with_own_names(failure.words, own_names)
        said = Phrase(template, version=jdk.version, complaint=complaint)
        raise DoesNotBuild(said, _advice_on_version(complaint, jdk)) from None

    main = _choose_main([found.name or entry.stem for found in classic or mains], entry, classes)
    if package := _PACKAGE.search(code):
        main = f"{package[1]}.{main}"
    words = [str(Path(jdk.path).with_name("java")), *JVM_OPTIONS]
    if needs_preview:
        words.append("--enable-preview")
    words += [*_memory_options(build.memory), "-cp", str(classes), main]
    command = Command(words, [build.folder, *jdk.parts], reserves_addresses=True)
    return Program(command, main, own_names=own_names)


def _code_of(source: Path) -> str:
    return JAVA.code(text_of(source.read_bytes()))


def _needs_io(sources: Iterable[Path]) -> bool:
    """Whether the sources call the class `IO`, and have none of their own by that name."""
    code = " ".join(map(_code_of, sources))
    return bool(_USES_IO.search(code)) and not _DECLARES_IO.search(code)


def _too_old(jdk: Tool, needs_io: bool) -> Ungradable:
    """Returns the error for a program whose class `IO`, or else whose main method, is too new."""
    if needs_io:
        template = (
            "It uses the class IO of Java {needed}, but it is graded with Java {version}. "
            "Use System.out and a Scanner instead."
        )
        return Ungradable(Phrase(template, needed=FIRST_WITH_IO, version=jdk.version))
    template = (
        "Its kind of main method needs Java {needed} or later, but it is graded with Java "
        "{version}. Write public static void main(String[] args), inside a class."
    )
    return Ungradable(Phrase(template, needed=SHORT_MAIN_PREVIEWS.start, version=jdk.version))


def _advice_on_version(complaint: str, jdk: Tool) -> Phrase | None:
    """Returns what to do if javac's complaint shows that the program needs a later Java."""
    missing = _MISSING_LIST_METHOD.search(complaint)
    if missing and jdk.version < FIRST_WITH_LIST_ENDS:
        template = (
            "A list has the method {method} only from Java {needed}, but it is graded with Java "
            "{version}. Use get, add and remove with an index instead."
        )
        return Phrase(
            template, method=missing["method"], needed=FIRST_WITH_LIST_ENDS, version=jdk.version
        )
    if _NEWER_FEATURE.search(complaint):
        template = (
            "It uses a feature that is too new for Java {version}, with which it is graded. "
            "Write the line that the compiler shows in another way."
        )
        return Phrase(template, version=jdk.version)
    return None


def _compile(build: Build, sources: Iterable[Path], needs_preview: bool) -> Path:
    """Runs javac on the sources, and returns the folder that holds their classes."""
    jdk = build.tool
    classes = build.folder / ".classes"
    classes.mkdir(exist_ok=True)
    words = [jdk.path, *(f"-J{option}" for option in JVM_OPTIONS), "-J-Xmx1g"]
    if needs_preview:
        words += ["--enable-preview", "--release", str(jdk.version)]
    words += ["-encoding", "UTF-8", "-d", str(classes), *map(str, sources)]
    build.run(Command(words, jdk.parts, reserves_addresses=True))
    return classes


def _choose_main(names: list[str], entry: Path, classes: Path) -> str:
    """Of the classes that have a main method, returns the one most likely to be the program."""

    def merits(name: str) -> tuple[bool, bool, bool]:
        compiled = classes.rglob(f"{name}.class")
        reads_input = any(_SYSTEM_IN in file.read_bytes() for file in compiled)
        return reads_input, name == entry.stem, name == "Main"

    return max(names, key=merits)


def _memory_options(memory: int) -> list[str]:
    """Returns the options that give a quarter of the bytes to the stack, and the rest to the heap.

    Both are kept within what the JVM accepts.
    """
    mib = memory >> 20
    heap = max(3 * mib // 4, 8)
    stack = min(max(mib // 4, 1), 1024)
    return [f"-Xmx{heap}m", f"-Xss{stack}m"]


def _outline(code: str) -> Iterator[Landmark]:
    """Yields each public class at the top level, and each class that has a main method."""
    blocks: list[_Block] = []  # those that are open
    # What is known of the declaration that is being read.
    declared = _Block(None, is_interface=False)
    modifiers: set[str] = set()
    for token in _OUTLINE_TOKEN.finditer(_ANNOTATION.sub(" ", code)):
        if token["modifier"]:
            modifiers.add(token["modifier"])
        elif token["name"]:
            declared = _Block(token["name"], token["kind"] == "interface")
            if "public" in modifiers and not blocks:
                yield Landmark(token["name"], is_main=False)
        elif token["parameters"] is not None:
            takes_arguments = bool(_STRING_ARRAY.fullmatch(token["parameters"]))
            if takes_arguments or not token["parameters"]:
                name = "$".join(block.name for block in blocks if block.name)
                is_public = "public" in modifiers or bool(blocks and blocks[-1].is_interface)
                is_classic = bool(name) and takes_arguments and is_public and "static" in modifiers
                yield Landmark(name, is_main=True, is_classic=is_classic)
        else:  # a brace or a semicolon, which ends the declaration
            if token[0] == "{":
                blocks.append(declared)
            elif token[0] == "}" and blocks:
                blocks.pop()
            declared = _Block(None, is_interface=False)
            modifiers = set()


def _rewrite_for_javac(source: Path) -> Path:
    """Writes a source again, in UTF-8 and named after its public class, and returns its new path.

    javac insists on both, but a contest's judge asks for neither.
    """
    data = source.read_bytes()
    text = text_of(data)
    if "\N{REPLACEMENT CHARACTER}" in text:
        text = data.decode("latin-1")
    public = [found.name for found in _outline(JAVA.code(text)) if not found.is_main]
    stem = public[0] if public else _as_identifier(source.stem)
    rewritten = source.with_name(f"{stem}.java")
    rewritten.write_text(text, "utf-8")
    return rewritten


def _as_identifier(stem: str) -> str:
    """Returns a name that a class could have: "2-juego" becomes "_2_juego"."""
    name = re.sub(r"\W", "_", stem)
    return f"_{name}" if name[:1].isdecimal() else name


JAVA = Language(
    name="Java",
    suffixes=(".java",),
    find_tool=_find_jdk,
    build=_build,
    known_good=(
        'class Main { public static void main(String[] none) { System.out.println("GANA"); } }'
    ),
    comment=C_COMMENT,
    main=re.compile(r"\bvoid\s++main\s*+\("),
    uses=re.compile(r"\w++"),  # a class in the same package needs no import
    usual_entries=("main",),
)
