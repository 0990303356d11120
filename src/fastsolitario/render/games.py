"""Draws a game with Rich, for a terminal or a notebook. Colour is never the only cue."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..errors import counted
from ..game.cards import NAMES, RANKS, SUITS
from ..game.notation import WORDS
from ..game.piles import Move

COLOURS = ("yellow", "red", "blue", "green")

Cards = tuple[int, ...]


def show_game(cards: Cards, moves: Sequence[Move], stuck: Iterable[tuple[int, int]]) -> Group:
    return Group(*_story(cards, moves, list(stuck)))


def to_html(renderable: RenderableType) -> str:
    console = Console(file=io.StringIO(), width=80, record=True, force_jupyter=False)
    console.print(renderable)
    return console.export_html(inline_styles=True, code_format="<pre>{code}</pre>")


def _story(
    cards: Cards, moves: Sequence[Move], stuck: list[tuple[int, int]]
) -> Iterator[RenderableType]:
    foundations: dict[int, int | None] = dict.fromkeys(sorted({card // RANKS for card in cards}))
    yield Text("Cards are turned in pairs; in a/b, b lands on top.", "dim")
    left = len(cards)
    for number, turns in groupby(moves, key=lambda move: move.pass_number):
        yield Text.assemble("\n", (f"Pass {number}", "bold"), f": {counted(left, 'card')}")
        table = Table.grid(padding=(0, 1))
        table.add_column(width=6, style="dim")
        table.add_column(overflow="fold")
        pairs: list[Text] = []
        for _, turned, placed in turns:
            pairs.append(_cards(turned, "/"))
            if placed:
                table.add_row("turn", Text("  ").join(pairs))
                table.add_row("place", _cards(placed, " ", "bold"))
                foundations.update({card // RANKS: card for card in placed})
                left -= len(placed)
                pairs = []
        if pairs:
            table.add_row("turn", Text("  ").join(pairs))
        yield Padding(table, (0, 0, 0, 2), expand=False)
        tops = (
            Text(f"-{SUITS[suit]}", "dim") if top is None else _cards([top])
            for suit, top in foundations.items()
        )
        yield Text.assemble("  foundations: ", Text("  ").join(tops))

    passes = counted(moves[-1].pass_number, "pass")
    outcome = f": {len(cards) - left} of {len(cards)} cards placed in {passes}."
    yield Text.assemble("\n", (WORDS[not left], "bold red" if left else "bold green"), outcome)
    for wanted, under in stuck:
        yield Text.assemble("  ", _cards([wanted]), " is wanted, but stuck under ", _cards([under]))


def _cards(cards: Iterable[int], separator: str = "", style: str = "") -> Text:
    return Text(separator).join(
        Text(NAMES[card].replace(" ", ""), f"{style} {COLOURS[card // RANKS]}") for card in cards
    )
