"""Finds the parts of a compiler or an interpreter, which a confined program has to see.

A toolchain may share its prefix, such as ~/.local, with the user's private files. So no prefix is
shown, nor its `bin`, `lib` or `include`: only single files, and folders that the toolchain owns.

- Of GCC or Clang: the compiler, assembler and linker, their own headers, and their libraries.
- Of a JDK: `java` and `javac`, the class library and its settings, and the native libraries.
- Of Python: the interpreter, the standard library, installed packages, and what those load.
"""

import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..bubblewrap import is_in_system
from ..sandbox import SYSTEM_PATH

# Of the folders that a C compiler searches, those that hold nothing but its own files.
_COMPILERS_FOLDER = re.compile(r"/lib\w*/(gcc|clang)/|/include/([^/]+/)?c\+\+/|/sysroot/")
# In the others, its libraries are known by their names.
_COMPILERS_LIBRARY = re.compile(
    r"lib(stdc\+\+|c\+\+|gcc|unwind|atomic|gomp|asan|ubsan)\w*\.(a|so|o)"
)
# How -v names the compiler behind a wrapper, for GCC and for Clang, and Clang's settings.
_COMPILERS_FILE = re.compile(r'^(?:COLLECT_GCC=| "|Configuration file: )([^"\n]+)', re.MULTILINE)
_FOLDER_OF_HEADERS = re.compile(r"^ (/.*)", re.MULTILINE)
_SEARCH_PATH = re.compile(r"^(?:programs|libraries): =(.*)", re.MULTILINE)
_LOADED_LIBRARY = re.compile(r"^\t(?:.* => )?(/.*) \(0x", re.MULTILINE)

_JDK_PROGRAMS = ("bin/java", "bin/javac", "lib/jspawnhelper", "lib/*.so", "lib/server/*.so")
_JDK_DATA = (
    *("release", "conf/security", "conf/logging.properties", "lib/security", "lib/tzdb.dat"),
    *("lib/modules", "lib/ct.sym", "lib/jrt-fs.jar", "lib/jvm.cfg", "lib/server", "lib/client"),
    *("jre", "lib/tools.jar", "lib/jli", "lib/*/jli"),  # before Java 12
    *("lib/default", "lib/j9vm", "lib/options.default"),  # OpenJ9
)


def parts_of_compiler(compiler: Path, language: str) -> list[Path]:
    """Returns the parts of GCC or Clang, as it names them itself for a language of its `-x`."""
    search_path = f"{compiler.parent}{os.pathsep}{SYSTEM_PATH}"

    def ask(*options: str) -> str:
        return _output_of([str(compiler), *options], search_path)

    steps, _, headers = ask("-v", "-E", "-x", language, os.devnull).partition("search starts here")
    names = _COMPILERS_FILE.findall(steps)
    names += [ask(f"-print-prog-name={name}").strip() for name in ("cc1", "cc1plus", "as", "ld")]
    found = (
        name if os.path.isabs(name) else shutil.which(name, path=search_path) for name in names
    )
    programs = [compiler, *(Path(path) for path in found if path and os.path.isfile(path))]

    folders = _FOLDER_OF_HEADERS.findall(headers.partition("End of search list")[0])
    for listed in _SEARCH_PATH.findall(ask("-print-search-dirs")):
        folders += listed.split(os.pathsep)
    parts = _beyond_system(programs) + _libraries_of(programs)
    for folder in _beyond_system(map(Path, folders)):
        if _COMPILERS_FOLDER.search(f"{folder.resolve()}/"):
            parts.append(folder)
        else:
            parts += [path for path in folder.glob("lib*") if _COMPILERS_LIBRARY.match(path.name)]
    return parts


def parts_of_jdk(home: Path) -> list[Path]:
    """Returns the parts of the JDK whose `java.home` that is."""
    programs = [path for pattern in _JDK_PROGRAMS for path in home.glob(pattern)]
    data = [path for pattern in _JDK_DATA for path in home.glob(pattern)]
    return _beyond_system([*programs, *data]) + _libraries_of(programs)


@cache
def parts_of_python(python: Path) -> tuple[Path, ...]:
    """Returns the parts of the running Python, whose real executable that is."""
    prefixes = {"installed_base": sys.base_prefix, "platbase": sys.base_exec_prefix}
    library = [Path(sysconfig.get_path(name, vars=prefixes)) for name in ("stdlib", "platstdlib")]
    names = [path for path in python.parent.glob("python*") if path.resolve() == python]
    extensions = library[1].glob("lib-dynload/*.so")
    folders = _beyond_system([*library, *_folders_of_packages(sys.base_prefix)])
    return (*_beyond_system([python, *names]), *_libraries_of([python, *extensions]), *folders)


@cache
def parts_of_package(name: str) -> tuple[Path, ...]:
    """Returns the shared libraries that Python's package of that name loads, if it has one.

    A package that conda installs keeps them outside Python's own folders.
    """
    folders = _folders_of_packages(sys.base_prefix)
    extensions = [path for folder in folders for path in folder.glob(f"{name}/**/*.so")]
    return tuple(_libraries_of(extensions))


def parts_of_environment() -> list[Path]:
    """Returns what the running virtual environment adds to the parts of its Python."""
    names = Path(sys.prefix).glob("bin/python*")
    interpreters = [path for path in names if path.exists() and path.samefile(sys.executable)]
    settings = Path(sys.prefix, "pyvenv.cfg")
    return _beyond_system([*interpreters, settings, *_folders_of_packages(sys.prefix)])


def _folders_of_packages(prefix: str) -> list[Path]:
    return [Path(folder) for folder in site.getsitepackages([prefix])]


def _libraries_of(programs: Iterable[Path]) -> list[Path]:
    """Returns the shared libraries that the programs load, less those of the system."""
    own = _beyond_system(programs)
    if not own:
        return []
    # A program finds its libraries from its real place, which `ldd` does not look for.
    loaded = _output_of(["ldd", *(str(path.resolve()) for path in own)], SYSTEM_PATH)
    return _beyond_system(map(Path, _LOADED_LIBRARY.findall(loaded)))


def _beyond_system(paths: Iterable[Path]) -> list[Path]:
    """Returns, once each, the paths that exist and that a confined program would not see."""
    existing = (
        path for path in dict.fromkeys(paths) if path.is_absolute() and os.path.exists(path)
    )
    return [path for path in existing if not is_in_system(path)]


def _output_of(command: list[str], search_path: str) -> str:
    """Returns all that a command prints, without the user's environment, as in the sandbox.

    If it does not run, that is nothing. Trying a right program then shows whether it matters.
    """
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env={"PATH": search_path},
            timeout=120,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return os.fsdecode(done.stdout + done.stderr)
