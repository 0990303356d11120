"""Finds the command, parses its arguments, runs it, and turns its errors into messages.

Only that command's module is imported.
"""

from __future__ import annotations

import argparse
import os
import warnings
from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module

from ..aliases import TYPE_CHECKING
from ..errors import BackendError, InputError, UsageError, describe, printable
from ..version import __version__
from .options import COMMANDS, add_rules, at_least
from .output import complain, say, warn

if TYPE_CHECKING:
    from typing import NoReturn

_SUMMARY = "Judges deals of Solitario, a Spanish patience game."
_EXAMPLE = """\
example:
  $ echo "1  12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E  0" | fastsolitario
  GANA

'fastsolitario COMMAND --help' lists a command's options.
exit codes: 0 done, 1 bad input, 2 wrong usage or an I/O failure, 130 Ctrl-C"""
SHORT_WITH_VALUE = "oj"
LONG_WITH_VALUE = (
    *("--output", "--threads", "--backend", "--scheduler", "--column", "--max-errors", "--deal"),
    *("--suits", "--seed", "--only", "--plot", "--random", "--draw", "--passes", "--ranks"),
    *("--tests", "--time-limit", "--memory-limit", "--save", "--language"),
    *("--keep", "--glob", "--start", "--flags", "--format"),
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments"):
            flags = [word.partition("=")[0] for word in message.split() if word.startswith("--")]
            message += _likely(flags[0], self._option_string_actions) if flags else ""
        super().error(printable(message))


def _likely(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    return "".join(f"; did you mean {meant}?" for meant in get_close_matches(word, known, 1, 0.7))


def run(argv: Sequence[str]) -> int:
    try:
        args = parse(argv)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(args, message)
            return int(args.run(args))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 0
    except InputError as error:
        complain(str(error))
        return 1
    except OSError as error:
        complain(describe(error))
    except (UsageError, BackendError, ImportError) as error:
        complain(str(error))
    except MemoryError as error:
        complain(str(error) or "out of memory")
    return 2


def parse(argv: Sequence[str]) -> argparse.Namespace:
    argv = list(argv)
    while "--flags" in argv[:-1]:  # or its value would be taken for an option
        at = argv.index("--flags")
        argv[at : at + 2] = [f"--flags={argv[at + 1]}"]
    at = 0
    while at < len(argv) and argv[at].startswith("-") and argv[at] not in ("-", "--"):
        at += 1 + _takes_next_word(argv[at])
    word = argv[at] if at < len(argv) else ""
    if word in COMMANDS:
        name = argv.pop(at)
    else:
        name = "judge"
        if argv and argv[0].partition("=")[0] in ("-h", "--help", "--print-completion"):
            return _overview().parse_args(argv)
    _configure(parser := _parser(f"fastsolitario {name}"), name)
    # A mistyped command is taken for a file. On a cluster, only the workers need to see files.
    is_local = not any(one.startswith("--scheduler") for one in argv)
    is_typo = at == 0 and word.isalpha() and word not in COMMANDS
    if is_typo and is_local and not os.path.lexists(word):
        reason = "No such file or directory, nor command (see --help)"
        raise UsageError(f"{word}: {reason}{_likely(word.lower(), COMMANDS)}")
    # Options may come between file names, except where that parser would mishandle "--".
    is_plain = "--" in argv or not any(word.startswith("-") for word in argv)
    args = parser.parse_args(argv) if is_plain else parser.parse_intermixed_args(argv)
    if os.name == "nt":
        from .wildcards import expand

        expand(args)
    return args


def _configure(parser: argparse.ArgumentParser, name: str) -> None:
    command = import_module(f"{__package__}.{name}")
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


def _takes_next_word(option: str) -> bool:
    if option.startswith("--"):
        return option in LONG_WITH_VALUE
    takers = [at for at, letter in enumerate(option) if letter in SHORT_WITH_VALUE]
    return takers[:1] == [len(option) - 1]  # as in -qj, but not in -j2


def _overview() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    parser = _parser("fastsolitario", f"{_SUMMARY}\n\ncommands:\n{commands}")
    parser.usage = "fastsolitario [COMMAND] [OPTION...] [FILE...]"
    parser.epilog = _EXAMPLE
    parser.add_argument("--print-completion", choices=("bash", "zsh"), help="for that shell")
    parser.set_defaults(run=_print_completion)
    return parser


def _print_completion(args: argparse.Namespace) -> int:
    from .completion import script

    say(script(args.print_completion, _configure))
    return 0


def _parser(prog: str, description: str | None = None) -> argparse.ArgumentParser:
    parser = _Parser(
        prog,
        description=description,
        allow_abbrev=False,  # an abbreviation would stop working when an option is added
        # Given a width, argparse does not import shutil, and with it every compressor.
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=80),
    )
    parser.add_argument("--version", action="version", version=f"fastsolitario {__version__}")
    return parser
