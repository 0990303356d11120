"""A newcomer's likely slips, and the way that each message points."""

import re
import shutil
import sys
from argparse import ArgumentParser

import pytest
from support import VALUES, WIN, posix, run

from fastsolitario import InputError, judge_text
from fastsolitario.cli import parsing, programs
from fastsolitario.cli.options import COMMANDS
from fastsolitario.teaching.languages import LANGUAGES

SOURCES = {
    "mine.cpp": "#include <iostream>\nusing namespace std;\nint main() {\n}\n",
    "mine.c": "/* Solitario */\nint main(void) { return 0; }\n",
    "Main.java": "import java.util.*;\n" * 9,
    "mine.py": "print('GANA')\n",
    "script": "#!/bin/sh\necho GANA\n",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, which has a sound input and a class of two students."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.in").write_bytes(WIN + b"0\n")
    for student in ("ana", "luis"):
        (tmp_path / "class" / student).mkdir(parents=True)
        (tmp_path / "class" / student / "mine.cpp").write_text(SOURCES["mine.cpp"])
    return tmp_path


def last_message(*arguments):
    result = run(*arguments)
    assert result.returncode in (1, 2)
    return result.stderr.decode().splitlines()[-1].removeprefix("fastsolitario: ")


@pytest.mark.parametrize("topic", [[], ["grade"]])
def test_help_is_the_help(topic):
    result = run("help", *topic)
    assert (result.returncode, result.stdout) == (0, run(*topic, "--help").stdout)


def test_a_file_called_help_is_judged(folder):
    (folder / "a.in").rename("help")
    assert run("help", "-q").stdout == b"GANA\n"


@pytest.mark.parametrize(
    ("words", "ending"),
    [
        ("grade --lang es mine.cpp", "did you mean --language?"),
        ("explain --lang=es", "did you mean --language?"),
        ("explain -lang", "did you mean --language?"),
        ("grade mine.cpp --time 3", "did you mean --time-limit?"),
        ("--co", "did you mean --column or --concatenated?"),
        ("--lang es mine.cpp", "--language is an option of grade, package and explain"),
        ("class.zip --save reports", "--save is an option of grade"),
        ("--zzz", "unrecognized arguments: --zzz"),
        ("gen 5", "did you mean generate?"),
        ("version", "did you mean --version?"),
        ("HELP", "did you mean help?"),
    ],
)
def test_an_unknown_word_points_to_what_was_meant(words, ending):
    assert last_message(*words.split()).endswith(ending)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_help_shows_which_options_take_a_value(command):
    parser = ArgumentParser()
    parsing.configure(parser, command)
    options = parsing.options_of(parser)
    known = {"-j": True, "--threads": True, "-q": False, "--quiet": False, "--help": False}
    assert known.items() <= options.items()
    for option, metavar in re.findall(r"(?<![\w-])(--[a-z-]+)( [A-Z{])?", parser.format_usage()):
        assert options[option] == bool(metavar)


@pytest.mark.parametrize("name", SOURCES)
def test_a_source_points_to_grade(name, folder):
    (folder / name).write_text(SOURCES[name])
    pointer = f"{name} looks like a program; to run and grade it: fastsolitario grade {name}"
    assert last_message(name) == pointer


def test_the_sources_are_those_that_grade_builds():
    suffixes = {suffix.lower() for language in LANGUAGES for suffix in language.suffixes}
    assert set(programs.SOURCES) == suffixes


@posix
def test_an_executable_points_to_grade(folder):
    (folder / "my program").symlink_to(sys.executable)
    assert last_message("my program").endswith(": fastsolitario grade 'my program'")


@pytest.mark.parametrize("command", ["validate", "stats", "explain", "check a.in"])
def test_every_command_that_reads_points_to_grade(command, folder):
    path = "class/ana/mine.cpp"
    assert last_message(*command.split(), path).endswith(f": fastsolitario grade {path}")


@pytest.mark.parametrize("name", ["class", "class.zip", "class.tar.gz", "ana.zip", "zips.zip"])
def test_a_class_points_to_grade(name, folder):
    shutil.make_archive("class", "zip", "class")
    shutil.make_archive("class", "gztar", "class")
    shutil.make_archive("ana", "zip", "class/ana")
    for student in ("ana", "luis"):
        shutil.make_archive(f"zips/{student}", "zip", f"class/{student}")
    shutil.make_archive("zips", "zip", "zips")
    pointer = f"if {name} holds programs, to run and grade them: fastsolitario grade {name}"
    assert last_message(name) == pointer


@pytest.mark.parametrize("words", ["deals.py", "class", "class --glob *.txt", "cut.zip", "no.cpp"])
def test_a_fault_of_deals_does_not_point_to_grade(words, folder):
    (folder / "deals.py").write_bytes(WIN + b"5\n")
    (folder / "class" / "bad.in").write_bytes(b"5\n")
    (folder / "cut.zip").write_bytes(b"PK\3\4")
    assert "grade" not in last_message(*words.split())


@pytest.mark.parametrize("gap", [" ", "", ","])
@pytest.mark.parametrize("first", VALUES)
def test_a_deal_without_its_count_gets_one_hint(first, gap, backend):
    values = [first, *(value for value in VALUES if value != first)]
    with pytest.raises(InputError) as caught:
        judge_text(" ".join(f"{value}{gap}E" for value in values) + "\n0\n", backend=backend)
    assert caught.value.reason.split("; ")[1:] == ["the suit count before the cards is missing"]
