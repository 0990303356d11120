"""Tells how a run ended, if it did not end normally, and what a student can do about that."""

import re
from collections.abc import Iterator

from .attempts import Attempt, Runner
from .phrases import Hint, Phrase
from .sandbox import LARGEST_FILE

SPARE_ADDRESSES = 16 << 30  # bytes, for a run that may reserve more memory than it may use
# Times that a crash must go with those and come back without them, since it may depend on chance.
TRIALS = 4

_LARGE_FILE = Phrase(
    "It wrote more than {size} MiB to a file. It needs no files: only standard input and output.",
    size=LARGEST_FILE >> 20,
)
_BAD_ACCESS = Phrase("It touched memory that is not its own.")
_BY_SIGNAL = {
    "SIGSEGV": _BAD_ACCESS,
    "SIGBUS": _BAD_ACCESS,
    "SIGFPE": Hint("Look for a division by zero, with / or with %."),
    "SIGXFSZ": _LARGE_FILE,
}
# By the words with which Python, Java or the C++ library reports the error.
_BY_WORDS = {
    "RecursionError|StackOverflowError": Hint("Look for a recursion that never ends."),
    "File too large": _LARGE_FILE,
    "FileNotFound|NoSuchFile": Phrase(
        "It opens a file that is not there. It must read the deals from standard input."
    ),
    "EOFError": Phrase(
        "It reads past the end of the input. It must stop at the final 0, and not wait for a key."
    ),
    "ModuleNotFoundError": Phrase(
        "It imports a module that is not there. Use only Python's standard library, "
        "and the files that you hand in."
    ),
}
_OUT_OF_MEMORY = re.compile("MemoryError|bad_alloc")


def describe_ending(runner: Runner, attempt: Attempt) -> list[Phrase]:
    """Returns sentences on how a run ended, or none if it ended normally.

    To find out whether a crash was for lack of memory, it may run the program again.
    """
    if attempt.result == "OLE":
        return [Phrase("It prints without end.")]
    if attempt.result == "TLE":
        return [_time_out(runner, attempt)]
    if attempt.result == "RTE":
        return list(_crash(runner, attempt))
    return []


def _time_out(runner: Runner, attempt: Attempt) -> Phrase:
    run = attempt.run
    if run.waited > attempt.limits.waiting:
        template = "It was stopped after {seconds} seconds of sleeping or waiting."
        return Phrase(template, seconds=f"{run.waited:.1f}")
    return Phrase(
        "It was still running after {seconds} seconds of CPU time, with a limit of {limit}.",
        seconds=f"{run.seconds:.1f}",
        limit=f"{runner.limits.seconds:g}",
    )


def _crash(runner: Runner, attempt: Attempt) -> Iterator[Phrase]:
    if attempt.run.exceeded == "processes":
        yield Phrase("It went over the limit on processes.")
        return
    if attempt.run.exceeded == "memory":
        yield from _used_too_much(attempt)
        return

    yield how_it_exited(attempt)
    if cause := _cause_of_crash(runner, attempt):
        yield from cause
    elif attempt.only_exited_badly:
        yield from _wrong_exit_code(runner, attempt)
    if not (attempt.seen.wrong_lines or attempt.only_exited_badly):
        yield Phrase("Its output for this input is right, but it must also end without an error.")


def how_it_exited(attempt: Attempt) -> Phrase:
    """Returns a run's signal or exit code, with the line of stderr that names the error."""
    said = f": {attempt.last_words}" if attempt.last_words else "."
    if attempt.signal:
        return Phrase("It was ended by {signal}{said}", signal=attempt.signal, said=said)
    return Phrase("It exited with code {code}{said}", code=attempt.run.code, said=said)


def _wrong_exit_code(runner: Runner, attempt: Attempt) -> Iterator[Phrase]:
    if attempt.seen.wrong_lines:
        yield Phrase("Any exit code but 0 counts as an error.")
    else:
        template = "Its output for this input is right, but {advice}."
        yield Phrase(template, advice=how_to_exit(runner))


def how_to_exit(runner: Runner) -> Phrase:
    """Returns a clause on how a program in this language must end."""
    if runner.program.main_gives_exit_code:
        return Phrase("main must return 0: write int main, not void main, and end it with return 0")
    return Phrase("it must end with exit code 0: do not call exit with any other")


def _cause_of_crash(runner: Runner, attempt: Attempt) -> list[Phrase]:
    """Returns what the error's words, further runs or the signal show, in that order."""
    if _OUT_OF_MEMORY.search(attempt.last_words):
        return _used_too_much(attempt)
    for words, advice in _BY_WORDS.items():
        if re.search(words, attempt.last_words):
            return [advice]
    if about_memory := _try_more_addresses(runner, attempt):
        return about_memory
    if attempt.signal in _BY_SIGNAL:
        return [_BY_SIGNAL[attempt.signal]]
    return []


def _try_more_addresses(runner: Runner, crash: Attempt) -> list[Phrase]:
    """Returns sentences on memory, if a program's crash is due to its limit on addresses.

    At that limit, a program gets the same signal as for any bad pointer. With more addresses, it
    either ends normally, or goes on until it is seen to use too much.
    """
    if runner.program.command.reserves_addresses:  # so it had no such limit
        return []
    roomy = runner._replace(limits=runner.limits._replace(spare_addresses=SPARE_ADDRESSES))
    for _ in range(TRIALS):
        attempt = roomy.attempt(crash.case, time_limits=2)
        if attempt.run.exceeded == "memory":
            return _used_too_much(attempt)
        if not attempt.ended_normally or runner.attempt(crash.case).result != "RTE":
            return []
    template = "It reserves more memory than the limit of {limit} MiB (--memory-limit)."
    return [
        Phrase(template, limit=runner.limits.memory >> 20),
        Phrase("A large global or static array counts in full, even if unused. Make it smaller."),
    ]


def _used_too_much(attempt: Attempt) -> list[Phrase]:
    limit = attempt.limits.memory
    template = "It needs more memory than the limit of {limit} MiB (--memory-limit)."
    too_much = Phrase(template, limit=limit >> 20)
    if attempt.run.stack > limit / 2:
        hint = Hint("Look for a recursion that never ends, or a huge local array.")
        return [too_much, Phrase("Its stack overflowed."), hint]
    return [too_much, Hint("Look for a huge array, or for a list that never stops growing.")]
