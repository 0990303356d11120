"""The commands, and the options that several of them take."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..game.cards import VALUES
from ..game.rules import DRAWS, USUAL, Rules
from .arguments import RuleArguments

if TYPE_CHECKING:
    import argparse

COMMANDS = {
    "judge": "print GANA or PIERDE for each deal (the default)",
    "validate": "list the faults in input files",
    "check": "grade other programs' outputs",
    "grade": "build and run programs, and say why they fail",
    "package": "write a whole problem for a Kattis or DOMjudge judge",
    "explain": "show one game, pass by pass",
    "generate": "write seeded random deals, or deals that break wrong solutions",
    "stats": "show win rates and distributions",
    "odds": "count the exact chance of winning",
    "info": "show the version, the backends and the threads",
}
LARGEST = 2**63 - 1  # of the numbers that an option takes, unless it has a limit of its own
_WITH_EXPONENT = r"[\d.]+[eE]\+?\d\d?"  # two digits at most, so that the number stays small


def add_files(parser: argparse.ArgumentParser) -> None:
    """Adds the inputs, and the options that say how they are read."""
    parser.add_argument(
        "files",
        nargs="*",
        default=["-"],
        metavar="FILE",
        help="or a folder, zip or tar; default: stdin",
    )
    add_column(parser)
    parser.add_argument(
        "--glob",
        action="append",
        metavar="PATTERN",
        help="the inputs in a folder or archive (default: *.in); may be repeated",
    )
    add_concatenated(parser)


def add_concatenated(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--concatenated", action="store_true", help="read on after a 0, as in files joined by cat"
    )


def add_column(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--column", metavar="NAME", help="the column of deals, in CSV or Parquet")


def add_rules(parser: argparse.ArgumentParser) -> None:
    """Adds an option for each rule, which `rules_in` reads back."""
    group = parser.add_argument_group("rules")
    group.add_argument(
        "--draw",
        type=at_least(1, DRAWS[-1]),
        metavar="N",
        help="cards turned at a time, 1 to 5 (default: 2)",
    )
    group.add_argument("--passes", type=at_least(1), metavar="N", help="default: no limit")
    group.add_argument(
        "--ranks",
        type=int,
        choices=tuple(VALUES),
        help="cards in a suit (default: 10)",
    )


def rules_in(args: RuleArguments) -> Rules:
    """Returns the rules that the options ask for."""
    return Rules(args.draw, args.passes, args.ranks)


def as_flags(rules: Rules) -> list[str]:
    """Returns the options that ask for these rules, such as ["--draw", "3"]."""
    words = []
    for name in Rules.__slots__:
        value = getattr(rules, name)
        if value != getattr(USUAL, name):
            words += [f"--{name}", str(value)]
    return words


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="saved only once it is whole; .gz compresses"
    )


def add_fault_handling(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--strict", action="store_true", help="treat warnings about inputs as errors"
    )
    parser.add_argument(
        "--rejects", metavar="FILE", help="list bad deals in this CSV file, and go on past them"
    )


def add_only(parser: argparse.ArgumentParser, summary: str) -> None:
    parser.add_argument("--only", type=str.lower, choices=("gana", "pierde"), help=summary)


def add_language(parser: argparse.ArgumentParser, default: str, of: str) -> None:
    """Adds `--language`. `of` names what is translated, such as "the account"."""
    summary = f"of {of} (default: {default})"
    parser.add_argument("--language", choices=("en", "es"), default=default, help=summary)


def add_json(parser: argparse.ArgumentParser, rival: str = "", summary: str = "") -> None:
    """Adds `--json`, and the flag for any `rival` format, which does not go with it."""
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON")
    if rival:
        formats.add_argument(rival, action="store_true", help=summary)


def add_json_or_csv(parser: argparse.ArgumentParser) -> None:
    add_json(parser, "--csv", "print CSV")


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def at_least(lowest: int, highest: int = LARGEST) -> Callable[[str], int]:
    """Returns an argparse `type` for a whole number from `lowest` to `highest`."""

    def convert(text: str) -> int:
        number = _whole_number(text)
        if number is not None and lowest <= number <= highest:
            return number
        from argparse import ArgumentTypeError

        limit = "up" if highest == LARGEST else f"to {highest}"
        raise ArgumentTypeError(f"expected a whole number from {lowest} {limit}, found {text!r}")

    return convert


def _whole_number(text: str) -> int | None:
    """Returns the whole number that a text spells, such as 2500000 or 2.5e6, or else None."""
    try:
        if text.isdigit() or not re.fullmatch(_WITH_EXPONENT, text):
            return int(text)
        from fractions import Fraction

        number = Fraction(text)
    except ValueError:
        return None
    return number.numerator if number.denominator == 1 else None
