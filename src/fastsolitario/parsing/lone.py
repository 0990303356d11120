"""A parser that also takes a whole input that is one deal without its suit count."""

from collections.abc import Iterator

from ..errors import InputProblem
from ..game.notation import LONGEST_DEAL, spell_deal
from ..hints import T
from .faults import lacks_count
from .parser import Parser
from .single import read_lone_deal
from .tokens import Fault, Incomplete


class LoneDealParser(Parser[T]):
    def read_deals(self) -> Iterator[T | InputProblem]:
        text = self.text()
        if not self.done.deals and len(text) <= LONGEST_DEAL and lacks_count(text, self.ended):
            if not self.ended:
                raise Incomplete
            try:
                deck = read_lone_deal(bytes(text), self.pack)
                yield self.scan(spell_deal(deck, self.pack.ranks))[1]
                self.step = None
                return
            except Fault:
                if len(bytes(text).strip().splitlines()) == 1:  # or it is many that lack theirs
                    raise
        yield from super().read_deals()
