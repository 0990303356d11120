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


@pytest.mark.parametrize("command", COMMANDS)
def test_the_parser_fills_just_the_declared_arguments(command):
    words = REQUIRED.get(command, [])
    assert values_of(parsing.parse([command, *words])).keys() == parsed_alone(command, words).keys()


@pytest.mark.parametrize("command", [[], ["judge"]])
@pytest.mark.parametrize("files", [[], [str(GOOD)], [str(GOOD), str(BAD)]])
def test_bare_file_names_need_no_parser_and_get_its_defaults(command, files, monkeypatch):
    expected = values_of(parsing.parse([*command, *files]))
    monkeypatch.delattr(parsing, "parse")
    assert values_of(arguments_in([*command, *files])) == expected


@pytest.mark.parametrize("command", COMMANDS)
def test_no_default_of_the_parser_is_overruled_by_a_declared_one(command):
    words = REQUIRED.get(command, [])
    own = {name: value for name, value in parsed_alone(command, words).items() if value is not None}
    assert own.items() <= values_of(parsing.parse([command, *words])).items()
