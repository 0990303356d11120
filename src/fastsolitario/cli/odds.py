"""Counts the exact chance of winning, over every order of the deck.

examples:
  fastsolitario odds --suits 3 --json
  fastsolitario odds --draw 3 --longest
"""

from argparse import ArgumentParser
from functools import partial
from math import factorial
from typing import NotRequired, TypedDict

from ..backend.resources import Resources
from ..counting import check_memory, count_wins, find_longest, problem_of
from ..counting.positions import Problem
from ..errors import counted
from ..game.cards import SUIT_COUNTS
from ..output.records import to_json
from ..text.notation import spell_cards
from .arguments import RuleArguments
from .options import add_json, rules_in
from .output import say
from .progress import Bar

ROW = "{:>5}  {:>15}  {:>50}"
TINY = 1e-6  # a chance below this is shown with an exponent


class LongestWin(TypedDict):
    passes: int
    deal: str


class Odds(TypedDict):
    """What `--json` prints for one suit count. The counts are too large for JSON's numbers."""

    suits: int
    wins: str
    deals: str
    probability: float
    longest: NotRequired[LongestWin]


class Arguments(RuleArguments):
    suits: int | None
    longest: bool
    json: bool


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--suits", type=int, choices=SUIT_COUNTS, metavar="K", help="1 to 4 (default: each)"
    )
    parser.add_argument(
        "--longest", action="store_true", help="also find a win that takes the most passes"
    )
    add_json(parser)


def run(args: Arguments) -> int:
    resources = Resources(args.backend, args.threads)
    suit_counts = [args.suits] if args.suits else SUIT_COUNTS
    problems = [problem_of(suits, rules_in(args)) for suits in suit_counts]
    check_memory(problems[-1], resources, count=True, longest=args.longest)
    rows = []
    for problem in problems:
        rows.append(_count(args, problem, resources))
        if not args.json:
            _show(rows[-1], with_header=len(rows) == 1)
    if args.json:
        say(to_json(rows[0] if args.suits else rows))
    return 0


def _count(args: Arguments, problem: Problem, resources: Resources) -> Odds:
    """Returns the odds for one suit count, and shows a progress bar meanwhile."""
    with Bar(args, "share") as bar:
        on_progress = partial(bar.update, counted(problem.suits, "suit"))
        wins = count_wins(problem, resources, on_progress)
        deals = factorial(problem.size)
        row = Odds(suits=problem.suits, wins=str(wins), deals=str(deals), probability=wins / deals)
        if args.longest:
            passes, deck = find_longest(problem, resources, on_progress)
            row["longest"] = LongestWin(passes=passes, deal=spell_cards(deck, problem.ranks))
    return row


def _show(row: Odds, with_header: bool) -> None:
    """Prints one suit count's lines of the table."""
    if with_header:
        say(ROW.format("suits", "probability", "winning deals / all deals"))
    chance = row["probability"]
    if chance < TINY:
        probability = f"{chance:.6e}"
        one_in = f"{1 / chance:.1e}"
    else:
        probability = f"{chance:.7%}"
        one_in = f"{1 / chance:.1f}"
    say(ROW.format(row["suits"], probability, row["wins"]))
    say(ROW.format("", f"about 1 in {one_in}", f"/ {row['deals']}"))
    if longest := row.get("longest"):
        say(f"       the longest win takes {counted(longest['passes'], 'pass')}: {longest['deal']}")
