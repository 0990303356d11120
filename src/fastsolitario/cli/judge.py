"""Prints GANA or PIERDE for each deal, in order.

example:
  fastsolitario judge deals.txt.gz -o verdicts.txt
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..jobs import Job
from .arguments import add_files, add_output, add_scheduler
from .inputs import read_files
from .output import csv_field, open_output


def configure(parser: ArgumentParser) -> None:
    add_files(parser)
    add_output(parser)
    parser.add_argument(
        "--details", action="store_true", help="write CSV: deal,suits,verdict,placed,passes"
    )
    parser.add_argument("--strict", action="store_true", help="make warnings errors")
    add_scheduler(parser)


def run(args: Namespace) -> int:
    job = Job(args.backend, args.threads, args.details)
    several = len(args.files) > 1
    with (
        open_output(args.output, args.files) as write,
        read_files(args, args.files, job, streams=True) as files,
    ):
        if args.details:
            write(b"deal,suits,verdict,placed,passes" + (b",file\n" if several else b"\n"))
        for name, batches in files:
            ending = f",{csv_field(name)}\n".encode() if several else b"\n"
            deal = 1
            for outcomes in batches:
                if args.details:
                    write(job.backend.spell_details(outcomes, deal, ending))
                else:
                    write(job.backend.spell_verdicts(outcomes[0]))
                deal += len(outcomes[0])
    return 0
