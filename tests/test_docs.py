"""The examples in the README and the docs do what they show."""

import doctest
import os
import re
import subprocess
import sys
from inspect import isfunction, signature
from pathlib import Path
from typing import get_type_hints

import pytest
from support import CASES, ROOT, posix

import fastsolitario as fs

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def having(text):
    pages = [page for page in PAGES if text in page.read_text("utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@having("```console")
@posix
def test_commands(page, tmp_path, monkeypatch, require):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    blocks = "".join(re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    require(*["c++", "bwrap"] * ("fastsolitario grade" in blocks))
    for example in re.split(r"^\$ ", blocks, flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        result = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
        assert result.stdout + result.stderr == expected, command


@having("```pycon")
def test_python(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


@having("](")
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        text = (page.parent / (name or page.name)).read_text("utf-8")
        headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
        anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
        assert anchor in ["", *anchors], (name, anchor)


@pytest.mark.parametrize("name", [name for name in fs.__all__ if isfunction(getattr(fs, name))])
def test_public_functions_have_an_example_and_hints(name, monkeypatch):
    function = getattr(fs, name)
    monkeypatch.chdir(CASES)
    (example,) = doctest.DocTestFinder().find(function)
    result = doctest.DocTestRunner().run(example)
    assert (result.attempted > 0, result.failed) == (True, 0)
    assert get_type_hints(function).keys() == {*signature(function).parameters, "return"}
