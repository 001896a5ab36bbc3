#include "key/net.h"

#include <string.h>

enum { BATCH = 2048 }; /* pixels to a task; a whole number of vectors */

gmm_net_layer gmm_net_layer_of(gmm_net_shape shape, int index, int view) {
    gmm_net_layer layer = {.inputs = index ? shape.channels : GMM_BAND_FEATURES,
                           .is_head = !shape.layers[index + 1]};
    layer.outputs = layer.is_head ? GMM_NET_NARROW : shape.channels;
    for (int tap = 0; tap < GMM_BAND_TAPS; tap++) {
        int column = view & 4 ? tap / 3 : tap % 3, row = view & 4 ? tap % 3 : tap / 3;
        int link = 3 * (view & 2 ? 2 - row : row) + (view & 1 ? 2 - column : column);
        if (shape.layers[index] != '.' || tap == GMM_BAND_CENTRE)
            layer.taps[layer.tap_count++] = link + (shape.layers[index] == 'D' ? GMM_BAND_TAPS : 0);
    }
    size_t matrix = (size_t)layer.inputs * layer.outputs;
    layer.weights = index ? gmm_net_layer_of(shape, index - 1, 0).end : 0;
    layer.pooled = layer.weights + layer.tap_count * matrix;
    layer.biases = layer.pooled + (index == GMM_NET_POOLED ? matrix : 0);
    layer.end = layer.biases + layer.outputs;
    return layer;
}

typedef struct {
    gmm_net_pass pass;
    int count;
} running;

static void convolve_batch(void *context, size_t batch) {
    const running *job = context;
    int from = 1 + (int)batch * BATCH;
    int to = GMM_MIN(from + BATCH, job->count + 1);
#ifdef __x86_64__
    if (gmm_simd_vnni()) {
        gmm_net_convolve_vnni(&job->pass, from, to);
        return;
    }
#endif
    GMM_SIMD_CALL(gmm_net_convolve)(&job->pass, from, to);
}

/* Whether edges are hard or soft, and how damaged, shows better in the whole than in any part. */
static void pool_into_biases(int16_t *biases, const running *job, const int16_t *matrix) {
    const gmm_net_layer *layer = &job->pass.layer;
    int64_t means[GMM_NET_WIDE] = {0};
    for (int first = 0; first < layer->inputs; first += GMM_NET_NARROW)
        for (int start = 1; start <= job->count; start += BATCH) {
            int32_t sums[GMM_NET_NARROW] = {0};
            for (int i = start; i < GMM_MIN(start + BATCH, job->count + 1); i++)
#pragma GCC unroll 1
                for (int c = 0; c < GMM_NET_NARROW; c++)
                    sums[c] += job->pass.in[(size_t)i * layer->inputs + first + c];
            for (int c = 0; c < GMM_NET_NARROW; c++)
                means[first + c] += sums[c];
        }
    for (int out = 0; out < layer->outputs; out++) {
        int64_t sum = 0;
        for (int c = 0; c < layer->inputs; c++)
            sum += means[c] / job->count * matrix[gmm_net_index(layer, c, out)];
        sum = job->pass.biases[out] + sum / GMM_NET_ONE;
        biases[out] = (int16_t)GMM_CLAMP(sum, INT16_MIN, INT16_MAX);
    }
}

void gmm_net_run(gmm_net_shape shape, const int16_t *numbers, const gmm_band *band,
                 const gmm_band_description *description, int view,
                 int32_t (*sums)[GMM_NET_OUTPUTS], gmm_pool *pool) {
    size_t size = gmm_band_room(band) * shape.channels;
    int16_t *work = gmm_realloc(NULL, 2 * size, sizeof *work), pooled[GMM_NET_WIDE];
    for (int i = 0; i < 2; i++)
        memset(work + i * size, 0, shape.channels * sizeof *work);
    for (int i = 1; view && i <= band->count; i++)
        gmm_net_mirror(description->features[i] + GMM_BAND_PARITY, band->places[i], view);
    running job = {{.out = description->features[0]}, band->count};
    for (int i = 0; shape.layers[i]; i++) {
        gmm_net_layer layer = gmm_net_layer_of(shape, i, view);
        job.pass = (gmm_net_pass){layer,        numbers + layer.weights, numbers + layer.biases,
                                  job.pass.out, work + i % 2 * size,     description->around};
        if (i == GMM_NET_POOLED) {
            pool_into_biases(pooled, &job, numbers + layer.pooled);
            job.pass.biases = pooled;
        }
        gmm_pool_for(pool, (band->count + BATCH - 1) / BATCH, convolve_batch, &job);
    }
    for (int i = 1; i <= band->count; i++)
        for (int c = 0; c < GMM_NET_OUTPUTS; c++)
            sums[i][c] += job.pass.out[(size_t)i * GMM_NET_NARROW + c];
    free(work);
}
