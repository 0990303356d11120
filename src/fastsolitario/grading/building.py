"""Turns a submission's files into a program, in a language that is known to work here."""

import errno
import site
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from threading import Lock

from ..files.packing import write_files
from ..phrases import Phrase
from .entries import Files, find_entry
from .languages import Build, DoesNotBuild, Language, Program, Tool, language_of
from .sandbox import Command, Limits, Sandbox

BUILD_LIMITS = Limits(seconds=60, memory=2 << 30)


def our_folders() -> list[Path]:
    """Where this package lies, and where a graded program could find a copy of it."""
    homes = site.getsitepackages([sys.base_prefix])
    return [Path(__file__).parents[1], *(Path(home, "fastsolitario") for home in homes)]


class Builder:
    """Any thread may use it. `flags` are for the C and C++ compilers."""

    def __init__(self, sandbox: Sandbox, limits: Limits, flags: Sequence[str] = ()) -> None:
        self.sandbox, self.limits, self.flags = sandbox, limits, flags
        self._tools: dict[str, Tool | OSError] = {}
        self._lock = Lock()

    def build(self, files: Files, folder: Path) -> Program:
        """Of files that are in `folder`. It raises `OSError` for a fault of this machine."""
        if not any(map(language_of, files)):
            return _as_it_is(folder, *next(iter(files.items())))
        language, choices = find_entry(files)
        tool, complaints = self._tool(language), []
        for sources in choices:
            try:
                return self._build(language, tool, folder, sources)
            except DoesNotBuild as error:
                complaints.append(error)
        raise min(complaints, key=DoesNotBuild.size)

    def _build(self, language: Language, tool: Tool, folder: Path, sources: list[str]) -> Program:
        paths, run = [folder / source for source in sources], partial(self._compile, folder)
        return language.build(Build(tool, folder, paths, self.flags, self.limits.memory, run))

    def _compile(self, folder: Path, command: Command) -> None:
        run = self.sandbox.run(command, BUILD_LIMITS, folder=folder)
        if run.exceeded:
            raise DoesNotBuild(Phrase("The build went over its limits."))
        if run.code:
            said = (run.errors or run.output).decode(errors="replace")
            if "No space left on device" in said:
                raise OSError(errno.ENOSPC, "there is no room to build it")
            raise DoesNotBuild(said.replace(f"{folder}/", ""))

    def _tool(self, language: Language) -> Tool:
        with self._lock:
            if language.name not in self._tools:
                try:
                    self._tools[language.name] = self._tried(language, language.find_tool())
                except OSError as error:
                    self._tools[language.name] = error
        if isinstance(tool := self._tools[language.name], OSError):
            raise tool
        return tool

    def _tried(self, language: Language, tool: Tool) -> Tool:
        with self.sandbox.folder() as folder:
            name = f"Main{language.suffixes[0]}"
            write_files(folder, {name: language.known_good.encode()})
            try:
                run = self.sandbox.run(
                    self._build(language, tool, folder, [name]).command, self.limits
                )
                if (run.output, run.code, run.exceeded) == (b"GANA\n", 0, None):
                    return tool
                said = (run.errors or run.output).decode(errors="replace")
                cause = f"it goes over the limit on {run.exceeded}" if run.exceeded else said
            except DoesNotBuild as error:
                cause = str(error)
        raise OSError(
            errno.EIO, f"even a right {language.name} program fails here: {cause.strip()[:300]}"
        )


def _as_it_is(folder: Path, name: str, data: bytes) -> Program:
    (folder / name).chmod(0o755)
    names_us = data.startswith(f"#!{sys.prefix}/".encode(errors="surrogateescape"))
    readable = [folder, *[Path(sys.prefix)] * names_us, Path(sys.base_prefix)]
    return Program(Command([str(folder / name)], readable), name)
