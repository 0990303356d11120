"""Keeps the secrets of a URL out of what is shown: its user, password, query and fragment."""

import re
from urllib.parse import unquote

# All that follows these protocols is a path, in which "@", "?" and "#" are plain characters.
PATH_ONLY = ("file", "local", "zip", "tar")

_JOINT = re.compile(r"::(?=[\w+.-]+(?:://|::))")  # as in simplecache::https://host/a.in
_LOGIN = re.compile(r"[^/?#]*@")
# A password may hold a "/", "?" or "#" that nobody escaped. It shows by not being a port.
_RAW_LOGIN = re.compile(r"[^/?#:\[]*:(?!\d+(?:[/?#]|$)).*?@(?=[\w.:\[\]-]+(?:[/?#]|$))")
_QUERY = re.compile(r"[?#]")
_URL_IN_TEXT = re.compile(r"""[\w+.-]+://\S*[^\s'"),.:>]""")
_WORD = re.compile(r"[^\W_]+")


def redact_url(url: str) -> str:
    """Returns a URL, or a chain of them, without its secrets.

    >>> redact_url("simplecache::https://ana:pw@example.org/a.in?token=1")
    'simplecache::https://example.org/a.in'
    """
    links = []
    for link in _JOINT.split(url):
        protocol, slashes, rest = link.partition("://")
        if not slashes or protocol in PATH_ONLY:
            links.append(link)
            continue
        if login := _LOGIN.match(rest) or _RAW_LOGIN.match(rest):
            rest = rest[login.end() :]
        place, *query = _QUERY.split(rest, maxsplit=1)
        links.append(f"{protocol}://{place}")
        if query:  # whatever follows may be part of it
            break
    return "::".join(links)


def redact_text(text: str, url: str = "") -> str:
    """Returns a library's message without the secrets of any URL in it.

    url: the one that the library was given. A message may quote mere pieces of it, so each word
    of its secrets that is still there becomes "***".
    """
    shown = redact_url(url)
    text = _URL_IN_TEXT.sub(lambda found: redact_url(found[0]), text.replace(url, shown))
    secrets = _words_in(url) - _words_in(shown)
    return _WORD.sub(lambda found: "***" if found[0] in secrets else found[0], text)


def _words_in(url: str) -> set[str]:
    return set(_WORD.findall(f"{url} {unquote(url)}"))
