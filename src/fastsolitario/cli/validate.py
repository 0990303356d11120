"""Lists every fault in the files, with its position. What judge warns of counts as one.

examples:
  fastsolitario validate tests/*.in
  fastsolitario validate --kattis < secret.in
"""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from ..errors import InputError, counted, describe, printable
from ..judging.validating import find_faults
from .inputs import as_input, open_reader, shown
from .options import add_files, at_least
from .output import complain, report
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
    code = 0
    for path in args.files:
        try:
            code = max(code, _list_faults(args, path))
        except OSError as error:
            complain(describe(error))
            code = 2
    return KATTIS_CODES.get(code, code) if args.kattis else code


def _list_faults(args: Namespace, path: str) -> int:
    deals = faults = 0
    with open_reader(args, bar := Bar(args)) as reader:
        found = find_faults(reader, as_input(path), args.canonical or args.kattis)
        with closing(found):
            for event in found:
                if not isinstance(event, InputError):
                    deals += event
                    continue
                bar.clear()
                faults += 1
                if not report(str(event)) or faults == args.max_errors:
                    break
    if not faults:
        summary = f"valid, {counted(deals, 'deal')}"
    else:
        stopped = " (stopped at --max-errors)" if faults == args.max_errors else ""
        summary = f"invalid, {counted(faults, 'fault')}{stopped}"
    report(f"{printable(shown(path))}: {summary}")
    return 1 if faults else 0
