"""Prints GANA or PIERDE for each deal, in order.

examples:
  fastsolitario judge deals.txt.gz -o verdicts.txt
  fastsolitario judge shards/ --only gana -o wins.in.gz
  fastsolitario judge --answers tests/
  fastsolitario judge night/ --column deal --keep id --rejects bad.csv -o all.csv
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from ..backend.results import Outcomes
from ..errors import ChangedCells, UsageError, counted, describe
from ..files.promises import CSV, DEALS, FOLDER, VERDICTS, check_name
from ..output.writing import DealLines, Details, Format, VerdictLines, write
from ..pipeline.events import Event, Faulted, Opened, Result
from ..pipeline.jobs import Options
from ..pipeline.tasks import Judge, Pick, R, Task
from ..system.pipes import is_terminal
from .arguments import BulkArguments
from .opening import listed, open_reader
from .options import add_fault_handling, add_files, add_only, add_output, add_scheduler, rules_in
from .output import complain, warn
from .progress import Bar
from .results import conclude, open_results

if TYPE_CHECKING:
    from argparse import ArgumentParser

ONE_INPUT_ONLY = (
    "with several inputs, a folder or an archive, --rejects needs --details, --keep or --only, "
    "since plain verdicts would not show which files were dropped as damaged"
)


class Arguments(BulkArguments):
    output: str | None = None
    answers: bool = False
    details: bool = False
    only: str | None = None
    keep: list[str] | None = None
    raw: bool = False


def configure(parser: ArgumentParser) -> None:
    add_files(parser)
    add_output(parser)
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument(
        "--answers", action="store_true", help="write NAME.ans beside each NAME.in, or under -o"
    )
    formats.add_argument(
        "--details", action="store_true", help="write CSV: deal,suits,verdict,placed,passes"
    )
    add_only(formats, "write the deals with this verdict, in place of verdicts")
    parser.add_argument(
        "--keep",
        action="append",
        metavar="NAME",
        help="--details, with this column of the table copied; may be repeated",
    )
    parser.add_argument(
        "--raw", action="store_true", help="copy kept cells exactly, with no guard against formulas"
    )
    add_fault_handling(parser)
    add_scheduler(parser)


def run(args: Arguments) -> int:
    _check_options(args)
    check_name(args.output, _kind_of_output(args))
    check_name(args.rejects, CSV)
    if args.answers:
        return _answer(args)
    rules = rules_in(args)
    if args.only:
        return _judge(args, Pick(args.only == "gana", rules), DealLines())
    if args.details or args.keep:
        details = Details(len(args.files) > 1, args.keep or (), args.raw)
        return _judge(args, Judge(details=True, rules=rules), details)
    return _judge(args, Judge(rules=rules), VerdictLines())


def _check_options(args: Arguments) -> None:
    if args.keep and (args.column is None or args.only or args.answers):
        raise UsageError("--keep needs --column, and goes with neither --only nor --answers")
    if args.raw and not args.keep:
        raise UsageError("--raw needs --keep")
    if args.rejects is not None and args.answers:
        raise UsageError("--rejects does not go with --answers, which skips a bad input anyway")
    if _needs_one_input(args) and len(args.files) > 1:
        raise UsageError(ONE_INPUT_ONLY)


def _kind_of_output(args: Arguments) -> str:
    if args.answers:
        return FOLDER
    if args.details or args.keep:
        return CSV
    return DEALS if args.only else VERDICTS


def _needs_one_input(args: Arguments) -> bool:
    """Whether `--rejects` goes with plain verdicts, which do not say which input they are of."""
    return args.rejects is not None and not (args.details or args.keep or args.only)


def _judge(args: Arguments, task: Task[R], output_format: Format[R]) -> int:
    """Writes the results of all the inputs to one output."""
    options = Options(
        args.column,
        args.glob or (),
        args.concatenated,
        keep=args.keep or (),
        raw=args.raw,
        strict=args.strict,
        goes_on=args.rejects is not None,
    )
    inputs = listed(args, options)
    deals_path = args.output if args.only else None
    results = open_results(
        args, inputs, args.output, keep=args.keep or (), raw=args.raw, deals_path=deals_path
    )
    changes = _Changes()
    with (
        results as ((output,), rejects),
        open_reader(args, Bar(args, output=args.output or "-")) as reader,
        closing(reader.events(inputs, task, options)) as read,
    ):
        events: Iterator[Event[R]] = read
        if _needs_one_input(args):
            events = _refuse_members(events)
        holder = None
        if rejects:
            from ..output.holding import Holder

            holder = Holder(task, waits=len(inputs) > 1)
            events = holder.sift(rejects.record(events))
        write(reader, changes.count(events) if args.keep else events, output, output_format)
        if holder and holder.is_all_lost:
            output.is_dropped = True
        else:
            output.put(output_format.ending)
    if changes.cells:
        warn(args, changes.warning())
    return conclude(args, rejects, holder.judged if holder else 0)


def _refuse_members(events: Iterator[Event[R]]) -> Iterator[Event[R]]:
    """Raises `UsageError` for an input in a folder or an archive, before any of its results."""
    for event in events:
        if isinstance(event, Opened | Faulted) and event.file.inner is not None:
            raise UsageError(ONE_INPUT_ONLY)
        yield event


class _Changes:
    """Counts the kept cells that the guard changes."""

    def __init__(self) -> None:
        self.cells = 0

    def count(self, events: Iterator[Event[R]]) -> Iterator[Event[R]]:
        """Yields the same events."""
        for event in events:
            if isinstance(event, Result) and isinstance(event.value, Outcomes):
                self.cells += event.value.kept.changed
            yield event

    def warning(self) -> ChangedCells:
        return ChangedCells(
            f"changed {counted(self.cells, 'kept cell')} that a spreadsheet or a terminal "
            "could act on; for exact copies, add --raw"
        )


def _answer(args: Arguments) -> int:
    """Writes a file of verdicts for each input."""
    from ..output.answers import Answers

    if "-" in (*args.files, args.output):
        raise UsageError("--answers needs named files or folders, not standard input or output")
    options = Options(
        args.column, args.glob or (), args.concatenated, answers=True, strict=args.strict
    )
    inputs = listed(args, options)
    bar = Bar(args)
    answered = 0
    failed = 0
    code = 0
    with (
        open_reader(args, bar) as reader,
        closing(reader.events(inputs, Judge(rules=rules_in(args)), options)) as events,
    ):
        for error in Answers(args.output, inputs).write(reader, events):
            if error is None:
                answered += 1
                continue
            failed += 1
            code = max(code, 2 if isinstance(error, OSError) else 1)
            bar.clear()
            complain(describe(error))
    if failed or (is_terminal(sys.stderr) and not args.quiet):
        complain(f"{counted(answered, 'file')} answered, {failed:,} failed")
    return code
