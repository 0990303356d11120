"""Input that is not clean, against the same deals in clean form, on one thread."""

import hashlib
import io

import faults
import inputs
import messy
import pytest
from programs import output, yardstick
from schedule import cases, costs, heading, quick

import fastsolitario as fs

pytestmark = costs(seconds=9)
TABLES = [name for name, mess in messy.MESSES.items() if messy.TABLE in mess.options]
TEXTS = [name for name in messy.MESSES if name not in TABLES]
QUICK_TEXTS = ["a comma and a space", "separators at random", "a comment before each deal"]


def race_with_clean_form(name, race, size):
    mess = messy.MESSES[name]
    size = min(size, messy.SIZE)
    made, ours, clean = mess.commands(size)
    digest = made.digest if "--keep" not in mess.options else None
    target = 1 / (mess.most * mess.allowance(size))
    race(name, ours, clean, "the clean form", made, digest=digest, target=target)


@heading("Messy input")
@pytest.mark.parametrize("name", cases(TEXTS, QUICK_TEXTS))
def test_messy(name, race, size):
    race_with_clean_form(name, race, size)


@heading("Tables")
@pytest.mark.parametrize("name", cases(TABLES, ["a table with notes of two lines"]))
def test_messy_table(name, race, size):
    race_with_clean_form(name, race, size)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("files of 500 deals", marks=heading("Many files")),
        pytest.param("a clean table", marks=[heading("Tables"), quick]),
        pytest.param("a clean table, with --keep", marks=[heading("Tables"), quick]),
    ],
)
def test_against_a_plain_file(name, race, size):
    mess = messy.IN_BULK[name]
    made, ours, plain = mess.commands(min(size, messy.SIZE))
    digest = None if "--keep" in mess.options else made.digest
    race(name, ours, plain, "a plain file", made, digest=digest, target=1 / mess.most)


def with_errors(made, every):
    """The digest of the yardstick's verdicts with ERROR for each bad deal, and how many are."""
    verdicts = output(f"{yardstick()} < {made.canonical}").splitlines(keepends=True)
    part = min(len(verdicts), inputs.REPEATED)
    for start in range(0, len(verdicts), part):
        for bad in range(start + every // 2, start + part, every):
            verdicts[bad] = b"ERROR\n"
    return hashlib.sha256(b"".join(verdicts)).hexdigest(), verdicts.count(b"ERROR\n")


@heading("Bad deals")
@pytest.mark.parametrize("name", cases(list(messy.RARE_FAULTS), ["one bad deal in 10,000"]))
def test_rare_faults(name, race, size):
    mess = messy.RARE_FAULTS[name]
    made, ours, clean = mess.commands(min(size, messy.SIZE))
    digest, _ = with_errors(made, 10_000)
    race(name, ours, clean, "the clean form", made, digest=digest, target=1 / mess.most)


@heading("Bad deals")
@pytest.mark.parametrize(
    "name", cases(list(faults.CASES), [*faults.IN_THE_GATE, "one bad deal in 100"])
)
def test_frequent_faults(name, race, size):
    case = faults.CASES[name]
    made, ours, clean = case.commands(size)
    digest, count = with_errors(made, case.every)
    costs = {"faults": count, "duckdb": faults.duckdb_cost(case, size)}
    race(name, ours, clean, "the clean form", made, digest=digest, **costs)


@heading("Bad deals")
@pytest.mark.parametrize("name", faults.CASES)
def test_faults_on_two_threads(name, race, size):
    case = faults.CASES[name]
    made, one, _ = case.commands(size)
    digest, _ = with_errors(made, case.every)
    two = one.replace("-j 1", "-j 2")
    race(f"{name}, two threads", two, one, "one thread", made, digest=digest, target=1)


@heading("Ten times the size")
@costs(seconds=2, fixed=2)
def test_a_run_of_digits_takes_linear_time(race):
    def validate(digits):
        text = fs.generate(1).to_text().removesuffix("0\n") + "7" * digits + "\n0\n"
        return lambda: fs.validate(io.BytesIO(text.encode()))

    long, short = validate(60_000), validate(6_000)
    name = "60 KB of digits after a deal"
    (fault,) = race(name, long, lambda: [short() for _ in range(10)], "ten of 6 KB", target=1)
    assert fault.deal == 2


@heading("Ten times the size")
@costs(seconds=35)
def test_nothing_but_faults_takes_linear_time(race, size):
    mess = messy.Mess("only-faults", 0, has_faults=True)
    _, small, _ = mess.commands(max(size // 2000, 1000))
    made, large, _ = mess.commands(10 * max(size // 2000, 1000))
    digest, _ = with_errors(made, 1)
    race("nothing but bad deals", large, "; ".join([small] * 10), "ten runs", made, digest=digest)
