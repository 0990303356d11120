"""No output, message or file name shows the user, the password or the query of a URL."""

import csv
import io
import json
import os
import re
import traceback
from base64 import b64encode
from http.server import BaseHTTPRequestHandler

import pytest
from packing import packed
from servers import small_cluster
from support import BAD, SAMPLE, SAMPLE_OUT, WIN, run, serve

import fastsolitario as fs
from fastsolitario.cli import main
from fastsolitario.files.redacting import redact_text, redact_url

SECRETS = re.compile("anabel|hunter2|token|sesame|chapter")
FILES = {
    "/a.in": SAMPLE,
    "/a.out": SAMPLE_OUT,
    "/wrong.out": b"GANA GANA GANA",
    "/bad.in": BAD.read_bytes(),
    "/titled.in": b"Title\n" + SAMPLE,
    "/a.zip": packed("zip", {"a.in": WIN + b"0\n"}),
}


class Handler(BaseHTTPRequestHandler):
    """Serves `FILES`, to those who send the password and the token."""

    def do_GET(self):
        path, _, query = self.path.partition("?")
        login = "Basic " + b64encode(b"anabel:hunter2").decode()
        if self.headers["Authorization"] != login or "token=sesame" not in query:
            self.send_error(403)
        elif path == "/circle":
            self.send_response(302)
            self.send_header("Location", self.path)
            self.end_headers()
        elif path == "/echo":
            self.send_error(500, f"cannot serve {self.path}")
        elif path == "/garbage":
            self.wfile.write(b"no HTTP\r\n\r\n")
        elif path not in FILES:
            self.send_error(404)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(FILES[path])))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(FILES[path])

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with serve(None, Handler) as address:
        yield address


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def secret(site, name, more=""):
    return f"{site.replace('//', '//anabel:hunter2@')}/{name}?token=sesame{more}#chapter"


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://u:p@h:8/a.in?t=1#f", "https://h:8/a.in"),
        ("https://u@x:p@y@h/a.in", "https://h/a.in"),
        ("https://u:p/?#q@h/a.in?t=a@b", "https://h/a.in"),
        ("https://u:p@[::1]:8/a.in?t=x::y", "https://[::1]:8/a.in"),
        ("https://h?t=a@b", "https://h"),
        ("https://h:8/data@2/a.in", "https://h:8/data@2/a.in"),
        ("s3://key:secret@bucket/a.in?versionId=1", "s3://bucket/a.in"),
        ("zip://a#@.in::simplecache::ftp://u:p@h/a", "zip://a#@.in::simplecache::ftp://h/a"),
        ("file:///data/a#1.in", "file:///data/a#1.in"),
    ],
)
def test_what_is_left_of_a_url(url, shown):
    assert redact_url(url) == shown


def test_what_is_left_of_a_library_s_message():
    text = "user 'ana' was refused (o k) at 'https://other/a?signed=1', for h/a.in"
    left = "user '***' was refused (*** ***) at 'https://other/a', for h/a.in"
    assert redact_text(text, "ftp://ana:o%20k@h/a.in") == left


@pytest.mark.parametrize(
    ("words", "code", "shown"),
    [
        ("{a} {a} --details", 0, "a.in"),
        ("simplecache::{a} {a} --details", 0, "a.in"),
        ("zip://a.in::simplecache::{zip} {a} --details", 0, "a.zip"),
        ("{titled}", 0, "titled.in"),
        ("{bad}", 1, "bad.in"),
        ("{bad} --rejects - -o out", 1, "bad.in"),
        ("{absent}", 2, "absent"),
        ("simplecache::{absent}", 2, "absent"),
        ("{circle}", 2, "circle"),
        ("{echo}", 2, "echo"),
        ("{garbage}", 2, "garbage"),
        ("{a} --answers", 2, "a.in"),
        ("{a} --answers -o {absent}", 2, "absent"),
        ("validate {a} {bad} {absent}", 2, "bad.in"),
        ("stats {bad}", 1, "bad.in"),
        ("explain {a}", 0, "a.in"),
        ("explain {a} --deal 9", 2, "a.in"),
        ("explain {a} {bad}", 2, "bad.in"),
        ("check {a} {wrong} {garbage}", 2, "a.in --deal"),
        ("check {a} {wrong} {garbage} --csv", 2, "wrong.out"),
    ],
)
def test_no_command_shows_a_secret(words, code, shown, site):
    names = "a.in bad.in titled.in wrong.out absent circle echo garbage"
    urls = {name.partition(".")[0]: secret(site, name) for name in names.split()}
    result = run(*words.format(**urls, zip=secret(site, "a.zip")).split())
    text = (result.stdout + result.stderr).decode()
    assert (result.returncode, SECRETS.findall(text)) == (code, [])
    assert f"{site}/{shown}" in text


def test_names_that_become_equal_are_numbered(site, tmp_path):
    urls = [secret(site, "a.in", f"&part={part}") for part in (7, 8, 7, 9)]
    rows = csv.DictReader(io.StringIO(run(*urls, "--details").stdout.decode()))
    names = [row["file"].removeprefix(site) for row in rows if row["deal"] == "1"]
    assert names == ["/a.in", "/a.in (2)", "/a.in", "/a.in (3)"]

    assert run(*urls[1:], "--answers", "-o", "out").returncode == 0
    answers = {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    assert answers == dict.fromkeys(["a.ans", "a (2).ans", "a (3).ans"], SAMPLE_OUT)

    outputs = [secret(site, "a.out", f"&student={student}") for student in (1, 2)]
    marks = json.loads(run("check", urls[0], *outputs, "--json").stdout)
    assert [one["file"] for one in marks["outputs"]] == [f"{site}/a.out", f"{site}/a.out (2)"]


def test_the_library_s_errors_have_the_same_names(site):
    problems = fs.validate([secret(site, "bad.in"), secret(site, "bad.in", "&again")])
    assert [problem.name for problem in problems] == [f"{site}/bad.in", f"{site}/bad.in (2)"]
    file = io.BytesIO(FILES["/bad.in"])
    file.name = secret(site, "bad.in")
    assert [problem.name for problem in fs.validate(file)] == [f"{site}/bad.in"]


@pytest.mark.parametrize("name", ["absent", "circle", "garbage"])
@pytest.mark.parametrize("password", ["hunter2", "hunter2/sesame"])
def test_no_traceback_shows_a_secret(name, password, site):
    url = secret(site, name).replace("hunter2", password)
    with pytest.raises(OSError, match=name) as caught:
        fs.judge_file(url)
    assert SECRETS.findall("".join(traceback.format_exception(caught.value))) == []


@pytest.fixture
def client():
    with small_cluster() as client:
        yield client


def test_a_cluster_shows_no_secret(site, client):
    assert len(fs.judge_file(secret(site, "a.in"), client=client)) == 3
    for name in ("garbage", "bad.in"):
        with pytest.raises((OSError, fs.InputError), match=site) as caught:
            fs.judge_file(secret(site, name), client=client)
        assert SECRETS.findall("".join(traceback.format_exception(caught.value))) == []


@pytest.mark.parametrize("protocol", ["tcp://", ""])
def test_the_address_of_a_scheduler(protocol, monkeypatch, capsys):
    def refuse(address, **_):
        raise OSError(f"Timed out trying to connect to {address} after 5 s")

    monkeypatch.setattr("distributed.Client", refuse)
    monkeypatch.setattr("logging.disable", lambda: None)  # it would outlast the test
    address = f"{protocol}anabel:hunter2@127.0.0.1:8786?token=sesame"
    assert main([os.fspath(BAD), "--scheduler", address]) == 2
    message = capsys.readouterr().err
    assert (SECRETS.findall(message), "at tcp://127.0.0.1:8786: " in message) == ([], True)
