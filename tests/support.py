"""What the tests share: known cases, an oracle, and ways to run the product."""

import csv
import io
import itertools
import os
import random
import re
import shlex
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest

from fastsolitario import InputError
from fastsolitario.backend.native import scalar  # a missing extension fails every test
from fastsolitario.backend.resources import Resources
from fastsolitario.backend.results import BAD as BAD_DEAL
from fastsolitario.files.inputs import Input
from fastsolitario.files.sources import Memory
from fastsolitario.game.rules import USUAL
from fastsolitario.pipeline.events import Faulted, Result, SetAside
from fastsolitario.pipeline.jobs import Options
from fastsolitario.pipeline.reader import Reader
from fastsolitario.pipeline.tasks import Check, Judge

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
GOOD, BAD = CASES / "sample.in", CASES / "bad/eight.in"
SAMPLE = GOOD.read_bytes()
SAMPLE_OUT = (CASES / "sample.out").read_bytes()
COMPILED = [name for name, runs in scalar.runs.items() if runs and name != os.getenv("LEAVE_OUT")]
BACKENDS = [*COMPILED, "python"]
COMMAND = [sys.executable, "-m", "fastsolitario"]
VALUES = [1, 2, 3, 4, 5, 6, 7, 10, 11, 12]
WIN = b"1\n12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX system")


def run(*arguments, stdin=b"", **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300, **options}
    feed = {"input": stdin} if isinstance(stdin, bytes) else {"stdin": stdin}
    result = subprocess.run([*COMMAND, *map(str, arguments)], **feed, **options)
    assert b"Traceback" not in (result.stderr or b"")
    if result.stderr:  # unlike results, messages end their lines as the system does
        result.stderr = result.stderr.replace(os.linesep.encode(), b"\n")
    return result


def run_suggested(line, *more):
    """Runs a command that the product printed, split as this system's shell would."""
    words = [word.strip('"') for word in shlex.split(line, posix=os.name == "posix")]
    return run(*words[1:], *more)


def oracle(deck, reverse=False, lone=True, cascade=99, cap=99, swap=False, draw=2, ranks=10):
    """Placed and passes, by the rules; or, with other arguments, by a mistaken reading of them."""
    hand, foundations, passes = list(deck), [0] * 4, 0
    while hand and passes < cap:
        passes += 1
        waste, before = [], sum(foundations)
        while hand:
            turned = [hand.pop(0) for _ in range(min(draw, len(hand)))]
            waste += reversed(turned) if swap else turned
            budget = cascade if lone or len(turned) == draw else 0
            while budget and waste and waste[-1] % ranks == foundations[waste[-1] // ranks]:
                foundations[waste.pop() // ranks] += 1
                budget -= 1
        if sum(foundations) == before:
            break
        hand = waste[::-1] if reverse else waste
    return sum(foundations), passes


def random_decks(count, seed=0, sizes=(1, 2, 3, 4), ranks=10):
    rng = random.Random(seed)
    decks = []
    for _ in range(count):
        suits = rng.sample(range(4), rng.choice(sizes))
        decks.append([ranks * suit + rank for suit in suits for rank in range(ranks)])
        rng.shuffle(decks[-1])
    return decks


def canonical(decks, ranks=10):
    values = VALUES if ranks == 10 else range(1, 14)
    lines = (
        f"{len(deck) // ranks}\n"
        + " ".join(f"{values[c % ranks]} {'OCEB'[c // ranks]}" for c in deck)
        for deck in decks
    )
    return "".join(f"{line}\n" for line in [*lines, "0"]).encode()


# Spellings of canonical text that the vector scanner reads.
SPELLINGS = {
    "canonical": lambda text: text,
    "crlf": lambda text: text.replace(b"\n", b" \r\n"),
    "lower case": bytes.lower,
    "commas": lambda text: text.replace(b" ", b","),
    "a card a line": lambda text: re.sub(rb"([OCEB]) ", rb"\1\n", text),
    "joined": lambda text: re.sub(rb" (?=[OCEB])", b"", text),
    "joined with tabs": lambda text: re.sub(rb" (?=[OCEB])", b"", text).replace(b" ", b"\t"),
    "wide gaps": lambda text: text.replace(b"\n", b"    \n"),
}

# Those that go to the squeezer first.
LOOSE_SPELLINGS = {
    "a comma and a space": lambda text: re.sub(rb"([OCEB]) ", rb"\1, ", text),
    "crlf after each card": lambda text: re.sub(rb"([OCEB]) ", rb"\1\r\n", text),
    "leading zeros": lambda text: re.sub(rb"(\d+) ", rb"00\1", text),
    "wide spaces": lambda text: re.sub(
        rb" ([OCEB]) ", "\xa0\\1\u2009\ufeff".encode(), text
    ).replace(b"\n", b"\n\v\f"),
}

# Bytes that spoil any deal in which they replace one of ASCII.
FOREIGN = frozenset(range(256)) - set(b'0123456789OCEBoceb\t\n\v\f\r ,;"#\xa0')

# What may lie between two joined inputs, and some things that may not.
JOINTS = [
    *(b"\n0\n", b"\n", b"\r\n", b" ", b",", b'"', b"0", b"00", b"\x1a", b"\xef\xbb\xbf", b"\0"),
    *(b"Caso 7\n", b"a\nb\nc\n", b"# c\n", b"#", b"BZh91A\n", b"\xdaltimo\n", b"\xd7\n", b"?"),
    *("Ñu\n".encode(), "例\n".encode(), "¿\n".encode(), b"x " + WIN[2:], b"x " + WIN[7:]),
]


def respell(decks, rng, oddness):
    """The decks in a legal spelling, each part of it unusual with probability `oddness`."""

    def choose(usual, *others):
        return rng.choice(others) if rng.random() < oddness else usual

    def gap(usual):
        others = " ,\xa0\n", '","', "\u2000", "\u200b\ufeff", "\u202f "
        return choose(usual, " ", "\t", "\n", "\r\n", "\r", ",", ";", "\xa0", " \v\f", *others)

    text = ""
    for deck in decks:
        text += choose("", "0") + str(len(deck) // 10) + gap("\n")
        for place, card in enumerate(deck, 1):
            letter = "OCEB"[card // 10]
            text += choose("", "0", "00") + str(VALUES[card % 10]) + choose(gap(" "), "")
            text += choose(letter, letter.lower()) + gap("\n" if place == len(deck) else " ")
    return (text + choose("0\n", "0", "00 \r\n", "0\n\x1a", "0\x1a")).encode()


def in_memory(data, name="t"):
    return Input.of(Memory(data), name)


def events_of(inputs, threads=1, chunk=None, backend=None, client=None, **options):
    """Each file's name, with a verdict or a problem, in order. A bad deal has only a problem."""
    reader, found = Reader(Resources(backend, threads, chunk), client), []
    set_aside = []
    for event in reader.events(inputs, Judge(), Options(**options)):
        problems = [str(problem) for problem in problems_in(event)]
        if isinstance(event, Result):
            name = event.file.name
            found += [
                (name, set_aside.pop(0) if won == BAD_DEAL else won) for won in event.value.won
            ]
        elif isinstance(event, SetAside) and not options.get("canonical"):
            set_aside = problems
        else:
            found += [(event.file.name, problem) for problem in problems]
    return found


def problems_in(event):
    if isinstance(event, SetAside):
        return event.errors()
    problem = getattr(event, "error", None) or getattr(event, "warning", None)
    return [problem] if problem else []


def outcome(data, backend, threads=1, chunk=None, stream=False, column=None, rules=USUAL):
    """All that reading `data` gives: a row for each deal, the warnings, and the error."""
    source = Input.of(io.BytesIO(data), "t") if stream else in_memory(data)
    options = Options(column, archives=False)
    rows, warnings = [], []
    resources = Resources(backend, threads, chunk)
    reader = Reader(resources, on_warning=lambda warning: warnings.append(str(warning)))
    try:
        for batch in reader.results([source], Judge(True, rules), options):
            rows += zip(batch.won, batch.suits, batch.placed, batch.passes, strict=True)
    except InputError as error:
        return rows, warnings, str(error)
    return rows, warnings, None


def faults(text, backend=None, canonical=False, threads=2, chunk=None):
    """The faults that `validate` lists."""
    reader = Reader(Resources(backend, threads, chunk))
    options = Options(archives=False, canonical=canonical, goes_on=True)
    events = reader.events([in_memory(text)], Check(), options)
    return [InputError(*problem.args) for event in events for problem in problems_in(event)]


def going_on(text, backend=None, threads=1, chunk=None, stream=False, **options):
    """What `--rejects` finds: each deal's row or None if it is bad, and any damage."""
    source = Input.of(io.BytesIO(text), "t") if stream else in_memory(text)
    reader = Reader(Resources(backend, threads, chunk))
    rows, named, damage = [], [], None
    for event in reader.events([source], Judge(True), Options(goes_on=True, **options)):
        assert damage is None, "reading went on after damage"
        if isinstance(event, Result):
            batch = event.value
            found = zip(batch.won, batch.suits, batch.placed, batch.passes, strict=True)
            rows += [None if row[0] == BAD_DEAL else row for row in found]
            assert event.deals == len(batch) - batch.won.count(BAD_DEAL)
        elif isinstance(event, SetAside):
            named += [error.deal for error in event.errors()]
        elif isinstance(event, Faulted):
            damage = event.error
    assert named == [deal for deal, row in enumerate(rows, 1) if row is None]
    return rows, damage


def cases_in(folder):
    """The rows of a folder's `expected.tsv`."""
    lines = (CASES / folder / "expected.tsv").read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t"))


def rows_of(decks, rules=USUAL):
    """What `outcome` should give for these decks."""
    settings = {"draw": rules.draw, "cap": rules.passes or 99, "ranks": rules.ranks}
    played = [(len(deck), *oracle(deck, **settings)) for deck in decks]
    return [(placed == size, size // rules.ranks, placed, n) for size, placed, n in played]


def with_flags(problem):
    """The library's message as the command should print it. It shares no code with the product."""
    flags = {
        "try column=": "try --column",
        "try glob=": "try --glob",
        "try concatenated=True": "try --concatenated",
        "see Rules(ranks=)": "see --ranks",
    }
    return re.sub("|".join(map(re.escape, flags)), lambda found: flags[found[0]], str(problem))


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError("it never happened")


@contextmanager
def serve(folder, handler=None):
    """The address of a web server on loopback. It knows nothing of ranges."""
    from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

    handler = handler or partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Endless(io.RawIOBase):
    """A stream without end, that fails the test if more than `limit` bytes are read."""

    def __init__(self, start, filling, limit=1 << 19):
        self.parts = itertools.chain([start] if start else [], itertools.repeat(filling * 4096))
        self.left = limit

    def read(self, size):
        self.left -= len(part := next(self.parts))
        assert self.left > 0, "it should have been refused by now"
        return part
