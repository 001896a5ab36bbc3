/* A small convolutional network over a band. It works in integers, and tests/training fits it. */
#pragma once

#include "key/band.h"

enum {
    GMM_NET_NARROW = 16, /* channels */
    GMM_NET_WIDE = 32,
    GMM_NET_VIEWS = 8,
    GMM_NET_MOST = 15,   /* values are clamped to this, and twice it fits an int16_t */
    GMM_NET_POOLED = 3,  /* this layer also sees the mean of its input over the whole band */
    GMM_NET_OUTPUTS = 4, /* alpha less a half, and what to add to the colour's lift */
};

/* A layer's character says which neighbours it sees: '#' the nearest, 'D' those twice as far, and
   '.' none. The last is the head, which is narrow and linear. Half of any other's outputs are
   rectified, and each of those also scales one of the other half, so that it can multiply. */
typedef struct {
    int channels;
    const char *layers;
} gmm_net_shape;

#define GMM_STILL_SHAPE ((gmm_net_shape){GMM_NET_WIDE, "##D#D#D#."})
#define GMM_CLIP_SHAPE ((gmm_net_shape){GMM_NET_NARROW, "##D#D#."})

/* A network's numbers go layer by layer: a matrix for each tap, the pooled layer's extra one, and
   the biases. */
typedef struct {
    int inputs, outputs, tap_count, taps[GMM_BAND_TAPS];
    bool is_head;
    size_t weights, pooled, biases, end; /* where those start */
} gmm_net_layer;

/* view mirrors the taps: bit 0 across, bit 1 down, and bit 2 about the diagonal. */
gmm_net_layer gmm_net_layer_of(gmm_net_shape shape, int index, int view);
/* Mirrors a pixel's features to match. */
static inline void gmm_net_mirror(int16_t parity[2], gmm_band_place at, int view) {
    for (int axis = 0; axis < 2; axis++)
        parity[axis ^ view >> 2] =
            (((axis ? at.y : at.x) ^ view >> axis) & 1 ? 1 : -1) * GMM_NET_ONE / 2;
}

/* A matrix goes by pair of inputs, then output, then input within the pair. */
static inline int gmm_net_index(const gmm_net_layer *layer, int in, int out) {
    return (in / 2 * layer->outputs + out) * 2 + in % 2;
}

typedef struct {
    gmm_net_layer layer;
    const int16_t *weights, *biases, *in;
    int16_t *out;
    gmm_band_links *around;
} gmm_net_pass;

/* For the pixels in [from, to), and perhaps a few more. */
GMM_SIMD_DECLARE(void, gmm_net_convolve, const gmm_net_pass *pass, int from, int to);
void gmm_net_convolve_vnni(const gmm_net_pass *pass, int from, int to);
/* Adds each pixel's outputs, seen in that view, to sums. It mirrors the features, so view 0 must
   come first. */
void gmm_net_run(gmm_net_shape shape, const int16_t *numbers, const gmm_band *band,
                 const gmm_band_description *description, int view,
                 int32_t (*sums)[GMM_NET_OUTPUTS], gmm_pool *pool);
