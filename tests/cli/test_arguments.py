"""What a command declares of its arguments is what its parser gives it."""

from typing import get_type_hints

import pytest
from support import BAD, GOOD

from fastsolitario.cli import parsing
from fastsolitario.cli.options import COMMANDS
from fastsolitario.cli.running import arguments_in

REQUIRED = {"check": ["a", "b"], "grade": ["a"], "package": ["a"], "generate": ["1"]}


def values_of(args):
    """Each declared argument. It raises for one that has neither a value nor a default."""
    return {name: getattr(args, name) for name in get_type_hints(type(args))}


def parsed_alone(command, words):
    """What the command's parser gives when it has no typed arguments to fill in."""
    return vars(parsing._parser_of(command).parse_args(words))


@pytest.mark.parametrize("command", [[], ["judge"]])
@pytest.mark.parametrize("files", [[], [str(GOOD)], [str(GOOD), str(BAD)]])
def test_bare_file_names_need_no_parser_and_get_its_defaults(command, files, monkeypatch):
    expected = values_of(parsing.parse([*command, *files]))
    monkeypatch.delattr(parsing, "parse")
    assert values_of(arguments_in([*command, *files])) == expected


@pytest.mark.parametrize("command", COMMANDS)
def test_the_declared_defaults_are_the_parsers_own(command):
    words = REQUIRED.get(command, [])
    expected = parsed_alone(command, words)
    if command != "info":  # the parser leaves the usual rules to the declarations
        expected |= {"draw": 2, "passes": None, "ranks": 10}
    assert values_of(parsing.parse([command, *words])) == expected
