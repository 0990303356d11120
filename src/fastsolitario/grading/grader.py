"""Grades one program: builds it, runs the tests, and looks into the first failure."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

from ..aliases import Progress
from ..errors import InputError, cause_of
from ..files.packing import write_files
from ..phrases import Phrase, amount, translate
from .attempts import SHOWN, Attempt, Runner, runner
from .building import Builder, our_folders
from .cases import Case
from .diagnosis import diagnose
from .languages import DoesNotBuild, Program
from .observations import observe
from .sandbox import Limits, Sandbox, open_sandbox
from .shrinking import Shrinker, by_size, measure_slowness
from .submissions import Submission

POOL = 400  # the most deals of a test that are tried in the search for a smaller failure
SANITIZED_TIME = 3  # time limits


@dataclass
class Report:
    """One program's grade. The fields are those of `grade --json` and `--csv`."""

    program: str
    result: str | None = None
    passed: int = 0
    tests: int = 0
    seconds: float = 0.0
    input: str | None = None
    mistake: str | None = None
    test: str | None = None
    expected: str | None = None
    found: str | None = None
    detail: str | None = None
    error: str | None = None
    observed: list[str] = field(default_factory=list)
    entry: str | None = None


@dataclass
class Settings:
    """With no `tests`, those of `suite` are run. Otherwise it is made only if a program fails."""

    tests: Sequence[Case]
    suite: Callable[[], Sequence[Case]]
    limits: Limits
    flags: Sequence[str] = ()
    language: str = "en"


class Grader:
    def __init__(self, sandbox: Sandbox, settings: Settings) -> None:
        self.sandbox, self.settings, self.limits = sandbox, settings, settings.limits
        self.builder = Builder(sandbox, settings.limits, settings.flags)
        self._lock, self._suite = Lock(), list[Case]()
        self.tests = settings.tests or self.suite()

    def suite(self) -> list[Case]:
        with self._lock:
            self._suite = self._suite or list(self.settings.suite())
        return self._suite

    def grade(self, submission: Submission) -> tuple[Report, int]:
        """The report, and the exit code that it calls for."""
        report, code = Report(submission.name, tests=len(self.tests)), submission.code
        try:
            with self.sandbox.folder() as root:
                write_files(folder := root / "program", files := submission.gather())
                code = 2  # from here on, an error is this machine's
                self._test(report, self.builder.build(files, folder), folder)
        except DoesNotBuild as error:
            report.result, report.detail = "CE", self._say(error.args[0])[:SHOWN].strip()
        except Exception as error:  # whatever it is, it must not cost the others their grades
            cause = error.reason if isinstance(error, InputError) else cause_of(error)
            return Report(submission.name, tests=len(self.tests), error=cause), code
        return report, int(report.result != "AC")

    def _test(self, report: Report, program: Program, folder: Path) -> None:
        attempt, attempts = runner(self.sandbox, program.command, self.limits, folder), []
        for case in self.tests:
            attempts.append(attempt(case, 1))
            if attempts[-1].result in ("TLE", "OLE"):  # the rest would each take as long
                break
        failures = [tried for tried in attempts if tried.result != "AC"]
        report.entry, report.passed = program.entry, len(attempts) - len(failures)
        report.seconds = round(max(tried.run.seconds for tried in attempts), 3)
        report.result = failures[0].result if failures else "AC"
        cases = [tried.case for tried in attempts if tried.result not in ("TLE", "OLE")]
        if failures:
            report.test = failures[0].case.name
            smallest = self._look_into(report, attempt, attempts, failures[0])
            report.observed += map(self._say, observe(attempts, smallest))
            cases = [smallest.case, *cases] if smallest else cases
        if finding := self._sanitize(program, folder, cases):
            report.observed.append(self._say(finding))

    def _look_into(
        self, report: Report, attempt: Runner, attempts: list[Attempt], failure: Attempt
    ) -> Attempt | None:
        """Fills in the smallest failure, which it returns, and its cause. It may add `attempts`."""
        limit, details = self.limits.seconds, [failure.describe()]
        if failure.result == "TLE" and (slow := measure_slowness(attempt, failure.case, limit)):
            report.detail, report.mistake = self._say(*details), self._say(_too_slow(slow))
            return None
        small = [case for case in self.suite() if len(case) <= POOL]
        start_up = min((one.run.effort for one in attempts if not one.run.exceeded), default=0)
        shrinker = Shrinker(attempt, failure, limit, start_up)
        if not (smallest := shrinker.shrink(by_size([*small, _most_telling(failure)]))):
            report.detail = self._say(
                *details, Phrase("It failed once, but not when it was run again.")
            )
            return None
        report.input, report.expected = smallest.case.text.decode(), smallest.case.answer.decode()
        report.found = smallest.run.output.decode(errors="backslashreplace")
        mistake = _too_slow(smallest) if smallest.result == "AC" else None
        if failure.result == "WA":
            if self.settings.tests:  # which may be too few to tell
                attempts.extend(attempt(case, 1) for case in small if _all_ended(attempts))
            if _all_ended(attempts):  # as every model does
                mistake = diagnose([one.seen for one in attempts])
        details = [_how_it_failed(smallest) or (details[0] if smallest.result == "WA" else None)]
        if shrinker.was_cut_short:
            details.append(Phrase("The search for a smaller input ran out of time."))
        report.detail, report.mistake = self._say(*details) or None, self._say(mistake) or None
        return None if smallest.result == "AC" else smallest

    def _sanitize(self, program: Program, folder: Path, cases: list[Case]) -> Phrase | None:
        if not program.sanitized:
            return None
        with suppress(DoesNotBuild):  # the compiler may lack them
            attempt = runner(self.sandbox, program.sanitized(), self.limits, folder)
            for case in cases:
                tried = attempt(case, SANITIZED_TIME)
                if tried.finding() or tried.run.exceeded:
                    return tried.finding()
        return None

    def _say(self, *phrases: object) -> str:
        return " ".join(translate(one, self.settings.language) for one in phrases if one)


def grade_all(
    submissions: list[Submission],
    settings: Settings,
    hidden: list[str],
    threads: int,
    on_warning: Callable[[str], None],
    on_progress: Progress,
) -> list[tuple[Report, int]]:
    """Grades them side by side, in a sandbox where the `hidden` paths cannot be seen."""
    # The sandbox closes first, which ends any program that a thread is waiting for.
    with ThreadPoolExecutor(threads) as pool, open_sandbox([*hidden, *our_folders()]) as sandbox:
        if sandbox.trouble:
            on_warning(f"programs run with your rights, because {sandbox.trouble}")
        grader = Grader(sandbox, settings)
        pending = futures = [pool.submit(grader.grade, one) for one in submissions]
        while pending := list(wait(pending, timeout=0.2).not_done):
            on_progress(len(futures) - len(pending), len(futures))
    return [future.result() for future in futures]


def _all_ended(attempts: list[Attempt]) -> bool:
    return all(one.result in ("AC", "WA") for one in attempts)


def _most_telling(failure: Attempt) -> Case:
    """The deals that were answered wrongly; or, after a crash or a hang, the first."""
    decks = failure.wrong_decks() if failure.result == "WA" else failure.case.decks
    return failure.case.having(decks[:POOL])


def _how_it_failed(smallest: Attempt) -> Phrase | None:
    deals = amount(len(smallest.case), "deal")
    if smallest.result == "TLE" and len(smallest.case) <= 2:
        return Phrase("It is stuck on {deals}. {how}", deals=deals, how=smallest.describe())
    if smallest.result == "WA" and smallest.seen.lines != len(smallest.case):
        lines = amount(smallest.seen.lines, "line")
        return Phrase("It printed {lines} for {deals}.", lines=lines, deals=deals)
    return smallest.describe()


def _too_slow(attempt: Attempt) -> Phrase:
    deals, seconds = amount(len(attempt.case), "deal"), attempt.run.seconds + attempt.run.waited
    template = "It is too slow: it answers {deals} rightly, but takes {seconds} seconds over that."
    return Phrase(template, deals=deals, seconds=f"{seconds:.2f}")
