"""One run of a program on one case, and its result."""

import re
import signal
from collections.abc import Callable
from pathlib import Path

from ..errors import printable
from ..phrases import Phrase
from .cases import Case
from .diagnosis import Seen
from .sandbox import Command, Limits, Run, Sandbox

SHOWN = 2000  # characters of what a program or a compiler printed
LONGEST_REMARK = 200

_JAVA_FRAME = r"\n\tat (?!java|jdk\.|sun\.)\S*\((\S+\.java):(\d+)\)"


class Attempt:
    """It keeps only the start of the output. `folder` holds the program's sources."""

    def __init__(self, case: Case, run: Run, limits: Limits, folder: Path) -> None:
        self.case, self.seen = case, Seen(case, run.output)
        self.run, self.limits = run._replace(output=run.output[:SHOWN]), limits
        self.errors = run.errors.decode(errors="replace").replace(f"{folder}/", "\0")
        # A program that prints without end may run out of time before it fills the limit.
        is_flooding = len(run.output) > (1 << 16) + 4 * len(case.text)
        if run.exceeded == "output" or (run.exceeded == "time" and is_flooding):
            self.result = "OLE"
        elif run.exceeded == "time":
            self.result = "TLE"
        else:
            self.result = "RTE" if run.exceeded or run.code else "WA" if self.seen.wrong else "AC"

    def wrong_decks(self) -> list[bytes]:
        """Those whose lines in the output are wrong."""
        return [self.case.decks[line] for line in self.seen.wrong if line < len(self.case)]

    def describe(self) -> Phrase | None:
        """How it ended, if that was not as it should."""
        run = self.run
        if self.result == "OLE":
            return Phrase("It prints without end.")
        if self.result == "TLE" and run.waited > self.limits.waiting:
            template = "It was stopped after {seconds} seconds of sleeping or waiting."
            return Phrase(template, seconds=f"{run.waited:.1f}")
        if self.result == "TLE":
            template = "It was still running after {seconds} seconds of CPU time."
            return Phrase(template, seconds=f"{run.seconds:.1f}")
        if run.exceeded == "memory":
            return Phrase("It went over the limit on memory.")
        if run.exceeded:
            return Phrase("It went over the limit on processes.")
        if run.code - 128 in list(signal.Signals):
            name = signal.Signals(run.code - 128).name
            return Phrase("It was ended by {signal}{said}", signal=name, said=self._last_words())
        return (
            Phrase("It exited with code {code}{said}", code=run.code, said=self._last_words())
            if run.code
            else None
        )

    def finding(self) -> Phrase | None:
        """What a sanitizer said, if it names a line of the program."""
        report = re.search(r"(?:Sanitizer: (?!DEADLY)([\w-]+)|: runtime error: (.*))", self.errors)
        line = self.errors.rfind("\n", 0, report.start()) + 1 if report else 0
        if not report or not (place := re.search(r"\0([^:\n]+):(\d+)", self.errors[line:])):
            return None
        # Its build has larger frames and a smaller stack; and addresses differ in every run.
        if report[1] == "stack-overflow":
            return None
        fault = printable(re.sub(r" ?0x\w+", "", report[1] or report[2])[:LONGEST_REMARK])
        template = "A sanitizer stops it at {place}, and reports: {fault}."
        return Phrase(template, place=printable(f"{place[1]}:{place[2]}"), fault=fault)

    def _last_words(self) -> str:
        """Python names the error and its line last, and Java first."""
        lines = [line.strip() for line in self.errors.splitlines() if line.strip()]
        said = next(
            (line for line in lines if line.startswith("Exception in")), "".join(lines[-1:])
        )
        places = re.findall(r'File "\0([^"]+)", line (\d+)', self.errors)[-1:]
        places += re.findall(_JAVA_FRAME, self.errors)[:1]
        said = said.replace("\0", "")[:LONGEST_REMARK] + "".join(
            f" ({one}:{at})" for one, at in places[:1]
        )
        return printable(f": {said}") if said else "."


Runner = Callable[[Case, float], Attempt]  # of a case, and a share of the time limit


def runner(sandbox: Sandbox, command: Command, limits: Limits, folder: Path) -> Runner:
    def attempt(case: Case, share: float) -> Attempt:
        own = Limits(limits.seconds * share, limits.memory, limits.output + 4 * len(case.text))
        return Attempt(case, sandbox.run(command, own, case.text), own, folder)

    return attempt
