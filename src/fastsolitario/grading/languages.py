"""The table of languages, and how a program is built in each."""

from __future__ import annotations

import errno
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from ..phrases import Phrase
from .sandbox import Command

NATIVE_OPTIONS = ("-O2", "-w", "-DDOMJUDGE", "-DONLINE_JUDGE")
NEWEST_FIRST = ("-std=gnu++2c", "-std=gnu++2b", "-std=gnu++2a")
SANITIZERS = ("-g", "-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
SANITIZER_SETTINGS = {
    "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}
# The JVM starts sooner, and keeps to one core.
JAVA_OPTIONS = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
SHORT_MAINS = range(21, 25)  # the versions of Java in which `void main()` is a preview

_STRINGS = "|".join(
    rf"{mark * 3}.*?(?:{mark * 3}|\Z)|{mark}(?:[^{mark}\\\n]++|\\.)*+{mark}?" for mark in "\"'"
)
_LIKE_C = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_JAVA_PARTS = (
    r"[{};]|\bpublic\b|\b(?:class|interface|enum|record)\s++([\w$]++)|\bvoid\s++main\s*+\("
)
_USUAL_MAIN = r"\bstatic\b[^;{}]{1,200}\bmain\s*+\(\s*+[^)\s]"
# Its arguments are how to run the program, its path or module, and where its imports lie.
_LAUNCHER = """import runpy, sys
run, name, *sys.path[:1] = sys.argv[1:]
sys.argv[:], sys.modules["fastsolitario"] = [name], None
getattr(runpy, run)(name, run_name="__main__")"""


class DoesNotBuild(Exception):
    """The submission's fault, in our words or the compiler's."""

    def size(self) -> int:
        """Of several ways to build it, the one with the shortest complaint came nearest."""
        return len(str(self))


class Tool(NamedTuple):
    path: str
    home: Path
    version: int = 0


class Build(NamedTuple):
    """What a language is asked to build in `folder`. The first source has the entry point."""

    tool: Tool
    folder: Path
    sources: Sequence[Path]
    flags: Sequence[str]
    memory: int
    run: Callable[[Command], None]  # raises `DoesNotBuild`


class Program(NamedTuple):
    command: Command
    entry: str
    sanitized: Callable[[], Command] | None = None  # builds it again


class Language(NamedTuple):
    """`comment`, `main` and `uses` are patterns. The last finds the names of other files."""

    name: str
    suffixes: tuple[str, ...]
    find_tool: Callable[[], Tool]
    build: Callable[[Build], Program]
    known_good: str
    comment: str = _LIKE_C
    main: str = r"\bmain\s*+\("
    uses: str = r"#[ \t]*+include[^\n]*+"
    usual_entries: tuple[str, ...] = ()

    def code(self, text: str) -> str:
        """Without its comments, and with nothing in its strings."""
        return re.sub(f"(?s){_STRINGS}|{self.comment}", " ", text)


def language_of(path: str | PurePath) -> Language | None:
    suffix = PurePath(path).suffix
    spellings = (
        one for form in (suffix, suffix.lower()) for one in LANGUAGES if form in one.suffixes
    )
    return next(spellings, None)


def text_of(source: bytes) -> str:
    return source.decode("utf-8-sig", "replace")


def _find(*names: str) -> Tool:
    for name in names:
        if found := shutil.which(name):
            real = Path(found).resolve()
            is_alone = real.parents[1] in (Path.home(), Path("/"))
            # Some choose their language by the name that they are called by.
            path = real.with_name(name) if real.with_name(name).exists() else real
            return Tool(str(path), real.parent if is_alone else real.parents[1])
    raise _missing(names[0])


def _missing(tool: str) -> OSError:
    return FileNotFoundError(errno.ENOENT, f"{tool} is not installed, so this cannot be built")


def _build_native(language: str, build: Build) -> Program:
    search = [f"-idirafter{folder}" for folder in sorted(build.folder.glob("**/"))]

    def make(name: str, *options: str) -> Command:
        words = [build.tool.path, *NATIVE_OPTIONS, *search, *options, "-x", language]
        words += [*map(str, build.sources), "-x", "none", *build.flags, "-lm"]
        build.run(Command([*words, "-o", str(build.folder / name)], [build.tool.home]))
        return Command([str(build.folder / name)], [build.folder, build.tool.home])

    def sanitized(*standard: str) -> Command:
        command = make(".sanitized", *standard, *SANITIZERS)
        return command._replace(reserves_addresses=True, variables=SANITIZER_SETTINGS)

    entry, complaints = str(build.sources[0].relative_to(build.folder)), []
    for standard in ([], *([one] for one in NEWEST_FIRST if language == "c++")):
        try:
            return Program(make(".program", *standard), entry, partial(sanitized, *standard))
        except DoesNotBuild as error:
            if not standard or standard[0] not in str(error):  # or the compiler is too old for it
                complaints.append(error)
            if len(complaints) == 2:
                break
    raise min(complaints, key=DoesNotBuild.size)


def _find_python() -> Tool:
    """The one that runs this, outside any virtual environment."""
    return Tool(
        os.path.realpath(getattr(sys, "_base_executable", sys.executable)), Path(sys.base_prefix)
    )


def _build_python(build: Build) -> Program:
    python, entry = build.tool, build.sources[0]
    build.run(
        Command([python.path, "-I", "-m", "py_compile", *map(str, build.sources)], [python.home])
    )
    folders = [folder for folder in entry.parents if folder.is_relative_to(build.folder)]
    target = ["run_path", str(entry), *map(str, folders)]
    code = PYTHON.code(text_of(entry.read_bytes()))
    if re.search(r"(?m)^[ \t]*+from +\.", code):  # it must run within its package
        is_package = [(folder / "__init__.py").exists() for folder in folders[1:]]
        root = folders[[*is_package, False].index(False)].parent
        module = ".".join(entry.relative_to(root).with_suffix("").parts)
        target = ["run_module", module, str(root), *map(str, folders)]
    command = Command(
        [python.path, "-E", "-s", "-c", _LAUNCHER, *target], [build.folder, python.home]
    )
    return Program(command, str(entry.relative_to(build.folder)))


def _find_jdk() -> Tool:
    """The one on the path may be a shim, so it is asked where it lives."""
    if not (javac := shutil.which("javac")):
        raise _missing("javac")
    question = [javac, "-J-XshowSettings:properties", "-version"]
    said = subprocess.run(question, capture_output=True, errors="replace", timeout=120).stderr
    home = re.search(r"java\.home = (.*?)(?:/jre)?$", said, re.MULTILINE)
    version = re.search(r"java\.specification\.version = (\d+)", said)
    if not (home and version):
        raise OSError(errno.EIO, f"javac does not run: {said.strip()[:200]}")
    return Tool(f"{home[1]}/bin/javac", Path(home[1]), int(version[1]))


def _build_java(build: Build) -> Program:
    jdk, classes = build.tool, str(build.folder / ".classes")
    entry, *others = [_as_javac_wants(source) for source in build.sources[::-1]][::-1]
    code = JAVA.code(text_of(entry.read_bytes()))
    if not (mains := [name or entry.stem for name, is_main in _outline(code) if is_main]):
        raise DoesNotBuild(Phrase("It has no main method."))
    is_short = not re.search(_USUAL_MAIN, code)
    if is_short and jdk.version < SHORT_MAINS.start:
        reason = (
            f"this kind of main method needs Java {SHORT_MAINS.stop}, and {jdk.version} is here"
        )
        raise OSError(errno.ENOTSUP, reason)
    preview = ["--enable-preview"] * (is_short and jdk.version in SHORT_MAINS)
    words = [jdk.path, *(f"-J{option}" for option in (*JAVA_OPTIONS, "-Xmx1g"))]
    words += [*preview, *["--release", str(jdk.version)] * len(preview), "-encoding", "UTF-8"]
    os.makedirs(classes, exist_ok=True)
    build.run(Command([*words, "-d", classes, *map(str, {entry, *others})], [jdk.home], True))

    def rank(name: str) -> tuple[bool, ...]:
        compiled = b"".join(map(Path.read_bytes, Path(classes).rglob(f"{name}.class")))
        return b"\1\0\2in" in compiled, name == entry.stem, name == "Main"  # as in System.in

    package = re.search(r"\bpackage\s+([\w.]+)\s*;", code)
    main = (f"{package[1]}." if package else "") + max(mains, key=rank)
    mib = build.memory >> 20
    sizes = f"-Xmx{max(3 * mib // 4, 8)}m", f"-Xss{min(max(mib // 4, 1), 1024)}m"
    words = [str(jdk.home / "bin/java"), *JAVA_OPTIONS, *preview, *sizes, "-cp", classes, main]
    return Program(Command(words, [build.folder, jdk.home], True), main)


def _outline(code: str) -> Iterator[tuple[str, bool]]:
    """The outermost public class, with False; and each class that has a main method, with True."""
    around: list[str | None] = []
    name, is_public = None, False
    for part in re.finditer(_JAVA_PARTS, code):
        if part[0] == "public" or part[1]:
            name, is_public = part[1], is_public or not part[1]
            if name and is_public and not around:
                yield name, False
        elif part[0].startswith("void"):
            yield "$".join(filter(None, around)), True
        else:
            around = [*around, name] if part[0] == "{" else around[: len(around) - (part[0] == "}")]
            name, is_public = None, False


def _as_javac_wants(source: Path) -> Path:
    """In UTF-8, and named after its public class. A contest's judge asks for neither."""
    data = source.read_bytes()
    if "\N{REPLACEMENT CHARACTER}" in (text := text_of(data)):
        text = data.decode("latin-1")
    public = [name for name, is_main in _outline(JAVA.code(text)) if not is_main]
    stem = public[0] if public else re.sub(r"\W|^(?=\d)", "_", source.stem)
    (source := source.with_name(f"{stem}.java")).write_text(text, "utf-8")
    return source


LANGUAGES = (
    Language(
        "C++",
        (".cpp", ".cc", ".cxx", ".c++", ".C"),
        partial(_find, "g++", "c++", "clang++"),
        partial(_build_native, "c++"),
        '#include <cstdio>\nint main() { try { throw 1; } catch (int) { puts("GANA"); } }',
    ),
    Language(
        "C",
        (".c",),
        partial(_find, "gcc", "cc", "clang"),
        partial(_build_native, "c"),
        '#include <stdio.h>\nint main(void) { puts("GANA"); return 0; }',
    ),
    JAVA := Language(
        "Java",
        (".java",),
        _find_jdk,
        _build_java,
        'class Main { public static void main(String[] none) { System.out.println("GANA"); } }',
        main=r"\bvoid\s++main\s*+\(",
        uses=r"\w++",
        usual_entries=("main",),
    ),
    PYTHON := Language(
        "Python",
        (".py",),
        _find_python,
        _build_python,
        'print("GANA")',
        comment=r"#[^\n]*+",
        main=r"(?m)^(?:(?:if|while|for|with|try)\b|(?:\w++ *+= *+)?[\w.]++\()",  # it runs something
        uses=r"(?m)^[ \t]*+(?:import|from)\b[^\n]*+",
        usual_entries=("main", "__main__"),
    ),
)
