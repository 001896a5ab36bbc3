/* Vectors of one register, for NAME_simd.c files (see dispatch.h): eight lanes with AVX2, and four
   with SSE2 or NEON. gcc keeps anything wider than a register in memory, and compares it a lane at
   a time. Arithmetic and comparisons are the C operators; a comparison gives a mask with all bits
   set in the lanes where it holds.

   No result may depend on the width. So wherever lanes affect each other, as in a sum across them,
   a shortcut that they take together or the padding of a row, work goes by groups of eight. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "core/dispatch.h"

/* GMM_EACH_LANE(f) is f(0), f(1) and so on: a vector's values, or the indices of a shuffle. */
#ifdef GMM_AVX2
#include <immintrin.h>
#define GMM_X86(name) _mm256_##name
#define GMM_EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
enum { GMM_LANES = 8 };
typedef __m256i gmm_x86_integers;
#else
#define GMM_EACH_LANE(f) f(0), f(1), f(2), f(3)
enum { GMM_LANES = 4 };
#if defined(__SSE2__)
#include <emmintrin.h>
#define GMM_X86(name) _mm_##name
typedef __m128i gmm_x86_integers;
#elif defined(__aarch64__)
#include <arm_neon.h>
#define GMM_NEON
#endif
#endif

#ifdef GMM_NEON
enum { GMM_VECTOR_REGISTERS = 32 };
#else
enum { GMM_VECTOR_REGISTERS = 16 };
#endif

enum { GMM_GROUP = 8, GMM_GROUP_VECTORS = GMM_GROUP / GMM_LANES };

/* Runs for each vector of a group, with the index of its first lane. */
#define GMM_EACH_VECTOR_OF_GROUP(first)                                                            \
    _Pragma("GCC unroll 2") for (int first = 0; first < GMM_GROUP; first += GMM_LANES)

typedef float f32xn __attribute__((vector_size(4 * GMM_LANES)));
typedef int32_t i32xn __attribute__((vector_size(4 * GMM_LANES)));
typedef uint32_t u32xn __attribute__((vector_size(4 * GMM_LANES)));
typedef uint8_t u8xn __attribute__((vector_size(4 * GMM_LANES))); /* four to a lane */

#define GMM_LANE_INDEX ((i32xn){GMM_EACH_LANE()})

enum { GMM_ALL_LANES = (1 << GMM_LANES) - 1 }; /* as i32xn_bits gives them */

/* For each byte, the places of its set bits, in four bits each from the lowest. */
extern const uint32_t GMM_SET_BITS[256];

static inline int gmm_whole_groups(int count) {
    return (count + GMM_GROUP - 1) & -GMM_GROUP;
}

static inline f32xn f32xn_all(float x) {
#define SAME(lane) x
    return (f32xn){GMM_EACH_LANE(SAME)};
}

static inline i32xn i32xn_all(int32_t x) {
    return (i32xn){GMM_EACH_LANE(SAME)};
#undef SAME
}

/* Not memcpy, which gcc for arm64 may take through general registers and the stack. */
typedef f32xn __attribute__((aligned(1), may_alias)) f32xn_in_memory;
typedef i32xn __attribute__((aligned(1), may_alias)) i32xn_in_memory;

static inline f32xn f32xn_load(const float *from) {
    return *(const f32xn_in_memory *)from;
}

static inline i32xn i32xn_load(const void *from) {
    return *(const i32xn_in_memory *)from;
}

static inline void f32xn_store(float *to, f32xn v) {
    *(f32xn_in_memory *)to = v;
}

static inline void i32xn_store(void *to, i32xn v) {
    *(i32xn_in_memory *)to = v;
}

/* For the end of a row: these touch no more than count lanes of memory. Other lanes load as 0. */
static inline i32xn i32xn_load_first(const void *from, size_t count) {
    if (count >= GMM_LANES)
        return i32xn_load(from);
    int32_t lanes[GMM_LANES] = {0};
    memcpy(lanes, from, count * sizeof *lanes);
    return i32xn_load(lanes);
}

static inline void i32xn_store_first(void *to, i32xn v, size_t count) {
    if (count >= GMM_LANES) {
        i32xn_store(to, v);
        return;
    }
    int32_t lanes[GMM_LANES];
    i32xn_store(lanes, v);
    memcpy(to, lanes, count * sizeof *lanes);
}

static inline i32xn i32xn_load_u8(const uint8_t *from) {
#if defined(GMM_AVX2)
    return (i32xn)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from));
#else
    uint32_t four;
    memcpy(&four, from, sizeof four);
#if defined(GMM_X86)
    __m128i zero = _mm_setzero_si128();
    return (i32xn)_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128((int)four), zero), zero);
#else
    return (i32xn)((u32xn){four, four, four, four} >> (u32xn){0, 8, 16, 24} & 255);
#endif
#endif
}

static inline i32xn i32xn_load_u16(const uint16_t *from) {
#if defined(GMM_AVX2)
    return (i32xn)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)from));
#elif defined(GMM_X86)
    return (i32xn)_mm_unpacklo_epi16(_mm_loadl_epi64((const __m128i *)from), _mm_setzero_si128());
#elif defined(GMM_NEON)
    return (i32xn)vmovl_u16(vld1_u16(from));
#else
    return (i32xn){from[0], from[1], from[2], from[3]};
#endif
}

/* The lanes must fit. */
static inline void i32xn_store_i16(int16_t *to, i32xn v) {
#if defined(GMM_AVX2)
    __m128i shorts = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)v),
                                     _mm256_extracti128_si256((__m256i)v, 1));
#elif defined(GMM_X86)
    __m128i shorts = _mm_packs_epi32((__m128i)v, (__m128i)v);
#else
    typedef int16_t i16x4 __attribute__((vector_size(8)));
    i16x4 shorts = __builtin_convertvector(v, i16x4);
#endif
    memcpy(to, &shorts, GMM_LANES * sizeof *to);
}

/* The lanes must fit. */
static inline void i32xn_store_u8(uint8_t *to, i32xn v) {
#if defined(GMM_AVX2)
    __m128i shorts;
    i32xn_store_i16((int16_t *)&shorts, v);
    __m128i bytes = _mm_packus_epi16(shorts, shorts);
#elif defined(GMM_X86)
    __m128i shorts = _mm_packs_epi32((__m128i)v, (__m128i)v);
    __m128i bytes = _mm_packus_epi16(shorts, shorts);
#else
    u8xn bytes = __builtin_shufflevector((u8xn)v, (u8xn)v, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0,
                                         4, 8, 12);
#endif
    memcpy(to, &bytes, GMM_LANES);
}

/* The 32 bits at each of the offsets, in bytes, which must not be negative. */
static inline i32xn i32xn_gather(const void *base, i32xn offsets) {
#ifdef GMM_AVX2
    return (i32xn)_mm256_i32gather_epi32(base, (__m256i)offsets, 1);
#else
    /* Two offsets at a time leave the vector, which halves the moves to general registers. */
    typedef uint64_t u64x2 __attribute__((vector_size(16)));
    typedef int32_t __attribute__((aligned(1), may_alias)) word;
    uint64_t low = ((u64x2)offsets)[0], high = ((u64x2)offsets)[1];
    const char *bytes = base;
    return (i32xn){*(const word *)(bytes + (uint32_t)low), *(const word *)(bytes + (low >> 32)),
                   *(const word *)(bytes + (uint32_t)high), *(const word *)(bytes + (high >> 32))};
#endif
}

static inline f32xn f32xn_from(i32xn v) {
    return __builtin_convertvector(v, f32xn);
}

/* Rounds toward zero. The lanes must fit: x86 and NEON differ on those that do not, and on NaN. */
static inline i32xn i32xn_from(f32xn v) {
    return __builtin_convertvector(v, i32xn);
}

static inline i32xn i32xn_select(i32xn mask, i32xn yes, i32xn no) {
#if defined(GMM_AVX2)
    return (i32xn)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)mask);
#elif defined(GMM_NEON)
    return (i32xn)vbslq_s32((uint32x4_t)mask, (int32x4_t)yes, (int32x4_t)no);
#else
    return (mask & yes) | (~mask & no);
#endif
}

static inline f32xn f32xn_select(i32xn mask, f32xn yes, f32xn no) {
    return (f32xn)i32xn_select(mask, (i32xn)yes, (i32xn)no);
}

/* min and max give b where either is NaN, and where both are zeros. NEON's own do neither.
   Give a constant zero only as max's b: clang for arm64 uses NEON's own for a constant, and
   anywhere else that changes the sign of a zero. */
static inline f32xn f32xn_min(f32xn a, f32xn b) {
#ifdef GMM_X86
    return GMM_X86(min_ps)(a, b);
#else
    return f32xn_select(a < b, a, b);
#endif
}

static inline f32xn f32xn_max(f32xn a, f32xn b) {
#ifdef GMM_X86
    return GMM_X86(max_ps)(a, b);
#else
    return f32xn_select(a > b, a, b);
#endif
}

/* NaN becomes low. */
static inline f32xn f32xn_clamp(f32xn v, float low, float high) {
    return f32xn_min(f32xn_max(v, f32xn_all(low)), f32xn_all(high));
}

static inline f32xn f32xn_abs(f32xn v) {
    return (f32xn)((i32xn)v & INT32_MAX);
}

static inline f32xn f32xn_sqrt(f32xn v) {
#if defined(GMM_X86)
    return GMM_X86(sqrt_ps)(v);
#elif defined(GMM_NEON)
    return (f32xn)vsqrtq_f32((float32x4_t)v);
#else
    return (f32xn){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
#endif
}

/* Adds to lane i the dot product of a pair with weights[2 i] and weights[2 i + 1]. */
static inline i32xn i32xn_add_pair_dots(i32xn sums, const int16_t pair[2], const int16_t *weights) {
    int32_t both;
    memcpy(&both, pair, sizeof both);
#if defined(GMM_X86)
    return sums + (i32xn)GMM_X86(madd_epi16)((gmm_x86_integers)i32xn_load(weights),
                                             (gmm_x86_integers)i32xn_all(both));
#elif defined(GMM_NEON)
    int16x4x2_t parted = vld2_s16(weights);
    int16x4_t factors = vreinterpret_s16_s32(vdup_n_s32(both));
    return (i32xn)vmlal_lane_s16(vmlal_lane_s16((int32x4_t)sums, parted.val[0], factors, 0),
                                 parted.val[1], factors, 1);
#else
    for (int i = 0; i < GMM_LANES; i++)
        sums[i] += pair[0] * weights[2 * i] + pair[1] * weights[2 * i + 1];
    return sums;
#endif
}

/* Bit i is set where lane i of the mask is. */
static inline unsigned i32xn_bits(i32xn mask) {
#ifdef GMM_X86
    return (unsigned)GMM_X86(movemask_ps)((f32xn)mask);
#else
    i32xn bits = mask & (i32xn){1, 2, 4, 8};
#ifdef GMM_NEON
    return vaddvq_u32((uint32x4_t)bits);
#else
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
#endif
}

/* Moves the lanes whose bits are set to the front, in order. The others hold anything. */
static inline i32xn i32xn_pack(i32xn v, unsigned bits) {
#ifdef GMM_AVX2
    return (i32xn)_mm256_permutevar8x32_epi32(
        (__m256i)v, (__m256i)(i32xn_all((int32_t)GMM_SET_BITS[bits]) >> 4 * GMM_LANE_INDEX));
#else
    uint32_t lanes = GMM_SET_BITS[bits];
    return (i32xn){v[lanes & 3], v[lanes >> 4 & 3], v[lanes >> 8 & 3], v[3]};
#endif
}

static inline bool u8xn_any_over_127(u8xn v) {
#if defined(GMM_X86)
    return GMM_X86(movemask_epi8)((gmm_x86_integers)v);
#elif defined(GMM_NEON)
    return vmaxvq_u8((uint8x16_t)v) > 127;
#else
    return i32xn_bits((i32xn)(v & 128) != 0);
#endif
}

/* Bit i is set where byte i of the mask is. */
static inline uint32_t u8xn_bits(u8xn mask) {
#ifdef GMM_X86
    return (uint32_t)GMM_X86(movemask_epi8)((gmm_x86_integers)mask);
#else
    /* The product gathers a bit of each byte in the highest. */
    typedef uint64_t u64x2 __attribute__((vector_size(16)));
    u64x2 bits = (u64x2)mask & 0x8040201008040201;
    return (uint32_t)(bits[0] * 0x0101010101010101 >> 56 | bits[1] * 0x0101010101010101 >> 56 << 8);
#endif
}

static inline u8xn u8xn_select(u8xn mask, u8xn yes, u8xn no) {
    return (mask & yes) | (~mask & no);
}

static inline u8xn u8xn_min(u8xn a, u8xn b) {
#if defined(GMM_X86)
    return (u8xn)GMM_X86(min_epu8)((gmm_x86_integers)a, (gmm_x86_integers)b);
#elif defined(GMM_NEON)
    return (u8xn)vminq_u8((uint8x16_t)a, (uint8x16_t)b);
#else
    return u8xn_select((u8xn)(a < b), a, b);
#endif
}

static inline u8xn u8xn_distance(u8xn a, u8xn b) {
#ifdef GMM_NEON
    return (u8xn)vabdq_u8((uint8x16_t)a, (uint8x16_t)b);
#else
    u8xn least = u8xn_min(a, b);
    return (a - least) | (b - least);
#endif
}

/* Lanes that add up to what the bytes do. Which lane gets which bytes varies. */
static inline u32xn u8xn_partial_sums(u8xn v) {
#if defined(GMM_X86)
    return (u32xn)GMM_X86(sad_epu8)((gmm_x86_integers)v, (gmm_x86_integers){0});
#elif defined(GMM_NEON)
    return (u32xn)vpaddlq_u16(vpaddlq_u8((uint8x16_t)v));
#else
    u32xn words = (u32xn)v;
    return (words & 255) + (words >> 8 & 255) + (words >> 16 & 255) + (words >> 24);
#endif
}

/* A quad is four lanes from a multiple of four, such as a colour. Shuffles within one are cheap. */

/* Quad q gets the four floats at from[4 q] + offset. */
static inline f32xn f32xn_load_quads(const float *const *from, ptrdiff_t offset) {
#ifdef GMM_AVX2
    return _mm256_loadu2_m128(from[4] + offset, from[0] + offset);
#else
    return f32xn_load(from[0] + offset);
#endif
}

/* Fills each quad with its lane 0, 1, 2 or 3. */
static inline f32xn f32xn_spread_in_quads(f32xn v, int which) {
#define CHOSEN(lane) v[((lane) & ~3) + which]
    return (f32xn){GMM_EACH_LANE(CHOSEN)};
#undef CHOSEN
}

/* In each quad, lane j of v[i] changes places with lane i of v[j]. */
static inline void f32xn_transpose_quads(f32xn v[4]) {
#define LOW(lane) (((lane) & ~3) + (lane) % 4 / 2 + (lane) % 2 * GMM_LANES)
#define HIGH(lane) (LOW(lane) + 2)
#pragma GCC unroll 2
    for (int pass = 0; pass < 2; pass++) {
        f32xn a = v[0], b = v[1], c = v[2], d = v[3];
        v[0] = __builtin_shufflevector(a, c, GMM_EACH_LANE(LOW));
        v[1] = __builtin_shufflevector(a, c, GMM_EACH_LANE(HIGH));
        v[2] = __builtin_shufflevector(b, d, GMM_EACH_LANE(LOW));
        v[3] = __builtin_shufflevector(b, d, GMM_EACH_LANE(HIGH));
    }
#undef LOW
#undef HIGH
}
