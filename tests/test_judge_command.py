import os
import stat

import pytest
from support import CASES, SAMPLE, SAMPLE_OUT, WIN, run

import fastsolitario as fs
from fastsolitario import cli
from fastsolitario.cli import arguments

GOOD, BAD = CASES / "sample.in", CASES / "bad/eight.in"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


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
    "arguments",
    [
        ["absent"],
        [CASES],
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


def test_output_is_replaced_only_on_success(tmp_path):
    out = tmp_path / "out"
    assert run(BAD, "-o", out).returncode == 1
    assert os.listdir(tmp_path) == []
    out.write_bytes(b"old")
    assert (run(BAD, "-o", out).returncode, out.read_bytes()) == (1, b"old")
    assert (run(GOOD, "-o", out).stdout, out.read_bytes()) == (b"", SAMPLE_OUT)
    assert os.listdir(tmp_path) == ["out"]


@posix
def test_output_keeps_links_modes_and_devices(tmp_path):
    out, link = tmp_path / "out", tmp_path / "link"
    out.touch(0o600)
    link.symlink_to(out)
    run(GOOD, "-o", link)
    assert (out.read_bytes(), stat.S_IMODE(out.stat().st_mode)) == (SAMPLE_OUT, 0o600)
    assert link.is_symlink()
    assert run(GOOD, "-o", "/dev/stdout").stdout == SAMPLE_OUT


@posix
def test_output_may_not_be_the_input(tmp_path):
    path, link = tmp_path / "in", tmp_path / "link"
    path.write_bytes(SAMPLE)
    link.hardlink_to(path)
    with path.open("rb") as reading, path.open("ab") as appending:
        tries = run(path, "-o", link), run("-o", path, stdin=reading), run(path, stdout=appending)
    assert [(r.returncode, b"its own input" in r.stderr) for r in tries] == [(2, True)] * 3
    assert path.read_bytes() == SAMPLE


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_full_disk():
    with open("/dev/full", "wb") as full:
        for result in (run(GOOD, stdout=full), run(GOOD, "-o", "/dev/full")):
            assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)
            assert b"No space left" in result.stderr


@posix
def test_failed_write_leaves_nothing(large, tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    assert run(large, "-o", tmp_path / "out", preexec_fn=limit).returncode == 2
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("words", [[], ["judge"], [CASES / "sample.in"], ["judge", CASES, CASES]])
def test_naming_only_files_means_what_argparse_would_say(words):
    words = list(map(str, words))
    assert vars(cli._parse(words)) == vars(arguments.parse(words))
