"""Prints GANA or PIERDE for each deal, in order.

examples:
  fastsolitario judge deals.txt.gz -o verdicts.txt
  fastsolitario judge --answers tests/
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from ..errors import UsageError, counted, describe
from ..files.saving import open_output
from ..reading.tasks import Judge, Options
from ..system.pipes import is_terminal
from ..writing import write_verdicts
from .opening import listed, open_reader
from .options import add_files, add_output, add_scheduler, rules_in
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
    parser.add_argument("--strict", action="store_true", help="make warnings errors")
    add_scheduler(parser)


def run(args: Namespace) -> int:
    if args.answers:
        return _answer(args)
    inputs, task = listed(args.files), Judge(args.details, rules_in(args))
    with (
        open_output(args.output, inputs) as output,
        open_reader(args, Bar(args, streams=True)) as reader,
        closing(reader.events(inputs, task, Options(args.column))) as events,
    ):
        write_verdicts(reader, events, output, args.details, several=len(args.files) > 1)
    return 0


def _answer(args: Namespace) -> int:
    from ..answering import Answers

    if "-" in (*args.files, args.output):
        raise UsageError("--answers needs named files or folders, not standard input or output")
    inputs, task = listed(args.files), Judge(rules=rules_in(args))
    written = failed = code = 0
    with (
        open_reader(args, bar := Bar(args)) as reader,
        closing(reader.events(inputs, task, Options(args.column, verifies=True))) as events,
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
