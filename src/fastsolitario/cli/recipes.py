"""The options that choose a seed's deals."""

from argparse import ArgumentParser, ArgumentTypeError

from ..generating.recipes import SEEDS, parse_suits
from .options import at_least


def add_recipe(parser: ArgumentParser) -> None:
    parser.add_argument("--suits", type=_suits, metavar="K", help="1 to 4, or a range (default: 4)")
    parser.add_argument("--seed", type=at_least(0, SEEDS[-1]), help="default: 0")


def _suits(text: str) -> str:
    try:
        parse_suits(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
    return text
