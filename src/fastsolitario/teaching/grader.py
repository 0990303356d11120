"""Grades programs: builds each one, runs the tests, and fills in its report."""

import site
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from ..errors import InputError, cause_of
from ..system.threads import Progress
from .attempts import SHOWN, Attempt, Runner
from .building import Builder
from .cases import Case
from .classes import Submission
from .inquiry import Findings, inquire
from .languages.interface import DoesNotBuild, Program
from .packing import write_files
from .phrases import Phrase, amount, in_a_row, translate, without_hints
from .refusals import Ungradable
from .report import Report
from .sandbox import Limits, Sandbox, open_sandbox

SANITIZED_TIME = 3  # time limits, for a run under the sanitizers

_ACCEPTED_ANYWAY = Phrase("It is still accepted, but it could fail on another machine.")


@dataclass
class Settings:
    """How all the programs are to be graded."""

    tests: Sequence[Case]  # the user's; if there are none, the built-in ones are run
    make_suite: Callable[[], Sequence[Case]]  # makes the built-in tests, if they are needed
    limits: Limits
    flags: Sequence[str] = ()  # more options for the C and C++ compilers
    language: str = "en"  # of the reports
    confines: bool = True  # if not, the programs run with the user's rights


class Graded(NamedTuple):
    """A program's report, and the exit code that it calls for."""

    report: Report
    exit_code: int


def grade_all(
    submissions: list[Submission],
    settings: Settings,
    hidden: list[str],
    threads: int,
    on_report: Callable[[int, Report], None],
    on_progress: Progress,
) -> list[Graded]:
    """Grades the submissions side by side, and returns their grades in the same order.

    hidden: paths that the programs must not see, such as the tests and the other submissions.
    on_report: gets each submission's index and report as soon as it is graded, on this thread.
    """
    # The sandbox closes first, which ends any program that a thread is waiting for.
    with (
        ThreadPoolExecutor(threads) as pool,
        open_sandbox([*hidden, *_our_folders()], confines=settings.confines) as sandbox,
    ):
        grader = Grader(sandbox, settings)
        futures = [pool.submit(grader.grade, submission) for submission in submissions]
        pending = {future: index for index, future in enumerate(futures)}
        while pending:
            for future in wait(pending, timeout=0.2, return_when=FIRST_COMPLETED).done:
                on_report(pending.pop(future), future.result().report)
            on_progress(len(futures) - len(pending), len(futures))
    return [future.result() for future in futures]


def _our_folders() -> list[Path]:
    """Returns this package's folder, and those where a graded program could find a copy of it."""
    homes = site.getsitepackages([sys.base_prefix])
    return [Path(__file__).parents[1], *(Path(home, "fastsolitario") for home in homes)]


class Grader:
    """Grades submissions in one sandbox. Any thread may use it."""

    def __init__(self, sandbox: Sandbox, settings: Settings) -> None:
        self.sandbox = sandbox
        self.settings = settings
        self.builder = Builder(sandbox, settings.limits, settings.flags)
        self._suite: Sequence[Case] = []
        self._suite_lock = Lock()
        self.tests = settings.tests or self.suite()

    def suite(self) -> Sequence[Case]:
        """Returns the built-in tests, which are made on the first call."""
        with self._suite_lock:
            if not self._suite:
                self._suite = self.settings.make_suite()
            return self._suite

    def grade(self, submission: Submission) -> Graded:
        """Returns a submission's grade. Whatever goes wrong is told in the report, not raised."""
        report = self._blank_report(submission)
        is_gathered = False
        try:
            with self.sandbox.folder() as root:
                folder = root / "program"
                files = submission.gather()
                write_files(folder, files)
                is_gathered = True  # from here on, an error is this machine's
                program = self.builder.build(files, folder)
                self._test(program, folder, report)
        except DoesNotBuild as failure:
            report.result = "CE"
            report.detail = self._say(failure.words)[:SHOWN].strip()
            if failure.advice:
                report.mistake = self._say(failure.advice)
        except Exception as error:  # whatever it is, it must not cost the others their grades
            ungraded = self._blank_report(submission)
            ungraded.error = self._say(_why_not_graded(error, is_gathered))
            return Graded(ungraded, 2 if is_gathered else submission.code_for_error)
        return Graded(report, 0 if report.result == "AC" else 1)

    def _blank_report(self, submission: Submission) -> Report:
        return Report(submission.name, tests=len(self.tests), student=submission.student)

    def _test(self, program: Program, folder: Path, report: Report) -> None:
        """Runs a program whose sources are in the folder, and fills in its report."""
        runner = Runner(self.sandbox, program, self.settings.limits, folder)
        attempts = self._run_tests(runner)
        failures = [attempt for attempt in attempts if attempt.result != "AC"]
        report.entry = program.entry
        report.result = failures[0].result if failures else "AC"
        report.passed = len(attempts) - len(failures)
        report.seconds = round(max(attempt.run.seconds for attempt in attempts), 3)

        to_sanitize = [attempt.case for attempt in attempts if not attempt.ran_on]
        if not failures:
            if finding := _sanitizer_finding(runner, to_sanitize):
                report.observed = [self._say(in_a_row([finding, _ACCEPTED_ANYWAY]))]
            return
        report.test = failures[0].case.name
        findings = inquire(runner, attempts, self.suite, has_run_suite=not self.settings.tests)
        if findings.smallest:
            to_sanitize.insert(0, findings.smallest.case)
        if finding := _sanitizer_finding(runner, to_sanitize):
            findings = findings._replace(
                details=without_hints(findings.details), observed=[*findings.observed, finding]
            )
        self._add_findings(findings, report, not_run=len(self.tests) - len(attempts))

    def _run_tests(self, runner: Runner) -> list[Attempt]:
        attempts = []
        for case in self.tests:
            attempt = runner.attempt(case)
            attempts.append(attempt)
            if attempt.ran_on:  # the rest would each take as long
                break
        return attempts

    def _add_findings(self, findings: Findings, report: Report, not_run: int) -> None:
        details = list(findings.details)
        if not_run:
            template = "It had to be stopped, so grading ended with {tests} not run and not passed."
            details.append(Phrase(template, tests=amount(not_run, "test")))
        report.detail = "\n".join(map(self._say, details)) or None
        report.observed = [self._say(fact) for fact in findings.observed]
        if findings.mistake:
            report.mistake = self._say(findings.mistake)
        if smallest := findings.smallest:
            report.input = smallest.case.text.decode()
            report.expected = smallest.case.answer.decode()
            report.found = smallest.run.output.decode(errors="backslashreplace")

    def _say(self, text: str) -> str:
        """Returns a `Phrase` in the language of the reports, and any other text as it is."""
        return translate(text, self.settings.language)


def _why_not_graded(error: Exception, is_gathered: bool) -> str:
    """Returns what to tell of an error. A cause that the system or a zip gives stays in English."""
    if isinstance(error, Ungradable):
        return error.phrase
    if isinstance(error, InputError):
        template = "It cannot be read: {cause}. Hand in your source files again."
        return Phrase(template, cause=error.reason)
    if is_gathered:
        template = "The fault lies with the machine that grades it: {cause}"
        return Phrase(template, cause=cause_of(error))
    return cause_of(error)


def _sanitizer_finding(runner: Runner, cases: list[Case]) -> Phrase | None:
    """Runs the cases again under the sanitizers, and returns the first thing that those find."""
    program = runner.program
    if not program.build_sanitized:
        return None
    try:
        sanitized = runner._replace(program=program._replace(command=program.build_sanitized()))
    except DoesNotBuild:  # the compiler may lack them
        return None
    for case in cases:
        attempt = sanitized.attempt(case, SANITIZED_TIME)
        if finding := attempt.sanitizer_finding():
            return finding
        if attempt.run.exceeded:
            break
    return None
