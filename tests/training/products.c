/* Where nearly all the time goes. Integers give the same sums on every machine, and a processor
   multiplies twice as many of them at once as it does floats. */
#include <string.h>

#include "training.h"

enum { SUMS = 16, TOGETHER = 8, CHUNK = 128 }; /* vectors in registers; pixels; pixels in cache */

typedef int32_t words __attribute__((vector_size(64), aligned(2), may_alias));
typedef int16_t shorts __attribute__((vector_size(64), aligned(2), may_alias));
typedef int16_t half_shorts __attribute__((vector_size(32), aligned(2), may_alias));
typedef int32_t __attribute__((aligned(2), may_alias)) pair;

/* Adds to each lane the dot product of its own pair and another. */
#ifdef __AVX512VNNI__
INLINE words add_pair_dots(words sums, shorts pairs, pair other) {
    /* With the intrinsic, gcc 12 copies every sum to another register and back. */
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(pairs), "v"(_mm512_set1_epi32(other)));
    return sums;
}
#else
INLINE words add_pair_dots(words sums, shorts pairs, pair other) {
    for (int i = 0; i < BLOCK; i++)
        sums[i] += pairs[2 * i] * (int16_t)other + pairs[2 * i + 1] * (other >> 16);
    return sums;
}
#endif

INLINE void convolve_as(float *out, float scale, const int16_t *in, const int16_t *weights,
                        const gmm_net_layer *layer, graph g, int inputs, int blocks) {
    for (int i = 1; i <= g.count; i += TOGETHER) {
        words sums[SUMS] = {0};
        const shorts *row = (const shorts *)weights;
        for (int tap = 0; tap < layer->tap_count; tap++) {
            const pair *from[TOGETHER];
#pragma GCC unroll 8
            for (int j = 0; j < TOGETHER; j++)
                from[j] = (const pair *)(in + (size_t)g.around[i + j][layer->taps[tap]] * inputs);
#pragma GCC unroll 16
            for (int c = 0; c < inputs / 2; c++, row += blocks)
#pragma GCC unroll 16
                for (int j = 0; j < TOGETHER * blocks; j++)
                    sums[j] = add_pair_dots(sums[j], row[j % blocks], from[j / blocks][c]);
        }
#pragma GCC unroll 16
        for (int j = 0; j < TOGETHER * blocks; j++)
            ((block *)out)[i * blocks + j] = __builtin_convertvector(sums[j], block) * scale;
    }
}

void convolve(float *out, float scale, const int16_t *in, const int16_t *weights,
              const gmm_net_layer *layer, graph g) {
    if (layer->inputs == GMM_NET_WIDE && layer->outputs == GMM_NET_WIDE)
        convolve_as(out, scale, in, weights, layer, g, GMM_NET_WIDE, 2);
    else if (layer->outputs == GMM_NET_WIDE)
        convolve_as(out, scale, in, weights, layer, g, GMM_NET_NARROW, 2);
    else if (layer->inputs == GMM_NET_WIDE)
        convolve_as(out, scale, in, weights, layer, g, GMM_NET_WIDE, 1);
    else
        convolve_as(out, scale, in, weights, layer, g, GMM_NET_NARROW, 1);
}

/* Sixteen channels of two pixels, as pairs. */
INLINE shorts interleaved(const int16_t *first, const int16_t *second) {
#define BOTH(c) c, c + 16, c + 1, c + 17, c + 2, c + 18, c + 3, c + 19
    return __builtin_shufflevector(*(const half_shorts *)first, *(const half_shorts *)second,
                                   BOTH(0), BOTH(4), BOTH(8), BOTH(12));
}

/* Adds the slope of some rows of one tap's matrix. */
INLINE void correlate_rows(block *rows, float scale, const shorts *slope, const pair *in,
                           int inputs, int count, int blocks) {
    words sums[SUMS] = {0};
    for (int i = 0; i < count; i++, in += inputs, slope += blocks)
#pragma GCC unroll 16
        for (int j = 0; j < SUMS; j++)
            sums[j] = add_pair_dots(sums[j], slope[j % blocks], in[j / blocks]);
#pragma GCC unroll 16
    for (int j = 0; j < SUMS; j++)
        rows[j] += __builtin_convertvector(sums[j], block) * scale;
}

/* The values of the neighbours at one tap of so many pairs of pixels. */
INLINE void gather_pairs(shorts *to, const int16_t *values, int channels, gmm_band_links *around,
                         int tap, int count) {
    for (int i = 0; i < 2 * count; i += 2)
        for (int c = 0; c < channels; c += BLOCK)
            *to++ = interleaved(values + (size_t)around[i][tap] * channels + c,
                                values + (size_t)around[i + 1][tap] * channels + c);
}

void correlate(float *of_weights, float scale, const int16_t *slope, const int16_t *in,
               const gmm_net_layer *layer, graph g) {
    shorts slopes[CHUNK] __attribute__((aligned(64))) = {0},
                         values[CHUNK] __attribute__((aligned(64))) = {0};
    int inputs = layer->inputs, blocks = layer->outputs / BLOCK;
    for (int from = 1; from <= g.count; from += CHUNK) {
        int count = GMM_MIN(CHUNK, g.count + 2 - from) / 2;
        gather_pairs(slopes, slope, layer->outputs, g.around + from, GMM_BAND_CENTRE, count);
        block *rows = (block *)of_weights;
        for (int tap = 0; tap < layer->tap_count; tap++) {
            gather_pairs(values, in, inputs, g.around + from, layer->taps[tap], count);
            for (int c = 0; c < inputs; c += SUMS / blocks, rows += SUMS)
                if (blocks == 2)
                    correlate_rows(rows, scale, slopes, (const pair *)values + c, inputs, count, 2);
                else
                    correlate_rows(rows, scale, slopes, (const pair *)values + c, inputs, count, 1);
        }
    }
}
