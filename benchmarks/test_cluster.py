"""Two one-thread workers on this machine, against two local threads."""

import inputs
import pytest
from programs import FAST, WORK
from schedule import costs, heading

import fastsolitario as fs
from fastsolitario.backend import load
from fastsolitario.pipeline import cluster

pytestmark = [heading("A cluster"), costs(seconds=35, fixed=8, disk=6)]


@pytest.fixture(scope="module")
def client():
    dask = pytest.importorskip("distributed", reason="needs Dask, which make test installs")
    options = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        dask.LocalCluster(n_workers=2, threads_per_worker=1, **options) as local,
        dask.Client(local) as client,
    ):
        yield client


def test_command(client, race, size):
    made = inputs.make("four", 5 * size)
    ours, local = (
        f"{FAST} {made.name} {where}"
        for where in (f"--scheduler {client.scheduler.address}", "-j 2")
    )
    race(
        "cluster, command",
        ours,
        local,
        "local -j 2",
        made,
        digest=made.digest,
        memory=None,
        target=0.6,
    )


def test_connected_client(client, race, size):
    made = inputs.make("four", 5 * size)
    path = WORK / made.name

    def local():
        return fs.judge_file(path, threads=2)

    def ours():
        return fs.judge_file(path, client=client)

    assert race("cluster, connected client", ours, local, "local -j 2", made, target=0.6) == local()


def test_cost_of_a_task(client, race, monkeypatch):
    """Ranges of 4 KiB hold next to no work, so the time is that of scheduling them."""
    monkeypatch.setattr(cluster, "RANGE_CHUNKS", 1)
    monkeypatch.setattr(load(), "chunk_size", 4096)
    path = WORK / inputs.make("four", 1000 * 4096).name

    def local():
        return fs.judge_file(path, threads=2)

    def ours():
        return fs.judge_file(path, client=client)

    assert race("cluster, 1000 tiny tasks", ours, local, "local -j 2") == local()
