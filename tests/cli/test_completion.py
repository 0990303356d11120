"""The scripts of `--print-completion`, in real shells."""

import subprocess

import pytest
from support import run


@pytest.mark.needs("bash")
@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("gen", "generate"),
        ("--conc", "--concatenated"),
        ("judge --only g", "gana"),
        ("grade --time", "--time-limit"),
        ("validate dea", "deals.in"),
    ],
)
def test_bash(words, offered, tmp_path):
    (tmp_path / "deals.in").touch()
    (tmp_path / "script").write_bytes(run("--print-completion", "bash").stdout)
    asking = f"""source ./script
    complete -p fastsolitario | grep -q 'o default' || exit
    COMP_WORDS=(fastsolitario {words}); COMP_CWORD={len(words.split())}
    $(complete -p fastsolitario | grep -o '_shtab\\w*')
    echo "${{COMPREPLY[@]}}" """
    assert (
        subprocess.check_output(["bash", "-c", asking], cwd=tmp_path, text=True) == f"{offered}\n"
    )


@pytest.mark.needs("zsh")
def test_zsh():
    script = run("--print-completion", "zsh").stdout
    assert (script.split()[:2], b"--concatenated" in script) == (
        [b"#compdef", b"fastsolitario"],
        True,
    )
    subprocess.run(["zsh", "-n"], input=script, check=True)
