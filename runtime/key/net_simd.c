/* One layer of a network. */
#include "core/simd.h"
#include "key/net.h"

#define INLINE static inline __attribute__((always_inline))

enum { SUMS = GMM_VECTOR_REGISTERS / 2 }; /* vectors, shared by the pixels that go together */
enum { MOST = GMM_NET_MOST * GMM_NET_ONE };

INLINE i32xn clamp(i32xn values, int low, int high) {
    values = i32xn_select(values < low, i32xn_all(low), values);
    return i32xn_select(values > high, i32xn_all(high), values);
}

INLINE void activate(int16_t *out, const i32xn *sums, int outputs, bool linear) {
    int half = outputs / 2 / GMM_LANES;
#pragma GCC unroll 4
    for (int h = 0; h < half; h++) {
        i32xn first = sums[h] >> GMM_NET_BITS, second = sums[half + h] >> GMM_NET_BITS;
        i32xn gate = clamp(first + GMM_NET_ONE, 0, 2 * GMM_NET_ONE);
        i32xn_store_i16(out + h * GMM_LANES, clamp(first, linear ? -MOST : 0, MOST));
        i32xn_store_i16(out + (half + h) * GMM_LANES,
                        clamp(second, -MOST, MOST) * gate >> GMM_NET_BITS);
    }
}

INLINE void convolve(const gmm_net_pass *pass, int from, int to, int outputs) {
    const int vectors = outputs / GMM_LANES, together = SUMS / vectors, inputs = pass->layer.inputs;
    i32xn biases[SUMS] = {0};
    for (int c = 0; c < outputs; c++)
        biases[c / GMM_LANES][c % GMM_LANES] = pass->biases[c] * GMM_NET_ONE + GMM_NET_ONE / 2;
    for (int i = from; i < to; i += together) {
        i32xn sums[SUMS];
#pragma GCC unroll 16
        for (int j = 0; j < SUMS; j++)
            sums[j] = biases[j % vectors];
        const int16_t *weights = pass->weights;
        for (int tap = 0; tap < pass->layer.tap_count; tap++) {
            const int16_t *in[SUMS];
#pragma GCC unroll 4
            for (int j = 0; j < together; j++)
                in[j] = pass->in + (size_t)pass->around[i + j][pass->layer.taps[tap]] * inputs;
#pragma GCC unroll 2
            for (int c = 0; c < inputs; c += 2, weights += 2 * outputs)
#pragma GCC unroll 16
                for (int j = 0; j < SUMS; j++)
                    sums[j] = i32xn_add_pair_dots(sums[j], in[j / vectors] + c,
                                                  weights + j % vectors * 2 * GMM_LANES);
        }
#pragma GCC unroll 4
        for (int j = 0; j < together; j++)
            activate(pass->out + (size_t)(i + j) * outputs, sums + j * vectors, outputs,
                     pass->layer.is_head);
    }
}

void GMM_SIMD_NAME(gmm_net_convolve)(const gmm_net_pass *pass, int from, int to) {
    if (pass->layer.outputs == GMM_NET_WIDE)
        convolve(pass, from, to, GMM_NET_WIDE);
    else
        convolve(pass, from, to, GMM_NET_NARROW);
}
