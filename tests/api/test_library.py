import gzip
import io
import multiprocessing
import os
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import CASES, SAMPLE, SAMPLE_OUT, WIN, canonical, random_decks, run

import fastsolitario as fs


@pytest.mark.parametrize("kind", [bytes.decode, bytes, bytearray, memoryview])
def test_judge_text_takes_any_text(kind, backend):
    assert fs.judge_text(kind(SAMPLE), backend=backend).to_text() == SAMPLE_OUT.decode()


def test_judge_file_takes_paths_and_file_objects():
    path, expected = CASES / "sample.in", fs.judge_text(SAMPLE)
    with path.open("rb") as file, gzip.open(CASES / "forms/two-members.in.gz") as unzipped:
        for source in (path, str(path), bytes(path), file, unzipped, io.BytesIO(SAMPLE)):
            assert fs.judge_file(source) == expected
        assert not file.closed


def test_a_file_object_is_read_from_where_it_stands(large):
    with large.open("rb") as file:
        assert file.readline() + file.readline() == canonical(fs.read_deals(large)[:1])[:-2]
        assert fs.judge_file(file) == fs.judge_file(large)[1:]


def test_wrong_arguments():
    with (CASES / "sample.in").open() as file, pytest.raises(TypeError, match="binary mode"):
        fs.judge_file(file)
    with pytest.raises(TypeError, match="path or a binary file"):
        fs.judge_file(3)
    with pytest.raises(ValueError, match="threads"):
        fs.iter_verdicts(CASES / "sample.in", threads=0)
    with pytest.raises(FileNotFoundError):
        fs.judge_file(CASES / "absent")


def test_iter_verdicts_gives_everything_before_a_fault(large):
    batches = []
    with pytest.raises(fs.InputError, match="deal 200001"):
        batches.extend(fs.iter_verdicts(io.BytesIO(large.read_bytes()[:-2] + b"x"), threads=2))
    assert len(batches) > 10
    assert "".join(batch.to_text() for batch in batches) == fs.judge_file(large).to_text()


def test_an_abandoned_iterator_leaves_no_thread(large):
    before = set(threading.enumerate())
    batches = fs.iter_verdicts(large, threads=3)
    next(batches)
    assert set(threading.enumerate()) - before
    del batches
    assert not set(threading.enumerate()) - before


def test_warning_points_at_the_caller():
    with pytest.warns(fs.InputWarning, match="final 0") as caught:
        assert list(fs.judge_text(WIN)) == [True]
    assert [warning.filename for warning in caught] == [__file__]


def test_verdicts():
    verdicts = fs.judge_text(SAMPLE, details=True)
    assert (len(verdicts), verdicts.wins, verdicts[0], verdicts[-1]) == (3, 2, False, True)
    assert repr(verdicts) == "<Verdicts: 2 of 3 won>"
    assert list(pickle.loads(pickle.dumps(verdicts))[1:].suits) == [1, 2]
    view = np.asarray(verdicts)
    assert (view.dtype, view.flags.writeable, view.tolist()) == (bool, False, [False, True, True])
    assert np.shares_memory(view, np.asarray(verdicts))
    assert np.array(verdicts).flags.writeable
    with pytest.raises(AttributeError, match="details=True"):
        _ = fs.judge_text(SAMPLE).placed
    assert list(fs.judge_text("0", details=True).passes) == []


def test_details_are_arrays_that_compare_and_do_not_wrap():
    verdicts = fs.judge_text(SAMPLE, details=True)
    for column in (verdicts.suits, verdicts.placed, verdicts.passes):
        assert (type(column), column.dtype, column.flags.writeable) == (np.ndarray, "int32", False)
    assert (verdicts.placed == 10).tolist() == [False, True, False]
    assert (verdicts.placed * 100).tolist() == [0, 1000, 2000]
    assert verdicts.placed is verdicts.placed  # or a loop over positions would be quadratic
    deals = fs.read_deals(io.BytesIO(SAMPLE))
    assert deals[verdicts.placed == 20] == deals[2:]


@pytest.mark.parametrize("index", [True, False, np.True_, np.False_, np.array(True)], ids=repr)
def test_a_lone_bool_is_no_index(index):
    deals = fs.generate(3)
    for sequence in (deals, fs.judge_array(deals)):
        with pytest.raises(TypeError):
            sequence[index]


@pytest.mark.parametrize("mask", [[True, 2, 0], [0, 1, np.True_], [True, None, False]], ids=repr)
def test_a_mask_holds_only_bools(mask):
    with pytest.raises(TypeError, match="only True and False"):
        fs.generate(3)[mask]


def test_deals(backend):
    decks = random_decks(300)
    deals = fs.read_deals(io.BytesIO(canonical(decks)), backend=backend)
    assert list(deals) == [tuple(deck) for deck in decks]
    assert (deals[-1], list(deals[5:1:-2])) == (tuple(decks[-1]), [deals[5], deals[3]])
    assert pickle.loads(pickle.dumps(deals)).to_text() == canonical(decks).decode()
    with pytest.raises(IndexError):
        deals[300]
    with pytest.raises(ValueError, match="different sizes"):
        np.asarray(deals)
    same = random_decks(9, sizes=[2])
    assert np.asarray(fs.read_deals(io.BytesIO(canonical(same)))).tolist() == same


def test_calls_from_many_threads(large):
    with ThreadPoolExecutor(6) as pool:
        results = set(pool.map(lambda n: fs.judge_file(large, threads=n), [1, 2, 3] * 4))
    assert results == {fs.judge_file(large)}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_calls_after_a_fork_in_mid_run(large):
    running = fs.iter_verdicts(large, threads=2)
    first = next(running)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        in_child = pool.apply_async(fs.judge_file, [large], {"threads": 2}).get(60)
    assert in_child.wins == first.wins + sum(batch.wins for batch in running)


def test_every_public_name_is_there():
    assert all(getattr(fs, name) for name in fs.__all__)
    assert not hasattr(fs, "absent")


def test_threads_share_a_buffer(large):
    assert fs.judge_text(bytearray(large.read_bytes()), threads=4) == fs.judge_file(large)


def test_deals_are_built_joined_and_chosen():
    decks = random_decks(50)
    deals = fs.Deals(decks)
    assert deals == fs.read_deals(io.BytesIO(canonical(decks))) == fs.Deals(deals)
    assert deals == deals[:7] + deals[7:] == fs.Deals(iter(map(iter, decks)))
    assert fs.Deals(np.asarray(same := fs.generate(40_000, 2))) == same
    assert list(deals[[3, -1, 3]]) == [deals[3], deals[49], deals[3]]
    assert deals[np.array([3, 1])] == deals[3:0:-2]
    assert deals[[]] == fs.Deals() == fs.Deals([])
    won = fs.judge_array(deals)
    for mask in (won, list(won), np.asarray(won), list(np.asarray(won))):
        assert list(deals[mask]) == [deal for deal in deals if fs.wins(deal)] != []
    for index in ([True], [50]):
        with pytest.raises(IndexError):
            deals[index]
    for wrong in (lambda: deals[0, 1], lambda: deals + decks, lambda: fs.Deals(bytes(range(10)))):
        with pytest.raises(TypeError):
            wrong()
    with pytest.raises(fs.InputError, match="deal 51"):
        fs.Deals([*decks, [0] * 10])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_cannot_carry_on_its_parents_iterator(large):
    def carry_on():
        with pytest.raises(RuntimeError, match="before a fork"):
            list(batches)

    first = next(batches := fs.iter_verdicts(large, threads=2))
    child = multiprocessing.get_context("fork").Process(target=carry_on, daemon=True)
    child.start()
    child.join(60)
    assert (child.exitcode, len(first) + sum(map(len, batches))) == (0, 200_000)


@pytest.mark.parametrize(
    ("cards", "suits", "words"),
    [
        (bytes(10), b"\1", "deal 1: expected each card once"),
        (bytes(range(10)) + bytes(range(35, 45)), b"\1\1", "deal 2: expected a card code"),
        (bytes(range(10)), b"\1\0", "deal 2: expected a suit count"),
        (bytes(range(50)), b"\5", "deal 1: expected a suit count"),
        (bytes(range(10)), b"\2", "expected 20 cards"),
        (bytes(range(11)), b"\1", "expected 10 cards"),
    ],
)
def test_packed_deals_are_checked(cards, suits, words):
    with pytest.raises(fs.InputError, match=words):
        fs.Deals(cards, suits)


@pytest.mark.filterwarnings("ignore::fastsolitario.InputWarning")
@pytest.mark.parametrize(
    ("text", "keyword", "flag"),
    [("1 8 O", "Rules(ranks=)", "--ranks"), ("0,1,2", "column=", "--column")],
)
def test_a_message_names_what_its_reader_can_use(text, keyword, flag):
    with pytest.raises(fs.InputError) as raised:
        fs.judge_text(text)
    assert (keyword in str(raised.value), "--" in str(raised.value)) == (True, False)
    assert flag.encode() in run(stdin=text.encode()).stderr
    assert flag.encode() in run("validate", stdin=text.encode()).stdout
