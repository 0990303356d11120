"""Prints GANA or PIERDE for each deal, in order.

example:
  fastsolitario judge deals.txt.gz -o verdicts.txt
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import closing

from ..jobs import Job
from .arguments import add_files, add_output
from .inputs import batches, shown
from .output import csv_field, open_output


def configure(parser: ArgumentParser) -> None:
    add_files(parser)
    add_output(parser)
    parser.add_argument(
        "--details", action="store_true", help="write CSV: deal,suits,verdict,placed,passes"
    )
    parser.add_argument("--strict", action="store_true", help="make warnings errors")


def run(args: Namespace) -> int:
    job = Job(args.backend, args.threads, args.details)
    several = len(args.files) > 1
    with open_output(args.output, args.files) as write:
        if args.details:
            write(b"deal,suits,verdict,placed,passes" + (b",file\n" if several else b"\n"))
        for path in args.files:
            ending = f",{csv_field(shown(path))}\n".encode() if several else b"\n"
            deal = 1
            with closing(batches(args, path, job, streams=True)) as judged:
                for outcomes in judged:
                    if args.details:
                        write(job.backend.spell_details(outcomes, deal, ending))
                    else:
                        write(job.backend.spell_verdicts(outcomes[0]))
                    deal += len(outcomes[0])
    return 0
