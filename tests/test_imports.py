"""Imports run one way, and the heavy ones wait until they are needed."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

from support import SAMPLE

import fastsolitario

PACKAGE = Path(fastsolitario.__file__).parent


def test_no_module_imports_one_that_imports_it():
    graph = {}
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        nodes = ast.walk(ast.parse(path.read_bytes()))
        graph[".".join(parts).removesuffix(".__init__")] = {
            resolve_name("." * node.level + (node.module or alias.name), ".".join(parts[:-1]))
            for node in nodes
            if isinstance(node, ast.ImportFrom) and node.level
            for alias in node.names
        }
    assert len(list(TopologicalSorter(graph).static_order())) > 40  # it raises on a cycle
    library = [name for name in graph if ".cli" not in name and "__main__" not in name]
    assert not [name for name in library for other in graph[name] if ".cli" in other]


def test_judging_imports_nothing_heavy():
    script = "import sys; from fastsolitario.cli import main; main([]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], input=SAMPLE).decode().split()
    assert "fastsolitario.reading" in loaded
    assert not {"numpy", "rich", "distributed", "fsspec", "matplotlib", "isal"} & set(loaded)
