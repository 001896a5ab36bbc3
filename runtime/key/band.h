/* The pixels along the outline whose alpha is in doubt, and what a network is told of each. */
#pragma once

#include "key/passes.h"

enum {
    GMM_BAND_TAPS = 9, /* 3x3, row by row */
    GMM_BAND_CENTRE = 4,
    GMM_BAND_LINKS = 2 * GMM_BAND_TAPS, /* those neighbours, and then the ones twice as far */
    GMM_BAND_FEATURES = 16,
    GMM_BAND_PARITY = 14, /* this feature and the next say where a pixel is in its 2x2 block */
    GMM_NET_BITS = 10,    /* after the binary point, in features, values and weights */
    GMM_NET_ONE = 1 << GMM_NET_BITS,
};

typedef struct {
    int16_t x, y;
} gmm_band_place;

/* Its pixels count from 1, in reading order. 0 stands for all others, and its values are zeros. */
typedef struct {
    int count;
    gmm_vec3 hue; /* the screen's, as a unit vector in Y, U, V */
    gmm_band_place *places;
    gmm_pixel *seen, *behind; /* the picture, and the screen alone */
} gmm_band;

/* How long a band's arrays are: they are padded, so that loops can take many pixels at once. */
static inline size_t gmm_band_room(const gmm_band *band) {
    return (size_t)band->count + 17;
}

/* The band's pixels lie too far apart for the processor to see them coming. */
static inline void gmm_band_prefetch(const gmm_band *band, int i, const gmm_image *image) {
    gmm_band_place ahead = band->places[GMM_MIN(i + 64, band->count)];
    __builtin_prefetch(gmm_image_at(image, ahead.x, ahead.y));
}

GMM_SIMD_DECLARE(gmm_band, gmm_band_find, const gmm_keying *k);
void gmm_band_free(const gmm_band *band);

/* A colour is told as its lift from the screen: in luma, along the screen's hue and across it, in
   units of so many levels. So one network serves every screen. */
enum { GMM_LIFT_UNIT = 96 };

typedef float gmm_lift __attribute__((vector_size(16), aligned(4))); /* the fourth is spare */

typedef int gmm_band_links[GMM_BAND_LINKS];

typedef struct {
    gmm_band_links *around;
    int16_t (*features)[GMM_BAND_FEATURES];
    gmm_lift *inner; /* a guess at the subject's own colour, from its strongest pixels nearby */
} gmm_band_description;

GMM_SIMD_DECLARE(gmm_band_description, gmm_band_describe, const gmm_band *band);
void gmm_band_description_free(const gmm_band_description *description);
