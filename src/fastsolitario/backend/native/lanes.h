/* The vector primitives: everything that differs between instruction sets.
 *
 * A `lanes` is LANES bytes side by side. C's own & | ^ ~ + - work on it, lane
 * by lane. A mask is 0xFF in the lanes where it holds and 0 in the others.
 *
 *   splat(byte)           the byte in every lane
 *   eq(a, b), gt(a, b)    masks; gt compares signed bytes
 *   even(a)               mask of the lanes that are even and not negative
 *   pick(mask, a, b)      a where the mask holds, else b
 *   least(a, b)           the unsigned minimum
 *   minus_or_zero(a, b)   unsigned a - b, stopping at 0
 *   any_lane(mask)        whether the mask holds anywhere
 *   lookup(table, index)  table[index] of 16 bytes, or 0 for an index past it
 *   transpose(from, offset, rows)
 *                         sets 16 rows: lane l of rows[i] is from[l][offset + i]
 */
#include <stdint.h>
#include <string.h>

#if !defined(__GNUC__) || defined(FASTSOLITARIO_ONE_LANE)
#  define LANES 1
#elif defined(__AVX2__)
#  define LANES 32
#elif defined(__SSE2__) || (defined(__aarch64__) && !defined(__AARCH64EB__))
#  define LANES 16
#else
#  define LANES 1
#endif

#if LANES == 1 /* Plain C, for every other compiler and CPU. */
#  define INSTRUCTIONS "plain C"

typedef uint8_t lanes;

static inline lanes splat(uint8_t byte) { return byte; }
static inline lanes eq(lanes a, lanes b) { return (lanes)-(a == b); }
static inline lanes gt(lanes a, lanes b) { return (lanes)-((int8_t)a > (int8_t)b); }
static inline lanes even(lanes a) { return eq(a & 0x81, 0); }
static inline lanes pick(lanes mask, lanes a, lanes b) { return b ^ (mask & (a ^ b)); }
static inline lanes least(lanes a, lanes b) { return a < b ? a : b; }
static inline lanes minus_or_zero(lanes a, lanes b) { return a - least(a, b); }
static inline int any_lane(lanes mask) { return mask; }
static inline lanes lookup(const uint8_t *table, lanes index) { return table[index & 15] & -(index < 16); }
static inline void transpose(const uint8_t **from, int offset, lanes *rows) { memcpy(rows, *from + offset, 16); }

#else /* The vector extensions of GCC and Clang. */

typedef uint8_t lanes __attribute__((vector_size(LANES)));
typedef int8_t signed_lanes __attribute__((vector_size(LANES)));

static inline lanes splat(uint8_t byte) { return (lanes){0} + byte; }
static inline lanes eq(lanes a, lanes b) { return (lanes)(a == b); }
static inline lanes gt(lanes a, lanes b) { return (lanes)((signed_lanes)a > (signed_lanes)b); }

#  if defined(__AVX2__)
#    include <immintrin.h>
#    define INSTRUCTIONS "AVX2"
#    define BINARY(name, op) \
        static inline lanes name(lanes a, lanes b) { return (lanes)_mm256_##op((__m256i)a, (__m256i)b); }

BINARY(least, min_epu8)
BINARY(minus_or_zero, subs_epu8)
BINARY(plus_or_max, adds_epu8)
BINARY(shuffle, shuffle_epi8) /* by each index's low four bits; 0 for a negative index */
BINARY(zip_low, unpacklo_epi8)
BINARY(zip_high, unpackhi_epi8)

static inline lanes even(lanes a) { return shuffle((lanes)_mm256_set1_epi16(0xFF), a); }
static inline lanes pick(lanes mask, lanes a, lanes b) {
    return (lanes)_mm256_blendv_epi8((__m256i)b, (__m256i)a, (__m256i)mask);
}
static inline int any_lane(lanes mask) { return _mm256_movemask_epi8((__m256i)mask); }
static inline lanes lookup(const uint8_t *table, lanes index) {
    __m256i twice = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
    return shuffle((lanes)twice, plus_or_max(index, splat(0x70)));
}
/* AVX2 zips each half of a register apart, so the upper half serves lanes 16 to 31. */
static inline lanes load_line(const uint8_t **from, int offset) {
    return (lanes)_mm256_inserti128_si256(
        _mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)(from[0] + offset))),
        _mm_loadu_si128((const __m128i *)(from[16] + offset)), 1);
}

#  elif defined(__SSE2__)
#    include <emmintrin.h>
#    define INSTRUCTIONS "SSE2"
#    define BINARY(name, op) \
        static inline lanes name(lanes a, lanes b) { return (lanes)_mm_##op((__m128i)a, (__m128i)b); }

BINARY(least, min_epu8)
BINARY(minus_or_zero, subs_epu8)
BINARY(zip_low, unpacklo_epi8)
BINARY(zip_high, unpackhi_epi8)

static inline lanes even(lanes a) { return eq(a & 0x81, splat(0)); }
static inline lanes pick(lanes mask, lanes a, lanes b) { return b ^ (mask & (a ^ b)); }
static inline int any_lane(lanes mask) { return _mm_movemask_epi8((__m128i)mask); }
static inline lanes lookup(const uint8_t *table, lanes index) {
    /* SSE2 has no shuffle. Tables are constants, so only their non-zero entries cost anything. */
    lanes found = {0};
#    pragma GCC unroll 16
    for (int i = 0; i < 16; i++) found |= eq(index, splat(i)) & table[i];
    return found;
}
static inline lanes load_line(const uint8_t **from, int offset) {
    return (lanes)_mm_loadu_si128((const __m128i *)(*from + offset));
}

#  else
#    include <arm_neon.h>
#    define INSTRUCTIONS "NEON"
#    define BINARY(name, op) static inline lanes name(lanes a, lanes b) { return op(a, b); }

BINARY(least, vminq_u8)
BINARY(minus_or_zero, vqsubq_u8)
BINARY(zip_low, vzip1q_u8)
BINARY(zip_high, vzip2q_u8)

static inline lanes even(lanes a) { return eq(a & 0x81, splat(0)); }
static inline lanes pick(lanes mask, lanes a, lanes b) { return vbslq_u8(mask, a, b); }
static inline int any_lane(lanes mask) { return vmaxvq_u8(mask); }
static inline lanes lookup(const uint8_t *table, lanes index) { return vqtbl1q_u8(vld1q_u8(table), index); }
static inline lanes load_line(const uint8_t **from, int offset) { return vld1q_u8(*from + offset); }

#  endif

/* Riffles the first eight rows with the last eight. Four riffles transpose 16 by 16 bytes. */
static inline void riffle(const lanes *from, lanes *to) {
    for (int i = 0; i < 8; i++) {
        to[2 * i] = zip_low(from[i], from[i + 8]);
        to[2 * i + 1] = zip_high(from[i], from[i + 8]);
    }
}

static inline void transpose(const uint8_t **from, int offset, lanes *rows) {
    lanes a[16], b[16];
    for (int i = 0; i < 16; i++) a[i] = load_line(from + i, offset);
    riffle(a, b);
    riffle(b, a);
    riffle(a, b);
    riffle(b, rows);
}

#endif

#if defined(__clang__)
#  define COMPILER __VERSION__
#elif defined(__GNUC__)
#  define COMPILER "GCC " __VERSION__
#else
#  define COMPILER "another compiler"
#endif

/* Asks for a deal's worth of text some way ahead. A prefetch never faults. */
static inline void prefetch_ahead(const uint8_t *at) {
#ifdef __GNUC__
    for (int line = 0; line < 3; line++) __builtin_prefetch((const void *)((uintptr_t)at + 4096 + 64 * line));
#endif
}

/* Whether both the CPU and the operating system can run the avx2 module. */
static inline int cpu_has_avx2(void) {
#if defined(__GNUC__) && defined(__x86_64__)
    return __builtin_cpu_supports("avx2");
#else
    return 0;
#endif
}
