"""Finds the command and parses its arguments. Only that command's module is imported."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Collection, Sequence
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
            flags = [word.partition("=")[0] for word in message.split() if word.startswith("-")]
            if flags:
                message += _about_option(flags[0], self)
        super().error(printable(message))


class _Formatter(argparse.RawDescriptionHelpFormatter):
    """Lays out the help. argparse makes one even if no help is asked for, so it must be cheap."""

    def __init__(self, prog: str) -> None:
        # Given a width, argparse does not import shutil, and with it every compressor.
        super().__init__(prog, width=80)


def options_of(parser: argparse.ArgumentParser) -> dict[str, bool]:
    """Returns each of a parser's options, and whether it takes a value.

    The only list of them that argparse makes public is the help, in lines like "  -o, --out FILE".
    """
    text = re.sub(r"\x1b\[[\d;]*m", "", parser.format_help())  # without any colours
    options: dict[str, bool] = {}
    for entry in re.findall(r"^  (-\S+(?: \S+)*)", text, re.MULTILINE):
        words = entry.replace(", ", " ").split()
        takes_value = not words[-1].startswith("-")
        options |= {word: takes_value for word in words if word.startswith("-")}
    return options


def _about_option(flag: str, parser: argparse.ArgumentParser) -> str:
    """Returns the end of the message for an unknown option: what was meant, or whose it is."""
    if len(flag) <= 2:  # one letter is too little to go by
        return ""
    flag = f"--{flag.lstrip('-').lower()}"
    own = options_of(parser)
    if not _starting_with(flag, own):
        owners: dict[str, list[str]] = {}
        for name in COMMANDS:
            for option in options_of(_parser_of(name)):
                owners.setdefault(option, []).append(name)
        meant = [flag] if flag in owners else _starting_with(flag, owners)
        if len(meant) == 1:
            return f"; {meant[0]} is an option of {_listed(owners[meant[0]], 'and')}"
    return _suggestion(flag, own)


def _suggestion(word: str, known: Collection[str]) -> str:
    """Returns the end of a message that names the words which this starts, or else one like it."""
    from difflib import get_close_matches

    meant = _starting_with(word, known) or get_close_matches(word, known, n=1, cutoff=0.7)
    return f"; did you mean {_listed(meant, 'or')}?" if meant else ""


def _starting_with(start: str, words: Collection[str]) -> list[str]:
    return [word for word in words if word.startswith(start)]


def _listed(words: list[str], conjunction: str) -> str:
    """Such as "a, b or c"."""
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def parse(arguments: Sequence[str]) -> CommonArguments:
    """Returns the parsed arguments. Their `run` is the command's function."""
    argv = list(arguments)
    while "--flags" in argv[:-1]:  # or its value would be taken for an option
        at = argv.index("--flags")
        argv[at : at + 2] = [f"--flags={argv[at + 1]}"]
    if argv[:1] == ["help"] and not os.path.lexists("help"):
        argv = _asking_for_help(argv[1:])
    place = find_command(argv)
    if place is not None:
        name = argv.pop(place)
    elif argv and argv[0].partition("=")[0] in OVERVIEW_OPTIONS:
        return _overview().parse_args(argv, _OverviewArguments())
    else:
        _refuse_mistyped_command(argv)
        name = "judge"
    args = _parse_command(name, argv)
    if os.name == "nt":
        from .wildcards import expand

        expand(args)
    return args


def _parse_command(name: str, argv: list[str]) -> CommonArguments:
    """Returns one command's parsed arguments.

    Options may come between file names. That leaves words over, and calls for a slower parser.
    """
    parser = _parser_of(name)
    new_arguments: type[CommonArguments] = _module_of(name).Arguments
    if "--" in argv:  # which that parser would mishandle
        return parser.parse_args(argv, new_arguments())
    args, left_over = parser.parse_known_args(argv, new_arguments())
    return parser.parse_intermixed_args(argv, new_arguments()) if left_over else args


def _asking_for_help(topics: list[str]) -> list[str]:
    """Returns the arguments that `help` or `help COMMAND` stands for."""
    if topics and topics[0] in COMMANDS:
        return [topics[0], "--help"]
    return ["--help"]


def find_command(argv: list[str]) -> int | None:
    """Returns the place of the command's name: the first word that is no option, nor a value."""
    if argv and argv[0] in COMMANDS:
        return 0
    for place, word in enumerate(argv):
        if word in COMMANDS:
            options = options_of(_parser_of("judge")) | options_of(_parser_of(word))
            if _after_options(argv, options) == place:
                return place
    return None


def _after_options(argv: list[str], options: dict[str, bool]) -> int:
    place = 0
    while place < len(argv) and is_option(argv[place]):
        place += 2 if takes_next_word(argv[place], options) else 1
    return place


def is_option(word: str) -> bool:
    return word.startswith("-") and word not in ("-", "--")


def takes_next_word(option: str, options: dict[str, bool]) -> bool:
    """Whether the word after this one is its value, given what `options_of` returns."""
    if option.startswith("--"):
        return options.get(option, False)
    for place, letter in enumerate(option[1:], 1):
        if options.get(f"-{letter}"):
            return place == len(option) - 1  # as in -qj, but not in -j2
    return False


def _refuse_mistyped_command(argv: list[str]) -> None:
    """Without this, it would be reported as a missing file."""
    if not argv or not argv[0].isalpha() or os.path.lexists(argv[0]):
        return
    if any(word.startswith("--scheduler") for word in argv):  # only workers need to see files
        return
    reason = "No such file or directory, nor command (see --help)"
    suggestion = _suggestion(argv[0].lower(), [*COMMANDS, "help", "--version"])
    raise UsageError(f"{argv[0]}: {reason}{suggestion}")


def _module_of(name: str) -> ModuleType:
    return import_module(f"{__package__}.{name}")


def _parser_of(name: str) -> _Parser:
    parser = _parser(f"fastsolitario {name}")
    configure(parser, name)
    return parser


def configure(parser: argparse.ArgumentParser, name: str) -> None:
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
    add_print_completion(parser)
    parser.set_defaults(run=_print_completion)
    return parser


def add_print_completion(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--print-completion", choices=("bash", "zsh"), help="for that shell")


def _print_completion(args: _OverviewArguments) -> int:
    from argcomplete import shellcode

    # With its defaults, bash would offer files even for a value that is no file's name.
    say(shellcode(["fastsolitario"], use_defaults=False, shell=args.print_completion))
    return 0


def _parser(prog: str, description: str | None = None) -> _Parser:
    parser = _Parser(
        prog,
        description=description,
        allow_abbrev=False,  # an abbreviation would stop working when an option is added
        formatter_class=_Formatter,
    )
    add_version(parser)
    return parser


def add_version(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--version", action="version", version=f"fastsolitario {__version__}")
