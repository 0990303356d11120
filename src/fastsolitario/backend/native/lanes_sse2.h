/* The primitives of lanes.h in SSE2, which has no shuffle and no blend. */
#include <emmintrin.h>
#define INSTRUCTIONS "SSE2"
#define BINARY(name, op) \
    static inline lanes name(lanes a, lanes b) { return (lanes)_mm_##op((__m128i)a, (__m128i)b); }

BINARY(least, min_epu8)
BINARY(unsigned_most, max_epu8)
BINARY(zip_low, unpacklo_epi8)
BINARY(zip_high, unpackhi_epi8)

static inline lanes most(lanes a, lanes b) { return unsigned_most(a ^ 0x80, b ^ 0x80) ^ 0x80; }
static inline lanes even(lanes a) { return eq(a & 0x81, splat(0)); }
static inline uint64_t bits(lanes where) { return _mm_movemask_epi8((__m128i)where); }
static inline lanes pick(lanes where, lanes a, lanes b) { return b ^ (where & (a ^ b)); }
static inline lanes pick_by_top_bit(lanes t, lanes a, lanes b) { return pick(gt(splat(0), t), a, b); }
static inline lanes fill(lanes where, lanes a, lanes b) { return b | (where & a); }

/* Tables are constants, so in these two only their non-zero entries cost anything. */
static inline lanes among(const uint8_t *table, lanes a) {
    lanes found = {0};
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++) found |= table[i] ? eq(a, splat(table[i])) : splat(0);
    return found;
}
static inline lanes lookup(const uint8_t *table, lanes index) {
    lanes found = {0};
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++) found |= eq(index, splat(i)) & table[i];
    return found;
}
/* Each of n's low bits rules out half a byte. That part is the same for every byte, so it is done once. */
static inline lanes bit_of(lanes n, int byte) {
    lanes bit = (eq(n & 1, splat(0)) ^ 0xAA) & (eq(n & 2, splat(0)) ^ 0xCC) & (eq(n & 4, splat(0)) ^ 0xF0);
    return bit & eq(n & 0xF8, splat(8 * byte));
}
static inline lanes load_line(const uint8_t **from, int offset) {
    return (lanes)_mm_loadu_si128((const __m128i *)(*from + offset));
}

/* Each kept lane moves down by 1, 2, 4 and 8 places, as the bits of its distance say. */
#define DOWN(a, places) ((lanes)_mm_srli_si128((__m128i)(a), places))
#define EACH_MOVE(move) move(0) move(1) move(2) move(3)
static inline void pack(uint64_t keep, const lanes *rows, int count, uint8_t *to, int stride) {
    uint8_t order[16], distances[16] = {0};
    for (int i = list_bits(keep, order); i--;) distances[order[i]] = order[i] - i;
    lanes distance = load(distances), arrives[4];
#define PLAN(bit)                                                     \
    lanes leaves##bit = eq(distance & (1 << bit), splat(1 << bit));   \
    arrives[bit] = DOWN(leaves##bit, 1 << bit);                       \
    distance = pick(arrives[bit], DOWN(distance, 1 << bit), distance & ~leaves##bit);
    EACH_MOVE(PLAN)
    for (int i = 0; i < count; i++) {
        lanes row = rows[i];
#define MOVE(bit) row = pick(arrives[bit], DOWN(row, 1 << bit), row);
        EACH_MOVE(MOVE)
        memcpy(to + i * stride, &row, LANES);
    }
}
