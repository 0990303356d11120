"""Tells by its start whether a file holds deals, so that it is neither left out nor replaced."""

from contextlib import suppress
from functools import partial
from itertools import islice

from ..backend.resources import Resources
from ..errors import InputError
from ..files.choosing import Choice
from ..files.decoding import text_start
from ..files.inputs import Input
from ..files.sources import Meter, Source
from ..game.rules import Rules
from ..text.places import Ending
from ..text.signatures import is_parquet
from .events import Result
from .forms import Judged
from .jobs import Job, Options
from .seams import BlockReader
from .tasks import Check, Judge

SAMPLE = 1 << 17  # bytes of text that are looked at
SAMPLE_BATCHES = 8  # of the rows of Parquet
KING = b"12"  # every deal has this value, in every pack


def choice_for(options: Options, rules: Rules, resources: Resources) -> Choice:
    """Returns what chooses the inputs of one folder or archive."""
    sniff = partial(holds_deals, column=options.column, rules=rules, resources=resources)
    return Choice(options.globs, options.column is not None, sniff)


def holds_deals(file: Input, column: str | None, rules: Rules, resources: Resources) -> bool:
    """Whether the file starts with a legal deal, or is a table that has one in `column`."""
    text = b""
    with suppress(InputError, OSError):
        text = text_start(file, SAMPLE)
    if column is not None and is_parquet(text):
        return _parquet_holds_deals(
            file, column, Job(Check(rules), Options(goes_on=True), resources)
        )
    if KING not in text:
        return False
    ways = [Options()]
    if column is not None:
        ways.append(Options(column, goes_on=True))
    for options in ways:
        for finding in BlockReader(Job(Check(rules), options, resources)).judge(text, Ending.END):
            if isinstance(finding, Judged) and finding.scan.extent.deals > len(finding.scan.faults):
                return True
    return False


def holds_verdict(file: Input, won: bool, rules: Rules, resources: Resources) -> bool:
    """Whether one of the first deals in a text has that verdict."""
    job = Job(Judge(rules=rules), Options(concatenated=True, goes_on=True), resources)
    findings = BlockReader(job).judge(text_start(file, SAMPLE), Ending.END)
    return any(isinstance(found, Judged) and won in found.result.won for found in findings)


def _parquet_holds_deals(file: Input, column: str, job: Job[None]) -> bool:
    """Whether a legal deal is among the first rows."""
    from .row_groups import RowGroups

    with suppress(InputError, OSError), file.open(Meter()) as contents:
        if isinstance(contents, Source):
            events = RowGroups(file.name, contents, column, job).read_alone(file, contents)
            results = (event for event in events if isinstance(event, Result))
            return any(result.deals for result in islice(results, SAMPLE_BATCHES))
    return False
