"""Finds the command and parses its arguments. Only that command's module is imported."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterable, Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from ..errors import UsageError, printable
from ..version import __version__
from .arguments import CommonArguments
from .options import COMMANDS, add_rules, at_least
from .output import say

_SUMMARY = "Judges deals of Solitario, a Spanish patience game."
_EXAMPLE = """\
example:
  $ echo "1  12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E  0" | fastsolitario
  GANA

'fastsolitario COMMAND --help' lists a command's options.
exit codes: 0 done, 1 bad input, 2 wrong usage or an I/O failure, 130 Ctrl-C"""
OVERVIEW_OPTIONS = ("-h", "--help", "--print-completion")


class _OverviewArguments(CommonArguments):
    print_completion: str


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        from ..files.redacting import redact_text

        message = redact_text(message)
        if message.startswith("unrecognized arguments"):
            flags = [word.partition("=")[0] for word in message.split() if word.startswith("--")]
            if flags:
                message += _suggestion(flags[0], self._option_string_actions)
        super().error(printable(message))

    def options_with_values(self) -> set[str]:
        actions = self._option_string_actions
        return {option for option, action in actions.items() if action.nargs != 0}


class _Formatter(argparse.RawDescriptionHelpFormatter):
    """Lays out the help. argparse makes one even if no help is asked for, so it must be cheap."""

    def __init__(self, prog: str) -> None:
        # Given a width, argparse does not import shutil, and with it every compressor.
        super().__init__(prog, width=80)


def _suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message that names the known word which was most likely meant, if any."""
    from difflib import get_close_matches

    close = get_close_matches(word, known, n=1, cutoff=0.7)
    return f"; did you mean {close[0]}?" if close else ""


def parse(arguments: Sequence[str]) -> CommonArguments:
    """Returns the parsed arguments. Their `run` is the command's function."""
    argv = list(arguments)
    while "--flags" in argv[:-1]:  # or its value would be taken for an option
        at = argv.index("--flags")
        argv[at : at + 2] = [f"--flags={argv[at + 1]}"]
    place = _find_command(argv)
    if place is not None:
        name = argv.pop(place)
    elif argv and argv[0].partition("=")[0] in OVERVIEW_OPTIONS:
        return _overview().parse_args(argv, _OverviewArguments())
    else:
        _refuse_mistyped_command(argv)
        name = "judge"
    parser = _parser_of(name)
    args: CommonArguments = _module_of(name).Arguments()
    # Options may come between file names, except where that parser would mishandle "--".
    is_plain = "--" in argv or not any(word.startswith("-") for word in argv)
    if is_plain:
        parser.parse_args(argv, args)
    else:
        parser.parse_intermixed_args(argv, args)
    if os.name == "nt":
        from .wildcards import expand

        expand(args)
    return args


def _find_command(argv: list[str]) -> int | None:
    """Returns the place of the command's name: the first word that is no option, nor a value."""
    if argv and argv[0] in COMMANDS:
        return 0
    for place, word in enumerate(argv):
        if word in COMMANDS:
            with_values = _parser_of(word).options_with_values()
            with_values |= _parser_of("judge").options_with_values()
            if _after_options(argv, with_values) == place:
                return place
    return None


def _after_options(argv: list[str], with_values: set[str]) -> int:
    place = 0
    while place < len(argv) and argv[place].startswith("-") and argv[place] not in ("-", "--"):
        place += 2 if _takes_next_word(argv[place], with_values) else 1
    return place


def _takes_next_word(option: str, with_values: set[str]) -> bool:
    if option.startswith("--"):
        return option in with_values
    for place, letter in enumerate(option[1:], 1):
        if f"-{letter}" in with_values:
            return place == len(option) - 1  # as in -qj, but not in -j2
    return False


def _refuse_mistyped_command(argv: list[str]) -> None:
    """Without this, it would be reported as a missing file."""
    if not argv or not argv[0].isalpha() or os.path.lexists(argv[0]):
        return
    if any(word.startswith("--scheduler") for word in argv):  # only workers need to see files
        return
    reason = "No such file or directory, nor command (see --help)"
    raise UsageError(f"{argv[0]}: {reason}{_suggestion(argv[0].lower(), COMMANDS)}")


def _module_of(name: str) -> ModuleType:
    return import_module(f"{__package__}.{name}")


def _parser_of(name: str) -> _Parser:
    parser = _parser(f"fastsolitario {name}")
    _configure(parser, name)
    return parser


def _configure(parser: argparse.ArgumentParser, name: str) -> None:
    """Gives the parser a command's description, its options, and its function as `run`."""
    command = _module_of(name)
    parser.description = command.__doc__
    parser.set_defaults(run=command.run)
    command.configure(parser)
    if name != "info":
        add_rules(parser)
    group = parser.add_argument_group("resources")
    group.add_argument(
        "-j", "--threads", type=at_least(1), metavar="N", help="default: the usable CPUs"
    )
    group.add_argument("--backend", metavar="NAME", help="default: the best; see 'info'")
    group.add_argument("-q", "--quiet", action="store_true", help="no progress, and fewer warnings")


def _overview() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    parser = _parser("fastsolitario", f"{_SUMMARY}\n\ncommands:\n{commands}")
    parser.usage = "fastsolitario [COMMAND] [OPTION...] [FILE...]"
    parser.epilog = _EXAMPLE
    parser.add_argument("--print-completion", choices=("bash", "zsh"), help="for that shell")
    parser.set_defaults(run=_print_completion)
    return parser


def _print_completion(args: _OverviewArguments) -> int:
    from .completion import script

    say(script(args.print_completion, _configure))
    return 0


def _parser(prog: str, description: str | None = None) -> _Parser:
    parser = _Parser(
        prog,
        description=description,
        allow_abbrev=False,  # an abbreviation would stop working when an option is added
        formatter_class=_Formatter,
    )
    parser.add_argument("--version", action="version", version=f"fastsolitario {__version__}")
    return parser
