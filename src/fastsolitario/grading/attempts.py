"""One run of a program on one case, and its result."""

import signal
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..errors import printable
from .cases import Case
from .sandbox import Command, Limits, Run, Sandbox


@dataclass(frozen=True)
class Attempt:
    case: Case
    run: Run

    @cached_property
    def result(self) -> str:
        # A program that prints without end may run out of time before it fills the limit.
        is_flooding = len(self.run.output) > (1 << 16) + 4 * len(self.case.text)
        if self.run.exceeded == "output" or (self.run.exceeded == "time" and is_flooding):
            return "OLE"
        if self.run.exceeded == "time":
            return "TLE"
        if self.run.exceeded or self.run.code:
            return "RTE"
        return "WA" if self.case.wrong_lines(self.run.output) else "AC"

    def wrong_deals(self) -> list[bytes]:
        """The decks whose lines in the output are wrong."""
        decks, lines = self.case.decks, self.case.wrong_lines(self.run.output)
        return [decks[line] for line in lines if line < len(decks)]

    def describe(self) -> str | None:
        """How it ended, if that was not as it should."""
        run, result = self.run, self.result
        if result == "OLE":
            return "It prints without end."
        if result == "TLE":
            return f"It was still running after {run.seconds:.1f} seconds."
        if run.exceeded:
            return f"It went over the limit on {run.exceeded}."
        if not run.code:
            return None
        number = -run.code if run.code < 0 else run.code - 128  # as bubblewrap reports a signal
        how = f"exited with code {run.code}"
        if number in list(signal.Signals):
            how = f"was ended by {signal.Signals(number).name}"
        said = [
            line.strip()
            for line in run.errors.decode(errors="replace").splitlines()
            if line.strip()
        ]
        # Python names the error last, and Java first.
        line = next((line for line in said if line.startswith("Exception in")), "".join(said[-1:]))
        return f"It {how}{f': {printable(line[:200])}' if line else '.'}"


Runner = Callable[[Case, float], Attempt]  # of a case, and a share of the time limit


def runner(sandbox: Sandbox, command: Command, limits: Limits) -> Runner:
    def attempt(case: Case, share: float) -> Attempt:
        own = Limits(limits.seconds * share, limits.memory, limits.output + 4 * len(case.text))
        return Attempt(case, sandbox.run(command, own, case.text))

    return attempt
