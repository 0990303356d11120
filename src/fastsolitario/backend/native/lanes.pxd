# lanes.h describes each of these. To Cython a `lanes` is an integer, so that
# it passes & | ^ ~ + - >> through to the C compiler.

from libc.stdint cimport uint8_t, uint32_t


cdef extern from "lanes.h" nogil:
    enum:
        LANES
    const char *INSTRUCTIONS
    ctypedef int lanes

    lanes splat(uint8_t byte)
    lanes load(const uint8_t *at)
    lanes splat_index(int i)
    lanes eq(lanes a, lanes b)
    lanes gt(lanes a, lanes b)
    lanes even(lanes a)
    lanes among(const uint8_t *table, lanes a)
    uint32_t bits(lanes mask)
    lanes pick(lanes mask, lanes a, lanes b)
    lanes pick_by_top_bit(lanes t, lanes a, lanes b)
    lanes fill(lanes mask, lanes a, lanes b)
    lanes least(lanes a, lanes b)
    lanes most(lanes a, lanes b)
    lanes times(lanes a, uint8_t byte)
    lanes lookup(const uint8_t *table, lanes index)
    lanes bit_of(lanes n, int byte)
    void transpose(const uint8_t **source, int offset, lanes *rows)
    void pack(uint32_t keep, const lanes *rows, int count, uint8_t *to, int stride)

    int count_bits(uint32_t set)
    int lowest_bit(uint32_t set)
    void prefetch(const uint8_t *at, int ahead)
