"""The types of the parsed arguments that several commands share.

Each command's `Arguments` builds on one of these, and the parser fills it in. They do not derive
from `argparse.Namespace`, since a type checker lets that have any attribute.
"""

from collections.abc import Callable
from typing import Self


class CommonArguments:
    """What every command takes. `run` is the command's function."""

    run: Callable[[Self], int]
    threads: int | None
    backend: str | None
    quiet: bool

    def reads_stdin(self) -> bool:
        """Whether the deals are to come from standard input."""
        return False


class RuleArguments(CommonArguments):
    """What a command takes if it plays the game."""

    draw: int
    passes: int | None
    ranks: int


class RecipeArguments(RuleArguments):
    """What a command takes if it shuffles deals. Each is None unless it is given."""

    suits: str | None
    seed: int | None
    start: int | None


class FileArguments(RuleArguments):
    """What a command takes if it reads any number of inputs."""

    files: list[str]
    column: str | None
    glob: list[str] | None
    concatenated: bool

    def reads_stdin(self) -> bool:
        return "-" in self.files


class BulkArguments(FileArguments):
    """What a command takes if it can set faults aside, and run on a cluster."""

    strict: bool
    rejects: str | None
    scheduler: str | None
