"""Grades one program: builds it, runs the tests, and looks into the first failure."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

from ..aliases import Progress
from ..errors import cause_of, counted
from .attempts import Attempt, Runner, runner
from .cases import Case
from .diagnosis import diagnose, first_part
from .sandbox import Limits, Sandbox, open_sandbox
from .shrinking import Shrinker, by_size, measure_slowness
from .submissions import DoesNotBuild, build

SHOWN = 2000  # characters of what a program or a compiler printed
POOL = 400  # the most deals of a test that are tried in the search for a smaller failure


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


class Grader:
    """`suite` lends small deals to the search for a failure, whichever `tests` are run."""

    def __init__(
        self, sandbox: Sandbox, tests: Sequence[Case], suite: Sequence[Case], limits: Limits
    ) -> None:
        self.sandbox, self.tests, self.limits = sandbox, tests, limits
        self.small = [case for case in suite if len(case) <= POOL]

    def grade(self, program: str) -> Report:
        report = Report(program, tests=len(self.tests))
        try:
            with self.sandbox.folder() as folder:
                command = build(program, folder, self.sandbox, self.limits.memory)
                self._test(report, runner(self.sandbox, command, self.limits))
        except DoesNotBuild as error:
            report.result, report.detail = "CE", str(error)[:SHOWN].strip()
        except OSError as error:
            report.result, report.error = None, cause_of(error)
        return report

    def _test(self, report: Report, attempt: Runner) -> None:
        attempts = []
        for case in self.tests:
            attempts.append(attempt(case, 1))
            if attempts[-1].result in ("TLE", "OLE"):  # the rest would each take as long
                break
        failures = [tried for tried in attempts if tried.result != "AC"]
        report.passed = len(attempts) - len(failures)
        report.seconds = round(max(tried.run.seconds for tried in attempts), 3)
        report.result = failures[0].result if failures else "AC"
        if failures:
            report.test = failures[0].case.name
            self._look_into(report, attempt, attempts, failures[0])

    def _look_into(
        self, report: Report, attempt: Runner, attempts: list[Attempt], failure: Attempt
    ) -> None:
        limit, report.detail = self.limits.seconds, failure.describe()
        if failure.result == "TLE" and (slow := measure_slowness(attempt, failure.case, limit)):
            report.mistake = _too_slow(slow)
            return
        pools = by_size([*self.small, _most_telling(failure)])
        start_up = min(
            (tried.run.seconds for tried in attempts if not tried.run.exceeded), default=0
        )
        smallest = Shrinker(attempt, failure, limit, start_up).shrink(pools)
        if smallest is None:
            report.detail = "It failed once, but not when it was run again."
            return
        report.input, report.expected = smallest.case.text.decode(), smallest.case.answer.decode()
        report.found = smallest.run.output[:SHOWN].decode(errors="backslashreplace")
        if smallest.result in (failure.result, "AC"):
            report.detail = smallest.describe()
        if smallest.result == "AC":
            report.mistake = _too_slow(smallest)
        elif smallest.result == "TLE" and len(smallest.case) <= 2:
            deals, seconds = counted(len(smallest.case), "deal"), smallest.run.seconds
            report.detail = f"It is stuck: {deals} did not end in {seconds:.1f} seconds."
        elif failure.result == "WA":
            if self.tests[0] not in self.small:  # other tests may be too few to tell
                attempts = attempts + [attempt(case, 1) for case in self.small]
            ended = [tried for tried in attempts if tried.result in ("AC", "WA")]
            report.mistake = diagnose([first_part(one.case, one.run.output) for one in ended])
            report.mistake = report.mistake or _leak(attempt, smallest.case)


def grade_all(
    programs: list[str],
    new_grader: Callable[[Sandbox], Grader],
    hidden: list[str],
    threads: int,
    on_warning: Callable[[str], None],
    on_progress: Progress,
) -> list[Report]:
    """Grades them side by side, in a sandbox where the `hidden` paths cannot be seen."""
    # The sandbox closes first, which ends any program that a thread is waiting for.
    with ThreadPoolExecutor(threads) as pool, open_sandbox(hidden) as sandbox:
        if not sandbox.confines:
            on_warning("bubblewrap does not work here, so programs run with your rights")
        grader = new_grader(sandbox)
        pending = futures = [pool.submit(grader.grade, program) for program in programs]
        while pending := list(wait(pending, timeout=0.2).not_done):
            on_progress(len(futures) - len(pending), len(futures))
    return [future.result() for future in futures]


def _most_telling(failure: Attempt) -> Case:
    """The deals that were answered wrongly; or, after a crash or a hang, the first."""
    decks = failure.wrong_deals() if failure.result == "WA" else failure.case.decks
    return failure.case.having(decks[:POOL])


def _leak(attempt: Runner, case: Case) -> str | None:
    if len(case) == 2 and all(
        attempt(case.having([deck]), 1).result == "AC" for deck in case.decks
    ):
        return "Something is not reset between deals: two that are right alone go wrong together."
    return None


def _too_slow(attempt: Attempt) -> str:
    deals, seconds = counted(len(attempt.case), "deal"), attempt.run.seconds
    return f"It is too slow: it answers {deals} rightly, but takes {seconds:.2f} seconds over that."
