"""Turns the command line into inputs, and a reader that shows warnings and progress."""

import errno
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ..aliases import Any
from ..errors import InputWarning, UsageError
from ..files.inputs import Input, Listing
from ..reading.reader import Reader
from ..reading.tasks import Options
from ..resources import Resources
from .output import warn
from .progress import Bar


def shown(path: str) -> str:
    return "<stdin>" if path == "-" else path


def as_input(path: str) -> Input:
    if path != "-":
        return Input.of(path)
    if not (buffer := getattr(sys.stdin, "buffer", None)):
        return Input(OSError(errno.EBADF, "standard input is closed"), shown(path), size=0)
    # Unbuffered, so that waiting for input never hides bytes that have arrived.
    return Input.of(getattr(buffer, "raw", buffer), shown(path))


def listed(args: Namespace, **more: Any) -> tuple[Listing, Options]:
    """The inputs of a command that takes FILE..., and how they are to be read."""
    options = Options(args.column, args.glob, args.concatenated, **more)
    return options.listing(map(as_input, args.files)), options


@contextmanager
def open_reader(args: Namespace, bar: Bar) -> Iterator[Reader]:
    def on_warning(warning: Warning) -> None:
        if getattr(args, "strict", False) and isinstance(warning, InputWarning):
            raise warning.as_error()
        warn(args, warning)

    resources, client = Resources(args.backend, args.threads), None
    with bar, ExitStack() as stack:
        if getattr(args, "scheduler", None):
            import logging

            from ..reading.cluster import connect

            if "-" in args.files:
                raise UsageError(
                    "workers cannot read standard input: give --scheduler a path or a URL"
                )
            logging.disable()  # Dask logs tracebacks of failures that reach us as errors anyway
            client = stack.enter_context(connect(args.scheduler))
        yield Reader(resources, client, on_warning, bar.update if bar.enabled else None)
