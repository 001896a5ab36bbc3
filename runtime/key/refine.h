/* Corrects the edges of a noisy or compressed picture with a small convolutional network, which
   runs only on a band along the outline. It works in integers, and tests/training fits its weights.
 */
#pragma once

#include "key/passes.h"

enum {
    GMM_NET_CHANNELS = 16,
    GMM_NET_TAPS = 9, /* 3x3, row by row */
    GMM_NET_CENTRE = 4,
    GMM_NET_LAYERS = 6,
    GMM_NET_POOLED = 3,  /* this layer also sees the mean of its input over the whole band */
    GMM_NET_PARITY = 10, /* this feature and the next say where a pixel is in its 2x2 block */
    GMM_NET_BITS = 10,   /* after the binary point, in values and weights */
    GMM_NET_ONE = 1 << GMM_NET_BITS,
};

/* What to add to the rough alpha and colour. */
enum { GMM_NET_OUTPUTS = 4 };

typedef int16_t gmm_net_values[GMM_NET_CHANNELS];
typedef int16_t gmm_net_matrix[GMM_NET_CHANNELS * GMM_NET_CHANNELS];

/* A matrix goes by pair of inputs, then output, then input within the pair. */
static inline int gmm_net_index(int in, int out) {
    return (in / 2 * GMM_NET_CHANNELS + out) * 2 + in % 2;
}

typedef struct {
    gmm_net_matrix layers[GMM_NET_LAYERS][GMM_NET_TAPS], pooled, head;
    gmm_net_values biases[GMM_NET_LAYERS + 1];
} gmm_net;

typedef struct {
    int16_t x, y;
} gmm_band_place;

/* Its pixels count from 1, in reading order. 0 stands for all others, and its values are zeros. The
   arrays are padded to whole vectors. */
typedef struct {
    int count;
    gmm_band_place *places;
    int (*around)[GMM_NET_TAPS];
    gmm_net_values *features;
    gmm_pixel *rough; /* with a colour even where it is clear */
} gmm_band;

static inline size_t gmm_band_room(const gmm_band *band) {
    return (size_t)band->count + 9;
}

/* A clean picture is unmixed exactly, and beside an edge as wide as smoke's no damage shows. Clips
   keep their rough edges, which on real footage are smoother and cleaner than the network's. */
static inline bool gmm_key_is_degraded(const gmm_keying *k) {
    return (k->smeared || k->grain > 2) && !k->desc->in_clip &&
           k->desc->soft <= GMM_KEY_FITTED_SOFT;
}

void gmm_key_refine(const gmm_keying *k, gmm_pool *pool);

/* The pixels whose alpha is in doubt, with room for their features. */
GMM_SIMD_DECLARE(gmm_band, gmm_band_find, const gmm_keying *k);
/* The band's pixels lie too far apart for the processor to see them coming. */
static inline void gmm_band_prefetch(const gmm_band *band, int i, const gmm_image *image) {
    gmm_band_place ahead = band->places[GMM_MIN(i + 48, band->count)];
    __builtin_prefetch(gmm_image_at(image, ahead.x, ahead.y));
}

void gmm_band_free(const gmm_band *band);
/* Fills in the features of the pixels in [from, to). */
GMM_SIMD_DECLARE(void, gmm_band_describe, const gmm_keying *k, const gmm_band *band, int from,
                 int to);

/* Half of a layer's outputs are rectified, and each of those also scales one of the other half, so
   that the network can multiply. The head sees only the centre, and is linear. */
typedef struct {
    const gmm_net_matrix *weights; /* by tap */
    bool is_head;
    const int16_t *bias;
    gmm_net_values *in, *out;
} gmm_net_layer;

GMM_SIMD_DECLARE(void, gmm_net_convolve, const gmm_net_layer *layer, const gmm_band *band, int from,
                 int to);

/* Colours reach the network as their lift from the screen: in luma, along the screen's hue and
   across it. So one network serves every screen. */
enum { GMM_NET_COLOR_UNIT = 96 };

/* A unit vector in Y, U, V. */
static inline gmm_vec3 gmm_net_hue(const gmm_screen *screen) {
    gmm_vec3 key = gmm_key_to_yuv(screen->key);
    return screen->neutral ? vec3(0, 1, 0) : vec3_unit(vec3(0, key.y, key.z));
}
