# lanes.h describes each of these. To Cython a `lanes` is an integer, so that
# it passes & | ^ ~ + - through to the C compiler.

from libc.stdint cimport uint8_t


cdef extern from "lanes.h" nogil:
    enum: LANES
    const char *INSTRUCTIONS
    const char *COMPILER
    ctypedef int lanes

    lanes splat(uint8_t byte)
    lanes eq(lanes a, lanes b)
    lanes gt(lanes a, lanes b)
    lanes even(lanes a)
    lanes pick(lanes mask, lanes a, lanes b)
    lanes least(lanes a, lanes b)
    lanes minus_or_zero(lanes a, lanes b)
    bint any_lane(lanes mask)
    lanes lookup(const uint8_t *table, lanes index)
    void transpose(const uint8_t **source, int offset, lanes *rows)
    void prefetch_ahead(const uint8_t *at)
    bint cpu_has_avx2()
