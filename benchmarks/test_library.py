"""The parts, called in this process on one thread."""

import ctypes
from functools import partial

import inputs
import numpy as np
import pytest
from programs import HERE, WORK, build, yardstick
from schedule import cases, costs, heading, quick
from yardstick import textbook

import fastsolitario as fs
from fastsolitario.backend import load
from fastsolitario.backend.blocks import Text
from fastsolitario.game.cards import pack_of
from fastsolitario.text.places import Ending

pytestmark = [heading("The library"), costs(seconds=6, fixed=3)]


@pytest.fixture
def race(race):
    return partial(race, threads=1)


def optional(library):
    return pytest.importorskip(library, reason=f"needs {library}, which make test installs")


def piles(decks):
    """A function that plays the decks with the yardstick's compiled loop."""
    library = ctypes.CDLL(build(HERE / "yardstick/piles.c", "-shared", "-fPIC"))
    coded, won = decks // 10 * 16 + decks % 10, np.zeros(len(decks), bool)

    def play():
        library.play_all(coded.ctypes, ctypes.c_size_t(len(won)), won.ctypes)
        return won

    return play


@pytest.mark.parametrize("backend", fs.backends())
def test_scanning(backend, race, size):
    made = inputs.make("four", size // (100 if backend == "python" else 10))
    text, read = memoryview((WORK / made.name).read_bytes()), load(backend).read

    def scan():
        at = deals = 0
        while (extent := read(Text(text[at : at + (1 << 20)], Ending.OPEN))[0].extent).deals:
            deals, at = deals + extent.deals, at + extent.size
        return deals

    plain = f"{yardstick()} < {made.name}"
    assert (
        race(f"scanning to cards, {backend}", scan, plain, "scalar.c", made, backend=backend)
        == made.deals
    )


@costs(seconds=15)
@pytest.mark.parametrize("backend", cases(fs.backends(), fs.backends()[:1]))
def test_playing(backend, race, size):
    decks = np.asarray(fs.generate(size // (17400 if backend == "python" else 174), seed=1))
    reference = piles(decks)
    verdicts = race(
        "judge_array" if backend == fs.backends()[0] else f"judge_array, {backend}",
        lambda: fs.judge_array(decks, threads=1, backend=backend),
        reference,
        "a C loop over piles",
        deals=len(decks),
        backend=backend,
        target=7 if backend == fs.backends()[0] else None,
    )
    assert np.array_equal(verdicts, reference())


@quick
def test_one_call(race):
    deals = fs.generate(10_000, seed=1)
    lines = deals.to_text().splitlines()[1::2]

    def by_hand(line):
        words = line.split()
        values = (value - 2 * (value > 7) for value in map(int, words[::2]))
        return textbook.wins(list(zip(values, words[1::2], strict=True)))

    def ours():
        return list(map(fs.wins, lines))

    def theirs():
        return list(map(by_hand, lines))

    assert race("wins, a call a deal", ours, theirs, "textbook.py", deals=len(lines)) == theirs()


@pytest.mark.parametrize("form", ["pairs", "names", "a bytearray", "NumPy integers"])
def test_forms_of_one_deal(form, race):
    """A tuple of codes takes about 1.3 microseconds, and each of these may take 5."""
    tuples = list(fs.generate(10_000, seed=1))
    names = pack_of(10).names
    pairs = [(int(value), suit) for value, suit in map(str.split, names)]
    make = {
        "pairs": lambda deal: [pairs[card] for card in deal],
        "names": lambda deal: [names[card] for card in deal],
        "a bytearray": bytearray,
        "NumPy integers": lambda deal: list(np.array(deal)),
    }[form]

    def judge_each(deals):
        return lambda: list(map(fs.wins, deals))

    ours, theirs = judge_each(list(map(make, tuples))), judge_each(tuples)
    options = {"deals": len(tuples), "target": 1.3 / 5}
    assert race(f"wins, {form}", ours, theirs, "a tuple of codes", **options) == theirs()


@pytest.mark.parametrize("library", cases(["pyarrow", "polars"], ["pyarrow"]))
def test_a_column_of_texts(library, race):
    text = fs.generate(1_000_000, seed=1).to_text()
    module, data = optional(library), text.encode()
    column = getattr(module, "array" if library == "pyarrow" else "Series")(
        text.split("\n")[1:-1:2]
    )

    def as_a_file():
        return fs.judge_text(data, threads=1)

    def ours():
        return fs.judge_array(column, threads=1)

    options = {"deals": len(column), "target": 0.5}
    assert (
        race(f"a {library} column of texts", ours, as_a_file, "judge_text", **options)
        == as_a_file()
    )


@pytest.mark.parametrize("form", cases(["texts", "codes"], ["texts"]))
def test_judge_rows(form, race):
    deals = fs.generate(1_000_000, seed=1)
    column = deals.to_arrow(text=True) if form == "texts" else np.asarray(deals)
    ours = partial(fs.judge_rows, column, threads=1)
    theirs = partial(fs.judge_array, column, threads=1, details=True)
    rows = race(
        f"judge_rows, {form}", ours, theirs, "judge_array", deals=len(deals), target=1 / 1.5
    )
    assert rows["placed"].to_pylist() == list(theirs().placed)


@pytest.mark.parametrize("cell", ["a wrong card", "a null"])
def test_bad_rows(cell, race):
    """A bad row may take 5 microseconds, and a null no more than a good row."""
    pyarrow = optional("pyarrow")
    good = fs.generate(100_000, seed=1).to_arrow(text=True)
    texts = [None if cell == "a null" else text.replace("7 E", "8 E") for text in good.to_pylist()]
    ours = partial(fs.judge_rows, pyarrow.array(texts, good.type), threads=1)
    theirs = partial(fs.judge_rows, good, threads=1)
    aim = {"target": 1} if cell == "a null" else {"faults": len(good), "target": 5e-6}
    rows = race(f"judge_rows, {cell} in each row", ours, theirs, "good rows", **aim)
    assert rows["error"].null_count == 0


@pytest.mark.parametrize("layout", ["string", "dictionary"])
def test_arrow_takes_linear_time(layout, race, size):
    """The dictionary is as long as the column, as it is when few deals come twice."""

    def judge(deals):
        column = fs.generate(deals, seed=1).to_arrow(text=True)
        if layout == "dictionary":
            column = column.dictionary_encode()
        return partial(fs.judge_array, column, threads=1)

    few = size // 2000
    large, small = judge(10 * few), judge(few)
    name = f"ten times the rows, {layout}"
    race(name, large, lambda: [small() for _ in range(10)], "ten calls", deals=10 * few, target=1)


@pytest.mark.parametrize("dtype", ["uint8", "int64"])
def test_numpy_rows(dtype, race):
    array = np.asarray(fs.generate(50_000, seed=1), dtype)

    def play_each(rows):
        return lambda: [fs.play(rows[index]) for index in range(len(rows))]

    ours, lists = play_each(array), play_each(array.tolist())
    assert (
        race(f"play, {dtype} rows", ours, lists, "lists", deals=len(array), target=0.5) == lists()
    )


@pytest.mark.parametrize("dtype", ["uint8", "int64"])
def test_a_column_of_arrays(dtype, race):
    array = np.asarray(fs.generate(500_000, seed=1), dtype)
    judge = partial(fs.judge_array, threads=1)
    ours, whole = partial(judge, optional("pandas").Series(list(array))), partial(judge, array)
    name, options = f"a pandas column of {dtype} arrays", {"deals": len(array), "target": 0.1}
    assert race(name, ours, whole, "the 2-D array", **options) == whole()


@pytest.mark.parametrize("text", [False, True])
def test_to_arrow(text, race):
    pyarrow, deals = optional("pyarrow"), fs.generate(100_000, seed=1)
    ours, theirs = partial(deals.to_arrow, text), partial(pyarrow.array, deals)
    column = race(
        f"to_arrow(text={text})", ours, theirs, "pyarrow.array", deals=len(deals), target=20
    )
    assert fs.Deals(column) == deals


@costs(seconds=25)
def test_simulate(race, size):
    def in_arrays():
        return fs.judge_array(fs.generate(deals, threads=1), threads=1).wins

    deals = size // 100
    stats = race(
        "simulate",
        partial(fs.simulate, deals, threads=1),
        in_arrays,
        "arrays",
        deals=deals,
        target=1,
    )
    assert stats.wins == in_arrays()
