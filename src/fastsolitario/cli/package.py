"""Writes a whole problem, which a Kattis or DOMjudge judge can import.

example:
  fastsolitario package solitario --draw 3 --language en
"""

import os
import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import UsageError
from ..grading.package import PHRASES, package_files
from ..grading.suite import make_suite
from ..resources import Resources
from .generate import add_seed
from .options import rules_in
from .output import warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="a new or empty one")
    add_seed(parser, 0, "the tests")
    parser.add_argument(
        "--language", choices=PHRASES, default="es", help="of the statement (default: es)"
    )


def run(args: Namespace) -> int:
    folder = Path(args.folder)
    if folder.exists() and os.listdir(folder):
        raise UsageError(f"{args.folder}: expected a new or empty folder, found files in it")
    if not re.fullmatch("[a-z0-9]+", folder.resolve().name):
        warn(args, "Kattis needs a folder whose name has only lower-case letters and digits")
    suite = make_suite(rules_in(args), args.seed, Resources(args.backend, args.threads))
    for name, contents in list(package_files(suite, args.seed, args.language)):
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
        if contents.startswith(b"#!"):
            path.chmod(0o755)
    return 0
