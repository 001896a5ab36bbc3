/* Muon for the layers, as in Jordan et al., "Muon" (2024), and Adam for the rest. */
#include <string.h>

#include "training.h"

enum { WIDEST = GMM_NET_WIDE, SUMS = 16 };

/* to = a b, where a has that many rows and its numbers lie at those steps. to may be a. */
INLINE void multiply(block *to, const float *a, int row_step, int step, const block *b, int rows,
                     int inner, int blocks) {
    for (int first = 0; first < rows; first += SUMS / blocks) {
        block sums[SUMS] = {0};
        for (int k = 0; k < inner; k++)
#pragma GCC unroll 16
            for (int j = 0; j < SUMS; j++)
                sums[j] = add_product(sums[j], b[k * blocks + j % blocks],
                                      a[(first + j / blocks) * row_step + k * step]);
#pragma GCC unroll 16
        for (int j = 0; j < SUMS; j++)
            to[first * blocks + j] = sums[j];
    }
}

/* Brings every singular value near 1. */
INLINE void orthogonalise(float *matrix, int rows, int columns) {
    int blocks = columns / BLOCK;
    block squares = {0};
    float total = 1e-20F, gram[WIDEST * WIDEST], factor[WIDEST * WIDEST];
    for (int i = 0; i < rows * blocks; i++)
        squares += ((block *)matrix)[i] * ((block *)matrix)[i];
    for (int c = 0; c < BLOCK; c++)
        total += squares[c];
    for (int i = 0; i < rows * blocks; i++)
        ((block *)matrix)[i] *= 1 / sqrtf(total);
    for (int pass = 0; pass < 5; pass++) {
        multiply((block *)gram, matrix, 1, columns, (block *)matrix, columns, rows, blocks);
        multiply((block *)factor, gram, columns, 1, (block *)gram, columns, columns, blocks);
        for (int i = 0; i < columns * columns; i++)
            factor[i] = 2.0315F * factor[i] - 4.775F * gram[i];
        for (int c = 0; c < columns; c++)
            factor[c * columns + c] += 3.4445F;
        multiply((block *)matrix, matrix, columns, 1, (block *)factor, rows, columns, blocks);
    }
}

void descend(network *net, float *gradient, float rate) {
    static float *moving, *squares;
    if (!moving)
        moving = GMM_NEW(float, net->count), squares = GMM_NEW(float, net->count);
    float *weights = net->numbers;
    for (size_t i = 0; i < net->count; i++)
        moving[i] += 0.05F * (gradient[i] - moving[i]);
    for (int index = 0; index < net->depth; index++) {
        gmm_net_layer layer = gmm_net_layer_of(net->shape, index, 0);
        size_t rest = layer.is_head ? layer.weights : layer.pooled;
        for (size_t i = layer.weights; i < rest; i++)
            gradient[i] = 0.95F * moving[i] + 0.05F * gradient[i];
        int rows = layer.tap_count * layer.inputs;
        if (layer.outputs == GMM_NET_WIDE)
            orthogonalise(gradient + layer.weights, rows, GMM_NET_WIDE);
        else if (!layer.is_head)
            orthogonalise(gradient + layer.weights, rows, GMM_NET_NARROW);
        for (size_t i = layer.weights; i < rest; i++)
            weights[i] -= rate * (gradient[i] + 0.05F * weights[i]);
        for (size_t i = rest; i < layer.end; i++) {
            squares[i] += 0.01F * (gradient[i] * gradient[i] - squares[i]) + 1e-16F;
            float pace = i >= layer.pooled && i < layer.biases ? 1.5F : 0.15F;
            weights[i] -= pace * rate * moving[i] / sqrtf(squares[i]);
        }
    }
}

/* Every pattern of taps is its own mirror image, so the way back is a convolution too. */
void round_weights(const network *net) {
    for (int index = 0; index < net->depth; index++) {
        gmm_net_layer layer = gmm_net_layer_of(net->shape, index, 0), back = layer;
        back.outputs = layer.inputs;
        int16_t row[GMM_NET_WIDE], *whole = net->whole + layer.weights;
        const float *from = net->numbers + layer.weights;
        size_t matrix = (size_t)layer.inputs * layer.outputs;
        for (int tap = 0; layer.weights + tap * matrix < layer.biases; tap++, whole += matrix)
            for (int in = 0; in < layer.inputs; in++, from += layer.outputs) {
                for (int out = 0; out < layer.outputs; out++)
                    row[out] = rounded(from[out] * GMM_NET_ONE);
                for (int out = 0; out < layer.outputs; out++)
                    whole[gmm_net_index(&layer, in, 0) + 2 * out] = row[out];
                int16_t *turned = net->turned + layer.pooled - (tap + 1) * matrix;
                for (int out = 0; tap < layer.tap_count && out < layer.outputs; out += 2)
                    memcpy(turned + gmm_net_index(&back, out, in), row + out, 2 * sizeof *row);
            }
    }
}
