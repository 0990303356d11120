"""Counts the exact chance of winning, over every order of the deck.

examples:
  fastsolitario odds --suits 3 --json
  fastsolitario odds --draw 3 --longest
"""

from argparse import ArgumentParser, Namespace
from functools import partial
from math import factorial

from ..aliases import Any
from ..counting import check_memory, count_wins, find_longest, problem_of
from ..counting.positions import Problem
from ..errors import counted
from ..game.cards import SUIT_COUNTS
from ..game.notation import spell_cards
from ..render.records import to_json
from ..resources import Resources
from .options import add_json, rules_in
from .output import say
from .progress import Bar

ROW = "{:>5}  {:>15}  {:>50}"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--suits", type=int, choices=SUIT_COUNTS, metavar="K", help="1 to 4 (default: each)"
    )
    parser.add_argument(
        "--longest", action="store_true", help="also find a win that takes the most passes"
    )
    add_json(parser)


def run(args: Namespace) -> int:
    resources = Resources(args.backend, args.threads)
    problems = [problem_of(suits, rules_in(args)) for suits in SUIT_COUNTS]
    problems = [problem for problem in problems if args.suits in (problem.suits, None)]
    check_memory(problems[-1], resources, count=True, longest=args.longest)
    rows = []
    for problem in problems:
        rows.append(_count(args, problem, resources))
        if not args.json:
            _show(rows[-1], with_header=len(rows) == 1)
    if args.json:
        say(to_json(rows[0] if args.suits else rows))
    return 0


def _count(args: Namespace, problem: Problem, resources: Resources) -> dict[str, Any]:
    with Bar(args, "share") as bar:
        on_progress = partial(bar.update, counted(problem.suits, "suit"))
        wins, deals = count_wins(problem, resources, on_progress), factorial(problem.size)
        row = {
            "suits": problem.suits,
            "wins": str(wins),
            "deals": str(deals),
            "probability": wins / deals,
        }
        if args.longest:
            passes, deck = find_longest(problem, resources, on_progress)
            row["longest"] = {"passes": passes, "deal": spell_cards(deck, problem.ranks)}
    return row


def _show(row: dict[str, Any], with_header: bool) -> None:
    if with_header:
        say(ROW.format("suits", "probability", "winning deals / all deals"))
    chance = row["probability"]
    is_tiny = chance < 1e-6
    say(ROW.format(row["suits"], f"{chance:{'.6e' if is_tiny else '.7%'}}", row["wins"]))
    say(
        ROW.format(
            "", f"about 1 in {1 / chance:{'.1e' if is_tiny else '.1f'}}", f"/ {row['deals']}"
        )
    )
    if longest := row.get("longest"):
        say(f"       the longest win takes {counted(longest['passes'], 'pass')}: {longest['deal']}")
