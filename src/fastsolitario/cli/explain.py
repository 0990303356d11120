"""Shows one game, pass by pass.

examples:
  fastsolitario explain deals.txt --deal 1234
  fastsolitario explain deals.txt --deal 1234 --extract > one.in
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from ..cards import NAMES, RANKS
from ..deals import Deals
from ..errors import counted
from ..jobs import Find
from ..verdicts import WORDS
from .arguments import UsageError, add_json, at_least
from .inputs import read_files, shown
from .output import say, show, to_json, write_stdout


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="default: standard input"
    )
    parser.add_argument("--deal", type=at_least(1), default=1, metavar="N", help="default: 1")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--extract", action="store_true", help="print it as a one-deal input file")
    add_json(formats)


def run(args: Namespace) -> int:
    found = _find(args)
    if args.extract:
        write_stdout(found.to_text().encode())
        return 0

    from ..explaining import explain

    game = explain(found[0], backend=args.backend)
    suits = len(game.cards) // RANKS
    if not args.json:
        show(f"Deal {args.deal} of {shown(args.file)}: {counted(suits, 'suit')}", game)
        return 0
    moves = [
        {"pass": number, "turned": _names(turned), "placed": _names(placed)}
        for number, turned, placed in game.moves
    ]
    described = {
        "deal": args.deal,
        "suits": suits,
        "verdict": WORDS[game.won],
        "won": game.won,
        "placed": game.placed,
        "passes": game.passes,
        "cards": _names(game.cards),
        "moves": moves,
        "stuck": [{"wanted": NAMES[wanted], "under": NAMES[under]} for wanted, under in game.stuck],
    }
    say(to_json(described))
    return 0


def _find(args: Namespace) -> Deals:
    before = 0
    with read_files(args, [args.file], Find(args.backend, args.threads, args.deal)) as files:
        for _, batches in files:
            for columns in batches:
                index, count = args.deal - 1 - before, len(columns[-1])
                if index < count:
                    return Deals(*columns)[index : index + 1]
                before += count
    raise UsageError(f"{shown(args.file)} has {counted(before, 'deal')}, so no deal {args.deal}")


def _names(cards: Iterable[int]) -> list[str]:
    return [NAMES[card] for card in cards]
