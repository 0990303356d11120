"""Prints GANA or PIERDE for each deal, in order.

examples:
  fastsolitario judge deals.txt.gz -o verdicts.txt
  fastsolitario judge shards/ --only gana -o wins.in.gz
  fastsolitario judge --answers tests/
  fastsolitario judge night/ --column deal --keep id --rejects bad.csv -o all.parquet
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from ..errors import UsageError, counted, describe, for_command
from ..files.promises import CSV, DEALS, FOLDER, PARQUET, VERDICTS, check_name
from ..output.writing import DealLines, Details, Format, VerdictLines, write
from ..pipeline.events import Event, Faulted, Opened
from ..pipeline.jobs import Options
from ..pipeline.tasks import Judge, Pick, R, Task
from ..system.pipes import is_terminal
from .arguments import BulkArguments
from .options import add_fault_handling, add_files, add_only, add_output, add_scheduler, rules_in
from .output import complain, warn
from .progress import Bar
from .reading import listed, open_reader
from .results import conclude, open_results

if TYPE_CHECKING:
    from argparse import ArgumentParser

    from ..files.outputs import Output
    from ..output.guarding import Changes
    from ..output.rejects import Rejects
    from ..pipeline.reader import Reader

ONE_INPUT_ONLY = (
    "with several inputs, a folder or an archive, --rejects needs --details, --keep or --only, "
    "or -o NAME.parquet, since plain verdicts would not show which files were dropped as damaged"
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
    add_only(parser, "write the deals with this verdict; in CSV or Parquet output, their rows")
    parser.add_argument(
        "--keep",
        action="append",
        metavar="NAME",
        help="copy this column of the input; implies --details; may be repeated",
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
    kind = _kind_of_output(args)
    if kind == PARQUET:
        return _judge_to_parquet(args)
    if kind == CSV:
        details = Details(len(args.files) > 1, args.keep or (), args.raw, _wanted(args))
        return _judge_to_text(args, Judge(details=True, rules=rules), details)
    if kind == DEALS:
        return _judge_to_text(args, Pick(args.only == "gana", rules), DealLines())
    return _judge_to_text(args, Judge(rules=rules), VerdictLines())


def _check_options(args: Arguments) -> None:
    if args.keep and (args.column is None or args.answers):
        raise UsageError("--keep needs --column, and does not go with --answers")
    if args.only and args.answers:
        raise UsageError("--only does not go with --answers")
    if args.raw and not args.keep:
        raise UsageError("--raw needs --keep")
    if args.rejects is not None and args.answers:
        raise UsageError("--rejects does not go with --answers, which skips a bad input anyway")
    if _needs_one_input(args) and len(args.files) > 1:
        raise UsageError(ONE_INPUT_ONLY)


def _kind_of_output(args: Arguments) -> str:
    if args.answers:
        return FOLDER
    if (args.output or "").lower().endswith(".parquet"):
        return PARQUET
    if args.details or args.keep:
        return CSV
    return DEALS if args.only else VERDICTS


def _needs_one_input(args: Arguments) -> bool:
    """Whether `--rejects` goes with plain verdicts, which do not say which input they are of."""
    return args.rejects is not None and _kind_of_output(args) == VERDICTS


def _wanted(args: Arguments) -> bool | None:
    """The verdict of the deals that get a row, or None if all do."""
    return None if args.only is None else args.only == "gana"


def _judge_to_text(args: Arguments, task: Task[R], output_format: Format[R]) -> int:
    """Writes the results of all the inputs to one output, as verdicts, deals or CSV."""
    with _started(args, task) as (run, read):
        events = run.sift(_refuse_members(read) if _needs_one_input(args) else read, task.weigh)
        if run.changes:
            events = run.changes.count(events)
        write(run.reader, events, run.output, output_format)
        if not run.is_all_lost:
            run.output.put(output_format.ending)
    return run.conclude(args)


def _judge_to_parquet(args: Arguments) -> int:
    """Writes a row for each deal of all the inputs."""
    from ..output.tabulating import Tabulator, weigh

    tabulator = Tabulator(args.keep or (), args.rejects is not None, _wanted(args), for_command)
    with _started(args, Judge(details=True, rules=rules_in(args))) as (run, read):
        from ..output.parquet import write_parquet

        events = tabulator.tabulate(run.changes.guard_bad_deals(read) if run.changes else read)
        batches = run.reader.results_in(run.sift(events, weigh))
        write_parquet(batches, run.output, lambda: tabulator.schema)
    return run.conclude(args)


class _Run:
    """The reader and the outputs of a run, whatever its format.

    changes: what counts the guard's changes, if cells are kept and guarded.
    judged: how many deals had their verdicts passed on, if there is a file of rejects.
    is_all_lost: whether its only input was damaged, so that the output is not to be saved.
    """

    def __init__(
        self,
        reader: Reader,
        output: Output,
        rejects: Rejects | None,
        changes: Changes | None,
        inputs: int,
    ) -> None:
        self.reader = reader
        self.output = output
        self.rejects = rejects
        self.changes = changes
        self.judged = 0
        self.is_all_lost = False
        self._inputs = inputs

    def sift(self, events: Iterator[Event[R]], weigh: Callable[[R], int]) -> Iterator[Event[R]]:
        """Returns the events to write: with `--rejects`, no faults, and no damaged results."""
        if self.rejects is None:
            return events
        return self._sifted(self.rejects.record(events), weigh)

    def conclude(self, args: Arguments) -> int:
        """Says what is to be said once the outputs are saved, and returns the exit code."""
        if self.changes and self.changes.cells:
            warn(args, self.changes.warning())
        return conclude(args, self.rejects, self.judged)

    def _sifted(self, events: Iterator[Event[R]], weigh: Callable[[R], int]) -> Iterator[Event[R]]:
        from ..output.holding import Holder

        holder = Holder(weigh, waits=self._inputs > 1)
        yield from holder.sift(events)
        self.judged = holder.judged
        self.is_all_lost = self.output.is_dropped = holder.is_all_lost


@contextmanager
def _started(args: Arguments, task: Task[R]) -> Iterator[tuple[_Run, Iterator[Event[R]]]]:
    """Opens the outputs, and gives the events of the inputs. It ends by saving the outputs."""
    kind = _kind_of_output(args)
    options = Options(
        args.column,
        args.glob or (),
        args.concatenated,
        keep=args.keep or (),
        raw=args.raw or kind == PARQUET,
        typed=kind == PARQUET,
        strict=args.strict,
        goes_on=args.rejects is not None,
    )
    inputs = listed(args, options)
    picks = _wanted(args) if kind == DEALS else None
    results = open_results(
        args, inputs, args.output, keep=args.keep or (), raw=args.raw, picks=picks
    )
    with (
        results as ((output,), rejects),
        open_reader(args, Bar(args, output=args.output or "-")) as reader,
        closing(reader.events(inputs, task, options)) as events,
    ):
        yield _Run(reader, output, rejects, _changes_for(args), len(inputs)), events


def _changes_for(args: Arguments) -> Changes | None:
    """Returns what counts the guard's changes, or None if no kept cell is guarded."""
    if args.raw or not args.keep:
        return None
    from ..output.guarding import Changes

    return Changes(_wanted(args))


def _refuse_members(events: Iterator[Event[R]]) -> Iterator[Event[R]]:
    """Raises `UsageError` for an input in a folder or an archive, before any of its results."""
    for event in events:
        if isinstance(event, Opened | Faulted) and event.file.inner is not None:
            raise UsageError(ONE_INPUT_ONLY)
        yield event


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
