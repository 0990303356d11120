"""Shows the version, the backend in use, those available, and the threads."""

from argparse import ArgumentParser

from ..backend import backends, name_of
from ..backend.resources import Resources
from ..output.records import to_json
from ..version import __version__
from .arguments import CommonArguments
from .options import add_json
from .output import say


class Arguments(CommonArguments):
    json: bool


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Arguments) -> int:
    resources = Resources(args.backend, args.threads)
    info = {
        "version": __version__,
        "backend": name_of(resources.backend),
        "instructions": resources.backend.instructions,
        "backends": backends(),
        "threads": resources.threads(),
    }
    if args.json:
        say(to_json(info))
    else:
        for name, value in info.items():
            label = f"{name}:"
            text = ", ".join(value) if isinstance(value, list) else value
            say(f"{label:<14}{text}")
    return 0
