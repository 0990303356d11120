"""Archives as other tools write them, and those that could hide a deal."""

import gzip
import io
import lzma
import struct
import tarfile
import time
import zipfile
import zlib

import pytest
from packing import PACKERS, packed
from support import CASES, SAMPLE, SAMPLE_OUT, WIN, events_of, in_memory, run

import fastsolitario as fs
from fastsolitario.backend.resources import Resources
from fastsolitario.files import libraries, tars
from fastsolitario.pipeline.jobs import Options
from fastsolitario.pipeline.reader import Reader
from fastsolitario.pipeline.tasks import Judge

ARCHIVES = CASES / "archives"
ONE = WIN + b"0\n"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("deflate64.zip", "packed with Deflate64, which cannot be read: unzip it"),
        ("tests.7z", "this is a 7z archive: unpack it"),
        ("nested-beside-input.zip", ".zip: this file may hold deals, but would be left out"),
        ("two-zips.zip", "found several joined together"),
        ("damaged-pax.tar", "the tar archive is damaged"),
    ],
)
def test_a_refusal_names_its_cause(name, words):
    result = run(ARCHIVES / name)
    assert (result.returncode, words in result.stderr.decode()) == (1, True)


@pytest.mark.parametrize(
    ("name", "inners", "deals"),
    [
        ("spanning-marker.zip", {"t/a.in", "t/sub/b.in"}, 80),
        ("pixz.tpxz", {"t/a.in", "t/sub/b.in"}, 80),
        ("incremental.tar", {"t/a.in", "t/sub/b.in"}, 6),
        ("volume-label.tar", {"one/deals.txt"}, 50),
    ],
)
def test_what_other_tools_write(name, inners, deals):
    events = events_of([in_memory((ARCHIVES / name).read_bytes())])
    assert {name.removeprefix("t/") for name, _ in events} == inners
    assert [won in (0, 1) for _, won in events] == [True] * deals


def test_the_marker_of_a_zip_that_needed_no_second_disk():
    data = b"PK00" + (ARCHIVES / "spanning-marker.zip").read_bytes()[4:]
    assert len(fs.judge_file(in_memory(data).source)) == 80


@pytest.mark.parametrize("more", [ONE, packed("tar", {"c.in": ONE})], ids=["deals", "a tar"])
def test_the_index_of_pixz_hides_nothing_after_it(more):
    data = (ARCHIVES / "pixz.tpxz").read_bytes() + lzma.compress(more)
    assert events_of([in_memory(data)])[-1] == ("t", "t: other bytes follow a whole tar archive")


def test_a_member_that_ends_just_after_a_full_buffer():
    verdicts = fs.judge_file(ARCHIVES / "ends-after-a-mebibyte.zip")
    assert (len(verdicts), verdicts.wins) == (23_302, 23_302)


def test_a_library_that_asks_for_input_while_text_is_pending(monkeypatch):
    """isal does so up to 1.8."""

    class Hasty(libraries._Zlib):
        def decompress(self, data, max_length):
            text = super().decompress(data, max_length)
            self.needs_input = True
            return text

    library = libraries.Library(lambda _: Hasty(libraries.BARE_WINDOW), zlib.error)
    monkeypatch.setattr("fastsolitario.files.compression.library_for", lambda _: library)
    assert fs.judge_file(ARCHIVES / "ends-after-a-mebibyte.zip").wins == 23_302


def test_a_zip_s_list_of_members_may_be_long():
    others = {f"{number:0900}.txt": b"" for number in range(10_000)}
    data = packed("zip", {**others, "a.in": ONE})
    assert events_of([in_memory(data)], globs=["*.in"]) == [("t/a.in", 1)]


@pytest.mark.parametrize("column", [[], ["--column", "deal"]])
def test_parquet_is_named(column):
    assert b"this is a Parquet file" in run(*column, stdin=b'PAR1\x15\x04\x15,"\x01').stderr


def test_the_oldest_tar():
    assert sorted(run(ARCHIVES / "v7.tar").stdout.split()) == [b"GANA", b"PIERDE"]
    assert b"found a tar archive" in run(stdin=(ARCHIVES / "v7.tar").read_bytes()).stderr


def test_utf8_names_without_the_flag(tmp_path):
    assert run("--answers", ARCHIVES / "unflagged-utf8.zip", "-o", tmp_path).returncode == 0
    assert (tmp_path / "u/año/difícil.ans").exists()
    old = packed("zip", {"aXo.in": ONE}).replace(b"aXo", "año".encode("cp437"))
    assert events_of([in_memory(old)]) == [("t/año.in", 1)]


def test_only_padding_may_follow_a_zip():
    data = packed("zip", {"a.in": ONE})
    assert events_of([in_memory(data + bytes(9000))]) == [("t/a.in", 1)]
    assert events_of([in_memory(data + ONE)]) == [("t", "t: other bytes follow a whole zip file")]


@pytest.mark.parametrize("kind", PACKERS)
def test_padding_after_a_stream(kind, tmp_path):
    """bsdtar fills its last block when it writes to a pipe."""
    padded = PACKERS[kind](packed("tar", {"a.in": SAMPLE})).ljust(10240, b"\0")
    (tmp_path / "t").write_bytes(padded)
    result = run(tmp_path / "t")
    assert (result.returncode, result.stdout) == (0, SAMPLE_OUT)


def test_damage_to_the_frame_of_a_pax_record():
    data = packed("tar", {"a.in": ONE, "b" * 120 + ".in": ONE})
    start = data.index(b"133 path=")
    assert len(events_of([in_memory(data)])) == 2
    for at in [*range(start, start + 4), start + 8, start + 132]:
        for bit in range(8):
            damaged = data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]
            assert "damaged" in events_of([in_memory(damaged)])[-1][1]


@pytest.mark.parametrize("keyword", ["SCHILY.xattr.user.a b", "origin", "build-id", "año", "math"])
def test_other_tools_attributes_are_passed_over(keyword):
    entry = tarfile.TarInfo("a.in")
    entry.size, entry.pax_headers = len(ONE), {keyword: "1\n2", "atime": "1.5"}
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        archive.addfile(entry, io.BytesIO(ONE))
    assert events_of([in_memory(data.getvalue())]) == [("t/a.in", 1)]


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("kind", ["zip", "tar", "tar:gz"])
def test_an_input_whose_name_comes_twice(kind):
    names = ["a.ans", "a.ans", "d/A.in", "d/a.in"]
    data = packed(kind, [(name, ONE if ".in" in name else b"GANA") for name in names])
    assert events_of([in_memory(data)]) == [("t/d/A.in", 1), ("t/d/a.in", 1)]
    data = packed(kind, [(name, ONE) for name in ["b.in", "a.in", "a.in"]])
    ((name, fault),) = events_of([in_memory(data)], goes_on=True)
    assert (name, "expected each name once, found a.in twice" in fault) == ("t", True)


@pytest.mark.parametrize("again", ["d/a.csv", "./d/a.csv", "/d/a.csv", "d//a.csv", "d/./a.csv"])
def test_a_name_comes_twice_however_it_is_spelled(again):
    table = b"deal\n" + WIN[2:]
    data = packed("tar", [("d/a.csv", table), ("b.csv", table), (again, table)])
    (fault,) = fs.validate(in_memory(data).source, column="deal")
    assert "twice" in fault.reason


def test_an_updated_tar_is_refused_and_gets_no_answers(tmp_path):
    result = run("updated.tar", cwd=CASES / "bulk")
    assert (result.returncode, b"found a.in twice" in result.stderr) == (1, True)
    result = run("--answers", "updated.tar", "-o", tmp_path, cwd=CASES / "bulk")
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])


def test_no_answer_comes_from_an_archive_whose_checksum_fails(tmp_path):
    data = gzip.compress(packed("tar", {"a.in": ONE, "pad": bytes(5 << 20)}), 0)
    (tmp_path / "t").write_bytes(data.replace(b"4 E 1 E", b"1 E 4 E"))
    (tmp_path / "a.ans").write_bytes(b"right")
    result = run("--answers", "t", "-o", ".", cwd=tmp_path)
    assert (result.returncode, (tmp_path / "a.ans").read_bytes()) == (1, b"right")
    assert result.stderr.endswith(b"corrupt\nfastsolitario: 0 files answered, 1 failed\n")


def test_threads_read_a_zip_whose_members_have_extra_fields(tmp_path):
    """`zip -r` writes them. To pass one, some Pythons seek from a position that threads share."""
    deals = fs.generate(300)
    with zipfile.ZipFile(tmp_path / "t", "w") as archive:
        for number in range(1000):
            entry = zipfile.ZipInfo(f"{number:04}.in")
            entry.extra = b"UT\5\0\1\0\0\0\0"
            archive.writestr(entry, deals.to_text(), zipfile.ZIP_DEFLATED, 1)
    expected = bytes(fs.judge_array(deals)) * 1000
    for _ in range(8):
        assert bytes(fs.judge_file(tmp_path / "t", threads=8)) == expected


def test_no_member_is_opened_through_zipfile(monkeypatch):
    data = packed("zip-lzma", {"a.in": ONE, "a.ans": b"GANA"})
    monkeypatch.delattr(zipfile.ZipFile, "open")
    assert events_of([in_memory(data)]) == [("t/a.in", 1)]


def test_members_that_overlap_are_refused():
    data = bytearray(packed("zip", {"a.in": ONE, "b.in": ONE}))
    packed_size_at = data.index(b"PK\1\2") + 20
    struct.pack_into("<I", data, packed_size_at, data[packed_size_at] + 1)
    assert "runs into the next" in events_of([in_memory(bytes(data))])[0][1]


def test_two_entries_may_not_share_a_member():
    data = bytearray(packed("zip", {"a.in": ONE, "b.in": ONE}))
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 42, 0)
    faults = [fault for _, fault in events_of([in_memory(bytes(data))])]
    assert ["not where the list says" in fault for fault in faults] == [True, True]


def test_a_thread_can_be_stopped_while_it_passes_over_a_large_member(monkeypatch):
    """Ctrl-C closes the iterator, which waits for the thread's next event."""

    def pass_some(file, up_to, real=tars._Guarded.pass_some):
        reached.append(file.tell())
        time.sleep(0.01)
        return real(file, up_to)

    reached = []
    monkeypatch.setattr(tars._Guarded, "pass_some", pass_some)
    data = packed("tar:gz", {"a.in": ONE, "skipped": bytes(1 << 26), "b.in": ONE})
    inputs = [in_memory(data), in_memory(ONE + b" " * (1 << 21))]
    events = Reader(Resources(threads=2)).events(inputs, Judge(), Options())
    next(events)
    events.close()
    assert 0 < max(reached) < 1 << 25
