"""Shows one game, pass by pass. A lone deal needs no suit count.

examples:
  fastsolitario explain deals.txt --deal 1234
  fastsolitario explain deals.txt --deal 1234 --extract > one.in
"""

from argparse import ArgumentParser
from collections.abc import Iterable
from itertools import islice

from ..api.games import Game, explain
from ..errors import UsageError, counted
from ..files.outputs import write_stdout
from ..game.cards import pack_of
from ..output.records import to_json
from ..pipeline.jobs import Options
from ..pipeline.tasks import ListDecks
from ..teaching.phrases import Phrase, amount
from ..text.notation import WORDS, spell_deal
from .arguments import RuleArguments
from .options import add_column, add_concatenated, add_json, add_language, at_least, rules_in
from .output import drawn, say
from .progress import Bar
from .reading import as_input, open_reader, shown


class Arguments(RuleArguments):
    file: str
    deal: int
    column: str | None
    concatenated: bool
    language: str
    extract: bool
    json: bool

    def reads_stdin(self) -> bool:
        return self.file == "-"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="default: standard input"
    )
    parser.add_argument("--deal", type=at_least(1), default=1, metavar="N", help="default: 1")
    add_column(parser)
    add_concatenated(parser)
    add_language(parser, "en", "the account")
    add_json(parser, "--extract", "print it as a one-deal input file")


def run(args: Arguments) -> int:
    deck = _find(args)
    rules = rules_in(args)
    if args.extract:
        write_stdout(spell_deal(deck, rules.ranks) + b"0\n")
        return 0
    game = explain(deck, rules=rules, backend=args.backend)
    if args.json:
        say(to_json(_described(game, args.deal)))
    else:
        _show(game, args)
    return 0


def _show(game: Game, args: Arguments) -> None:
    """Prints the account of a game under a heading."""
    from ..teaching.replays import show_game, title

    heading = Phrase(
        "Deal {deal} of {file}: {suits}",
        deal=args.deal,
        file=shown(args.file),
        suits=amount(_suit_count(game), "suit"),
    )
    say(drawn(title(heading, args.language), show_game(game, args.language)))


def _described(game: Game, number: int) -> dict[str, object]:
    """Returns what `--json` prints for the game of deal `number`."""
    names = pack_of(game.rules.ranks).names

    def named(cards: Iterable[int]) -> list[str]:
        return [names[card] for card in cards]

    moves = [
        {"pass": move.pass_number, "turned": named(move.turned), "placed": named(move.placed)}
        for move in game.moves
    ]
    return {
        "deal": number,
        "suits": _suit_count(game),
        "verdict": WORDS[game.won],
        "won": game.won,
        "placed": game.placed,
        "passes": game.passes,
        "cards": named(game.cards),
        "moves": moves,
        "stuck": [{"wanted": names[wanted], "under": names[under]} for wanted, under in game.stuck],
    }


def _suit_count(game: Game) -> int:
    return len(game.cards) // game.rules.ranks


def _find(args: Arguments) -> bytes:
    """Returns the deck of the deal that is asked for. After that, only a checksum is read."""
    options = Options(
        args.column,
        concatenated=args.concatenated,
        folders=False,
        archives=False,
        lone=True,
        most_deals=args.deal,
    )
    deck = None
    before = 0
    with open_reader(args, Bar(args)) as reader:
        for decks in reader.results([as_input(args.file)], ListDecks(rules_in(args)), options):
            if before < args.deal <= before + len(decks):
                deck = next(islice(decks, args.deal - 1 - before, None))
            before += len(decks)
    if deck is None:
        deals = counted(before, "deal")
        raise UsageError(f"{shown(args.file)} has {deals}, so no deal {args.deal}")
    return deck
