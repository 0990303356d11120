"""Where results go: standard output, or a file whose name may ask for compression."""

import errno
import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

from ..errors import InputError, UsageError
from ..system.threads import thread_map
from ..text.notation import Bytes
from ..text.signatures import BGZF_BLOCK_TEXT, SUFFIXES
from .listing import Listing
from .saving import is_replaced, open_to_replace, open_to_save, status_of, write_all

STDOUT = 1
FRAME_TEXT = 8 * BGZF_BLOCK_TEXT  # bytes of text in a frame of compressed output


class Output:
    """Writes bytes as they are given.

    is_dropped: set it, and the output is left unfinished, so that no file is saved.
    """

    is_dropped = False

    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write = write

    def put(self, text: bytes) -> None:
        """Adds one text to the output."""
        if text:
            self._write(text)

    def put_all(self, texts: Iterable[bytes], threads: Callable[[], int]) -> None:
        """Adds each text in turn. If they are compressed, so many threads share that work."""
        for text in texts:
            self.put(text)


class _Compressed(Output):
    """Writes frames that each hold the same amount of text, apart from the last.

    So the bytes depend on the text alone, and not on the pieces in which it came.
    pack: makes one frame. Any thread may call it.
    """

    def __init__(self, write: Callable[[bytes], None], pack: Callable[[bytes], bytes]) -> None:
        super().__init__(write)
        self._pack = pack
        self._held: list[Bytes] = []  # the text of the next frame, so far
        self._room = FRAME_TEXT

    def put(self, text: bytes) -> None:
        self.put_all([text], lambda: 1)

    def put_all(self, texts: Iterable[bytes], threads: Callable[[], int]) -> None:
        def pack(parts: list[Bytes]) -> bytes:
            return self._pack(b"".join(parts))

        with closing(thread_map(pack, self._fill_frames(texts), threads)) as frames:
            for frame in frames:
                self._write(frame)

    def flush(self) -> None:
        """Writes whatever is held as a shorter frame."""
        if self._room < FRAME_TEXT:
            self._write(self._pack(b"".join(self._take_held())))

    def finish(self) -> None:
        """Writes the rest, and an empty frame: BGZF ends with one, and no file may have none."""
        self.flush()
        self._write(self._pack(b""))

    def _fill_frames(self, texts: Iterable[bytes]) -> Iterator[list[Bytes]]:
        """Yields the parts of each frame's text, as soon as it is full."""
        for text in texts:
            rest = memoryview(text)
            while len(rest) >= self._room:
                self._held.append(rest[: self._room])
                rest = rest[self._room :]
                yield self._take_held()
            if rest:
                self._held.append(rest)
                self._room -= len(rest)

    def _take_held(self) -> list[Bytes]:
        held = self._held
        self._held = []
        self._room = FRAME_TEXT
        return held


@contextmanager
def open_output(path: str | None, inputs: Listing | None = None) -> Iterator[Output]:
    """Opens the file at the path, or standard output. It refuses to be one of the `inputs`."""
    with open_outputs([path], inputs) as (output,):
        yield output


@contextmanager
def open_outputs(paths: Sequence[str | None], inputs: Listing | None) -> Iterator[list[Output]]:
    """Like `open_output` for each path. All are finished before any is saved, the last first.

    A pipe that closes raises `BrokenPipeError`, or another `OSError` if a file is lost with it.
    """
    try:
        with ExitStack() as to_save, ExitStack() as to_finish:
            outputs = []
            for path in paths:
                if path is None or path == "-":
                    protect(inputs, STDOUT, path or "<stdout>")
                    outputs.append(Output(write_stdout))
                    continue
                protect(inputs, path, path)
                pack = _packer(path)
                saving = to_save.enter_context(ExitStack())
                saving.enter_context(suppress(_Dropped))
                file = saving.enter_context(open_to_save(path))
                outputs.append(to_finish.enter_context(_writing(file, path, pack)))
                saving.push(partial(_check_kept, outputs[-1]))
            yield outputs
    except BrokenPipeError as error:
        lost = [path for path in paths if _is_stored(path)]
        if len(paths) == 1 or not lost:
            raise
        reason = f"not saved, because the reader of {error.filename} went away"
        raise OSError(errno.EIO, reason, lost[0] or "<stdout>") from None


class _Dropped(Exception):
    """Keeps one output from being saved, as any error would, but lets the others be."""


def _check_kept(output: Output, error_type: object, *_: object) -> None:
    if output.is_dropped and error_type is None:
        raise _Dropped


@contextmanager
def _writing(file: io.FileIO, path: str, pack: Callable[[bytes], bytes] | None) -> Iterator[Output]:
    """Gives an output that writes to the file. It ends by closing it, which may fail too."""
    write = partial(write_all, file, path)
    with file:
        if pack is None:
            yield Output(write)
            return
        output = _Compressed(write, pack)
        try:
            yield output
        except InputError:
            with suppress(BrokenPipeError):
                output.flush()  # the reader of a FIFO still gets the results before the fault
            raise
        if output.is_dropped:
            output.flush()
        else:
            output.finish()


def _is_stored(path: str | None) -> bool:
    """Whether an output is to end up in a file, rather than with a reader or a device."""
    if path is not None and path != "-":
        return is_replaced(path)
    status = status_of(STDOUT)
    return status is not None and stat.S_ISREG(status.st_mode)


@contextmanager
def open_entry(path: str) -> Iterator[Output]:
    """Like `open_output`, but it replaces a link or a FIFO, and so changes no other file."""
    with open_to_replace(path) as file:
        yield Output(partial(write_all, file, path))


def protect(inputs: Listing | None, output: str | int, name: str) -> None:
    """Raises `UsageError` if the output, a path or a descriptor, is one of the inputs."""
    status = status_of(output)
    if inputs is not None and status and inputs.holds(status):
        raise UsageError(f"{name}: the output would overwrite its own input")


def are_one_file(path: str | None, other: str | None) -> bool:
    """Whether two outputs would be written over each other. None or "-" is standard output."""
    first = STDOUT if path is None or path == "-" else os.path.realpath(path)
    second = STDOUT if other is None or other == "-" else os.path.realpath(other)
    if first == second == STDOUT:
        return True
    status = status_of(first)
    other_status = status_of(second)
    if status is None or other_status is None:
        return isinstance(first, str) and isinstance(second, str) and _are_one_name(first, second)
    if stat.S_ISCHR(status.st_mode):
        return False
    if not status.st_ino:  # Windows gives all pipes and devices the same identity
        return first == second
    return os.path.samestat(status, other_status)


def _are_one_name(path: str, other: str) -> bool:
    """Whether two resolved paths lead to the same name in the same folder, taken or not.

    Disks may ignore letter case. Windows drops a final dot, and spells a folder in several ways.
    """
    folder, name = os.path.split(os.path.abspath(path))
    other_folder, other_name = os.path.split(os.path.abspath(other))
    if name.casefold() != other_name.casefold():
        return False
    try:
        return os.path.samefile(folder, other_folder)
    except OSError:
        return folder == other_folder


def _packer(path: str) -> Callable[[bytes], bytes] | None:
    """What compresses a frame of the output, if its name asks for that."""
    compression = SUFFIXES.get(os.path.splitext(path)[1].lower())
    if compression is None:
        return None
    from . import bgzf, libraries

    libraries.require(compression, path)
    return bgzf.compress if compression == "gzip" else libraries.compressor(compression)


def write_stdout(data: bytes) -> None:
    """Writes bytes as they are, so that lines end in LF on every system."""
    if not sys.stdout:
        raise OSError(errno.EBADF, "standard output is closed")
    if buffer := getattr(sys.stdout, "buffer", None):
        # Unbuffered, so that Python has no failed write to try again on exit.
        write_all(getattr(buffer, "raw", buffer), "<stdout>", data)
    else:  # as in a notebook
        sys.stdout.write(data.decode(stdout_encoding()))


def stdout_encoding() -> str:
    return getattr(sys.stdout, "encoding", None) or "utf-8"
