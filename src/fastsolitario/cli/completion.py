"""Writes a script that completes commands, options and file names in a shell."""

from argparse import ArgumentParser
from collections.abc import Callable

import shtab

from .options import COMMANDS

PATHS = {
    "files",
    "file",
    "input",
    "outputs",
    "output",
    "programs",
    "tests",
    "save",
    "folder",
    "plot",
}


def script(shell: str, configure: Callable[[ArgumentParser, str], object]) -> str:
    parser = ArgumentParser("fastsolitario")
    commands = parser.add_subparsers()
    parsers = {name: commands.add_parser(name, help=summary) for name, summary in COMMANDS.items()}
    for name, own in (*parsers.items(), ("judge", parser)):  # which is the default
        configure(own, name)
        for action in own._actions:
            if action.dest in PATHS:
                action.complete = shtab.FILE  # type: ignore[attr-defined]
    # A file may stand in a command's place, so bash is to fall back on file names.
    return str(shtab.complete(parser, shell)).replace("\ncomplete -", "\ncomplete -o default -")
