"""What the Tab key does in real shells, with the scripts of `--print-completion`."""

import pytest
from terminals import PROMPT, open_terminal

from fastsolitario.cli.options import COMMANDS

COMPINIT = "autoload -Uz compinit; compinit -u -D"
# Each shell's ways to load its script, as the manual gives them.
SETUPS = {
    "bash, by eval": ['eval "$(fastsolitario --print-completion bash)"'],
    "bash, from a file": ["fastsolitario --print-completion bash > .script", ". ./.script"],
    "zsh, by eval": [COMPINIT, 'eval "$(fastsolitario --print-completion zsh)"'],
    "zsh, from a file": [COMPINIT, "fastsolitario --print-completion zsh > .script", ". ./.script"],
    "zsh, from fpath": [
        "mkdir -p ~/.zfunc",
        "fastsolitario --print-completion zsh > ~/.zfunc/_fastsolitario",
        "fpath=(~/.zfunc $fpath)",
        COMPINIT,
    ],
}

# What is typed, and after the | what Tab adds.
COMPLETIONS = [
    *(f"{command[:3]}|{command[3:]} " for command in COMMANDS),
    "-q val|idate ",
    "-j 2 val|idate ",
    "--scheduler tcp://host:1 sta|ts ",
    "--column 'my deals' sta|ts ",
    # Options.
    "--conc|atenated ",
    "--print|-completion ",
    "info --vers|ion ",
    "deals.in --det|ails ",
    "grade --time|-limit ",
    "-q grade a.c --time|-limit ",
    "--draw=3 grade --time|-limit ",
    "--column grade --det|ails ",
    "deals.in grade --det|ails ",
    "judge --keep a --kee|p ",
    "odds --det|",
    # Their values.
    "--print-completion z|sh ",
    "--only g|ana ",
    "judge --only p|ierde ",
    "judge --only=p|ierde ",
    "package --format leg|acy ",
    "info --backend py|thon ",
    "judge --column dea|",
    "-j val|",
    # Files.
    "dea|ls.in ",
    "deals.in oth|er\\ deals.in ",
    "validate dea|ls.in ",
    "validate -q deals.in fol|der/",
    "validate deals.in -q oth|er\\ deals.in ",
    "check deals.in -q dea|ls.in ",
    "validate folder/in|ner.in ",
    "validate ~/dea|ls.in ",
    "check deals.in deals.in dea|ls.in ",
    "explain dea|ls.in ",
    "grade a.c --tests deals.in dea|ls.in ",
    "grade --save fol|der/",
    "package fol|der/",
    "stats --plot dea|ls.in ",
    "generate 5 -o dea|ls.in ",
    "generate 5 --output=dea|ls.in ",
    "generate 5 > dea|ls.in ",
    "generate dea|",
    "deals.in val|",
    "grade --flags dea|",
    # A redirection is no argument.
    "< dea|ls.in ",
    "< deals.in sta|ts ",
    "<deals.in sta|ts ",
    "> out 2> log grade --time|-limit ",
    "explain 2> log dea|ls.in ",
    "generate 5 >dea|ls.in ",
]


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=pytest.mark.needs(name.split(",")[0])) for name in SETUPS],
)
def terminal(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("completion")
    (folder / "folder").mkdir()
    for name in ("deals.in", "other deals.in", "folder/inner.in", "gems.in"):
        (folder / name).touch()
    with open_terminal(request.param.split(",")[0], folder) as terminal:
        for command in SETUPS[request.param]:
            assert terminal.run(command) == []
        yield terminal


def press(terminal, typed, keys):
    """Returns the screen after those keys. A % follows them, to show that the shell is done."""
    terminal.clear()
    terminal.type(f"fastsolitario {typed}{keys}%")
    terminal.wait_for("%")
    return terminal.lines()


def test_tab_completes(terminal, request):
    """Each Tab starts Python, so the other ways of loading a script get only a sample."""
    found = []
    for example in COMPLETIONS if "by eval" in request.node.name else COMPLETIONS[::16]:
        typed = example.partition("|")[0]
        screen = "\n".join(press(terminal, typed, "\t"))
        added = screen.removeprefix(f"{PROMPT} fastsolitario {typed}").partition("%")[0]
        found.append(f"{typed}|{added.replace('=', ' ')}")  # zsh ends an option with either
    assert [line for line in found if line not in COMPLETIONS] == []


def test_commands_and_files_are_offered_together(terminal):
    press(terminal, "ge", "\t\t")
    terminal.wait_for("gems.in")
    terminal.wait_for("generate")
