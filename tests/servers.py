"""Servers on loopback: a web server that can be told to misbehave, and moto in place of S3."""

import os
import re
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from unittest import mock

import fsspec
from support import serve


class Site:
    """A web server's files, by their exact path and query. It refuses HEAD, and knows ranges.

    headers: those to add to each reply.
    failures: a status to give for each of the next requests, or None to hang up.
    redirects: where some paths lead.
    missing: how many bytes of each file are promised but not sent.
    requests: the method, the path and the headers of each so far.
    sent: the bytes of files in all its replies.
    """

    def __init__(self):
        self.address = None
        self.files, self.headers, self.redirects = {}, {}, {}
        self.failures, self.requests = [], []
        self.missing = self.sent = 0

    def answer(self, request):
        """Returns the status, the headers and the body for a request."""
        self.requests.append((request.command, request.path, request.headers))
        if self.failures:
            return self.failures.pop(0), {}, b""
        if request.path in self.redirects:
            return 302, {"Location": self.redirects[request.path]}, b""
        if request.command == "HEAD" or request.path not in self.files:
            return 403, {}, b""
        data = self.files[request.path]
        wanted = re.fullmatch(r"bytes=(\d+)-(\d+)", request.headers.get("Range", ""))
        if not wanted:
            return 200, self.headers, data
        start, last = map(int, wanted.groups())
        headers = {**self.headers, "Content-Range": f"bytes {start}-{last}/{len(data)}"}
        return 206, headers, data[start : last + 1]


@contextmanager
def web_site():
    site = Site()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = site.answer(self)
            if status is None:
                return
            site.sent += len(body)
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(body[: len(body) - site.missing])

        def do_HEAD(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    with serve(None, Handler) as site.address:
        yield site


@contextmanager
def object_store():
    """Gives a boto3 client of moto, which s3:// URLs lead to, in child processes as well.

    No client can reach anything else: it has dummy keys, and no settings or instance metadata.
    """
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(("AWS_", "FSSPEC_")) and not name.upper().endswith("_PROXY")
    }
    environment.update(
        AWS_EC2_METADATA_DISABLED="true",
        AWS_ACCESS_KEY_ID="dummy",
        AWS_SECRET_ACCESS_KEY="dummy",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    )
    with mock.patch.dict(os.environ, environment, clear=True):
        import boto3
        from moto.server import ThreadedMotoServer
        from s3fs import S3FileSystem

        server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
        server.start()
        endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
        os.environ.update(AWS_ENDPOINT_URL=endpoint, FSSPEC_S3_ENDPOINT_URL=endpoint)
        try:
            with mock.patch.dict(fsspec.config.conf, s3={"endpoint_url": endpoint}):
                yield boto3.Session().client("s3", endpoint_url=endpoint)
        finally:
            S3FileSystem.clear_instance_cache()
            server.stop()


@contextmanager
def small_cluster():
    """Gives a client of a scheduler and a worker in this process."""
    from distributed import Client

    on_loopback = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with Client(processes=False, n_workers=1, set_as_default=False, **on_loopback) as client:
        yield client
