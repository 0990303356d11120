"""Has fsspec fetch a web server's bytes just as they are, from just the URL that was given."""

import re
from urllib.parse import quote, urlsplit

import aiohttp
from aiohttp_retry import ExponentialRetry, RetryClient
from fsspec.config import conf
from fsspec.implementations.http import HTTPFileSystem
from yarl import URL

SILENCE = 300  # seconds for which a server may send nothing
# A request is made five times in three seconds, if it fails in a way that may pass.
RETRIES = ExponentialRetry(
    attempts=5,
    start_timeout=0.1,
    statuses={408, 429, 500, 502, 503, 504},
    exceptions={aiohttp.ClientOSError, aiohttp.ServerDisconnectedError},
    retry_all_server_errors=False,
)

# What cannot be sent as it is: a character that no URL has, or a "%" that starts no escape.
_UNSENDABLE = re.compile(r"""[^!-~]|["<>\\^`{|}]|%(?![0-9A-Fa-f]{2})""")


class WebFiles(HTTPFileSystem):  # type: ignore[misc, no-any-unimported]  # fsspec has no types
    """Learns of a file by asking for its first byte, which also shows whether ranges work.

    fsspec would ask for the whole file whenever HEAD is refused, as it is for a signed URL.
    """

    async def _info(self, url: str, **_: object) -> dict[str, object]:
        """fsspec's hook for `info`. A file whose size is None can only be read in order."""
        options = {**self.kwargs}
        options["headers"] = {**options.get("headers", {}), "Range": "bytes=0-0"}
        session = await self.set_session()
        async with session.get(self.encode_url(url), **options) as reply:
            reply.raise_for_status()
            size = reply.headers.get("Content-Range", "").rpartition("/")[2]
            stamps = {name: reply.headers.get(name) for name in ("ETag", "Last-Modified")}
        return {
            "name": url,
            "type": "file",
            "size": int(size) if size.isdigit() else None,
            **stamps,
        }


def settings() -> dict[str, object]:
    """Returns the options for an HTTP file system, which add to fsspec's own configuration."""
    configured = {**conf.get("http", {}), **conf.get("https", {})}
    client = configured.get("client_kwargs", {})
    return {
        "get_client": configured.get("get_client", _retrying_client),
        "encoded": True,  # a signature holds only for the very same escapes
        "cache_type": "readahead",  # the usual one fetches a block again after a step back
        "client_kwargs": {
            "timeout": aiohttp.ClientTimeout(total=None, sock_connect=SILENCE, sock_read=SILENCE),
            "trust_env": True,  # for http_proxy and its like
            "requote_redirect_url": False,
            **client,
            # aiohttp would not notice a cut. What comes compressed is known by its content.
            "auto_decompress": False,
            "headers": {**client.get("headers", {}), "Accept-Encoding": "identity"},
        },
    }


def sendable(url: str) -> str:
    """Returns the URL with escapes for what needs them, such as spaces. Its own escapes stay."""
    parts = urlsplit(url)
    site = f"{parts.scheme}://{parts.netloc}"
    rest = _UNSENDABLE.sub(
        lambda found: quote(found[0], errors="surrogateescape"), url.removeprefix(site)
    )
    return f"{parts.scheme}://{URL(site).raw_authority}{rest}"


async def _retrying_client(**options: object) -> RetryClient:
    session = aiohttp.ClientSession(**options)  # type: ignore[arg-type]  # fsspec passes them on
    return RetryClient(session, retry_options=RETRIES)
