"""What a command declares of its arguments is what its parser gives it."""

from typing import get_type_hints

import pytest

from fastsolitario.cli import parsing
from fastsolitario.cli.options import COMMANDS

REQUIRED = {"check": ["a", "b"], "grade": ["a"], "package": ["a"], "generate": ["1"]}


@pytest.mark.parametrize("command", COMMANDS)
def test_the_parser_fills_just_the_declared_arguments(command):
    args = parsing.parse([command, *REQUIRED.get(command, [])])
    assert vars(args).keys() == get_type_hints(type(args)).keys()
