"""The library's functions for the verdicts, faults and statistics of deals."""

import operator
from collections.abc import Generator, Sequence
from contextlib import closing

from ..backend import load
from ..backend.resources import Resources
from ..backend.results import Decks, Outcome, Outcomes
from ..errors import InputError
from ..files.choosing import as_patterns
from ..files.inputs import OpenSource, Readables, inputs_of
from ..files.sources import Memory
from ..game.cards import pack_of
from ..game.rules import Rules, settle
from ..intake.values import as_deck
from ..pipeline.events import Faulted, SetAside, Unreadable, Warned
from ..pipeline.jobs import ONE_FILE, Job, Options
from ..pipeline.reader import Reader
from ..pipeline.short import judge_short
from ..pipeline.tasks import Check, Judge, ListDecks, Tally
from ..text.gaps import holds_cards
from ..text.notation import Bytes
from .arrays import play_all
from .deals import Deals, as_deals, rules_for
from .stats import Stats, as_stats
from .types import Buffer, DaskClient, Deal
from .verdicts import Verdicts, as_verdicts

PASS_DEALS = "for an array or a column, pass Deals(it)"


def play(deal: Deal, *, rules: Rules | None = None, backend: str | None = None) -> Outcome:
    """Plays one deal, and returns a named tuple: `won`, the cards `placed`, and the `passes`.

    The tuple is true only if the game was won.

    deal: its cards, as codes, as names such as "12 E", or as (value, suit) pairs; or its text,
        whose count and final 0 are optional.
    rules, backend: as for `judge_file`.

    Raises `InputError` for an illegal deal, and `TypeError` for what is no sequence of cards.

    >>> play("12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E")
    Outcome(won=True, placed=10, passes=4)
    """
    if rules is not None:
        rules = settle(rules)
    play_one = load(backend).play_one
    outcome = play_one(deal, rules)
    if outcome is None:  # the deal is bad, or comes in a form that the backend does not read
        outcome = play_one(as_deck(deal, pack_of(settle(rules).ranks)), rules)
    assert outcome is not None, "the backend refused a legal deal"
    return outcome


def wins(deal: Deal, *, rules: Rules | None = None, backend: str | None = None) -> bool:
    """Returns whether one deal wins. The arguments and errors are those of `play`.

    >>> wins("12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E"), wins(range(10))
    (True, False)
    """
    if rules is None:  # the usual case is spared a call
        outcome = load(backend).play_one(deal)
        if outcome is not None:
            return outcome.won
    return play(deal, rules=rules, backend=backend).won


def judge_text(
    text: str | Buffer,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
) -> Verdicts:
    """Judges `text`, the contents of an input file, as `str` or anything bytes-like.

    The other arguments, the result and the errors are those of `judge_file`.

    >>> judge_text("1  12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E  0")
    <Verdicts: 1 of 1 won>
    """
    data = _as_bytes(text)
    job = Job(Judge(details, settle(rules)), ONE_FILE, Resources(backend, threads))
    short = judge_short(data, job) if isinstance(data, bytes) else None
    if short:
        _, outcomes = short
        return as_verdicts(outcomes, details)
    parts = Reader(job.resources).results([OpenSource(Memory(data), "<text>")], job.task, ONE_FILE)
    return as_verdicts(Outcomes.concatenate(list(parts)), details)


def _as_bytes(text: str | Buffer) -> Bytes:
    """The text's bytes, without a copy where that can be."""
    if isinstance(text, str):
        return text.encode(errors="surrogatepass")
    if isinstance(text, bytes):
        return text
    view = memoryview(text)
    return view.cast("B") if view.c_contiguous and view.nbytes else view.tobytes()


def judge_file(
    source: Readables,
    *,
    column: str | None = None,
    glob: str | Sequence[str] | None = None,
    concatenated: bool = False,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
    client: DaskClient | None = None,
) -> Verdicts:
    """Judges input files, and returns a verdict for each deal.

    source: a path, an fsspec URL, or a binary file object, which is left open; or a list of them.
        A folder, a zip or a tar stands for the inputs in it.
    column: the one that holds the deals, if the inputs are CSV or Parquet.
    glob: a pattern, or a list of them, for the inputs of a folder or an archive. The default is
        "*.in".
    concatenated: whether to read on after a 0, as in files that `cat` has joined.
    rules: which game is played. The default is `Rules()`.
    threads: how many to use. The default is the usable CPUs.
    backend: one of `backends()`, or "native". The default is the best.
    details: whether to keep each game's suits, cards placed and passes.
    client: a `distributed.Client`, to do the work on its cluster.

    Raises `InputError` for bad input, `OSError` if it cannot be read, and `ValueError` for an
    unavailable backend. Doubtful input draws an `InputWarning`.

    >>> list(judge_file("sample.in"))
    [False, True, True]
    """
    reader = Reader(Resources(backend, threads), client)
    task = Judge(details, settle(rules))
    options = Options(column, as_patterns(glob), concatenated)
    parts = list(reader.results(inputs_of(source), task, options))
    return as_verdicts(Outcomes.concatenate(parts), details)


def iter_verdicts(
    source: Readables,
    *,
    column: str | None = None,
    glob: str | Sequence[str] | None = None,
    concatenated: bool = False,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
    client: DaskClient | None = None,
) -> Generator[Verdicts, None, None]:
    """Like `judge_file`, with its arguments and errors, but yields batches in constant memory.

    Every verdict before a fault is yielded before the `InputError` is raised.

    >>> sum(batch.wins for batch in iter_verdicts("sample.in"))
    2
    """
    reader = Reader(Resources(backend, threads), client)
    task = Judge(details, settle(rules))
    options = Options(column, as_patterns(glob), concatenated)
    batches = reader.results(inputs_of(source), task, options)
    return (as_verdicts(batch, details) for batch in batches)


def read_deals(
    source: Readables,
    *,
    column: str | None = None,
    glob: str | Sequence[str] | None = None,
    concatenated: bool = False,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> Deals:
    """Returns a file's deals, checked but not played. Arguments and errors are `judge_file`'s.

    >>> read_deals("sample.in")[1]
    (29, 21, 22, 26, 28, 27, 25, 24, 23, 20)
    """
    reader = Reader(Resources(backend, threads))
    task = ListDecks(settle(rules))
    options = Options(column, as_patterns(glob), concatenated)
    parts = reader.results(inputs_of(source), task, options)
    return as_deals(Decks.concatenate(parts, task.rules.ranks))


def iter_deals(
    source: Readables,
    *,
    column: str | None = None,
    glob: str | Sequence[str] | None = None,
    concatenated: bool = False,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> Generator[Deals, None, None]:
    """Like `read_deals`, with its arguments and errors, but yields batches in constant memory.

    >>> sum(map(len, iter_deals("sample.in")))
    3
    """
    reader = Reader(Resources(backend, threads))
    task = ListDecks(settle(rules))
    options = Options(column, as_patterns(glob), concatenated)
    parts = reader.results(inputs_of(source), task, options)
    return (as_deals(decks) for decks in parts)


def stats(
    source: Readables | Deals,
    *,
    column: str | None = None,
    glob: str | Sequence[str] | None = None,
    concatenated: bool = False,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> Stats:
    """Returns the win rates and distributions of some deals.

    source: `Deals`, or what `judge_file` takes. For an array or a column, pass `Deals` of it.

    The keywords and errors are those of `judge_file`.

    >>> stats("sample.in")
    <Stats: 2 of 3 won>
    """
    resources = Resources(backend, threads)
    rules = rules_for(source, rules)
    if isinstance(source, Deals):
        played = play_all(source, rules, resources, details=True)
        return as_stats(map(resources.backend.tally, played), rules)
    try:
        inputs = inputs_of(source)
    except TypeError as error:
        raise TypeError(f"{error}; {PASS_DEALS}") from None
    options = Options(column, as_patterns(glob), concatenated)
    try:
        with closing(Reader(resources).results(inputs, Tally(rules), options)) as parts:
            return as_stats(parts, rules)
    except OSError as error:
        if holds_cards(f"{error.filename} ".encode(errors="replace")):  # a text, taken for a path
            error.strerror = f"{error.strerror}; {PASS_DEALS}"
        raise


def validate(
    source: Readables,
    *,
    column: str | None = None,
    glob: str | Sequence[str] | None = None,
    concatenated: bool = False,
    canonical: bool = False,
    max_errors: int | None = None,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> list[InputError]:
    """Returns the faults of an input: none, if it is valid. What `judge_file` warns of is one.

    It goes on past bad deals, but damage is the last fault of its file.

    canonical: whether to accept only the canonical form.
    max_errors: how many to list for each file. The default, or 0, lists them all.

    The other arguments are those of `judge_file`. Raises `OSError` if the input cannot be read.

    >>> [(fault.line, fault.column) for fault in validate("bad/eight.in")]
    [(4, 14)]
    """
    if max_errors is not None and operator.index(max_errors) < 0:
        raise ValueError(f"max_errors must not be negative, but is {max_errors}")
    if canonical and column is not None:
        raise ValueError("a table is never canonical: leave out column=, or canonical=")
    options = Options(
        column,
        as_patterns(glob),
        concatenated,
        canonical=canonical,
        goes_on=True,
        most_problems=max_errors or 0,
    )
    reader = Reader(Resources(backend, threads))
    faults = []
    with closing(reader.events(inputs_of(source), Check(settle(rules)), options)) as events:
        for event in events:
            match event:
                case SetAside():
                    faults += event.errors()
                case Faulted():
                    faults.append(event.error)
                case Warned():
                    faults.append(event.warning.as_error())
                case Unreadable():
                    raise event.error
    return faults
