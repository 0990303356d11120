"""Checks the syntax of programs in Python, and makes the commands that run them."""

import re
import sys
from pathlib import Path

from ..sandbox import Command
from .interface import Build, Language, Program, Tool, text_of
from .toolchains import parts_of_package, parts_of_python

# The arguments are a function of runpy, the path or the module for it to run, and the folders to
# import from. The None in sys.modules keeps the program from importing this package.
_LAUNCHER = """import runpy, sys
function, target, *folders = sys.argv[1:]
sys.path[:1] = folders
sys.argv[:] = [target]
sys.modules["fastsolitario"] = None
getattr(runpy, function)(target, run_name="__main__")"""

_RUNS_SOMETHING = re.compile(
    r"""
      ^ (?: if | while | for | with | try ) \b    # a block that is not indented
    | ^ (?: \w++ [ ]*+ = [ ]*+ )? [\w.]++ \(      # or a call, whose result may be assigned
    """,
    re.VERBOSE | re.MULTILINE,
)
_IMPORT_LINE = re.compile(r"^[ \t]*+(?:import|from)\b[^\n]*+", re.MULTILINE)
_RELATIVE_IMPORT = re.compile(r"^[ \t]*+from +\.", re.MULTILINE)


def _find_python() -> Tool:
    """Returns the Python that is running, as it is outside any virtual environment."""
    executable = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    return Tool(str(executable), parts_of_python(executable))


def _build(build: Build) -> Program:
    """Compiles the sources, only to find errors of syntax, and returns the program."""
    python = build.tool
    entry = build.sources[0]
    check = [python.path, "-I", "-m", "py_compile", *map(str, build.sources)]
    build.run(Command(check, python.parts))
    words = [python.path, "-E", "-s", "-c", _LAUNCHER, *_launcher_arguments(entry, build.folder)]
    command = Command(words, [build.folder, *python.parts, *_parts_of_imports(build.folder)])
    return Program(command, str(entry.relative_to(build.folder)))


def _parts_of_imports(folder: Path) -> list[Path]:
    """Returns the parts of each installed package that a source in the folder imports."""
    texts = (text_of(source.read_bytes()) for source in folder.rglob("*.py") if source.is_file())
    lines = (line for text in texts for line in _IMPORT_LINE.findall(text))
    names = {name for line in lines for name in re.findall(r"\w{1,60}", line)}
    return [part for name in sorted(names) for part in parts_of_package(name)]


def _launcher_arguments(entry: Path, top: Path) -> list[str]:
    """Returns what `_LAUNCHER` needs to run the entry point, which lies somewhere under `top`."""
    folders = [str(folder) for folder in entry.parents if folder.is_relative_to(top)]
    code = PYTHON.code(text_of(entry.read_bytes()))
    if not _RELATIVE_IMPORT.search(code):
        return ["run_path", str(entry), *folders]
    # A relative import works only in a module that is run as part of its package.
    root = _outermost_package(entry, top).parent
    module = ".".join(entry.relative_to(root).with_suffix("").parts)
    return ["run_module", module, str(root), *folders]


def _outermost_package(entry: Path, top: Path) -> Path:
    """Returns the entry point's folder, or the last of the packages around that, up to `top`."""
    package = entry.parent
    while package != top and (package.parent / "__init__.py").exists():
        package = package.parent
    return package


PYTHON = Language(
    name="Python",
    suffixes=(".py",),
    find_tool=_find_python,
    build=_build,
    known_good='print("GANA")',
    comment=r"\# [^\n]*+",
    main=_RUNS_SOMETHING,
    uses=_IMPORT_LINE,
    usual_entries=("main", "__main__"),
)
