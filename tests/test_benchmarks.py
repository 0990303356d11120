"""The regression gate's comparison. `make bench-gate` does the measuring."""

import importlib

import pytest
from support import ROOT


@pytest.mark.parametrize(
    ("new", "failure"),
    [
        ({"kernel": 104}, None),
        ({"kernel": 106}, "regression: cost: kernel: was 100, now 106"),
        ({}, "regression: cost: kernel: was 100, now missing"),
        ({"kernel": 100, "other": 1}, "cost: other: is 1, and is not recorded"),
    ],
)
def test_compare(new, failure, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    gate = importlib.import_module("gate")
    failures = gate.compare("cost", {"kernel": 100}, new, lambda _, was: (0, was * 1.05))
    assert [line.partition(" (limit")[0] for line in failures] == ([failure] if failure else [])
