"""Parquet in and out, against pyarrow alone. The usual size gives two million four-suit deals."""

import hashlib
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from programs import FAST, MIB, WORK
from schedule import cases, costs, heading, quick

import fastsolitario as fs
from fastsolitario.cli import main

pytestmark = [heading("Parquet"), costs(seconds=15, disk=0.3)]

BYTES_PER_DEAL = 500  # of --size
GROUP = 120_000
MEMORY = 256 * MIB  # on two threads


@pytest.fixture
def path():
    """Where the input goes. It is removed afterwards, with any output."""
    WORK.mkdir(parents=True, exist_ok=True)
    yield WORK / "deals.parquet"
    for name in ("deals.parquet", "verdicts.parquet"):
        (WORK / name).unlink(missing_ok=True)


def make(path, count, compression="snappy", group=GROUP):
    """Writes deals with ids, and returns their verdicts."""
    deals = fs.generate(count, seed=1)
    table = pa.table({"id": pa.array(range(count), "int64"), "deal": deals.to_arrow(text=True)})
    pq.write_table(table, path, compression=compression, row_group_size=group)
    return fs.judge_array(deals)


def judge(path, threads):
    return partial(fs.judge_file, path, column="deal", threads=threads)


def read_alone(path):
    for _ in pq.ParquetFile(path).iter_batches(columns=["deal"], use_threads=False):
        pass


def loop(path, output):
    """What a user would write with `judge_rows`."""
    source = pq.ParquetFile(path)
    schema = fs.judge_rows([]).schema.insert(0, source.schema_arrow.field("id"))
    with pq.ParquetWriter(output, schema) as writer:
        for batch in source.iter_batches(columns=["id", "deal"]):
            writer.write_table(fs.judge_rows(batch["deal"]).add_column(0, "id", batch["id"]))


@pytest.mark.parametrize("compression", cases(["snappy", "zstd"], ["snappy"]))
def test_a_column(compression, race, size, path):
    won = make(path, size // BYTES_PER_DEAL, compression)
    theirs = partial(read_alone, path)
    options = {"deals": len(won), "threads": 1, "target": 1 / 1.25}
    name = f"a {compression} column"
    assert race(name, judge(path, 1), theirs, "pyarrow's reading alone", **options) == won


def test_row_groups_on_two_threads(race, size, path):
    won = make(path, size // BYTES_PER_DEAL)
    options = {"deals": len(won), "threads": 2, "target": 1.5}
    assert race("two threads", judge(path, 2), judge(path, 1), "one thread", **options) == won


@quick
def test_parquet_to_parquet(race, size, path):
    won = make(path, size // BYTES_PER_DEAL)
    output = WORK / "verdicts.parquet"
    ours = partial(main, ["-q", str(path), "--column", "deal", "--keep", "id", "-o", str(output)])
    theirs = partial(loop, path, output)
    name = "Parquet to Parquet, with an id"
    assert race(name, ours, theirs, "a loop over judge_rows", deals=len(won), target=1) == 0
    ours()
    assert pq.read_table(output)["won"].to_pylist() == list(won)


@costs(seconds=60, disk=1.5)
@pytest.mark.parametrize(
    ("times", "groups"), [(10, "many groups"), (1, "one group"), (10, "one group")]
)
def test_memory(times, groups, race, size, path):
    """The file repeats some deals, too many for a dictionary, so that making it is cheap."""
    deals = fs.generate(max(size // BYTES_PER_DEAL // 10, 1), seed=1)
    texts = pa.chunked_array([deals.to_arrow(text=True)] * 10 * times)
    table = pa.table({"id": pa.array(range(len(texts)), "int64"), "deal": texts})
    pq.write_table(table, path, row_group_size=GROUP if groups == "many groups" else len(texts))
    verdicts = b"".join(b"GANA\n" if won else b"PIERDE\n" for won in fs.judge_array(deals))
    digest = hashlib.sha256(verdicts * 10 * times).hexdigest()
    plain = f"{FAST} -q -j 2 --column deal {path.name}"
    both = f"{plain} --keep id -o verdicts.parquet && {plain}"
    name = f"both outputs, {len(texts):,} rows in {groups}"
    race(name, both, plain, "verdicts alone", digest=digest, deals=len(texts), memory=MEMORY)
