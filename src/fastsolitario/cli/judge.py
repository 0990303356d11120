"""Prints GANA or PIERDE for each deal, in order.

examples:
  fastsolitario judge deals.txt.gz -o verdicts.txt
  fastsolitario judge shards/ --only gana -o wins.in.gz
  fastsolitario judge --answers tests/
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from ..errors import UsageError, counted, describe
from ..files.saving import open_output
from ..reading.tasks import Judge, Pick, Task
from ..system.pipes import is_terminal
from ..writing import Canonical, Details, Form, write
from .opening import listed, open_reader
from .options import add_files, add_only, add_output, add_scheduler, rules_in
from .output import complain
from .progress import Bar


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
        default=[],
        metavar="NAME",
        help="--details, with this column of the table copied; may be repeated",
    )
    parser.add_argument("--strict", action="store_true", help="make warnings errors")
    add_scheduler(parser)


def run(args: Namespace) -> int:
    if args.keep and (args.column is None or args.only or args.answers):
        raise UsageError("--keep needs --column, and goes with neither --only nor --answers")
    if args.answers:
        return _answer(args)
    (inputs, options), (task, form) = listed(args, keep=args.keep), _result(args)
    with (
        open_output(args.output, inputs) as output,
        open_reader(args, Bar(args, streams=True)) as reader,
        closing(reader.events(inputs, task, options)) as events,
    ):
        write(reader, events, output, form)
    return 0


def _result(args: Namespace) -> tuple[Task, Form]:
    """What is computed, and how it is written."""
    if args.only:
        return Pick(args.only == "gana", rules_in(args)), Canonical()
    if args.details or args.keep:
        return Judge(True, rules_in(args)), Details(len(args.files) > 1, args.keep)
    return Judge(False, rules_in(args)), Form()


def _answer(args: Namespace) -> int:
    from ..answering import Answers

    if "-" in (*args.files, args.output):
        raise UsageError("--answers needs named files or folders, not standard input or output")
    (inputs, options), task = listed(args, verifies=True), Judge(rules=rules_in(args))
    written = failed = code = 0
    with (
        open_reader(args, bar := Bar(args)) as reader,
        closing(reader.events(inputs, task, options)) as events,
    ):
        for error in Answers(args.output, inputs).write(reader, events):
            written, failed = written + (not error), failed + bool(error)
            if error:
                bar.clear()
                complain(describe(error))
                code = max(code, 2 if isinstance(error, OSError) else 1)
    if failed or (is_terminal(sys.stderr) and not args.quiet):
        complain(f"{counted(written, 'file')} answered, {failed:,} failed")
    return code
