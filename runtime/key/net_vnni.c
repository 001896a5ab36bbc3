/* net_simd.c's layer, to the same bits, with AVX-512's dot products. They make it over twice as
   fast, and it is the largest part of keying a frame. */
#include "key/net.h"

#ifdef __x86_64__
#include <immintrin.h>

#define VNNI __attribute__((target("avx512f,avx512bw,avx512vnni")))
#define INLINE static inline VNNI __attribute__((always_inline))

enum { LANES = 16, TOGETHER = 8, MOST = GMM_NET_MOST * GMM_NET_ONE };

typedef int32_t __attribute__((aligned(2), may_alias)) pair;

INLINE __m512i clamp(__m512i values, int low, int high) {
    return _mm512_min_epi32(_mm512_max_epi32(values, _mm512_set1_epi32(low)),
                            _mm512_set1_epi32(high));
}

/* Takes the two halves of one wide pixel, or two narrow pixels. */
INLINE void activate(int16_t *out, __m512i a, __m512i b, bool narrow, bool linear) {
    a = _mm512_srai_epi32(a, GMM_NET_BITS), b = _mm512_srai_epi32(b, GMM_NET_BITS);
    __m512i first = narrow ? _mm512_shuffle_i32x4(a, b, 0x44) : a;
    __m512i second = narrow ? _mm512_shuffle_i32x4(a, b, 0xee) : b;
    __m512i gate =
        _mm512_add_epi32(clamp(first, -GMM_NET_ONE, GMM_NET_ONE), _mm512_set1_epi32(GMM_NET_ONE));
    second = _mm512_srai_epi32(_mm512_madd_epi16(clamp(second, -MOST, MOST), gate), GMM_NET_BITS);
    __m512i packed = _mm512_packs_epi32(clamp(first, linear ? -MOST : 0, MOST), second);
    __m512i order = narrow ? _mm512_setr_epi64(0, 2, 1, 3, 4, 6, 5, 7)
                           : _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
    _mm512_storeu_si512(out, _mm512_permutexvar_epi64(order, packed));
}

INLINE void convolve(const gmm_net_pass *pass, int from, int to, int inputs, int vectors) {
    __m512i biases[2], sums[2 * TOGETHER];
    for (size_t h = 0; h < (size_t)vectors; h++) {
        __m512i whole =
            _mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)pass->biases + h));
        biases[h] = _mm512_add_epi32(_mm512_slli_epi32(whole, GMM_NET_BITS),
                                     _mm512_set1_epi32(GMM_NET_ONE / 2));
    }
    for (int i = from; i < to; i += TOGETHER) {
#pragma GCC unroll 16
        for (int j = 0; j < TOGETHER * vectors; j++)
            sums[j] = biases[j % vectors];
        const __m512i *row = (const __m512i *)pass->weights;
        for (int tap = 0; tap < pass->layer.tap_count; tap++) {
            const pair *in[TOGETHER];
#pragma GCC unroll 8
            for (int j = 0; j < TOGETHER; j++)
                in[j] = (const pair *)(pass->in +
                                       (size_t)pass->around[i + j][pass->layer.taps[tap]] * inputs);
#pragma GCC unroll 16
            for (int c = 0; c < inputs / 2; c++, row += vectors)
#pragma GCC unroll 16
                for (int j = 0; j < TOGETHER * vectors; j++)
                    /* With the intrinsic, gcc 12 copies every sum to another register and back. */
                    __asm__("vpdpwssd %2, %1, %0"
                            : "+v"(sums[j])
                            : "v"(_mm512_loadu_si512(row + j % vectors)),
                              "v"(_mm512_set1_epi32(in[j / vectors][c])));
        }
#pragma GCC unroll 8
        for (int j = 0; j < TOGETHER * vectors; j += 2)
            activate(pass->out + ((size_t)i * vectors + j) * LANES, sums[j], sums[j + 1],
                     vectors == 1, pass->layer.is_head);
    }
}

VNNI void gmm_net_convolve_vnni(const gmm_net_pass *pass, int from, int to) {
    bool wide_in = pass->layer.inputs == GMM_NET_WIDE, wide = pass->layer.outputs == GMM_NET_WIDE;
    if (wide_in && wide)
        convolve(pass, from, to, GMM_NET_WIDE, 2);
    else if (wide)
        convolve(pass, from, to, GMM_NET_NARROW, 2);
    else if (wide_in)
        convolve(pass, from, to, GMM_NET_WIDE, 1);
    else
        convolve(pass, from, to, GMM_NET_NARROW, 1);
}
#endif
