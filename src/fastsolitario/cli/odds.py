"""Counts the exact chance of winning, over every order of the deck.

example:
  fastsolitario odds --suits 3 --json
"""

from argparse import ArgumentParser, Namespace
from functools import partial
from math import factorial

from ..counting import count_wins
from ..engine.resources import Resources
from ..errors import counted
from ..game.cards import RANKS, SUIT_COUNTS
from ..render.records import to_json
from .options import add_json
from .output import say
from .progress import Bar

ROW = "{:>5}  {:>15}  {:>50}"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--suits", type=int, choices=SUIT_COUNTS, metavar="K", help="1 to 4 (default: each)"
    )
    add_json(parser)


def run(args: Namespace) -> int:
    resources = Resources(args.backend, args.threads)
    rows: list[dict[str, object]] = []
    for suits in [args.suits] if args.suits else SUIT_COUNTS:
        with Bar(args, "share") as bar:
            wins = count_wins(suits, resources, partial(bar.update, counted(suits, "suit")))
        deals = factorial(RANKS * suits)
        if not args.json:
            if not rows:
                say(ROW.format("suits", "probability", "winning deals / all deals"))
            say(ROW.format(suits, f"{wins / deals:.7%}", wins))
            say(ROW.format("", f"about 1 in {deals / wins:.1f}", f"/ {deals}"))
        rows.append(
            {"suits": suits, "wins": str(wins), "deals": str(deals), "probability": wins / deals}
        )
    if args.json:
        say(to_json(rows[0] if args.suits else rows))
    return 0
