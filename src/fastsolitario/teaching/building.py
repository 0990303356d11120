"""Turns a submission's files into a program, in a language that is known to work here."""

import errno
import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from threading import Lock

from .entry_point import find_entry_point
from .includes import Files
from .languages import language_of
from .languages.interface import (
    OVER_LIMITS,
    Build,
    DoesNotBuild,
    Language,
    Program,
    Tool,
    nearest_miss,
)
from .languages.python import PYTHON
from .languages.toolchains import parts_of_environment
from .packing import write_files
from .sandbox import Command, Limits, Run, Sandbox

BUILD_LIMITS = Limits(seconds=60, memory=2 << 30)
LONGEST_CAUSE = 300  # characters that are told of why a tool does not work


class Builder:
    """Builds programs in a sandbox. Any thread may use it.

    limits: those that the programs will run under.
    flags: more options for the C and C++ compilers.
    """

    def __init__(self, sandbox: Sandbox, limits: Limits, flags: Sequence[str] = ()) -> None:
        self.sandbox = sandbox
        self.limits = limits
        self.flags = flags
        self._tools: dict[str, Tool | OSError] = {}  # by language: the tool, or why there is none
        self._lock = Lock()

    def build(self, files: Files, folder: Path) -> Program:
        """Returns the program that the files make. They must already be written in `folder`.

        Raises `DoesNotBuild` for a fault of the submission, and `OSError` for one of this machine.
        """
        if not any(language_of(path) for path in files):
            [(name, data)] = files.items()
            return _as_executable(folder, name, data)
        entry = find_entry_point(files)
        tool = self._tool_for(entry.language)
        failures = []
        for companions in entry.companions:
            try:
                return self._build_sources(entry.language, tool, folder, [entry.path, *companions])
            except DoesNotBuild as failure:
                failures.append(failure)
        raise nearest_miss(failures)

    def _build_sources(
        self, language: Language, tool: Tool, folder: Path, sources: list[str]
    ) -> Program:
        build = Build(
            tool=tool,
            folder=folder,
            sources=[folder / source for source in sources],
            flags=self.flags,
            memory=self.limits.memory,
            run=partial(self._run_compiler, folder),
        )
        return language.build(build)

    def _run_compiler(self, folder: Path, command: Command) -> None:
        """Runs one step of a build in the folder, and raises if it fails."""
        run = self.sandbox.run(command, BUILD_LIMITS, folder=folder)
        if run.exceeded:
            raise DoesNotBuild(OVER_LIMITS)
        if run.code:
            complaint = _complaint(run)
            if "No space left on device" in complaint:
                raise OSError(errno.ENOSPC, "there is no room to build it")
            raise DoesNotBuild(complaint.replace(f"{folder}/", ""))

    def _tool_for(self, language: Language) -> Tool:
        """Returns the language's tool, which is found and tried only once, or raises `OSError`."""
        with self._lock:
            if language.name not in self._tools:
                try:
                    self._tools[language.name] = self._find_working_tool(language)
                except OSError as error:
                    self._tools[language.name] = error
            found = self._tools[language.name]
        if isinstance(found, OSError):
            raise found
        return found

    def _find_working_tool(self, language: Language) -> Tool:
        """Returns the language's tool, once a right program has been built with it and run."""
        tool = language.find_tool()
        try:
            run = self._run_known_good(language, tool)
        except DoesNotBuild as failure:
            raise _broken_tool(language, str(failure)) from None
        if run.exceeded:
            raise _broken_tool(language, f"it goes over the limit on {run.exceeded}")
        if run.code or run.output != b"GANA\n":
            raise _broken_tool(language, _complaint(run))
        return tool

    def _run_known_good(self, language: Language, tool: Tool) -> Run:
        with self.sandbox.folder() as folder:
            name = f"Main{language.suffixes[0]}"
            write_files(folder, {name: language.known_good.encode()})
            program = self._build_sources(language, tool, folder, [name])
            return self.sandbox.run(program.command, self.limits)


def _as_executable(folder: Path, name: str, data: bytes) -> Program:
    """Returns the program for a binary or a script, which needs no build."""
    path = folder / name
    path.chmod(0o755)
    readable = [folder]
    if data.startswith(b"#!"):  # a script may call for the Python that is running
        readable += PYTHON.find_tool().parts
    if data.startswith(os.fsencode(f"#!{sys.prefix}/")):
        readable += parts_of_environment()
    return Program(Command([str(path)], readable), name)


def _complaint(run: Run) -> str:
    """Returns what a failed run wrote to standard error, or else to standard output."""
    return (run.errors or run.output).decode(errors="replace")


def _broken_tool(language: Language, cause: str) -> OSError:
    cause = cause.strip()[:LONGEST_CAUSE]
    return OSError(errno.EIO, f"even a right {language.name} program fails here: {cause}")
