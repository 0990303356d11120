"""The pieces into which a run is planned. A piece is what one thread can do alone."""

from contextlib import ExitStack

from ..files.inputs import Input
from ..files.parts import Part
from ..files.sources import Source
from ..files.streams import Contents
from .shapes import Divisible, Shape


class Bundle:
    """Small inputs, which one thread opens, classifies and reads, one after another."""

    def __init__(self, files: list[Input]) -> None:
        self.files = files


class Whole:
    """A large input that one thread reads by itself, while other threads read other inputs."""

    def __init__(self, file: Input, shape: Shape) -> None:
        self.file = file
        self.shape = shape


class Split:
    """An open input that is read in parts. It is no piece itself: each `Share` of it is one.

    The join sets `is_over` if it wants no more parts, and closes `held`, which keeps it open.
    """

    def __init__(self, file: Input, source: Source, shape: Divisible, held: ExitStack) -> None:
        self.file = file
        self.source = source
        self.shape = shape
        self.held = held
        self.is_over = False


class Share:
    """One part of a split input. A thread scans it, and the caller joins the scans."""

    def __init__(self, split: Split, part: Part) -> None:
        self.split = split
        self.part = part


class Turn:
    """An open input that the caller itself reads, such as a pipe. Threads scan its chunks."""

    def __init__(self, file: Input, contents: Contents) -> None:
        self.file = file
        self.contents = contents


class CatchUp:
    """Makes the caller deliver every finished result, before it waits or closes an archive."""


Piece = Bundle | Whole | Share | Turn | CatchUp
