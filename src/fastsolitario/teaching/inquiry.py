"""Looks into a program's first failure, to find its smallest input and its cause."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .attempts import Attempt, Runner
from .cases import Case
from .diagnosis import diagnose, faults_of_form
from .exits import describe_ending, how_it_exited, how_to_exit
from .observations import observe, on_its_test
from .phrases import Hint, Phrase, amount
from .shrinking import Shrinker, by_size, measure_slowness

POOL = 400  # the most deals of a test that are tried in the search for a smaller failure

_SILENCE = Phrase(
    "It prints nothing. It must read the deals from standard input, "
    "and write the verdicts to standard output."
)


class Findings(NamedTuple):
    """What an inquiry found."""

    details: Sequence[Phrase]  # on how the program failed
    observed: Sequence[Phrase]
    mistake: Phrase | None = None
    smallest: Attempt | None = None  # the run on the smallest failing input


def inquire(
    runner: Runner,
    attempts: Sequence[Attempt],
    suite: Callable[[], Sequence[Case]],
    has_run_suite: bool,
) -> Findings:
    """Runs a program that has failed on other inputs, and returns what they show.

    attempts: its runs on the tests, of which at least one failed.
    suite: gives the built-in tests, which are made only if they are needed.
    has_run_suite: whether those were the tests.
    """
    failure = next(attempt for attempt in attempts if attempt.result != "AC")
    if failure.result == "TLE" and (right_run := measure_slowness(runner, failure.case)):
        return _only_slow(runner, attempts, failure, right_run)

    small_tests = [case for case in suite() if len(case) <= POOL]
    shrinker = Shrinker(runner, failure, _start_up_time(attempts))
    smallest = shrinker.shrink(by_size([*small_tests, _most_telling(failure)]))
    if not smallest:
        not_again = Phrase("It failed once, but not when it was run again.")
        details = [*describe_ending(runner, failure), not_again]
        return Findings(details, observe(runner, attempts, None))
    if smallest.result == "AC":
        return _only_slow(runner, attempts, failure, smallest)

    if failure.result == "WA" and not has_run_suite:  # the user's tests may be too few for a model
        attempts = _with_more_tests(runner, attempts, small_tests)
    runs = [*attempts, smallest]
    if _only_exits_badly(runs):
        return _only_wrong_exit_code(runner, smallest)
    mistake = _mistake(runs)
    details = list(_how_it_failed(runner, smallest, mistake))
    if failure.result not in ("WA", smallest.result):  # so the input does not show the result
        details.append(on_its_test(runner, failure))
    if shrinker.was_cut_short:
        details.append(Phrase("The search for a smaller input ran out of time."))
    return Findings(details, observe(runner, attempts, smallest), mistake, smallest)


def _start_up_time(attempts: Sequence[Attempt]) -> float:
    """Returns the seconds of the quickest run that kept to the limits, or 0 if none did."""
    return min((attempt.run.effort for attempt in attempts if not attempt.run.exceeded), default=0)


def _most_telling(failure: Attempt) -> Case:
    """Returns the deals that were answered wrongly, or the first ones after a crash or a hang."""
    decks = failure.wrong_decks() if failure.result == "WA" else failure.case.decks
    return failure.case.having(decks[:POOL])


def _with_more_tests(
    runner: Runner, attempts: Sequence[Attempt], cases: Sequence[Case]
) -> list[Attempt]:
    """Returns the attempts, and then runs on the cases, for as long as all end normally."""
    extended = list(attempts)
    for case in cases:
        if not _all_ended_normally(extended):
            break
        extended.append(runner.attempt(case))
    return extended


def _all_ended_normally(attempts: Sequence[Attempt]) -> bool:
    return all(attempt.ended_normally for attempt in attempts)


def _mistake(runs: Sequence[Attempt]) -> Phrase | None:
    """Returns the one sentence that accounts for all of a program's runs, if there is one."""
    if not _all_ended_normally(runs):  # as every model does
        return None
    if not any(run.seen.line_count for run in runs):
        return _SILENCE
    return diagnose([run.seen for run in runs])


def _only_exits_badly(runs: Sequence[Attempt]) -> bool:
    """Whether every run would have been accepted, but for an exit code that the program chose."""
    failures = [run for run in runs if run.result != "AC"]
    return all(run.only_exited_badly and not run.seen.wrong_lines for run in failures)


def _only_wrong_exit_code(runner: Runner, smallest: Attempt) -> Findings:
    mistake = Phrase("Its output is right in every test, but {advice}.", advice=how_to_exit(runner))
    return Findings([how_it_exited(smallest)], [], mistake, smallest)


def _how_it_failed(runner: Runner, smallest: Attempt, mistake: Phrase | None) -> Iterator[Phrase]:
    """Yields what goes wrong on the smallest input, unless it is a verdict or the `mistake`."""
    seen = smallest.seen
    deals = amount(len(smallest.case), "deal")
    if smallest.result == "TLE" and len(smallest.case) <= 2:
        yield Phrase("It is stuck on {deals}.", deals=deals)
        yield Hint("Look for a loop that never ends, or a long pause.")
    if smallest.result != "WA":
        yield from describe_ending(runner, smallest)
        return
    if seen.line_count != len(smallest.case) and mistake != _SILENCE:
        lines = amount(seen.line_count, "line")
        yield Phrase("It printed {lines} for {deals}.", lines=lines, deals=deals)
    for fault in faults_of_form(seen):
        if fault != mistake:
            yield fault


def _only_slow(
    runner: Runner, attempts: Sequence[Attempt], failure: Attempt, right_run: Attempt
) -> Findings:
    """Returns the findings for a program that ran out of time, but is right on fewer deals."""
    mistake = Phrase(
        "It is too slow: the test {test} has {deals}, "
        "and --time-limit allows {limit} s of CPU time for the whole test.",
        test=failure.case.name,
        deals=amount(len(failure.case), "deal"),
        limit=f"{runner.limits.seconds:g}",
    )
    details = [
        *describe_ending(runner, failure),
        Phrase("It was right on an input of {deals}.", deals=amount(len(right_run.case), "deal")),
        Hint("Look for needless work, or for pauses."),
    ]
    return Findings(details, observe(runner, attempts, None), mistake)
