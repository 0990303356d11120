"""Draws a game with Rich, for a terminal or a notebook. Colour is never the only cue."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Protocol

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..errors import printable
from ..game.cards import SUITS, pack_of
from ..game.piles import Move
from ..game.rules import Rules
from ..text.notation import WORDS
from .phrases import Phrase, amount, translate

COLOURS = ("yellow", "red", "blue", "green")  # of the suits
SUIT_NAMES = (Phrase("O"), Phrase("C"), Phrase("E"), Phrase("B"))


class PlayedGame(Protocol):
    """What is drawn of a `Game`, whose class lies in a later layer."""

    @property
    def cards(self) -> Sequence[int]: ...
    @property
    def moves(self) -> Sequence[Move]: ...
    @property
    def stuck(self) -> Sequence[tuple[int, int]]: ...
    @property
    def rules(self) -> Rules: ...
    @property
    def won(self) -> bool: ...
    @property
    def placed(self) -> int: ...
    @property
    def passes(self) -> int: ...


def title(text: Phrase, language: str) -> Text:
    """Returns a heading in that language."""
    return Text(printable(translate(text, language)), "bold")


def show_game(game: PlayedGame, language: str = "en") -> Group:
    """Returns the account of a game in that language: a legend, each pass, and the ending."""
    return Group(*_Story(game, language).parts())


def to_html(renderable: RenderableType) -> str:
    """Returns what Rich would print, as a `<pre>` element with its colours."""
    console = Console(file=io.StringIO(), width=80, record=True, force_jupyter=False)
    console.print(renderable)
    return console.export_html(inline_styles=True, code_format="<pre>{code}</pre>")


class _Story:
    """Tells one game in one language."""

    def __init__(self, game: PlayedGame, language: str) -> None:
        self.game = game
        self.language = language
        self.pack = pack_of(game.rules.ranks)

    def parts(self) -> Iterator[RenderableType]:
        """Yields the lines and tables of the account, from the top down."""
        yield Text(self._say(_legend(self.game.rules.draw)), "dim")
        placed: list[int] = []
        for number, group in groupby(self.game.moves, key=lambda move: move.pass_number):
            moves = list(group)
            yield self._heading(number, cards_left=len(self.game.cards) - len(placed))
            yield Padding(self._turns(moves), (0, 0, 0, 2), expand=False)
            for move in moves:
                placed += move.placed
            yield self._foundations(placed)
        yield from self._ending()

    def _heading(self, number: int, cards_left: int) -> Text:
        name = self._say(Phrase("Pass {number}", number=number))
        size = self._say(amount(cards_left, "card"))
        return Text.assemble("\n", (name, "bold"), f": {size}")

    def _turns(self, moves: list[Move]) -> Table:
        """Returns one pass: a row for each run of turns, and one for the cards that it places."""
        turn_label = self._say(Phrase("turn")).ljust(6)
        place_label = self._say(Phrase("place"))
        table = Table.grid(padding=(0, 1))
        table.add_column(no_wrap=True, style="dim")
        table.add_column(overflow="fold")
        run: list[Text] = []
        for move in moves:
            run.append(self._cards(move.turned, "/"))
            if move.placed:
                table.add_row(turn_label, Text("  ").join(run))
                table.add_row(place_label, self._cards(move.placed, " ", "bold"))
                run = []
        if run:
            table.add_row(turn_label, Text("  ").join(run))
        return table

    def _foundations(self, placed: list[int]) -> Text:
        """Returns the line that shows each suit's top card, once these have been placed."""
        ranks = self.pack.ranks
        top_of = {card // ranks: card for card in placed}
        tops = []
        for suit in sorted({card // ranks for card in self.game.cards}):
            if suit in top_of:
                tops.append(self._card(top_of[suit]))
            else:
                tops.append(Text(f"-{SUITS[suit]}", "dim"))
        return Text.assemble("  ", self._say(Phrase("foundations")), ": ", Text("  ").join(tops))

    def _ending(self) -> Iterator[Text]:
        """Yields the verdict and, for a loss, why the game could not go on."""
        game = self.game
        outcome = Phrase(
            "{placed} of {cards} cards placed in {passes}.",
            placed=game.placed,
            cards=len(game.cards),
            passes=amount(game.passes, "pass"),
        )
        style = "bold green" if game.won else "bold red"
        yield Text.assemble("\n", (WORDS[game.won], style), f": {self._say(outcome)}")
        if not game.won and not game.stuck:
            yield Text("  " + self._say(Phrase("The rules allow no more passes.")))
        for wanted, under in game.stuck:
            yield self._stuck(wanted, under)

    def _stuck(self, wanted: int, under: int) -> Text:
        """Returns the line on a card that never comes up on top."""
        names = {card: self._in_a_sentence(card) for card in (wanted, under)}
        template = "{wanted} is wanted, but stuck under {under}"
        line = Text("  " + self._say(Phrase(template, wanted=names[wanted], under=names[under])))
        for card, name in names.items():
            line.highlight_words([self._say(name)], COLOURS[card // self.pack.ranks])
        return line

    def _in_a_sentence(self, card: int) -> Phrase:
        """Returns a card's name. Spanish spells out the suit, since 2O would be read as twenty."""
        suit, rank = divmod(card, self.pack.ranks)
        return Phrase("{value}{suit}", value=self.pack.values[rank], suit=SUIT_NAMES[suit])

    def _cards(self, cards: Iterable[int], separator: str, style: str = "") -> Text:
        return Text(separator).join(self._card(card, style) for card in cards)

    def _card(self, card: int, style: str = "") -> Text:
        """Returns a card's short name, such as "12E", in its suit's colour."""
        name = self.pack.names[card].replace(" ", "")
        colour = COLOURS[card // self.pack.ranks]
        return Text.assemble((name, f"{style} {colour}"))

    def _say(self, phrase: Phrase) -> str:
        return translate(phrase, self.language)


def _legend(draw: int) -> Phrase:
    """Returns the sentence that says how a turn is written."""
    if draw == 1:
        return Phrase("Cards are turned one at a time.")
    how = Phrase("in pairs") if draw == 2 else Phrase("{draw} at a time", draw=draw)
    letters = "abcde"[:draw]
    return Phrase(
        "Cards are turned {how}; in {turn}, {top} lands on top.",
        how=how,
        turn="/".join(letters),
        top=letters[-1],
    )
