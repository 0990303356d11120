"""Imports run one way, and the heavy ones wait until they are needed."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

from support import ROOT, SAMPLE

import fastsolitario

PACKAGE = Path(fastsolitario.__file__).parent


# Each may import only from itself and those before it.
LAYERS = [
    *("version", "errors", "game", "system", "text", "backend", "intake", "files", "pipeline"),
    *("output", "counting", "generating", "teaching", "api", "cli"),
]


def imports():
    """For each module, those of the package that it imports, at any time and in any style."""
    graph = {}
    for path in [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.pyi")]:
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        names = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                relative = ("." * node.level + (node.module or alias.name) for alias in node.names)
                names |= {resolve_name(name, ".".join(parts[:-1])) for name in relative}
        module = ".".join(parts).removesuffix(".__init__")
        graph[module] = {name for name in names if name.startswith("fastsolitario")}
    return graph


def test_no_module_imports_one_that_imports_it():
    assert len(list(TopologicalSorter(imports()).static_order())) > 40  # it raises on a cycle


def test_layers_import_only_from_those_before_them():
    def layer(module):
        return LAYERS.index(module.split(".")[1])

    graph = imports()
    del graph["fastsolitario.__main__"]
    assert all(layer(other) < LAYERS.index("cli") for other in graph.pop("fastsolitario"))
    wrong = [(name, other) for name in graph for other in graph[name] if layer(other) > layer(name)]
    assert not wrong


def test_the_architecture_page_lists_the_layers_in_order():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    table = page.partition("## Layers")[2].partition("\n## ")[0]
    first_cells = "".join(re.findall(r"^\| `.*? \|", table, re.MULTILINE))
    assert re.findall(r"`(\w+)", first_cells) == LAYERS


def test_judging_imports_nothing_heavy():
    script = "import sys; from fastsolitario.cli import main; main([]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], input=SAMPLE).decode().split()
    assert "fastsolitario.pipeline.reader" in loaded
    assert not {"dataclasses", "threading", "zipfile", "tarfile", "csv"} & set(loaded)
    assert not {"numpy", "rich", "distributed", "fsspec", "matplotlib", "isal"} & set(loaded)
    assert "fastsolitario.teaching" not in loaded


def test_the_library_imports_numpy_only_for_an_array_of_details():
    script = """if True:
        import sys
        import fastsolitario as fs

        verdicts = fs.judge_file(sys.stdin.buffer, details=True)
        verdicts[0], verdicts[1:].to_dict(), fs.Deals([range(10)])[[True]], fs.play(range(10))
        assert "fastsolitario.teaching" not in sys.modules
        print("numpy" in sys.modules)
        verdicts.placed
        print("numpy" in sys.modules)
    """
    printed = subprocess.check_output([sys.executable, "-c", script], input=SAMPLE)
    assert printed.split() == [b"False", b"True"]
