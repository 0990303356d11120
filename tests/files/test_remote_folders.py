"""The URL of a folder stands for its files as a local folder does."""

import gzip
import itertools

import fsspec
import pytest
from fsspec.implementations.memory import MemoryFileSystem
from packing import make, packed
from servers import object_store, small_cluster
from support import BAD, SAMPLE, SAMPLE_OUT, WIN, events_of, posix, run

import fastsolitario as fs
from fastsolitario.files.inputs import Input

ONE = WIN + b"0\n"
TABLE = b"deal\n" + WIN[2:]
NUMBERS = itertools.count()
HIDDEN = [".a.in", ".git/a.in", "_temporary/0/a.in", "d/_temporary/a.in", "__MACOSX/a.in"]
FOLDERS = {
    "nested": ({"b.in": SAMPLE, "a/c/d.in.gz": gzip.compress(ONE), "a.in": ONE}, {}),
    "hidden": ({"a.in": ONE, "_SUCCESS": b"", **dict.fromkeys(HIDDEN, SAMPLE)}, {}),
    "left out": ({"a.in": ONE, "a.ans": b"GANA\n", "b.txt": ONE, "c.zip": b""}, {}),
    "twins": ({"a.in": ONE, "a.in.gz": gzip.compress(ONE), "b.in": ONE}, {}),
    "glob": ({"a.in": ONE, "d/b.txt": SAMPLE, "c.txt": ONE}, {"globs": ["d/*.txt"]}),
    "tables": ({"day=1/a.csv": TABLE, "day=2/b.tsv": TABLE, "notes": b"x"}, {"column": "deal"}),
    "lone": ({"deals": SAMPLE}, {}),
    "damaged": ({"a.in": b"", "b.in": BAD.read_bytes(), "c.in": ONE}, {}),
    "odd names": ({"a b#1.in": ONE, "año%20[1].in": SAMPLE}, {}),
}


@pytest.fixture(scope="module", autouse=True)
def s3():
    with object_store() as client:
        yield client


@pytest.fixture(scope="module")
def client(s3):
    with small_cluster() as client:
        yield client


@pytest.fixture
def store(s3):
    """Puts files under the prefix "deals" of a new bucket, and returns its URL."""

    def put(files):
        bucket = f"bucket{next(NUMBERS)}"
        s3.create_bucket(Bucket=bucket)
        for name, content in files.items():
            s3.put_object(Bucket=bucket, Key=f"deals/{name}", Body=content)
        s3.put_object(Bucket=bucket, Key="deals2.in", Body=SAMPLE)
        return f"s3://{bucket}/deals"

    return put


@pytest.fixture
def memory():
    system = fsspec.filesystem("memory")
    yield system
    system.rm("/top", recursive=True)


def events(path, **options):
    return events_of([Input.of(path, "t")], threads=2, **options)


@pytest.mark.parametrize("case", FOLDERS)
def test_the_rules_are_those_of_a_local_folder(case, store, memory, client, tmp_path):
    files, options = FOLDERS[case]
    make(tmp_path, "folder", files)
    expected = events(tmp_path, **options)
    url = store(files)
    memory.pipe({f"/top/{name}": content for name, content in files.items()})
    for spelling in (url, f"{url}/", f"simplecache::{url}/", "memory://top"):
        assert events(spelling, **options) == expected
    assert events(url, client=client, **options) == expected


def test_the_command(store, client, tmp_path):
    url = store({"": b"", "empty/": b"", "a.in": SAMPLE, "d/b.in": SAMPLE})
    for more in ([], ["--scheduler", client.scheduler.address]):
        result = run(f"{url}/", *more)
        assert (result.returncode, result.stdout) == (0, SAMPLE_OUT * 2)
    assert run(url, "--answers", "-o", tmp_path).returncode == 0
    assert (tmp_path / "d/b.ans").read_bytes() == SAMPLE_OUT


def test_a_whole_bucket_is_listed_anew_each_time(store, s3):
    bucket = store({"a.in": ONE}).removesuffix("/deals")
    assert len(fs.judge_file(bucket)) == 4
    s3.put_object(Bucket=bucket.removeprefix("s3://"), Key="new//a.in", Body=ONE)
    assert len(fs.judge_file(bucket)) == 5


@pytest.mark.parametrize("files", [{}, {"": b""}, {"a.txt": b"", "b.txt": b""}])
def test_a_prefix_without_inputs(files, store):
    with pytest.raises(OSError, match=r"expected \*\.in files"):
        fs.judge_file(store(files) + "/")


@pytest.mark.parametrize("slash", ["", "/"])
def test_a_prefix_is_no_empty_file(slash, store):
    url = store({"": b"", "a.in": ONE}) + slash
    ((_, fault),) = events(url, folders=False)
    assert "Is a directory" in fault


def test_a_large_file_under_a_prefix(store, client, large):
    url = store({"a.in": large.read_bytes()})
    assert fs.judge_file(url) == fs.judge_file(url, client=client) == fs.judge_file(large)


def test_an_object_that_is_replaced_while_it_is_read(store, s3, large):
    url = store({"a.in": large.read_bytes()})
    batches = fs.iter_verdicts(url, threads=1)
    next(batches)
    s3.put_object(Bucket=url.split("/")[2], Key="deals/a.in", Body=large.read_bytes().lower())
    with pytest.raises(OSError, match="the file changed while it was being read"):
        list(batches)


def test_an_encoded_object_that_is_cut(store, s3):
    url = store({})
    cut = {"Body": gzip.compress(SAMPLE)[:-4], "ContentEncoding": "gzip"}
    s3.put_object(Bucket=url.split("/")[2], Key="deals/a.in", **cut)
    with pytest.raises(fs.InputError, match="the gzip stream is truncated"):
        fs.judge_file(url)


def test_a_signed_url_of_an_object(store, s3):
    place = {"Bucket": store({"day=1/a b.in": SAMPLE}).split("/")[2], "Key": "deals/day=1/a b.in"}
    assert len(fs.judge_file(s3.generate_presigned_url("get_object", place))) == 3


def test_a_name_that_no_url_can_hold(store):
    with pytest.raises(OSError, match=r"no URL can name its file a::b\.in"):
        fs.judge_file(store({"a.in": ONE, "a::b.in": ONE}))


def test_a_folder_within_that_cannot_be_listed(memory, monkeypatch):
    def ls(system, path, real=MemoryFileSystem.ls, **options):
        if path.endswith("shut"):
            raise PermissionError("access is denied")
        return real(system, path, **options)

    memory.pipe({"/top/a.in": ONE, "/top/d/shut/b.in": ONE})
    with monkeypatch.context() as patch:
        patch.setattr(MemoryFileSystem, "ls", ls)
        with pytest.raises(OSError, match="access is denied"):
            fs.judge_file("memory://top")


def test_a_folder_in_a_zip(tmp_path):
    (tmp_path / "t.zip").write_bytes(packed("zip", {"a.in": ONE, "d/b.in": SAMPLE}))
    assert len(fs.judge_file(f"zip://::{tmp_path}/t.zip")) == 4
    assert len(fs.judge_file(f"zip://d/::{tmp_path}/t.zip")) == 3


@posix
def test_a_link_to_a_folder_is_not_passed_over(tmp_path):
    make(tmp_path, "folder", {"a.in": ONE})
    (tmp_path / "again").symlink_to(tmp_path)
    with pytest.raises(OSError, match="again is a link to a folder"):
        fs.judge_file(f"simplecache::file://{tmp_path}")


def test_the_secrets_of_a_folder_s_url_are_used_but_not_shown(memory):
    class Guarded(MemoryFileSystem):
        @classmethod
        def _strip_protocol(cls, path):
            return fsspec.utils.infer_storage_options(path)["path"]

        @staticmethod
        def _get_kwargs_from_urls(url):
            parts = fsspec.utils.infer_storage_options(url)
            assert (parts["password"], parts["url_query"]) == ("hunter2", "token=sesame")
            return {}

    fsspec.register_implementation("guarded", Guarded, clobber=True)
    memory.pipe({"/top/a.in": ONE, "/top/b.txt": ONE})
    (name, fault), verdict = events_of([Input.of("guarded://ana:hunter2@host/top?token=sesame")])
    assert (name, verdict) == ("guarded://host/top/b.txt", ("guarded://host/top/a.in", 1))
    assert fault.startswith("guarded://host/top/b.txt: this file holds deals")
