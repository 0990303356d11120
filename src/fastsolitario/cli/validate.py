"""Lists every fault in the files, with its position. What judge warns of counts as one.

examples:
  fastsolitario validate tests/*.in
  fastsolitario validate --kattis < secret.in
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Generator
from contextlib import closing

from ..engine.reader import Reader
from ..errors import InputError, UsageError, counted, describe, printable
from ..judging.validating import find_faults
from .inputs import as_input, open_reader, shown
from .options import add_files, at_least, rules_in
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
    if args.column is not None and (args.canonical or args.kattis):
        raise UsageError("a table is never canonical: leave out --column, or the other option")
    with open_reader(args, bar := Bar(args)) as reader:
        listing = Listing(args, reader, bar)
        for path in args.files:
            listing.add_all(path)
    if listing.several:
        valid, invalid = listing.files - listing.invalid - listing.unread, listing.invalid
        report(
            f"{counted(listing.files, 'file')}: {valid:,} valid, {invalid:,} invalid"
            + f", {listing.unread:,} unreadable" * bool(listing.unread)
        )
    code = 2 if listing.unread else int(bool(listing.invalid))
    return KATTIS_CODES.get(code, code) if args.kattis else code


class Listing:
    """Prints the faults of one file after another, and counts the files."""

    def __init__(self, args: Namespace, reader: Reader, bar: Bar) -> None:
        self.args, self.reader, self.bar = args, reader, bar
        self.canonical = args.canonical or args.kattis
        self.several = len(args.files) > 1
        self.files = self.invalid = self.unread = 0

    def add_all(self, path: str) -> None:
        try:
            given = as_input(path, self.args.column)
            # A contest's validator is asked about the very bytes that it is given.
            for file in [given] if self.args.kattis and not given.is_folder() else given.members():
                self.several |= file.inner is not None
                self._add(
                    file.name, find_faults(self.reader, file, self.canonical, rules_in(self.args))
                )
        except InputError as error:  # in an archive itself
            self._add(shown(path), (fault for fault in [error]))
        except OSError as error:
            self._add_unread(error)

    def _add(self, name: str, events: Generator[int | InputError, None, None]) -> None:
        deals = faults = 0
        try:
            with closing(events):
                for event in events:
                    if not isinstance(event, InputError):
                        deals += event
                        continue
                    self.bar.clear()
                    faults += 1
                    if not report(str(event)) or faults == self.args.max_errors:
                        break
        except OSError as error:
            self._add_unread(error)
            return
        self.files += 1
        self.invalid += bool(faults)
        if not (self.args.quiet and self.several):
            stopped = " (stopped at --max-errors)" * (faults == self.args.max_errors)
            bad, good = f"invalid, {counted(faults, 'fault')}", f"valid, {counted(deals, 'deal')}"
            self.bar.clear()
            report(f"{printable(name)}: {bad + stopped if faults else good}")

    def _add_unread(self, error: OSError) -> None:
        self.bar.clear()
        complain(describe(error))
        self.files += 1
        self.unread += 1
