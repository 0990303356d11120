"""Writes N shuffled deals in canonical form.
A seed gives the same bytes in every release.

examples:
  fastsolitario generate 1000 --suits 1-4 --seed 7 -o random.in
  fastsolitario generate 200 --traps -o tricky.in
"""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator
from contextlib import closing

from ..api.generating import batches
from ..backend.resources import Resources
from ..files.outputs import open_output
from ..files.promises import DEALS, check_name
from ..generating.recipes import SEEDS, parse_suits, recipe_of
from ..generating.seeded import Made
from .arguments import RecipeArguments
from .options import add_only, add_output, at_least, rules_in
from .progress import Bar


class Arguments(RecipeArguments):
    n: int
    only: str | None
    traps: bool
    output: str | None


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("n", type=at_least(0), metavar="N", help="how many deals, such as 1e6")
    add_recipe(parser)
    add_only(parser, "keep wins, or losses")
    parser.add_argument(
        "--traps", action="store_true", help="search for deals that break wrong solutions"
    )
    add_output(parser)


def run(args: Arguments) -> int:
    check_name(args.output, DEALS)
    recipe = recipe_of(args.suits or 4, args.seed or 0, args.only, args.traps, rules_in(args))
    resources = Resources(args.backend, args.threads)
    with open_output(args.output) as output, Bar(args, "deals", output=args.output or "-") as bar:

        def texts(made: Iterable[Made]) -> Iterator[bytes]:
            done = 0
            for decks, text in made:
                yield text
                done += len(decks)
                bar.update("", done, args.n)

        spell = resources.backend.spell_deals
        with closing(batches(args.n, recipe, resources, args.start or 0, spell)) as made:
            output.put_all(texts(made), resources.threads)
        output.put(b"0\n")
    return 0


def add_recipe(parser: ArgumentParser) -> None:
    """Adds the options that say which deals are shuffled."""
    parser.add_argument("--suits", type=_suits, metavar="K", help="1 to 4, or a range (default: 4)")
    add_seed(parser, None, "the deals")  # so that `stats` can tell whether it was given
    parser.add_argument("--start", type=at_least(0), metavar="K", help="skip the first K deals")


def add_seed(parser: ArgumentParser, default: int | None, chooses: str) -> None:
    """Adds `--seed`, whose help says what it `chooses`."""
    summary = f"chooses {chooses} (default: 0)"
    parser.add_argument("--seed", type=at_least(0, SEEDS[-1]), default=default, help=summary)


def _suits(text: str) -> str:
    """Returns the value of `--suits` as it is, once it is checked."""
    try:
        parse_suits(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
    return text
