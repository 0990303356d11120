# One compiled backend. Each instruction set includes this file in a module of its own.
# The `def` functions are described in ../interface.py.

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memmove, memset

from .lanes cimport *

from ..results import Decks, Extent, Histogram, Outcomes

cdef enum:
    SUITS = 4
    RANKS = 10
    DECK = 40
    WHOLE_SUIT = 0x3FF  # a bit for each rank

cdef int _i, _byte  # for filling tables

include "kernel.pxi"
include "scanner.pxi"
include "separators.pxi"
include "tokeniser.pxi"
include "batches.pxi"
include "walk.pxi"
include "spell.pxi"
include "shuffle.pxi"
include "results.pxi"
include "count.pxi"

instructions = INSTRUCTIONS.decode()
compiler = COMPILER.decode()
chunk_size = 1 << 20


def runs_avx2():
    return cpu_has_avx2()
