"""Judges text: in memory, in a file, or on a cluster."""

from collections.abc import Generator

from ..deals import Deals, as_deals
from ..engine.reader import Reader
from ..engine.resources import Resources
from ..engine.tasks import Judge, ListDecks
from ..game.rules import Rules, settle
from ..hints import Buffer, Bytes, Readable
from ..sources.files import Memory
from ..sources.inputs import Input
from ..verdicts import Verdicts, as_verdicts


def judge_text(
    text: str | Buffer,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
) -> Verdicts:
    """Judges `text`, the contents of an input file, as `str` or anything bytes-like.

    The keywords, the result and the errors are those of `judge_file`.

    >>> judge_text("1  12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E  0")
    <Verdicts: 1 of 1 won>
    """
    if isinstance(text, str):
        data: Bytes = text.encode(errors="surrogatepass")
    elif isinstance(text, bytes):
        data = text
    else:
        view = memoryview(text)
        data = view.cast("B") if view.c_contiguous and view.nbytes else view.tobytes()
    resources, task = Resources(backend, threads), Judge(details, settle(rules))
    if (outcomes := task.scan_whole(resources, data)) is None:
        outcomes = Reader(resources).whole(Input(Memory("<text>", data)), task)
    return as_verdicts(outcomes, details)


def judge_file(
    source: Readable,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
    client: object = None,
) -> Verdicts:
    """Judges an input file, and returns a verdict for each deal.

    source: a path, an fsspec URL, or a binary file object, which is left open.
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
    return as_verdicts(reader.whole(Input(source), Judge(details, settle(rules))), details)


def iter_verdicts(
    source: Readable,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
    details: bool = False,
    client: object = None,
) -> Generator[Verdicts, None, None]:
    """Like `judge_file`, with its arguments and errors, but yields batches in constant memory.

    Every verdict before a fault is yielded before the `InputError` is raised.

    >>> sum(batch.wins for batch in iter_verdicts("sample.in"))
    2
    """
    reader = Reader(Resources(backend, threads), client)
    batches = reader.batches(Input(source), Judge(details, settle(rules)))
    return (as_verdicts(batch, details) for batch in batches)


def read_deals(
    source: Readable,
    *,
    rules: Rules | None = None,
    threads: int | None = None,
    backend: str | None = None,
) -> Deals:
    """Returns a file's deals, checked but not played. Arguments and errors are `judge_file`'s.

    >>> read_deals("sample.in")[1]
    (29, 21, 22, 26, 28, 27, 25, 24, 23, 20)
    """
    return as_deals(
        Reader(Resources(backend, threads)).whole(Input(source), ListDecks(settle(rules)))
    )
