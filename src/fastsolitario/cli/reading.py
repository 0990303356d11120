"""Turns the command line into inputs, and a reader that shows warnings and progress."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from ..backend.resources import Resources
from ..errors import UsageError
from ..files.inputs import Input, Refused, named_apart
from ..files.listing import Listing
from ..files.names import shown_name
from ..pipeline.jobs import Options
from ..pipeline.reader import Reader, list_inputs
from ..system.pipes import is_terminal
from .arguments import BulkArguments, CommonArguments, FileArguments
from .options import rules_in
from .output import complain, warn
from .progress import Bar

END_OF_TYPING = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"


def named_inputs(args: CommonArguments) -> list[str]:
    """Returns the arguments that name deals, or the outputs that `check` is to read."""
    given = vars(args)
    lone = [given[name] for name in ("file", "input") if name in given]
    return [*lone, *given.get("files", ()), *given.get("outputs", ())]


def shown(path: str) -> str:
    """Returns what messages call the input that this argument names."""
    return "<stdin>" if path == "-" else shown_name(path)


def as_input(path: str) -> Input:
    """Returns the input that an argument names."""
    if path != "-":
        return Input.of(path)
    buffer = getattr(sys.stdin, "buffer", None)
    if buffer is None:
        return Refused(OSError(errno.EBADF, "standard input is closed"), shown(path))
    # Unbuffered, so that waiting for input never hides bytes that have arrived.
    return Input.of(getattr(buffer, "raw", buffer), shown(path))


def as_inputs(paths: Iterable[str]) -> list[Input]:
    """Returns the inputs that some arguments name, with URLs that are shown alike numbered."""
    return named_apart(map(as_input, paths))


def listed(args: FileArguments, options: Options) -> Listing:
    """Returns the inputs of a command that takes FILE..."""
    resources = Resources(args.backend, args.threads)
    return list_inputs(as_inputs(args.files), options, rules_in(args), resources)


@contextmanager
def open_reader(args: CommonArguments, bar: Bar) -> Iterator[Reader]:
    """Gives a reader with the command's backend, threads and any cluster, which moves the bar."""
    resources = Resources(args.backend, args.threads)
    with bar, ExitStack() as stack:
        client = None
        if isinstance(args, BulkArguments) and args.scheduler:
            import logging

            from ..pipeline.cluster import connect

            if args.reads_stdin():
                reason = "workers cannot read standard input: give --scheduler a path or a URL"
                raise UsageError(reason)
            logging.disable()  # Dask logs tracebacks of failures that reach us as errors anyway
            client = stack.enter_context(connect(args.scheduler))
        if not args.quiet and "-" in named_inputs(args) and is_terminal(sys.stdin):
            complain(_what_to_type(args))
        yield Reader(resources, client, partial(warn, args), bar.update if bar.enabled else None)


def _what_to_type(args: CommonArguments) -> str:
    """Returns the line that tells a person at a terminal what is awaited, and how to end it."""
    given = vars(args)
    if not args.reads_stdin():
        return f"type GANA or PIERDE for each deal, then {END_OF_TYPING}"
    if given.get("column") is not None:
        return f"type a table of deals under its header, then {END_OF_TYPING}"
    if given.get("deal") == 1:
        return "type a deal's cards (12E 2E ...), then Enter; Ctrl-C quits"
    ending = END_OF_TYPING if given.get("concatenated") else "0 to end"
    return f"type each deal's suit count and cards (1 12E 2E ...), then {ending}; see --help"
