"""Draws a game with Rich, for a terminal or a notebook. Colour is never the only cue."""

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..errors import counted
from ..game.cards import SUITS, Pack, pack_of
from ..game.notation import WORDS
from ..game.piles import Move
from ..game.rules import Rules

COLOURS = ("yellow", "red", "blue", "green")

Cards = tuple[int, ...]


def show_game(
    cards: Cards, moves: Sequence[Move], stuck: Iterable[tuple[int, int]], rules: Rules
) -> Group:
    return Group(*_story(cards, moves, list(stuck), rules))


def to_html(renderable: RenderableType) -> str:
    console = Console(file=io.StringIO(), width=80, record=True, force_jupyter=False)
    console.print(renderable)
    return console.export_html(inline_styles=True, code_format="<pre>{code}</pre>")


def _story(
    cards: Cards, moves: Sequence[Move], stuck: list[tuple[int, int]], rules: Rules
) -> Iterator[RenderableType]:
    ranks, show = rules.ranks, partial(_cards, pack_of(rules.ranks))
    foundations: dict[int, int | None] = dict.fromkeys(sorted({card // ranks for card in cards}))
    yield Text(_legend(rules.draw), "dim")
    left = len(cards)
    for number, turns in groupby(moves, key=lambda move: move.pass_number):
        yield Text.assemble("\n", (f"Pass {number}", "bold"), f": {counted(left, 'card')}")
        table = Table.grid(padding=(0, 1))
        table.add_column(width=6, style="dim")
        table.add_column(overflow="fold")
        shown: list[Text] = []
        for _, turned, placed in turns:
            shown.append(show(turned, "/"))
            if placed:
                table.add_row("turn", Text("  ").join(shown))
                table.add_row("place", show(placed, " ", "bold"))
                foundations.update({card // ranks: card for card in placed})
                left -= len(placed)
                shown = []
        if shown:
            table.add_row("turn", Text("  ").join(shown))
        yield Padding(table, (0, 0, 0, 2), expand=False)
        tops = (
            Text(f"-{SUITS[suit]}", "dim") if top is None else show([top])
            for suit, top in foundations.items()
        )
        yield Text.assemble("  foundations: ", Text("  ").join(tops))

    passes = counted(moves[-1].pass_number, "pass")
    outcome = f": {len(cards) - left} of {len(cards)} cards placed in {passes}."
    yield Text.assemble("\n", (WORDS[not left], "bold red" if left else "bold green"), outcome)
    if left and not stuck:
        yield Text("  The rules allow no more passes.")
    for wanted, under in stuck:
        yield Text.assemble("  ", show([wanted]), " is wanted, but stuck under ", show([under]))


def _legend(draw: int) -> str:
    if draw == 1:
        return "Cards are turned one at a time."
    turn, how = "/".join("abcde"[:draw]), "in pairs" if draw == 2 else f"{draw} at a time"
    return f"Cards are turned {how}; in {turn}, {turn[-1]} lands on top."


def _cards(pack: Pack, cards: Iterable[int], separator: str = "", style: str = "") -> Text:
    return Text(separator).join(
        Text(pack.names[card].replace(" ", ""), f"{style} {COLOURS[card // pack.ranks]}")
        for card in cards
    )
