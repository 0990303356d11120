"""Inputs from a web server."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler

import fsspec.implementations.http
import pytest
from packing import framed
from servers import small_cluster, web_site
from support import SAMPLE, SAMPLE_OUT, WIN, run, serve

import fastsolitario as fs
from fastsolitario.files import web
from fastsolitario.pipeline import cluster

RELEASED = threading.Event()
SIGNED = "/a%2Fb%7e%3D.in?key=x%2Fy%3a%2B&role=arn:aws:iam::1"


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(web.RETRIES, "get_timeout", lambda attempt, response: 0)


@pytest.fixture
def site():
    with web_site() as site:
        site.files["/a.in"] = SAMPLE
        yield site


@pytest.fixture(scope="module")
def client():
    with small_cluster() as client:
        yield client


class Handler(BaseHTTPRequestHandler):
    """Answers with the status in the path. With 200, it falls silent after one deal."""

    def do_HEAD(self):
        self.send_response(int(self.path[1:]))
        self.send_header("Content-Length", "999")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if self.path == "/200":
            self.wfile.write(WIN)
            RELEASED.wait(60)


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (401, "401 Unauthorized"),
        (403, "403 Forbidden"),
        (503, "503 Service"),
        (404, "No such file"),
    ],
)
def test_a_refusal_is_named(status, words):
    with serve(None, Handler) as address, pytest.raises(OSError, match=words):
        fs.judge_file(f"{address}/{status}")


def test_silence_is_limited_and_the_whole_time_is_not(monkeypatch):
    async def get_client(**settings):
        timeouts.append(settings["timeout"])
        return await usual(**settings)

    timeouts, usual = [], fsspec.implementations.http.get_client
    monkeypatch.setattr(web, "SILENCE", 0.5)
    monkeypatch.setitem(fsspec.config.conf, "http", {"get_client": get_client})
    with serve(None, Handler) as address:
        with pytest.raises(OSError, match="the server stopped answering"):
            fs.judge_file(f"{address}/200")
        RELEASED.set()
    assert [timeout.total for timeout in timeouts] == [None]


@pytest.mark.parametrize("cache", ["", "simplecache::"])
def test_an_encoded_reply_is_checked_as_a_compressed_file_is(cache, site):
    deals = fs.generate(2000, seed=1)
    table = b"deal\n" + b"".join(deals.to_text().encode().splitlines(True)[1:-1:2])
    whole = framed("gzip members", table, 50_000)
    site.headers["Content-Encoding"] = "gzip"
    site.files.update({"/whole": whole, "/cut": whole[:-4]})
    assert fs.judge_file(f"{cache}{site.address}/whole", column="deal") == fs.judge_array(deals)
    with pytest.raises(fs.InputError, match="the gzip stream is truncated"):
        fs.judge_file(f"{cache}{site.address}/cut", column="deal")
    assert {headers["Accept-Encoding"] for *_, headers in site.requests} == {"identity"}


@pytest.mark.parametrize("cache", ["", "simplecache::"])
def test_a_reply_that_breaks_off(cache, site):
    site.missing = 2  # a short text without its final 0 would only warn
    result = run(f"{cache}{site.address}/a.in")
    assert (result.returncode, b"not completed" in result.stderr) == (2, True)


@pytest.mark.parametrize("path", [SIGNED, "/moved"])
def test_a_signed_url_is_sent_as_it_is(path, site, client):
    site.files[SIGNED] = SAMPLE
    site.redirects["/moved"] = site.address + SIGNED
    assert len(fs.judge_file(site.address + path)) == 3
    assert len(fs.judge_file(site.address + path, client=client)) == 3


@pytest.mark.parametrize("cache", ["", "simplecache::"])
def test_only_what_cannot_be_sent_is_escaped(cache, site):
    site.files["/a%C3%B1o%20100%25%7e.in"] = SAMPLE
    assert len(fs.judge_file(f"{cache}{site.address}/año 100%%7e.in#top")) == 3


def test_a_proxy_is_used_unless_the_host_is_excepted(site, monkeypatch):
    with web_site() as proxy:
        url = f"{site.address}/a.in"
        proxy.files[url] = SAMPLE
        monkeypatch.setenv("http_proxy", proxy.address)
        assert (run(url).stdout, len(proxy.requests), len(site.requests)) == (SAMPLE_OUT, 1, 0)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert (run(url).stdout, len(proxy.requests), len(site.requests)) == (SAMPLE_OUT, 1, 1)


@pytest.mark.parametrize("failure", [429, 500, 502, 503, 504, None])
def test_a_failure_that_passes(failure, site):
    site.failures = [failure] * 4
    assert len(fs.judge_file(f"{site.address}/a.in")) == 3


@pytest.mark.parametrize(("status", "requests"), [(503, 5), (403, 1), (404, 1)])
def test_a_failure_that_lasts(status, requests, site):
    site.failures = [status] * 9
    with pytest.raises(OSError, match=r"a\.in"):
        fs.judge_file(f"{site.address}/a.in")
    assert len(site.requests) == requests


def test_a_file_is_asked_for_once(site):
    assert len(fs.judge_file(f"{site.address}/a.in")) == 3
    assert [method for method, *_ in site.requests] == ["GET"]


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_cluster_downloads_each_byte_about_once(is_packed, site, client, large, monkeypatch):
    monkeypatch.setattr(cluster, "RANGE_CHUNKS", 8)
    data = large.read_bytes()
    site.files["/large"] = data = framed("bgzf", data, 60_000) if is_packed else data
    assert fs.judge_file(f"{site.address}/large", client=client) == fs.judge_file(large)
    assert all("Range" in headers for *_, headers in site.requests)
    assert len(data) <= site.sent < 1.25 * len(data)


def test_a_cluster_reads_an_encoded_reply_whole(site, client, large):
    site.headers["Content-Encoding"] = "gzip"
    site.files["/large"] = gzip.compress(large.read_bytes(), 1)
    assert fs.judge_file(f"{site.address}/large", client=client) == fs.judge_file(large)


def test_a_page_that_lists_files_is_no_folder(tmp_path):
    (tmp_path / "a.in").write_bytes(SAMPLE)
    with serve(tmp_path) as address:
        result = run(f"{address}/")
    assert (result.returncode, result.stdout) == (1, b"")
