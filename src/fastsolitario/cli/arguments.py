"""The types of the parsed arguments that several commands share.

Each command's `Arguments` builds on one of these, and the parser fills it in. They do not derive
from `argparse.Namespace`, since a type checker lets that have any attribute.

A value given here is the default, which the parser leaves alone unless the option is given.
"""

from collections.abc import Callable
from typing import Self

from ..game.rules import USUAL


class CommonArguments:
    """What every command takes. `run` is the command's function."""

    run: Callable[[Self], int]
    threads: int | None = None
    backend: str | None = None
    quiet: bool = False

    def reads_stdin(self) -> bool:
        """Whether the deals are to come from standard input."""
        return False


class RuleArguments(CommonArguments):
    """What a command takes if it plays the game."""

    draw: int = USUAL.draw
    passes: int | None = USUAL.passes
    ranks: int = USUAL.ranks


class RecipeArguments(RuleArguments):
    """What a command takes if it shuffles deals. Each is None unless it is given."""

    suits: str | None
    seed: int | None
    start: int | None


class FileArguments(RuleArguments):
    """What a command takes if it reads any number of inputs."""

    files: list[str]
    column: str | None = None
    glob: list[str] | None = None
    concatenated: bool = False

    def reads_stdin(self) -> bool:
        return "-" in self.files


class BulkArguments(FileArguments):
    """What a command takes if it can set faults aside, and run on a cluster."""

    strict: bool = False
    rejects: str | None = None
    scheduler: str | None = None
