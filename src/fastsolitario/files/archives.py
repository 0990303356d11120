"""What zips and tars share: the limits on their members, and the wording of problems."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import InputError, MissingExtra, quote

MOST_MEMBERS = 1_000_000
LONGEST_NAME = 1024  # characters
LINK = "expected a file, found a link or a device, which is not followed"


def check_count(members: int, archive: str) -> None:
    """Raises `InputError` if the archive has too many members."""
    if members > MOST_MEMBERS:
        raise InputError(f"expected at most {MOST_MEMBERS:,} members, found more", archive)


def check_name(member: str, archive: str) -> None:
    """Raises `InputError` if a member's name is too long."""
    if len(member) > LONGEST_NAME:
        found = quote(member.encode(errors="replace"))
        reason = f"expected member names of at most {LONGEST_NAME:,} characters, found {found}"
        raise InputError(reason, archive)


@contextmanager
def blamed_on(kind: str, name: str) -> Iterator[None]:
    """Turns whatever zipfile or tarfile raises into an `InputError` about the archive."""
    try:
        yield
    except (InputError, MissingExtra, MemoryError, OSError):
        raise
    except NotImplementedError as error:
        raise InputError(f"the {kind} cannot be read ({error})", name) from None
    except Exception as error:  # both libraries let through whatever their parts raise
        cause = str(error) or "it ends early"
        raise InputError(f"the {kind} is damaged ({cause})", name) from None
