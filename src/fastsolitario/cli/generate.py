"""Writes N shuffled deals in canonical form.
A seed gives the same bytes in every release.

examples:
  fastsolitario generate 1000 --suits 1-4 --seed 7 -o random.in
  fastsolitario generate 200 --traps -o tricky.in
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Generator
from contextlib import closing

from ..backend.results import Decks
from ..engine.resources import Resources
from ..generating.seeded import SEEDS, Recipe, batches, parse_suits
from .options import add_output, at_least
from .progress import Bar
from .saving import open_output


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("n", type=at_least(0), metavar="N", help="how many deals")
    parser.add_argument(
        "--suits", type=_suits, default="4", metavar="K", help="1 to 4, or a range (default: 4)"
    )
    parser.add_argument("--seed", type=at_least(0, SEEDS[-1]), default=0, help="default: 0")
    parser.add_argument(
        "--only", type=str.lower, choices=("gana", "pierde"), help="keep wins, or losses"
    )
    parser.add_argument(
        "--traps", action="store_true", help="search for deals that break wrong solutions"
    )
    add_output(parser)


def run(args: Namespace) -> int:
    n, resources = args.n, Resources(args.backend, args.threads)
    recipe = Recipe(args.suits, args.seed, args.only and args.only == "gana")
    made = _traps(n, recipe, resources) if args.traps else batches(n, recipe, resources, spell=True)
    done = 0
    with open_output(args.output) as write, Bar(args, "deals", streams=True) as bar, closing(made):
        for decks, text in made:
            write(text)
            done += len(decks)
            bar.update("", done, n)
        write(b"0\n")
    return 0


def _traps(
    n: int, recipe: Recipe, resources: Resources
) -> Generator[tuple[Decks, bytes], None, None]:
    from ..generating.traps import traps

    for _, deck in zip(range(n), traps(recipe, resources.backend), strict=False):
        decks = Decks.of([deck])
        yield decks, resources.backend.spell_deals(decks)


def _suits(text: str) -> range:
    try:
        return parse_suits(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
