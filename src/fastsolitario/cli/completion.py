"""Answers a shell that asks what the Tab key should add, through argcomplete.

That library completes for one parser. So this takes the command's name off the line, as
`parsing.py` does when the line is run, and hands over the rest with that command's parser.
"""

import os
import re
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterable

from argcomplete import autocomplete
from argcomplete.completers import BaseCompleter, FilesCompleter

from ..backend import COMPILED
from .options import COMMANDS
from .parsing import (
    add_print_completion,
    add_version,
    configure,
    find_command,
    is_option,
    options_of,
    takes_next_word,
)

# An argument is completed as a file's name if the help calls it one of these.
PATHS = {"FILE", "FOLDER", "IMAGE", "INPUT", "OUT", "OUTPUT", "PATH", "PROGRAM"}
WORD = re.compile(r"""(?:\\.|"(?:\\.|[^"])*"?|'[^']*'?|\S)+""")  # with its quotes and escapes
REDIRECTION = re.compile(r"[\d&]?[<>]+[&|]?")  # its target is the rest of the word, or the next


def complete() -> None:
    """Sends the shell its offers for the line in the environment, and ends the process."""
    line = os.environ["COMP_LINE"][: int(os.environ["COMP_POINT"])]
    *words, current = WORD.findall(f"{line}_")  # so that there is a last word, even after a space
    current = current.removesuffix("_")
    words, wants_target = _without_redirections(words)
    # This variable counts the words that start the program, as in `python -m fastsolitario`.
    arguments = words[int(os.environ["_ARGCOMPLETE"]) :]

    parser = ArgumentParser(allow_abbrev=False)
    add_version(parser)
    may_be_command = False
    if wants_target or REDIRECTION.match(current):
        parser.add_argument("target", metavar="FILE")
        arguments = []
        current = REDIRECTION.sub("", current, count=1)
    elif (place := find_command(arguments)) is not None:
        configure(parser, arguments.pop(place))
    else:
        configure(parser, "judge")
        add_print_completion(parser)
        may_be_command = find_command([*arguments, "judge"]) is not None

    line = " ".join(["fastsolitario", *_without_finished_options(arguments, parser), current])
    os.environ.update(COMP_LINE=line, COMP_POINT=str(len(line)), _ARGCOMPLETE="1")
    autocomplete(parser, always_complete_options=False, default_completer=_Values(may_be_command))


def _without_redirections(words: list[str]) -> tuple[list[str], bool]:
    """Returns the words that the program would get, and whether a redirection's target is next."""
    kept = []
    wants_target = False
    for word in words:
        if not wants_target and not REDIRECTION.match(word):
            kept.append(word)
        wants_target = bool(REDIRECTION.fullmatch(word))
    return kept, wants_target


def _without_finished_options(arguments: list[str], parser: ArgumentParser) -> list[str]:
    """Returns the operands, and any option whose value is next.

    Options may come between file names, but argcomplete would offer no file after such a one.
    """
    options = options_of(parser)
    kept = []
    place = 0
    while place < len(arguments) and arguments[place] != "--":
        word = arguments[place]
        place += 2 if is_option(word) and takes_next_word(word, options) else 1
        if not is_option(word) or place > len(arguments):
            kept.append(word)
    return kept + arguments[place:]


class _Values(BaseCompleter):
    """Offers the values of any argument that has no fixed choices."""

    def __init__(self, may_be_command: bool) -> None:
        self._may_be_command = may_be_command

    def __call__(
        self, *, prefix: str, action: Action, parser: ArgumentParser, parsed_args: Namespace
    ) -> Iterable[str]:
        """Returns the offers, each with the summary that zsh shows beside it."""
        offers = {}
        if action.dest == "backend":
            offers = dict.fromkeys([*COMPILED, "native", "python"], "")
        elif action.metavar in PATHS:
            offers = dict.fromkeys(FilesCompleter()(prefix), "")
        if self._may_be_command and not action.option_strings:
            return COMMANDS | offers
        return offers
