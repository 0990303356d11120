"""Lists every fault in the files, with its position. What judge warns of counts as one.

examples:
  fastsolitario validate tests/*.in
  fastsolitario validate --kattis < secret.in
"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

from ..aliases import Any
from ..errors import InputProblem, UsageError, counted, describe, printable
from ..reading.reader import by_file
from ..reading.tasks import Count
from .opening import listed, open_reader
from .options import add_files, at_least, rules_in
from .output import complain, report, with_flags
from .progress import Bar

KATTIS_CODES = {0: 42, 1: 43}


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


def run(args: Namespace) -> int:
    canonical = args.canonical or args.kattis
    if args.column is not None and canonical:
        raise UsageError("a table is never canonical: leave out --column, or the other option")
    inputs, options = listed(
        args,
        archives=not args.kattis,  # a contest's validator is asked about the very bytes it is given
        canonical=canonical,
        recovers=True,
        most_problems=args.max_errors,
    )
    several = len(args.files) > 1
    files: Counter[str] = Counter()
    with (
        open_reader(args, bar := Bar(args)) as reader,
        closing(reader.events(inputs, Count(rules_in(args)), options)) as events,
    ):
        for file, own in by_file(events):
            several |= file.inner is not None
            state, summary = _list_faults(own, args.max_errors, bar)
            files[state] += 1
            if summary and not (args.quiet and several):
                bar.clear()
                report(f"{printable(file.name)}: {state}, {summary}")
            elif not summary and state == "invalid":  # nobody reads on
                break
    if several:
        counts = f"{files['valid']:,} valid, {files['invalid']:,} invalid"
        unread = f", {files['unreadable']:,} unreadable" * bool(files["unreadable"])
        report(f"{counted(files.total(), 'file')}: {counts}{unread}")
    code = 2 if files["unreadable"] else int(bool(files["invalid"]))
    return KATTIS_CODES.get(code, code) if args.kattis else code


def _list_faults(events: Iterator[Any], most: int, bar: Bar) -> tuple[str, str | None]:
    """Prints one file's faults. Returns its state, and what more there is to say of it."""
    deals = faults = 0
    for event in events:
        if isinstance(event, OSError):
            bar.clear()
            complain(describe(event))
            return "unreadable", None
        if isinstance(event, InputProblem):
            bar.clear()
            faults += 1
            if not report(with_flags(event)):
                return "invalid", None
        else:
            deals += event or 0
    if not faults:
        return "valid", counted(deals, "deal")
    return "invalid", counted(faults, "fault") + " (stopped at --max-errors)" * (faults == most)
