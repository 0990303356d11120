import gzip
import json

import pytest
from support import CASES, SAMPLE, VALUES, WIN, canonical, oracle, random_decks, run

import fastsolitario as fs

EIGHT = WIN.replace(b"7 E", b"8 E")


def test_games_follow_the_rules():
    for deck in random_decks(500):
        game = fs.explain(deck)
        assert (game.placed, game.passes) == oracle(deck)
        assert [
            card for move in game.moves if move.pass_number == 1 for card in move.turned
        ] == deck
        assert game.won == fs.wins(deck) == (not game.stuck)
        last_pass = [move.turned for move in game.moves if move.pass_number == game.passes]
        assert set(game.stuck) <= set(last_pass)


def test_notebook_display():
    game = fs.explain(range(10))
    assert repr(game) == "<Game: won=False, placed=0, passes=1>"
    assert game._repr_html_().startswith("<pre>")
    assert "stuck under" in game._repr_html_()


def test_piped_output_is_plain_and_narrow():
    text = run("explain", stdin=canonical([[*range(39, 0, -1), 0]])).stdout.decode("ascii")
    assert max(map(len, text.splitlines())) <= 80
    assert "\x1b" not in text
    assert "GANA: 40 of 40 cards placed" in text
    assert b"1B is wanted, but stuck under 2B" in run("explain", stdin=SAMPLE).stdout


def test_json():
    game = json.loads(run("explain", "--json", stdin=SAMPLE).stdout)
    assert (game["verdict"], game["placed"], game["passes"]) == ("PIERDE", 0, 1)
    assert game["moves"][0] == {"pass": 1, "turned": ["1 B", "2 B"], "placed": []}
    assert game["stuck"] == [{"wanted": "1 B", "under": "2 B"}]


def test_extract_a_deep_deal(large):
    lines = large.read_bytes().splitlines(keepends=True)
    for number in (1, 123_456, 200_000):
        expected = b"".join(lines[2 * number - 2 : 2 * number]) + b"0\n"
        assert run("explain", large, "--deal", number, "--extract").stdout == expected


def test_only_a_fault_before_the_deal_matters():
    path = CASES / "bad/eight.in"
    assert [run("explain", path, "--deal", number).returncode for number in (1, 2, 3)] == [0, 1, 1]


def test_no_such_deal():
    result = run("explain", "--deal", 4, stdin=SAMPLE)
    assert (result.returncode, b"has 3 deals" in result.stderr) == (2, True)


def test_a_lone_deal_needs_no_count():
    for text in (WIN[2:], WIN[2:] + b"0\n", b"Title\n" + WIN[2:].replace(b" E ", b"e\n")):
        assert run("explain", "--extract", stdin=text).stdout == WIN + b"0\n"
    assert b":1:14: " in run("explain", stdin=WIN[2:].replace(b"7", b"8")).stderr
    assert b"count before the cards is missing" in run("explain", stdin=WIN[2:] * 2).stderr


@pytest.mark.parametrize("first", ["1O", "2O", "3O", "1 O"])
def test_a_count_of_one_is_not_part_of_the_first_card(first):
    others = [f"{value}O" for value in VALUES if value != int(first[0])]
    deal = " ".join([first, *others])
    assert run("explain", "--deal", 2, stdin=f"1 {deal} 1 {deal} 0".encode()).returncode == 0
    with pytest.raises(fs.InputError, match=r"12 O is missing$"):
        fs.judge_text(f"1 {deal.replace('12O', '11O')} 0")


@pytest.mark.parametrize("ending", ["\x1a", " \x1a", " 0\x1a", "\r\n\x1a"])
def test_a_lone_deal_may_end_in_ctrl_z(ending):
    assert fs.explain(WIN.decode().strip() + ending).won


@pytest.mark.parametrize("is_piped", [False, True])
@pytest.mark.parametrize("deals", [1, 60_000])
def test_a_compressed_file_is_read_on_to_its_checksum(deals, is_piped, tmp_path):
    def extract(data):
        (tmp_path / "t").write_bytes(data)
        return run("explain", "-" if is_piped else tmp_path / "t", "--extract", stdin=data)

    whole = gzip.compress(WIN * deals + EIGHT + b"0\n", compresslevel=0)
    result = extract(whole)
    assert (result.returncode, result.stdout) == (0, WIN + b"0\n")
    result = extract(whole.replace(b"2 E 3 E", b"3 E 2 E", 1))  # which is a legal deal too
    assert (result.returncode, result.stdout) == (1, b"")
    assert b"the gzip stream is corrupt" in result.stderr
