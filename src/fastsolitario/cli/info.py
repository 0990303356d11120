"""Shows the version, the backend in use, those available, and the threads."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..backend import backends, resolve
from ..jobs import Job
from ..version import __version__
from .arguments import add_json
from .output import say, to_json


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace) -> int:
    job = Job(args.backend, args.threads)
    info = {
        "version": __version__,
        "backend": resolve(args.backend),
        "instructions": job.backend.instructions,
        "backends": backends(),
        "threads": job.threads,
    }
    if args.json:
        say(to_json(info))
    else:
        for name, value in info.items():
            say(f"{name + ':':<14}{', '.join(value) if isinstance(value, list) else value}")
    return 0
