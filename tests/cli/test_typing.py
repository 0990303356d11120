"""What a person is told who is to type at a terminal, and how soon the answer comes."""

import re

import pytest
from support import WIN, canonical, random_decks, run
from terminals import CTRL_C, CTRL_D, open_terminal

pytestmark = pytest.mark.needs("bash")

CARDS = WIN[2:].decode().strip()
JOINED = CARDS.replace(" E", "E")
FOUR_SUITS = canonical(random_decks(1, sizes=[4])).decode().splitlines()[1]
ASKS_FOR_DEALS = "type each deal's suit count and cards (1 12E 2E ...), then 0 to end; see --help"
ASKS_FOR_A_DEAL = "type a deal's cards (12E 2E ...), then Enter; Ctrl-C quits"


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typing")
    (folder / "a.in").write_bytes(WIN + b"0\n")
    with open_terminal("bash", folder) as terminal:
        yield terminal, folder


@pytest.fixture
def converse(shell):
    """Gives a function that types at a command, and returns its exit code, output and messages."""
    terminal, folder = shell

    def converse(arguments, typed):
        terminal.start(f"echo go; fastsolitario {arguments} > out 2> err; echo $? > code")
        terminal.wait_until(lambda: "go" in terminal.lines())
        terminal.type(typed)
        try:
            terminal.wait_until_done()
        except AssertionError:
            terminal.type(CTRL_C)  # for the sake of the next test
            raise
        code, output, messages = ((folder / name).read_text() for name in ("code", "out", "err"))
        return int(code), output, messages.replace("fastsolitario: ", "").splitlines()

    return converse


@pytest.mark.parametrize(
    ("arguments", "typed", "request_"),
    [
        ("", f"1 {JOINED}\n0\n", ASKS_FOR_DEALS),
        ("a.in -", f"1 {JOINED}\n0\n", ASKS_FOR_DEALS),
        ("validate", f"1 {JOINED}\n0\n", ASKS_FOR_DEALS),
        ("stats", f"1 {JOINED}\n0\n", ASKS_FOR_DEALS),
        ("explain --deal 2", f"1 {JOINED}\n" * 2, ASKS_FOR_DEALS),
        (
            "--concatenated",
            f"1 {JOINED}\n0\n{CTRL_D}",
            ASKS_FOR_DEALS.replace("0 to end", "Ctrl-D"),
        ),
        (
            "--column deal",
            f"deal\n{JOINED}\n{CTRL_D}",
            "type a table of deals under its header, then Ctrl-D",
        ),
        ("check a.in -", f"GANA\n{CTRL_D}", "type GANA or PIERDE for each deal, then Ctrl-D"),
    ],
)
def test_one_line_says_what_to_type_and_how_to_end(arguments, typed, request_, converse):
    code, _, messages = converse(arguments, typed)
    assert (code, messages) == (0, [request_])


def test_the_request_comes_before_anything_is_typed(shell):
    terminal, _ = shell
    terminal.start("fastsolitario")
    terminal.wait_for("type each deal's")
    terminal.type(f"1 {JOINED}\n")
    terminal.wait_for("GANA")
    terminal.type("0\n")
    terminal.wait_for_prompt()


@pytest.mark.parametrize(
    ("arguments", "typed"), [("a.in", ""), ("< a.in", ""), ("stats --random 5", ""), ("-q", "0\n")]
)
def test_nobody_else_is_asked_to_type(arguments, typed, converse):
    code, _, messages = converse(arguments, typed)
    assert (code, messages) == (0, [])


WAYS = {
    "spaced": f"{CARDS}\n",
    "joined": f"{JOINED}\n",
    "lower case": f"{JOINED.lower()}\n",
    "commas": f"{JOINED.replace(' ', ', ')}\n",
    "only commas": f"{CARDS.replace(' ', ',')}\n",
    "tabs": JOINED.replace(" ", "\t") + "\n",
    "padded": f"\n  {CARDS}  \n",
    "and a 0": f"{CARDS} 0\n",
    "after its count": f"1 {CARDS}\n",
    "under its count": f"1\n{CARDS}\n",
    "a card a line": JOINED.replace(" ", "\n") + "\n",
    "in two lines": CARDS.replace(" 10", "\n10") + "\n",
    "without Enter": f"{CARDS}{CTRL_D}",
}


@pytest.mark.parametrize("way", WAYS)
def test_explain_answers_as_soon_as_a_deal_is_typed(way, converse):
    assert converse("explain --extract", WAYS[way]) == (0, f"1\n{CARDS}\n0\n", [ASKS_FOR_A_DEAL])


@pytest.mark.parametrize("backend", ["native", "python"])
@pytest.mark.parametrize("cards_in_line", [7, 10, 40])
def test_explain_waits_for_the_rest_of_a_long_deal(cards_in_line, backend, converse):
    typed = re.sub(rf"((?:\d+ \w ){{{cards_in_line}}})", "\\1\n", FOUR_SUITS) + "\n"
    account = run("explain", stdin=FOUR_SUITS.encode()).stdout.decode()
    assert converse(f"explain --backend {backend}", typed) == (0, account, [ASKS_FOR_A_DEAL])


SLIPS = {
    "a value": (CARDS.replace("7", "9") + "\n", "1:14: deal 1: expected a card value"),
    "a suit": (CARDS.replace("7 E", "7 X") + "\n", "1:16: deal 1: expected a suit"),
    "a card twice": (CARDS.replace("7", "3") + "\n", "found 3 E twice; 7 E is missing"),
    "a card twice, after a count": (f"1 {CARDS.replace('7', '3')}\n", "found 3 E twice"),
    "a value, after a count": ("1 12E 9E\n", "1:7: deal 1: expected a card value"),
    "in a short line": ("12E 9E\n", "1:5: deal 1: expected a card value"),
    "in a later line": (CARDS.replace(" 10", "\n9") + "\n", "2:1: deal 1: expected a card value"),
    "too few, and an empty line": (f"{CARDS[:-4]}\n\n", "expected 10 cards"),
    "too few, and a 0": (f"{CARDS[:-4]}\n0\n", "only 9 of its 10 cards"),
    "too few, and Ctrl-D": (f"{CARDS[:-4]}\n{CTRL_D}", "expected 10 cards"),
    "too many": (f"{FOUR_SUITS} 1 O\n", "found more after 40 cards"),
}


@pytest.mark.parametrize("backend", ["native", "python"])
@pytest.mark.parametrize("slip", SLIPS)
def test_explain_reports_a_slip_as_soon_as_no_more_cards_could_mend_it(slip, backend, converse):
    typed, reason = SLIPS[slip]
    code, output, (_, message) = converse(f"explain --backend {backend}", typed)
    assert (code, output) == (1, "")
    assert reason in message
