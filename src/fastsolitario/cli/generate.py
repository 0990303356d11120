"""Writes N shuffled deals in canonical form.
A seed gives the same bytes in every release.

examples:
  fastsolitario generate 1000 --suits 1-4 --seed 7 -o random.in
  fastsolitario generate 200 --traps -o tricky.in
"""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from ..engine.resources import Resources
from ..generating.recipes import recipe_of
from ..generating.seeded import batches
from .options import add_output, at_least, rules_in
from .progress import Bar
from .recipes import add_recipe
from .saving import open_output


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("n", type=at_least(0), metavar="N", help="how many deals")
    add_recipe(parser)
    parser.add_argument(
        "--only", type=str.lower, choices=("gana", "pierde"), help="keep wins, or losses"
    )
    parser.add_argument(
        "--traps", action="store_true", help="search for deals that break wrong solutions"
    )
    add_output(parser)


def run(args: Namespace) -> int:
    recipe = recipe_of(args.suits or 4, args.seed or 0, args.only, args.traps, rules_in(args))
    made = batches(args.n, recipe, Resources(args.backend, args.threads), spell=True)
    done = 0
    with open_output(args.output) as write, Bar(args, "deals", streams=True) as bar, closing(made):
        for decks, text in made:
            write(text)
            done += len(decks)
            bar.update("", done, args.n)
        write(b"0\n")
    return 0
