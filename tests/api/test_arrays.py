import pickle
import re
from collections import namedtuple

import numpy as np
import pytest
from support import canonical, random_decks, rows_of

import fastsolitario as fs
from fastsolitario.backend import load

DECKS = random_decks(100, sizes=[2])
EXPECTED = fs.judge_text(canonical(DECKS))
TEXT = "12 E 2 E 3 E 7 E 11 E 10 E 6 E 5 E 4 E 1 E"
CODES = [29, 21, 22, 26, 28, 27, 25, 24, 23, 20]
PAIRS = [(int(value), "E") for value in TEXT.split()[::2]]


@pytest.mark.parametrize(
    "deal",
    [
        *(TEXT, f"1\n{TEXT}\n", f"1\n{TEXT}\n0\n", f"{TEXT} 00", TEXT.replace(" E", "e,").encode()),
        *(CODES, bytes(CODES), PAIRS, np.array(CODES), memoryview(np.array(CODES, ">i4"))),
        dict(PAIRS).items(),
    ],
    ids=range(11),
)
def test_wins(deal, backend):
    assert fs.wins(deal, backend=backend) is True
    assert fs.wins(range(10), backend=backend) is False
    assert fs.play(deal, backend=backend) == (True, 10, 4)
    assert fs.explain(deal).passes == 4


@pytest.mark.parametrize(
    ("deal", "words"),
    [
        (TEXT.replace("7", "8"), "1:14: deal 1: expected a card value"),
        (TEXT + " 1 O", "expected one deal, found more after 10 cards"),
        (TEXT[:-4], "expected 10 cards"),
        ("", "expected a deal, found an empty text"),
        (TEXT + " 0 0", "found more after 10 cards"),
        (TEXT + "0", "expected a suit"),
        ([*CODES[1:], None], "found a missing value"),
        (np.ma.array(CODES, mask=[0] * 9 + [1]), "found a missing value"),
        (CODES[1:], "10, 20, 30 or 40 cards, found 9"),
        ([*CODES[1:], 21], "2 E twice; 12 E is missing"),
        ([*CODES[1:], 285], "from 0 to 39, found 285"),
        ([*PAIRS[1:], (8, "E")], r"found \(8, 'E'\)"),
    ],
)
def test_wins_checks_its_deal(deal, words, backend):
    with pytest.raises(fs.InputError, match=words):
        fs.wins(deal, backend=backend)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", ">i2", "i4", ">u4", "u8", "i8", ">i8"])
def test_a_row_of_any_integer_type(dtype, compiled):
    array, play_one = np.array(DECKS, dtype=dtype), load(compiled).play_one
    for view in (array, np.asfortranarray(array), array[:, ::-1]):
        assert [play_one(row) for row in view] == [fs.play(row) for row in view.tolist()]
        assert load(compiled).pack_rows(list(view), 10).cards == view.astype("u1").tobytes()
    for byte in range(array.itemsize):  # no byte of a code may be overlooked
        wrong = array[0].copy()
        wrong.view("u1")[byte] ^= 0x80
        with pytest.raises(fs.InputError, match="card code from 0 to 39"):
            fs.play(wrong, backend=compiled)
        with pytest.raises(fs.InputError, match="deal 3: expected a card code"):
            fs.judge_array([array[0], array[1], wrong], backend=compiled)


@pytest.mark.parametrize("dtype", ["f8", "f2", "M8[s]", "m8[s]", "S1", "V1", "O", "?", "c8"])
def test_a_row_of_another_type_is_not_taken_for_codes(dtype, compiled):
    row = np.array(CODES, "u1").view(dtype) if dtype[0] in "SV?" else np.array(CODES).astype(dtype)
    assert load(compiled).play_one(row) is None
    assert load(compiled).play_one(np.array([CODES])) is None


def test_a_list_of_arrays_with_odd_ones_among_them(backend):
    rows = list(np.array(DECKS))
    rows[5], rows[9] = iter(DECKS[5]), np.ma.array(DECKS[9])
    assert fs.judge_array(rows, backend=backend) == EXPECTED
    with pytest.raises(fs.InputError, match=r"deal 2: .* twice"):
        fs.Deals([rows[0], np.array([1] * 10)])


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", ">i2", "i4", "u8", "i8"])
def test_any_integer_array(dtype, backend):
    array = np.array(DECKS, dtype=dtype)
    array.flags.writeable = False
    for view in (array, np.asfortranarray(array), np.repeat(array, 2, axis=1)[:, ::2]):
        assert fs.judge_array(view, backend=backend) == EXPECTED
    assert fs.judge_array(array[::-1], backend=backend) == EXPECTED[::-1]
    assert len(fs.judge_array(array[:0], backend=backend)) == 0


def test_lists_buffers_and_deals(backend):
    buffer = memoryview(b"".join(map(bytes, DECKS))).cast("B", (100, 20))
    assert fs.judge_array(DECKS, backend=backend) == EXPECTED
    assert fs.judge_array(buffer, backend=backend) == EXPECTED
    assert list(fs.judge_array([PAIRS, range(20)], backend=backend)) == [True, False]
    deals = fs.generate(3000, "1-4")
    assert fs.judge_array(deals, backend=backend, threads=2) == fs.judge_text(deals.to_text())


@pytest.mark.parametrize("change", [256, -256, 2**40, 40, 128, 10, 1])
@pytest.mark.parametrize("as_list", [False, True])
def test_rows_are_checked_before_narrowing(change, as_list, backend):
    array = np.array(DECKS)
    array[70, 3] += change
    array[90] = 0
    with pytest.raises(fs.InputError) as raised:
        fs.judge_array(array.tolist() if as_list else array, backend=backend)
    assert (raised.value.deal, raised.value.line, raised.value.column) == (71, None, None)


def test_every_wrong_byte_is_refused(backend):
    for byte in set(range(256)) - {39}:
        with pytest.raises(fs.InputError):
            fs.judge_array(np.uint8([[*range(39), byte]]), backend=backend)


def test_first_bad_row_among_many_batches(compiled):
    array = np.array(fs.generate(150_000))
    array[[99_999, 140_000], 0] = 77
    with pytest.raises(fs.InputError, match=r"deal 100000: .* found 77"):
        fs.judge_array(array, backend=compiled, threads=3)


def test_wrong_shapes_and_types(backend):
    for array in (
        np.arange(10),
        np.arange(15)[None],
        np.zeros((1, 50), int),
        np.zeros((3, 0), int),
        [[]],
        [CODES * 2],
    ):
        with pytest.raises(fs.InputError):
            fs.judge_array(array, backend=backend)
    for array in (np.array(DECKS, dtype=float), [[1.0] * 10]):
        with pytest.raises(TypeError):
            fs.judge_array(array, backend=backend)


def test_small_numpy_integers_as_arguments():
    deals = fs.generate(np.uint8(255), np.uint8(1), np.uint8(3), threads=np.uint8(200))
    assert deals == fs.generate(255, 1, 3)
    assert fs.generate(300)[np.uint8(1)] == fs.generate(2)[1]


def test_play(backend):
    decks = random_decks(300)
    played = [fs.play(deck, backend=backend) for deck in decks]
    assert [(won, placed, passes) for won, _, placed, passes in rows_of(decks)] == played
    assert pickle.loads(pickle.dumps(played[0]))._fields == ("won", "placed", "passes")


def test_an_outcome_and_a_game_are_true_only_if_won(backend):
    decks = random_decks(100)
    won = [row[0] for row in rows_of(decks)]
    assert set(won) == {False, True}
    assert [bool(fs.play(deck, backend=backend)) for deck in decks] == won
    assert [bool(fs.explain(deck, backend=backend)) for deck in decks] == won


@pytest.mark.parametrize("ranks", [10, 12, 13])
def test_the_compiled_code_reads_each_usual_form_of_a_deal(ranks, compiled):
    rules = fs.Rules(ranks=ranks)
    native = load(compiled)
    Card = namedtuple("Card", ["value", "suit"])
    for deck in random_decks(30, ranks=ranks):
        text = fs.Deals([deck], rules=rules).to_text().splitlines()[1]
        pairs = [(int(value), suit) for value, suit in re.findall(r"(\d+) (.)", text)]
        forms = [
            bytearray(deck),
            pairs,
            [Card(*pair) for pair in pairs],
            [[np.int8(value), suit.lower()] for value, suit in pairs],
            [f"{value} {suit}" for value, suit in pairs],
            [f"{value}{suit.lower()}" for value, suit in pairs],
            *(list(np.array(deck, dtype)) for dtype in ("u1", "i4", "i8", "u8")),
        ]
        expected = fs.play(deck, rules=rules, backend="python")
        for form in [*forms, bytearray(text.encode())]:
            assert native.play_one(form, rules) == expected
            assert fs.play(form, rules=rules, backend="python") == expected
        assert list(native.pack_rows(forms, ranks)) == [bytes(deck)] * len(forms)


@pytest.mark.parametrize(
    "card",
    [
        *(np.int64(256), np.int64(-256), np.uint64(2**63), 2**64, np.float64(0)),
        *(
            (1,),
            (1, "O", 1),
            (1, "OO"),
            (1, ""),
            (257, "O"),
            (1.0, "O"),
            (True, "O"),
            (1, "\u014f"),
        ),
    ],
    ids=repr,
)
def test_what_is_nearly_the_ace_of_oros_is_refused(card, backend):
    with pytest.raises((fs.InputError, TypeError)):
        fs.wins([card, *range(1, 10)], backend=backend)


@pytest.mark.parametrize("deal", [set(CODES), frozenset(CODES), dict.fromkeys(CODES)])
def test_what_has_no_order_is_no_deal(deal, backend):
    for call in (
        fs.wins,
        fs.play,
        fs.explain,
        lambda row, **how: fs.judge_array([CODES, row], **how),
    ):
        with pytest.raises(TypeError, match="no order"):
            call(deal, backend=backend)
    for many in ({tuple(CODES)}, {tuple(CODES): 1}, TEXT):
        with pytest.raises(TypeError):
            fs.judge_array(many)


def test_masked_and_big_endian_arrays():
    array = np.ma.array(DECKS, dtype="i1")
    assert fs.judge_array(array) == fs.judge_array(memoryview(np.array(DECKS, ">i2"))) == EXPECTED
    array[41, 7] = np.ma.masked
    for rows in (array, list(array)):
        with pytest.raises(fs.InputError, match="deal 42: expected a card, found a missing value"):
            fs.judge_array(rows)


@pytest.mark.parametrize("value", [EXPECTED, fs.Deals(DECKS)], ids=["Verdicts", "Deals"])
def test_no_copy_means_none(value):
    assert np.shares_memory(value.__array__(copy=False), np.asarray(value))
    assert np.asarray(value, dtype="i8").dtype == "i8"
    with pytest.raises(ValueError, match="needs a copy"):
        value.__array__("i8", copy=False)  # which NumPy 2 calls for asarray(copy=False)
