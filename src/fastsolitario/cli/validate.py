"""Lists the faults in the files, with their positions. What judge warns of counts as one.
It goes on past a bad deal, but damage is the last fault of its file.

examples:
  fastsolitario validate tests/*.in
  fastsolitario validate --kattis < secret.in
"""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, assert_never

from ..errors import UsageError, counted, describe, printable
from ..pipeline.events import Faulted, Opened, Result, SetAside, Unreadable, Warned
from ..pipeline.jobs import Options
from ..pipeline.reader import by_file
from ..pipeline.tasks import Check
from .arguments import FileArguments
from .options import add_files, at_least, rules_in
from .output import complain, report
from .progress import Bar
from .reading import listed, open_reader

if TYPE_CHECKING:
    from ..pipeline.events import FileEvent

KATTIS_CODES = {0: 42, 1: 43}


class Arguments(FileArguments):
    canonical: bool
    kattis: bool
    max_errors: int


def configure(parser: ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument("--canonical", action="store_true", help="accept only the canonical form")
    parser.add_argument(
        "--kattis", action="store_true", help="--canonical, with exit 42 for valid and 43 for not"
    )
    parser.add_argument(
        "--max-errors",
        type=at_least(0),
        default=20,
        metavar="N",
        help="faults to list in each file, or 0 for all (default: 20)",
    )


def run(args: Arguments) -> int:
    options = _options(args)
    several = len(args.files) > 1
    bar = Bar(args)
    totals = _Totals(bar, args.max_errors)
    with (
        open_reader(args, bar) as reader,
        closing(reader.events(listed(args, options), Check(rules_in(args)), options)) as events,
    ):
        for file, own in by_file(events):
            several = several or file.inner is not None
            summary = totals.list_faults(own)
            if totals.is_unheard:
                break
            if summary and not (args.quiet and several):
                bar.clear()
                report(f"{printable(file.name)}: {summary}")
    if several:
        report(totals.summary())
    code = totals.exit_code()
    return KATTIS_CODES.get(code, code) if args.kattis else code


def _options(args: Arguments) -> Options:
    canonical = args.canonical or args.kattis
    if args.column is not None and canonical:
        raise UsageError("a table is never canonical: leave out --column, or the other option")
    return Options(
        args.column,
        args.glob or (),
        args.concatenated,
        archives=not args.kattis,  # a contest's validator is asked about the very bytes it is given
        canonical=canonical,
        goes_on=True,
        most_problems=args.max_errors,
    )


def _problems_in(event: SetAside | Warned | Faulted) -> Sequence[Exception]:
    if isinstance(event, SetAside):
        return event.errors()
    return [event.warning if isinstance(event, Warned) else event.error]


class _Totals:
    """Prints the faults of each input, and counts the inputs by how they ended."""

    def __init__(self, bar: Bar, most_faults: int) -> None:
        self.is_unheard = False  # whether the reader of the output has gone
        self._bar = bar
        self._most_faults = most_faults
        self._valid = 0
        self._invalid = 0
        self._unreadable = 0

    def list_faults(self, events: Iterator[FileEvent[None]]) -> str | None:
        """Prints one input's faults. Returns its summary, or None if it was not read through."""
        deals = 0
        faults = 0
        is_damaged = False
        for event in events:
            match event:
                case Opened():
                    pass
                case Result():
                    deals += event.deals
                case SetAside() | Warned() | Faulted():
                    problems = _problems_in(event)
                    faults += len(problems)
                    is_damaged = isinstance(event, Faulted)
                    self._bar.clear()
                    if problems and not report("\n".join(map(describe, problems))):
                        self.is_unheard = True
                        break
                case Unreadable():
                    self._unreadable += 1
                    self._bar.clear()
                    complain(describe(event.error))
                    return None
                case _:
                    assert_never(event)
        if not faults:
            self._valid += 1
            return f"valid, {counted(deals, 'deal')}"
        self._invalid += 1
        summary = f"invalid, {counted(faults, 'fault')}"
        if is_damaged:
            summary += " (stopped at damage)"
        elif faults == self._most_faults:
            summary += " (stopped at --max-errors)"
        return summary

    def summary(self) -> str:
        files = counted(self._valid + self._invalid + self._unreadable, "file")
        summary = f"{files}: {self._valid:,} valid, {self._invalid:,} invalid"
        if self._unreadable:
            summary += f", {self._unreadable:,} unreadable"
        return summary

    def exit_code(self) -> int:
        if self._unreadable:
            return 2
        return 1 if self._invalid else 0
