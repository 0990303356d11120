"""Finds the programs to grade, and builds each in its language."""

import errno
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..files.choosing import is_hidden
from .sandbox import Command, Limits, Sandbox

LANGUAGES = {
    ".cpp": "C++",
    ".cc": "C++",
    ".cxx": "C++",
    ".c": "C",
    ".java": "Java",
    ".py": "Python",
}
HEADERS = (".h", ".hpp", ".hh")
COMPILERS = {"C": ("gcc", "cc", "clang"), "C++": ("g++", "c++", "clang++")}
BUILD_LIMITS = Limits(seconds=60, memory=2 << 30)
# The JVM starts sooner, and keeps to one core.
JAVA_OPTIONS = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")


class DoesNotBuild(Exception):
    """The submission's fault, with the compiler's words."""


def find_programs(names: Iterable[str]) -> Iterator[str]:
    """A folder stands for the programs in it, and each of its subfolders for one more."""
    for name in names:
        if not os.path.isdir(name):
            yield name
            continue
        inside = [
            os.path.join(name, inner) for inner in sorted(os.listdir(name)) if _is_shown(inner)
        ]
        found = [path for path in inside if os.path.isdir(path) or _is_program(Path(path))]
        if not found:
            raise FileNotFoundError(
                errno.ENOENT, "expected programs in this folder, found none", name
            )
        yield from found


def build(name: str, folder: Path, sandbox: Sandbox, memory: int) -> Command:
    """Builds it in `folder`, and returns how to run it. A missing tool is an `OSError`."""
    files = _copy(Path(name), folder)
    for language in dict.fromkeys(LANGUAGES.values()):
        if sources := [file for file in files if LANGUAGES.get(file.suffix.lower()) == language]:
            if language == "Java":
                return _build_java(sources, folder, sandbox, memory)
            if language == "Python":
                return _build_python(sources, folder, sandbox)
            return _build_native(language, sources, folder, sandbox)
    if len(files) != 1:
        raise DoesNotBuild("expected sources in C, C++, Java or Python, or one executable")
    # A script may name this very Python.
    with files[0].open("rb") as file:
        is_ours = file.read(4096).startswith(os.fsencode(f"#!{sys.prefix}/"))
    return Command([str(files[0])], [folder, *[Path(sys.prefix)] * is_ours, Path(sys.base_prefix)])


def _is_shown(inner: str) -> bool:
    return not is_hidden(inner) and "__pycache__" not in inner.split("/")


def _is_program(path: Path) -> bool:
    if not path.is_file() or path.suffix.lower() in LANGUAGES:
        return path.is_file()
    with path.open("rb") as file:  # on some disks, every file is marked as executable
        return os.access(path, os.X_OK) and file.read(4).startswith(
            (b"#!", b"\x7fELF", b"\xcf\xfa")
        )


def _copy(path: Path, folder: Path) -> list[Path]:
    """Links within a submission are left out: they could lead to someone else's files."""
    if path.is_dir():
        files = [
            file for file in sorted(path.rglob("*")) if file.is_file() and not file.is_symlink()
        ]
        files = [file for file in files if _is_shown(file.relative_to(path).as_posix())]
    elif _is_program(path):
        files, path = [path], path.parent
    else:
        path.stat()
        reason = "expected a .c, .cpp, .java or .py source, or an executable"
        raise OSError(errno.EINVAL, reason, str(path))
    copies = []
    for file in files:
        if _is_program(file) or file.suffix in HEADERS:
            (copy := folder / file.relative_to(path)).parent.mkdir(parents=True, exist_ok=True)
            copies.append(Path(shutil.copy(file, copy)))
    return [copy for copy in copies if copy.suffix not in HEADERS]


def _tool(*names: str) -> tuple[str, Path]:
    """Where it is, and the folder of its installation."""
    for name in names:
        if found := shutil.which(name):
            real = Path(found).resolve()
            home = (
                real.parents[1] if real.parents[1] not in (Path.home(), Path("/")) else real.parent
            )
            # Some choose their language by the name that they are called by.
            return str(real.with_name(name) if real.with_name(name).exists() else real), home
    raise FileNotFoundError(errno.ENOENT, f"{names[0]} is not installed, so this cannot be built")


def _compile(command: Command, folder: Path, sandbox: Sandbox) -> None:
    run = sandbox.run(command, BUILD_LIMITS, folder=folder)
    if run.code or run.exceeded:
        said = (run.errors or run.output).decode(errors="replace").replace(f"{folder}/", "")
        raise DoesNotBuild(
            f"the build went over its limit on {run.exceeded}" if run.exceeded else said
        )


def _build_native(language: str, sources: list[Path], folder: Path, sandbox: Sandbox) -> Command:
    (compiler, home), program = _tool(*COMPILERS[language]), str(folder / ".program")
    words = [
        compiler,
        "-O2",
        "-w",
        "-x",
        language.lower(),
        *map(str, sources),
        "-o",
        program,
        "-lm",
    ]
    _compile(Command(words, [home]), folder, sandbox)
    return Command([program], [folder, home])


def _build_python(sources: list[Path], folder: Path, sandbox: Sandbox) -> Command:
    # Outside any virtual environment, so that a submission cannot import this package.
    python, home = (
        os.path.realpath(getattr(sys, "_base_executable", sys.executable)),
        Path(sys.base_prefix),
    )
    _compile(
        Command([python, "-I", "-m", "py_compile", *map(str, sources)], [home]), folder, sandbox
    )
    named = [file for file in sources if file.stem.lower() in ("main", "__main__")]
    imported = set(
        re.findall(rb"(?:import|from) +(\w+)", b"\n".join(map(Path.read_bytes, sources)))
    )
    mains = named or [file for file in sources if os.fsencode(file.stem) not in imported] or sources
    if len(mains) > 1:
        raise DoesNotBuild("expected one Python program, found several: call the main one main.py")
    return Command([python, "-E", "-s", str(mains[0])], [folder, home])


def _build_java(sources: list[Path], folder: Path, sandbox: Sandbox, memory: int) -> Command:
    (javac, home), classes = _tool("javac"), folder / ".classes"
    options = [f"-J{option}" for option in (*JAVA_OPTIONS, "-Xmx1g")]
    words = [
        javac,
        *options,
        "-encoding",
        "UTF-8",
        "-d",
        str(classes),
        *map(_as_javac_wants, sources),
    ]
    _compile(Command(words, [home], reserves_addresses=True), folder, sandbox)
    mains = [file for file in sorted(classes.rglob("*.class")) if _has_main(file)]
    if not mains:
        raise DoesNotBuild("expected a class with a main method, found none")
    main = next((file for file in mains if file.stem == "Main"), mains[0])
    name = ".".join(main.relative_to(classes).with_suffix("").parts)
    heap = f"-Xmx{max(memory * 3 // 4 >> 20, 8)}m"
    words = [
        str(Path(javac).with_name("java")),
        *JAVA_OPTIONS,
        heap,
        "-Xss64m",
        "-cp",
        str(classes),
        name,
    ]
    return Command(words, [folder, home], reserves_addresses=True)


def _has_main(compiled: Path) -> bool:
    """Whether the class's constants hold that method's name and type."""
    data = compiled.read_bytes()
    return b"\1\0\4main" in data and b"\1\0\x16([Ljava/lang/String;)V" in data


def _as_javac_wants(source: Path) -> str:
    """In UTF-8, and named after its public class. A contest's judge asks for neither."""
    data = source.read_bytes()
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    outermost = re.sub(r"(?s)/\*.*?\*/|//[^\n]*", "", text)
    public = re.search(r"^public\s+(?:final\s+)?class\s+(\w+)", outermost, re.MULTILINE)
    source.unlink()
    source = source.with_name(f"{public[1] if public else source.stem}.java")
    source.write_text(text, "utf-8")
    return str(source)
