"""The options that choose a seed's deals."""

from argparse import ArgumentParser, ArgumentTypeError

from ..generating.recipes import SEEDS, parse_suits
from .options import at_least


def add_recipe(parser: ArgumentParser) -> None:
    parser.add_argument("--suits", type=_suits, metavar="K", help="1 to 4, or a range (default: 4)")
    add_seed(parser, None, "the deals")  # so that `stats` can tell whether it was given


def add_seed(parser: ArgumentParser, default: int | None, chooses: str) -> None:
    summary = f"chooses {chooses} (default: 0)"
    parser.add_argument("--seed", type=at_least(0, SEEDS[-1]), default=default, help=summary)


def _suits(text: str) -> str:
    try:
        parse_suits(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
    return text
