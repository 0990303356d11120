"""Chooses the grammar and the parser for the form of text that a job reads.

The modules for tables and for the canonical form are imported only if they are needed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..files.inputs import Input
from .deal_parser import DealParser
from .grammars import DealGrammar, Grammar
from .jobs import Job
from .parser import Parser
from .tasks import R

if TYPE_CHECKING:
    from .headers import Layout


def grammar_for(job: Job[R], layout: Layout | None) -> Grammar[R]:
    """Returns what scans the parts of an input. Only a table has a `layout`."""
    if layout is not None:
        from .tables import TableGrammar

        return TableGrammar(job, layout)
    if job.options.canonical:
        from .canonical import CanonicalGrammar

        return CanonicalGrammar(job)
    return DealGrammar(job)


def parser_for(job: Job[R], file: Input, is_terminal: bool = False) -> Parser[R]:
    """Returns a parser that stands at the start of the input."""
    if job.options.column is not None:
        from .tables import TableParser

        return TableParser(job, file, job.options.column)
    if job.options.canonical:
        from .canonical import CanonicalParser

        return CanonicalParser(job, file)
    return DealParser(job, file, is_terminal)
