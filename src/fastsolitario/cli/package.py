"""Writes a whole problem, which a Kattis or DOMjudge judge can import.

examples:
  fastsolitario package solitario.zip
  fastsolitario package solitario --draw 3 --language en --format 2025-09
"""

import os
import re
from argparse import ArgumentParser

from ..backend.resources import Resources
from ..errors import UsageError
from ..files.promises import FOLDER, check_local, check_name
from ..teaching.cases import Case
from ..teaching.package import FORMATS, package_files
from ..teaching.packing import save_folder, save_zip
from ..teaching.suite import make_suite
from ..text.notation import WORDS
from .arguments import RuleArguments
from .generate import add_seed
from .options import add_language, rules_in
from .output import warn


class Arguments(RuleArguments):
    folder: str
    seed: int
    language: str
    format: str


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="a new or empty one, or a new NAME.zip")
    add_seed(parser, 0, "the tests")
    add_language(parser, "es", "the statement")
    parser.add_argument(
        "--format",
        choices=FORMATS,
        default="legacy",
        help="the version of the Kattis format (default: legacy)",
    )


def run(args: Arguments) -> int:
    path = args.folder
    is_zip = path.lower().endswith(".zip") and not os.path.isdir(path)
    if is_zip:
        check_local(path)
    else:
        check_name(path, FOLDER)
    if os.path.lexists(path) and (is_zip or os.listdir(path)):
        raise UsageError(f"{path}: expected a new zip, or a new or empty folder, found one in use")
    name = _name_of_problem(path, is_zip)
    _warn_of_name(args, name)
    suite = make_suite(rules_in(args), args.seed, Resources(args.backend, args.threads))
    _warn_of_constant_answer(args, suite)
    files = package_files(suite, args.seed, args.language, args.format)
    if not is_zip:
        save_folder(path, files)
    elif args.format == "legacy":  # DOMjudge wants the files at the root
        save_zip(path, files)
    else:  # whose specification wants the problem's folder
        save_zip(path, {f"{name}/{inner}": data for inner, data in files.items()})
    return 0


def _name_of_problem(path: str, is_zip: bool) -> str:
    """Returns the name of the problem's folder, or that of its zip without the suffix."""
    name = os.path.basename(os.path.realpath(path))
    return os.path.splitext(name)[0] if is_zip else name


def _warn_of_name(args: Arguments, name: str) -> None:
    """Warns if Kattis would refuse the problem's name."""
    if not re.fullmatch("[a-z0-9]+", name):
        warn(args, "Kattis needs a name that has only lower-case letters and digits")


def _warn_of_constant_answer(args: Arguments, suite: list[Case]) -> None:
    """Warns if the rules give every deal of the tests the same verdict."""
    verdicts = {won for case in suite for won in case.outcomes.won}
    if len(verdicts) == 1:
        word = WORDS[verdicts.pop()]
        warn(args, f"every test's answer is {word}, so that word alone is accepted")
