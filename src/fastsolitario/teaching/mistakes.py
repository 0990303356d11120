"""The usual ways to get the rules wrong: a solver with a switch for each, and their catalogue."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ..game.cards import SUITS, pack_of
from ..game.piles import Move
from ..game.rules import DRAWS, UNREACHED, USUAL, Rules, with_passes
from .phrases import Phrase, amount

STALE = Phrase("turns a stale card along with the lone last card of the hand")
LOST = Phrase("drops the lone last card of the hand, instead of turning it")

# The verdicts of the deals among which a trap is looked for.
WINS = (True,)
LOSSES = (False,)
BOTH = (True, False)
NEITHER = ()

ShortTurn = Literal["played", "unchecked", "dropped", "old array", "same array", "old turn"]
Progress = Literal["pass", "pass alone", "last turn", "every turn", "size"]


class Solver(NamedTuple):
    """A misreading of the rules. Each default is how they really are.

    short_turn: what becomes of the cards at the end of the hand, if they are too few for a turn.
        "played": they are a turn like any other.
        "unchecked": they are turned, but not looked at.
        "dropped": they are lost.
        "old array": the turn is filled with what the hand's array still holds past its end.
        "same array": likewise, but the waste is written over that array.
        "old turn": the turn is filled with cards of the turn before.
    longest_cascade: the most cards that are placed after one turn.
    progress: what lets the game go on.
        "pass": a card was placed in this pass, or the waste is empty.
        "pass alone": a card was placed in this pass.
        "last turn": a card was placed in the last turn of this pass.
        "every turn": a card was placed in every turn so far.
        "size": the pile has a new size.
    counts_cards: whether a win is told by the cards placed, not by an empty hand.
    """

    rules: Rules = USUAL
    reverses_deck: bool = False
    reverses_pile: bool = False
    first_card_on_top: bool = False
    draw: int | None = None  # in place of the rules'
    short_turn: ShortTurn = "played"
    longest_cascade: int = UNREACHED
    progress: Progress = "pass"
    counts_cards: bool = False

    def wins(self, deck: Sequence[int]) -> bool:
        """Returns this solver's verdict on a deck."""
        moves, left = self._play(deck, self._aces())
        if self.counts_cards:
            return _cards_placed(moves) == len(deck)
        return not left

    def carrying(self, kept: str, decks: Iterable[Sequence[int]]) -> Iterator[bool]:
        """Yields the verdicts of a solver that fails to reset something between deals.

        kept: "foundations", or "count" for its count of the cards placed.
        """
        wanted = self._aces()
        count = 0
        for deck in decks:
            if kept != "foundations":
                wanted = self._aces()
            moves, left = self._play(deck, wanted)
            count += _cards_placed(moves)
            if kept == "count":
                yield count == len(deck)
            else:
                yield not left

    def _aces(self) -> set[int]:
        return set(pack_of(self.rules.ranks).aces)

    def _play(self, deck: Iterable[int], wanted: set[int]) -> tuple[list[Move], list[int]]:
        """Plays a deck, and returns the moves and the cards that are left.

        wanted: each suit's next card. It is updated as cards are placed.
        """
        hand = list(deck)
        if self.reverses_deck:
            hand.reverse()
        draw = self.draw or self.rules.draw
        array = hand.copy()  # a fixed array for the hand, which keeps stale cards past its end
        moves: list[Move] = []
        pass_number = 0
        while hand and pass_number < (self.rules.passes or UNREACHED):
            pass_number += 1
            first_move = len(moves)
            array[: len(hand)] = hand
            waste: list[int] = []
            for at in range(0, len(hand), draw):
                turned = hand[at : at + draw]
                fate = self.short_turn if len(turned) < draw else "played"
                if fate in ("old array", "same array"):
                    turned = array[at : at + draw]
                elif fate == "old turn" and moves:
                    turned += moves[-1].turned[len(turned) :]
                if fate != "dropped":
                    waste += turned[::-1] if self.first_card_on_top else turned
                if self.short_turn == "same array":
                    array[: len(waste)] = waste
                placed: tuple[int, ...] = ()
                if fate not in ("dropped", "unchecked"):
                    placed = self._place(waste, wanted)
                moves.append(Move(pass_number, tuple(turned), placed))
                if self.progress == "every turn" and not placed:
                    return moves, waste + hand[at + draw :]
            if not self._sees_progress(moves[first_move:], hand, waste):
                return moves, waste or hand
            hand = waste[::-1] if self.reverses_pile else waste
        return moves, hand

    def _place(self, waste: list[int], wanted: set[int]) -> tuple[int, ...]:
        """Takes wanted cards off the top of the waste, and returns them."""
        placed: list[int] = []
        while waste and waste[-1] in wanted and len(placed) < self.longest_cascade:
            card = waste.pop()
            placed.append(card)
            wanted.remove(card)
            is_king = (card + 1) % self.rules.ranks == 0
            if not is_king:
                wanted.add(card + 1)
        return tuple(placed)

    def _sees_progress(self, moves: list[Move], hand: list[int], waste: list[int]) -> bool:
        """Whether the solver is content with a pass whose moves turned this hand to this waste."""
        if not waste and self.progress != "pass alone":
            return True
        if self.progress == "size":
            return len(waste) != len(hand)
        if self.progress == "last turn":
            return bool(moves[-1].placed)
        return any(move.placed for move in moves)


def _cards_placed(moves: list[Move]) -> int:
    return sum(len(move.placed) for move in moves)


class Edit(NamedTuple):
    """How to put a mistake into a package's right solution: `new` takes the place of `old`."""

    name: str
    old: str
    new: str


class Mistake(NamedTuple):
    """A mistaken solver, and what to tell the author of a program that behaves like it.

    habit: what the solver does, in words that can follow "a program that".
    traps: the verdicts of the deals in which `generate --traps` looks for those that expose it.
    edit: how a package makes a wrong solution of it, if it does.
    carries: what it keeps from one deal to the next, as `Solver.carrying` names it.
    """

    habit: Phrase
    solver: Solver
    traps: tuple[bool, ...] = NEITHER
    edit: Edit | None = None
    carries: str = ""


def catalogue(rules: Rules) -> Iterator[Mistake]:
    """Yields every known way to get these rules wrong. Diagnoses and traps follow this order."""
    yield from _missed_resets(rules)
    yield from _wrong_limits(rules)
    yield from _wrong_orders(rules)
    yield from _wrong_short_turns(rules)
    yield from _wrong_progress(rules)
    yield from _short_cascades(rules)
    yield from _wrong_draws(rules)


def _missed_resets(rules: Rules) -> Iterator[Mistake]:
    habit = Phrase("does not reset the foundations between deals")
    yield Mistake(habit, Solver(rules), carries="foundations")
    habit = Phrase("does not reset its count of the cards placed between deals")
    yield Mistake(habit, Solver(rules), carries="count")


def _wrong_limits(rules: Rules) -> Iterator[Mistake]:
    if rules.passes:
        yield Mistake(Phrase("ignores the limit on passes"), Solver(with_passes(rules, None)))
        longer = with_passes(rules, rules.passes + 1)
        yield Mistake(Phrase("allows one pass more than the limit"), Solver(longer))


def _wrong_orders(rules: Rules) -> Iterator[Mistake]:
    yield Mistake(
        Phrase("reverses the order of the pile when it turns the waste over"),
        Solver(rules, reverses_pile=True),
        BOTH,
        Edit("reverses_the_pile", "hand = waste", "hand.assign(waste.rbegin(), waste.rend())"),
    )
    yield Mistake(
        Phrase("draws from the wrong end of the deck"),
        Solver(rules, reverses_deck=True),
    )
    yield Mistake(
        Phrase("reverses the pile before every pass"),
        Solver(rules, reverses_deck=True, reverses_pile=True),
    )
    yield Mistake(
        Phrase("leaves the first card of a turn on top, not the last"),
        Solver(rules, first_card_on_top=True),
        LOSSES,
    )


def _wrong_short_turns(rules: Rules) -> Iterator[Mistake]:
    yield Mistake(
        Phrase("never tries to place the lone last card of the hand"),
        Solver(rules, short_turn="unchecked"),
        WINS,
        Edit("ignores_a_short_turn", " && turned < hand.size()", ""),
    )
    yield Mistake(LOST, Solver(rules, short_turn="dropped"))
    yield Mistake(LOST, Solver(rules, short_turn="dropped", progress="pass alone"))
    yield Mistake(LOST, Solver(rules, short_turn="dropped", progress="size"), LOSSES)
    yield Mistake(LOST, Solver(rules, short_turn="dropped", counts_cards=True))
    yield Mistake(STALE, Solver(rules, short_turn="old array"))
    yield Mistake(STALE, Solver(rules, short_turn="old array", counts_cards=True), WINS)
    yield Mistake(STALE, Solver(rules, short_turn="same array"))
    yield Mistake(STALE, Solver(rules, short_turn="same array", counts_cards=True))
    yield Mistake(STALE, Solver(rules, short_turn="old turn"))
    yield Mistake(STALE, Solver(rules, short_turn="old turn", counts_cards=True))


def _wrong_progress(rules: Rules) -> Iterator[Mistake]:
    habit = Phrase("judges progress per pair of cards turned, not per pass")
    yield Mistake(habit, Solver(rules, progress="last turn"))
    yield Mistake(habit, Solver(rules, progress="every turn"))


def _short_cascades(rules: Rules) -> Iterator[Mistake]:
    for most in range(1, len(SUITS) * rules.ranks):
        habit = Phrase(
            "places at most {cards} after a turn, even if more would fit",
            cards=amount(most, "card"),
        )
        traps = LOSSES if most <= 2 else NEITHER
        edit = None
        if most == 1:
            edit = Edit("places_one_card_a_turn", "while (!waste", "if (!waste")
        yield Mistake(habit, Solver(rules, longest_cascade=most), traps, edit)


def _wrong_draws(rules: Rules) -> Iterator[Mistake]:
    one_more = rules.draw + 1
    for draw in sorted({*DRAWS, one_more} - {rules.draw}):
        habit = Phrase(
            "turns {cards} at a time, or looks at the waste that often",
            cards=amount(draw, "card"),
        )
        traps = LOSSES if draw == 1 else NEITHER
        edit = None
        if draw == one_more:
            edit = Edit("draws_one_more", "% DRAW", "% (DRAW + 1)")
        yield Mistake(habit, Solver(rules, draw=draw), traps, edit)
