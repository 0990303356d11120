"""Tells a zip or a tar by its content. Members are read where they lie, never unpacked to disk."""

from ..errors import InputError
from .decoding import unpack
from .files import Source
from .members import Members
from .signatures import TAR_START, format_of, is_tar


def open_archive(source: Source, start: bytes) -> Members | None:
    """The inputs in a source that begins with `start`; None if it is no archive."""
    if format_of(start) == "zip":
        from .zips import read_zip

        return read_zip(source)
    if is_tar(start) or is_tar(_unpacked_start(source)):
        from .tars import read_tar

        return read_tar(source)
    return None


def _unpacked_start(source: Source) -> bytes:
    start = b""
    try:
        for chunk in unpack(source, 4096)[1]:
            if len(start := start + chunk) >= TAR_START:
                break
    except InputError:  # it shows again, after any deals that come before it
        pass
    return start
