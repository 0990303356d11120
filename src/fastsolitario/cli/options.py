"""The commands, and the options that several of them take."""

from __future__ import annotations

from ..hints import TYPE_CHECKING

if TYPE_CHECKING:
    import argparse
    from collections.abc import Callable

COMMANDS = {
    "judge": "print GANA or PIERDE for each deal (the default)",
    "validate": "list the faults in input files",
    "check": "grade other programs' outputs",
    "explain": "show one game, pass by pass",
    "generate": "write seeded random deals, or deals that break wrong solutions",
    "stats": "show win rates and distributions",
    "odds": "count the exact chance of winning",
    "info": "show the version, the backends and the threads",
}


def add_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        default=["-"],
        metavar="FILE",
        help="or a folder, zip or tar; default: stdin",
    )
    add_column(parser)


def add_column(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--column", metavar="NAME", help="read the deals from this column of a CSV")


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="replaced only on success; .gz compresses"
    )


def add_json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def at_least(lowest: int, highest: int = 2**63 - 1) -> Callable[[str], int]:
    def convert(text: str) -> int:
        try:
            if lowest <= int(text) <= highest:
                return int(text)
        except ValueError:
            pass
        from argparse import ArgumentTypeError

        limit = "up" if highest == 2**63 - 1 else f"to {highest}"
        raise ArgumentTypeError(f"expected a whole number from {lowest} {limit}, found {text!r}")

    return convert
