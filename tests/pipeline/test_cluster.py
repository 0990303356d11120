"""A real scheduler and two worker processes, on loopback."""

import gzip
import os
import pickle
import shutil
import signal
import socket
import subprocess
import sys
import zipfile
from contextlib import ExitStack, contextmanager
from functools import partial

import fsspec
import pytest
from distributed import Client
from packing import cut_bgzf, framed, packed
from processes import usual_handlers
from support import CASES, COMMAND, SAMPLE, SAMPLE_OUT, events_of, posix, run, serve, wait_until

import fastsolitario as fs
from fastsolitario.files.inputs import Input
from fastsolitario.pipeline import cluster

# Ranges of one chunk, so that a modest file makes many tasks.
SMALL_RANGES = "import fastsolitario.pipeline.cluster as c; c.RANGE_CHUNKS = 1"


@contextmanager
def dask(*arguments):
    command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
    with subprocess.Popen(
        [*command, "--dashboard-address", "127.0.0.1:0"], stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def worker(client, preload=SMALL_RANGES):
    before = set(client.nthreads())
    address = client.scheduler.address
    with dask("worker", address, "--nthreads", "1", "--no-nanny", "--preload", preload) as process:
        wait_until(lambda: set(client.nthreads()) - before)
        yield process
    wait_until(lambda: set(client.nthreads()) <= before)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    note = tmp_path_factory.mktemp("dask") / "scheduler.json"
    with ExitStack() as stack:
        stack.enter_context(dask("scheduler", "--port", "0", "--scheduler-file", note))
        wait_until(note.exists)
        client = stack.enter_context(Client(scheduler_file=str(note), timeout=60))
        stack.enter_context(worker(client))
        stack.enter_context(worker(client))
        yield client


@pytest.fixture(autouse=True)
def small_ranges(monkeypatch):
    monkeypatch.setattr(cluster, "RANGE_CHUNKS", 1)


def remote_command(client):
    script = f"{SMALL_RANGES}; import fastsolitario.__main__"
    return [COMMAND[0], "-c", script, "--scheduler", client.scheduler.address]


def run_on(client, *arguments, **options):
    command = [*remote_command(client), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, timeout=120, **options)


def tasks(client):
    return client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))


@pytest.mark.parametrize(
    ("command", "last"),
    [
        ("judge", "bad"),
        ("judge --details", "twice"),
        ("judge --strict", "bad"),
        ("judge --only=gana --concatenated", "twice cut"),
        ("stats --json", ""),
    ],
)
def test_same_bytes_as_a_local_run(command, last, client, large, tmp_path):
    text = large.read_bytes()
    files = {
        "titled": b"\xef\xbb\xbfCaso e 1 2\r\n" + text.replace(b"\n", b"\r\n"),
        "zipped": gzip.compress(text, 1),
        "utf16": SAMPLE[:-2].decode().encode("utf-16"),
        "twice": text + text,
        "cut": text[:-2],
        "bad": text[:15_000_000] + b"?" + text[15_000_000:],
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    names = large, "titled", "zipped", "utf16", *last.split()
    local = run(*command.split(), *names, cwd=tmp_path)
    remote = run_on(client, *command.split(), *names, cwd=tmp_path)
    assert local.returncode == bool(last)
    assert (remote.returncode, remote.stderr) == (local.returncode, local.stderr)
    assert remote.stdout == local.stdout


def test_errors_keep_their_position(client):
    with pytest.raises(fs.InputError) as raised:
        fs.judge_file(CASES / "bad/eight.in", client=client)
    assert (raised.value.deal, raised.value.line, raised.value.column) == (2, 4, 14)


def test_a_file_system_that_is_not_the_disk(client, large):
    def store(data):
        fsspec.filesystem("memory").pipe("/deals", data)

    client.run(store, large.read_bytes())  # on the workers alone: the client cannot see it
    assert fs.judge_file("memory://deals", client=client) == fs.judge_file(large)
    with pytest.raises(FileNotFoundError, match="memory://deals"):
        fs.judge_file("memory://deals")


def test_a_changed_file_is_judged_anew(client, tmp_path):
    path = tmp_path / "deals"
    path.write_bytes(fs.generate(20_000, seed=1).to_text().encode())
    held = fs.iter_verdicts(path, client=client)  # its tasks stay in the workers' memory
    next(held)
    path.write_bytes(fs.generate(20_000, seed=2).to_text().encode())
    assert fs.judge_file(path, client=client) == fs.judge_file(path)
    held.close()


def test_few_ranges_are_in_flight_and_none_is_left(client, large, monkeypatch):
    def submit(*call, real=client.submit, **options):
        called.append(call[2].func.__name__)
        return real(*call, **options)

    called = []
    monkeypatch.setattr(client, "submit", submit)
    next(batches := fs.iter_verdicts(large, client=client))
    assert called.count("judge") == 5 < large.stat().st_size >> 20
    wait_until(lambda: tasks(client))
    batches.close()
    wait_until(lambda: not tasks(client))


def test_a_killed_worker_loses_and_repeats_nothing(client, large):
    before = set(client.nthreads())
    with worker(client) as doomed:
        (address,) = set(client.nthreads()) - before
        batches, text = fs.iter_verdicts(large, client=client), ""
        while not (client.has_what()[address] or client.processing()[address]):
            text += next(batches).to_text()
        doomed.kill()
        text += "".join(batch.to_text() for batch in batches)
    assert text == fs.judge_file(large).to_text()


@pytest.mark.parametrize(
    ("preload", "words"),
    [
        ("import sys; sys.modules['fastsolitario'] = None", b"and has none"),
        ("import fastsolitario; fastsolitario.__version__ = '0.0'", b"and has version 0.0"),
    ],
)
def test_a_worker_with_the_wrong_package(preload, words, client):
    with worker(client, preload):
        result = run_on(client, CASES / "sample.in")
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)
    assert words in result.stderr


def test_what_workers_cannot_read(client):
    result = run_on(client, "absent")
    assert result.stderr == b"fastsolitario: absent: No such file or directory (on a worker)\n"
    assert result.returncode == run_on(client, "-").returncode == 2


def test_workers_may_hold_copies(client, large, tmp_path):
    for name in ("deals", "copy"):
        shutil.copy2(large, tmp_path / name)
    batches = fs.iter_verdicts(tmp_path / "deals", client=client)
    first = next(batches)
    os.replace(tmp_path / "copy", tmp_path / "deals")
    assert [won for batch in (first, *batches) for won in batch] == list(fs.judge_file(large))


def test_a_file_replaced_in_mid_run_is_an_error(client, large, tmp_path):
    for name in ("deals", "new"):
        (tmp_path / name).write_bytes(large.read_bytes())
    os.utime(tmp_path / "new", (0, 0))
    batches = fs.iter_verdicts(tmp_path / "deals", client=client)
    next(batches)
    os.replace(tmp_path / "new", tmp_path / "deals")
    with pytest.raises(OSError, match="changed while it was being read"):
        list(batches)


@posix
def test_names_mean_what_they_do_on_the_client(client, tmp_path):
    (tmp_path / "far/away").mkdir(parents=True)
    (tmp_path / "link").symlink_to("far/away")
    (tmp_path / "far/x.in").write_bytes(SAMPLE)
    (tmp_path / "x.in").write_bytes(b"0")
    for name in ("link/../x.in", "file://far/x.in", "simplecache::file://far/x.in"):
        assert run_on(client, name, cwd=tmp_path).stdout == SAMPLE_OUT
    with open(tmp_path / "far/x.in", "rb") as file:
        assert run_on(client, "/dev/stdin", stdin=file).returncode == 2


def test_a_cache_on_a_worker_does_not_go_stale(client, tmp_path):
    for seed in range(4):
        (tmp_path / "a").write_text((deals := fs.generate(99, seed=seed)).to_text())
        assert fs.judge_file(f"simplecache::file://{tmp_path}/a", client=client) == fs.judge_array(
            deals
        )


def test_a_server_without_ranges(client, large):
    with serve(large.parent) as address:
        assert fs.judge_file(f"{address}/{large.name}", client=client) == fs.judge_file(large)


def test_folders_archives_and_tables(client, large, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("a/1.in", SAMPLE)
        archive.writestr("bad.in", b"5")
        archive.writestr("more.txt", SAMPLE)
    table = "--column", "cartas", "--keep", "cartas", CASES / "reported/pandas-index.csv"
    for words in (table, [large.parent, "all.zip"], ["all.zip", "--glob=*.txt"]):
        local, remote = (
            go("--details", *words, cwd=tmp_path) for go in (run, partial(run_on, client))
        )
        assert (remote.stdout, remote.stderr) == (local.stdout, local.stderr)
    assert run_on(client, "--answers", "all.zip", "-o", "out", cwd=tmp_path).returncode == 1
    assert (tmp_path / "out/a/1.ans").read_bytes() == SAMPLE_OUT


@pytest.mark.parametrize("kind", ["bgzf", "zstd frames", "xz blocks", "table"])
def test_frames_and_tables_are_cut_for_workers(kind, client, large, tmp_path, monkeypatch):
    def submit(*call, real=client.submit, **options):
        called.append(call[2].func.__name__)
        return real(*call, **options)

    text, called, column = large.read_bytes()[:6_000_000], [], None
    if kind == "table":
        text, column = b"deal\n" + b"\n".join(text.splitlines()[1::2]), "deal"
    data = text if column else framed(kind, text, 60_000)
    monkeypatch.setattr(client, "submit", submit)
    for stored in (data, data[:-5000] + b"?" + data[-4999:]):
        (tmp_path / "t").write_bytes(stored)
        inputs = [Input.of(tmp_path / "t")]
        remote, local = (events_of(inputs, client=one, column=column) for one in (client, None))
        assert (remote[:40_000], remote[-1]) == (local[:40_000], local[-1])
        assert remote == local or stored != data
    assert called.count("judge") > 8


def test_damage_to_stored_bytes(client, large, tmp_path):
    tar = packed("tar", [("a.in", SAMPLE), ("b.txt", SAMPLE)])
    texts = {"small": SAMPLE, "large": large.read_bytes(), "tar": tar}
    for name, text in texts.items():
        (tmp_path / name).write_bytes(cut_bgzf(text, 60_000))
    words = [*texts, "--glob=**/a.in", "--glob=b.*", "--details", "--rejects=-", "-o", "out.csv"]
    local, remote = (go(*words, cwd=tmp_path) for go in (run, partial(run_on, client)))
    assert (remote.stdout, remote.stderr) == (local.stdout, local.stderr)
    assert remote.stdout.count(b"end marker") == 3


def test_rejects(client, large, tmp_path):
    lines = large.read_bytes().splitlines(keepends=True)
    for at in range(1, len(lines), 20_002):
        lines[at] = b"NULL\n" if at % 4 == 1 else lines[at][:-1] + b" 5 O\n"
    (tmp_path / "a.in").write_bytes(b"".join(lines))
    (tmp_path / "b.in.gz").write_bytes(gzip.compress(SAMPLE)[:-3])
    rows = (b"k%d,%s" % pair for pair in enumerate(lines[1::2]))
    (tmp_path / "a.csv").write_bytes(b"id,deal\n" + b"".join(rows))
    (tmp_path / "b.csv").write_bytes(b"id,deal\n=x,\n")
    for words in ("a.in b.in.gz --details", "a.csv b.csv --column deal --keep id"):
        seen = []
        for go in (run, partial(run_on, client)):
            result = go(*words.split(), "--rejects", "r.csv", cwd=tmp_path)
            rejects = (tmp_path / "r.csv").read_bytes()
            seen.append((result.returncode, result.stdout, result.stderr, rejects))
        assert seen[0] == seen[1]
        assert (result.returncode, rejects.count(b"\n")) == (1, 22)


def test_other_rules(client, tmp_path):
    deals = fs.generate(30_000, rules=(rules := fs.Rules(1, 6, 13)))
    (tmp_path / "deals").write_text(deals.to_text())
    judged = fs.judge_file(tmp_path / "deals", rules=rules, client=client)
    assert judged == fs.judge_array(deals, rules=rules)
    assert 0 < judged.wins < len(judged)


def test_no_code_travels(client, large, monkeypatch):
    """`pickle` names functions, and refuses those that Dask would send as bytecode."""
    sent = []
    for method in ("run", "run_on_scheduler", "submit"):

        def send(*arguments, real=getattr(client, method), **options):  # noqa: B008
            sent.append(pickle.dumps(arguments))
            return real(*arguments, **options)

        monkeypatch.setattr(client, method, send)
    assert len(fs.judge_file(large, client=client)) == 200_000
    assert len(sent) > 3


@pytest.mark.parametrize("scheme", ["tcp", "tls", "absent"])
def test_unreachable_scheduler(scheme):
    result = run("--scheduler", f"{scheme}://127.0.0.1:{free_port()}", CASES / "sample.in")
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)
    assert b"cannot reach a Dask scheduler" in result.stderr


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_tasks(number, client, large, tmp_path):
    with subprocess.Popen(
        [*remote_command(client), *[large] * 999, "-o", tmp_path / "out"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=usual_handlers,
    ) as process:
        wait_until(lambda: tasks(client))
        process.send_signal(number)
        assert (process.wait(60), process.stderr.read()) == (128 + number, b"")
    assert os.listdir(tmp_path) == []
    wait_until(lambda: not tasks(client))
