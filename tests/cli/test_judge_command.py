import contextlib
import io
import runpy
import signal
import sys

import pytest
from support import BAD, CASES, GOOD, SAMPLE, SAMPLE_OUT, WIN, run

import fastsolitario as fs
from fastsolitario.cli import parsing
from fastsolitario.cli.options import COMMANDS


@pytest.mark.parametrize(
    "arguments", [[], ["-"], ["judge"], [GOOD], ["-j", 2, "judge", GOOD], ["-q", "--", GOOD]]
)
def test_ways_to_call_it(arguments):
    result = run(*arguments, stdin=SAMPLE)
    assert (result.returncode, result.stdout, result.stderr) == (0, SAMPLE_OUT, b"")


def test_details(backend):
    result = run("--details", "--backend", backend, CASES / "agreed.in")
    assert result.stdout == (CASES / "agreed.csv").read_bytes()


def test_details_are_numbered_across_ranges(large):
    rows = run("--details", large).stdout.splitlines()[1:]
    assert [int(row.partition(b",")[0]) for row in rows] == list(range(1, 200_001))


def test_details_of_several_files(backend, tmp_path):
    (tmp_path / "=a,b").write_bytes(WIN + b"0")
    result = run("=a,b", "--details", "-", "--backend", backend, stdin=WIN + b"0", cwd=tmp_path)
    assert result.stdout.decode().splitlines() == [
        "deal,suits,verdict,placed,passes,file",
        '1,1,GANA,10,4,"\'=a,b"',
        "1,1,GANA,10,4,<stdin>",
    ]


def test_stops_at_the_first_bad_file():
    result = run(GOOD, BAD, GOOD)
    assert (result.returncode, result.stdout) == (1, SAMPLE_OUT + b"PIERDE\n")


def test_warnings_are_quiet_or_strict():
    assert run("-q", stdin=WIN).stderr == b""
    result = run("--strict", "-q", stdin=WIN)
    assert (result.returncode, result.stdout) == (1, b"GANA\n")
    assert result.stderr.startswith(b"fastsolitario: <stdin>:3:1: deal 2: ")


@pytest.mark.parametrize(
    ("text", "before"),
    [(b"Title\n" + WIN + b"0\n", b""), (WIN + b"# note\n0\n", b"GANA\n"), (WIN, b"GANA\n")],
    ids=["title", "comment", "no final 0"],
)
def test_quiet_hides_a_warning_and_strict_makes_it_damage(text, before):
    usual, quiet, strict = (run(*flags, stdin=text) for flags in ([], ["-q"], ["--strict", "-q"]))
    assert (usual.returncode, usual.stdout, usual.stderr.count(b"warning: ")) == (0, b"GANA\n", 1)
    assert (quiet.returncode, quiet.stdout, quiet.stderr) == (0, b"GANA\n", b"")
    assert (strict.returncode, strict.stdout) == (1, before)
    assert strict.stderr == usual.stderr.replace(b"warning: ", b"")


@pytest.mark.parametrize(
    ("text", "remedy"),
    [(b"", b"a lone 0"), (WIN * 101, b"add the 0"), (SAMPLE * 2, b"--concatenated")],
    ids=["empty", "no final 0", "deals after the 0"],
)
def test_quiet_hides_no_damage(text, remedy):
    result = run("-q", stdin=text)
    assert (result.returncode, remedy in result.stderr) == (1, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ["absent"],
        [CASES.parent / "released/v2"],
        ["-j", 0],
        ["--det"],
        ["-o", "absent/out"],
        ["-o", CASES],
        ["-o", "new/"],
        ["a://b"],
    ],
)
def test_usage_and_io_failures(arguments):
    result = run(*arguments, stdin=SAMPLE)
    assert (result.returncode, result.stdout) == (2, b"")
    assert str(arguments[-1]).encode() in result.stderr


def test_help_and_version():
    assert b"example:" in run("--help").stdout
    assert run("--version").stdout.split() == [b"fastsolitario", fs.__version__.encode()]
    assert fs.backends()[0].encode() in run("info").stdout


@pytest.mark.parametrize("options", ["-qj 2", "-j2", "-q --threads 2", "--plot a.png --threads=2"])
def test_the_command_is_found_after_options(options):
    assert parsing.parse([*options.split(), "stats", "x"]).files == ["x"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_with_a_value_is_known_as_one(command):
    parser = parsing._parser_of(command)
    declared = {name: one.nargs != 0 for one in parser._actions for name in one.option_strings}
    assert parsing.options_of(parser) == declared


@pytest.mark.parametrize("words", [["--\x1b[2J"], ["info", "\x1b[2J"], ["\x1b[2J"]])
def test_usage_errors_escape_control_characters(words):
    result = run(*words)
    assert (result.returncode, b"\x1b" in result.stderr, rb"\x1b" in result.stderr) == (
        2,
        False,
        True,
    )


def test_in_a_notebook(monkeypatch):
    monkeypatch.setattr(sys, "ps1", "In : ", raising=False)
    monkeypatch.setattr(sys, "argv", ["fastsolitario", str(GOOD)])
    handler = signal.getsignal(signal.SIGINT)
    with contextlib.redirect_stdout(io.StringIO()) as out, pytest.raises(SystemExit, match="0"):
        runpy.run_module("fastsolitario")
    assert (out.getvalue(), signal.getsignal(signal.SIGINT)) == (SAMPLE_OUT.decode(), handler)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(("words", "code"), [([], 0), ([BAD], 1), (["--absent"], 2)])
def test_an_unwritable_stderr_changes_no_exit_code(words, code):
    with open("/dev/full", "wb") as full:
        assert run(*words, stdin=WIN, stderr=full).returncode == code


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_little_address_space_means_fewer_threads():
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))

    result = run("generate", 2_000_000, "--suits", 1, "-j", 64, preexec_fn=limit)
    assert (result.returncode, result.stdout.count(b"\n")) == (0, 4_000_001)


@pytest.mark.parametrize("name", ["try glob=.in", "try column=", "see Rules(ranks=)"])
def test_a_name_or_a_token_is_never_taken_for_a_hint(name, tmp_path):
    (tmp_path / name).write_text(f"{name}\n{WIN.decode().strip()},0,1,2")
    result = run(name, cwd=tmp_path)
    warning, error = result.stderr.decode().splitlines()
    assert f"{name}:1:1: " in warning
    assert f"starting with '{name}'" in warning
    assert error.startswith(f"fastsolitario: {name}:3:44: ")
    assert error.endswith("try --column")


@pytest.mark.parametrize("words", [["-o", "stats"], ["--column", "info"], ["-qo", "grade"]])
def test_a_value_is_not_taken_for_the_command(words):
    args = parsing.parse([*words, "x"])
    assert (args.run.__module__, args.files) == ("fastsolitario.cli.judge", ["x"])
