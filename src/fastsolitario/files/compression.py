"""Decompresses a stream of frames, a bounded amount at a time. Every check on one is made here.

A *frame* is a stretch that can be decompressed alone: a member of gzip, a stream of bzip2 or xz,
or a frame of zstd. The libraries' own `open` will not do for reading them. Those of bzip2 and xz
take a damaged frame for the end of the file, and isal's waits for a full buffer, however slow
the pipe.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..errors import InputError
from ..text.signatures import BGZF_START, COMPRESSIONS, LONGEST_MARK, MOST_PADDING, is_bgzf
from .libraries import Decompressor, library_for, require
from .streams import Chunks

LEAST_SLICE = 1024
EXTRA_FIELD = b"\4"  # the flags of a gzip header with such a field, in which BGZF has its size


def decompress(
    chunks: Chunks, compression: str, name: str, size: int, sequels: Iterable[Chunks] | None = None
) -> Chunks:
    """Yields the text of every frame in chunks of up to about `size` bytes, never tiny ones.

    Raises `InputError` for damage, after the text that came before it.

    sequels: given if `chunks` are only a part of the stream. If they end inside a frame, it goes
        on with as many of these as that needs.
    """
    frames = _FrameDecoder(compression, name, size)
    texts: list[bytes] = []
    held = 0
    try:
        for text in frames.read(chunks, iter(sequels or ())):
            if text:
                texts.append(text)
                held += len(text)
            if held and (text is None or 4 * held >= size):
                yield b"".join(texts)
                texts.clear()
                held = 0
            if text is None:
                yield None
        if sequels is None and frames.lacks_end_marker:
            reason = "the BGZF end marker is missing, so the file is cut short: fetch it again"
            raise InputError(reason, name)
    except InputError:
        yield b"".join(texts)
        raise
    if texts:
        yield b"".join(texts)


class _FrameDecoder:
    """Goes from frame to frame of one stream."""

    def __init__(self, compression: str, name: str, size: int) -> None:
        self._compression = compression
        self._name = name
        self._size = size
        require(compression, name)
        self._library = library_for(compression)
        self._marks = COMPRESSIONS.get(compression, ())  # a zip's deflate and lzma have none
        self._may_be_bgzf = compression == "gzip"
        self._frame: Decompressor | None = None  # the one that is being read
        self._start = b""  # its first bytes
        self._length = 0  # how many it has been given
        self._has_text = False  # whether any has come out of it
        self._has_more = False  # whether it may give more text without being given more bytes
        self._last_length = size  # of the frame before it
        self._padding = 0  # since that one ended
        self._is_bgzf: bool | None = None  # as its first frame shows
        self._ends_in_text = False  # whether the latest frame is a block of BGZF that has text

    @property
    def lacks_end_marker(self) -> bool:
        """Whether the frames so far are BGZF, and the last is not the empty one that ends that."""
        return bool(self._is_bgzf) and self._ends_in_text

    def read(self, chunks: Chunks, sequels: Iterator[Chunks]) -> Chunks:
        """Yields the text as it comes out, in bits of any size."""
        more: Chunks | None = chunks
        while more is not None:
            for chunk in more:
                if chunk is None:
                    yield None
                else:
                    yield from self._read_chunk(memoryview(chunk))
            if self._frame is None:
                return
            more = next(sequels, None)
        raise InputError(f"the {self._compression} stream is truncated", self._name)

    def _read_chunk(self, chunk: memoryview) -> Iterator[bytes]:
        at = 0
        while at < len(chunk) or self._has_more:
            if self._frame:
                used, text = self._read_frame(self._frame, chunk[at:])
            else:
                used, text = self._read_between_frames(chunk[at:])
            at += used
            yield text

    def _read_between_frames(self, stored: memoryview) -> tuple[int, bytes]:
        """Passes padding or whole blocks, or begins a frame. Returns the bytes used, and text."""
        if self._marks and stored[0] == 0:
            return self._skip_padding(stored), b""
        self._padding = 0
        if self._may_be_bgzf and bytes(stored[3:4]) == EXTRA_FIELD:
            from . import bgzf

            used, text_size = bgzf.measure_blocks(stored, self._size)
            if used:
                text = bgzf.decompress_blocks(stored[:used], text_size)
                if text is not None:
                    self._note_frame(is_block=True, has_text=any(stored[used - 4 : used]))
                    return used, text
                self._may_be_bgzf = False
        self._frame = self._library.begin(bytes(stored[:LONGEST_MARK]))
        self._start = b""
        self._length = 0
        self._has_text = False
        return self._read_frame(self._frame, stored)

    def _note_frame(self, is_block: bool, has_text: bool) -> None:
        if self._is_bgzf is None:
            self._is_bgzf = is_block
        self._ends_in_text = is_block and has_text

    def _skip_padding(self, stored: memoryview) -> int:
        start = bytes(stored[:LEAST_SLICE])
        zeros = len(start) - len(start.lstrip(b"\0"))
        self._padding += zeros
        if self._padding > MOST_PADDING:
            raise self._other_bytes()
        return zeros

    def _read_frame(self, frame: Decompressor, stored: memoryview) -> tuple[int, bytes]:
        """Takes one step through the frame. Returns the bytes used, and the text that came out."""
        data = stored[: 0 if self._has_more else self._slice_size()]
        if len(self._start) < BGZF_START:
            self._check_mark(data)
        try:
            text = frame.decompress(data, self._size)
        except self._library.errors as error:
            raise InputError(_describe(self._compression, error), self._name) from None
        used = len(data)
        self._length += used
        self._has_text |= bool(text)
        # Up to 1.8, isal asks for input even if text is pending, which only a full buffer shows.
        self._has_more = not frame.eof and (len(text) == self._size or not frame.needs_input)
        if frame.eof:
            self._note_frame(is_bgzf(self._start), self._has_text)
            unused = len(frame.unused_data)
            used -= unused
            self._last_length = self._length - unused
            self._frame = None
        return used, text

    def _slice_size(self) -> int:
        """How much to give the decompressor, which copies whatever lies past its frame's end."""
        likely = max(2 * self._last_length, 2 * self._length, LEAST_SLICE)
        return min(likely, self._size // 2 + 1)

    def _check_mark(self, data: memoryview) -> None:
        """Raises unless the frame's first bytes are its format's mark, as far as they go."""
        self._start += data[: BGZF_START - len(self._start)]
        if not self._marks or self._start.startswith(self._marks):
            return
        if not any(mark.startswith(self._start) for mark in self._marks):
            raise self._other_bytes()

    def _other_bytes(self) -> InputError:
        return InputError(f"other bytes follow a whole {self._compression} stream", self._name)


def _describe(compression: str, error: Exception) -> str:
    """Returns the reason to give for a library's error."""
    words = str(error).lower()
    if compression == "zstd" and "too much memory" in words:
        return (
            "the zstd stream was made with --long, and its window is over the limit of 128 MiB: "
            "pipe it through zstd -d --long=31"
        )
    reason = f"the {compression} stream is corrupt"
    # These two are about a header. How a library words other damage depends on the slices it got.
    if "unsupported" in words or "dictionary" in words:
        reason += f", or cannot be read ({error})"
    return reason
