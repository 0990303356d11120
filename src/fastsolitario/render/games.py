"""Draws a game with Rich, for a terminal or a notebook. Colour is never the only cue."""

import io
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..aliases import Any
from ..errors import printable
from ..game.cards import SUITS, Pack, pack_of
from ..game.notation import WORDS
from ..phrases import Phrase, amount, translate

COLOURS = ("yellow", "red", "blue", "green")


def title(text: Phrase, language: str) -> Text:
    return Text(printable(translate(text, language)), "bold")


def show_game(game: Any, language: str = "en") -> Group:
    """Of a `Game`."""
    return Group(*_story(game, partial(translate, language=language)))


def to_html(renderable: RenderableType) -> str:
    console = Console(file=io.StringIO(), width=80, record=True, force_jupyter=False)
    console.print(renderable)
    return console.export_html(inline_styles=True, code_format="<pre>{code}</pre>")


def _story(game: Any, say: Callable[[Phrase], str]) -> Iterator[RenderableType]:
    ranks, left = game.rules.ranks, len(game.cards)
    show, turn, place = (
        partial(_cards, pack_of(ranks)),
        say(Phrase("turn")).ljust(6),
        say(Phrase("place")),
    )
    tops: dict[int, int | None] = dict.fromkeys(sorted({card // ranks for card in game.cards}))
    yield Text(say(_legend(game.rules.draw)), "dim")
    for number, turns in groupby(game.moves, key=lambda move: move.pass_number):
        heading = say(Phrase("Pass {number}", number=number))
        yield Text.assemble("\n", (heading, "bold"), f": {say(amount(left, 'card'))}")
        table = Table.grid(padding=(0, 1))
        table.add_column(no_wrap=True, style="dim")
        table.add_column(overflow="fold")
        shown: list[Text] = []
        for _, turned, placed in turns:
            shown.append(show(turned, "/"))
            if placed:
                table.add_row(turn, Text("  ").join(shown))
                table.add_row(place, show(placed, " ", "bold"))
                tops.update({card // ranks: card for card in placed})
                left -= len(placed)
                shown = []
        if shown:
            table.add_row(turn, Text("  ").join(shown))
        yield Padding(table, (0, 0, 0, 2), expand=False)
        cards = (
            Text(f"-{SUITS[suit]}", "dim") if top is None else show([top])
            for suit, top in tops.items()
        )
        yield Text.assemble("  ", say(Phrase("foundations")), ": ", Text("  ").join(cards))

    counts = {
        "placed": game.placed,
        "cards": len(game.cards),
        "passes": amount(game.passes, "pass"),
    }
    outcome = say(Phrase("{placed} of {cards} cards placed in {passes}.", **counts))
    yield Text.assemble(
        "\n", (WORDS[not left], "bold red" if left else "bold green"), f": {outcome}"
    )
    if left and not game.stuck:
        yield Text(f"  {say(Phrase('The rules allow no more passes.'))}")
    for wanted, under in game.stuck:
        between = say(Phrase("is wanted, but stuck under"))
        yield Text.assemble("  ", show([wanted]), f" {between} ", show([under]))


def _legend(draw: int) -> Phrase:
    if draw == 1:
        return Phrase("Cards are turned one at a time.")
    turn, how = (
        "/".join("abcde"[:draw]),
        Phrase("in pairs") if draw == 2 else Phrase("{draw} at a time", draw=draw),
    )
    return Phrase(
        "Cards are turned {how}; in {turn}, {top} lands on top.", how=how, turn=turn, top=turn[-1]
    )


def _cards(pack: Pack, cards: Iterable[int], separator: str = "", style: str = "") -> Text:
    return Text(separator).join(
        Text(pack.names[card].replace(" ", ""), f"{style} {COLOURS[card // pack.ranks]}")
        for card in cards
    )
