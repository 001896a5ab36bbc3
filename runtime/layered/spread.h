/* What Photoshop's strokes, shadows and glows make of a layer's shape. */
#pragma once

#include "image/image.h"

typedef struct {
    int inward;      /* it is what lies outside the shape that spreads */
    float grow;      /* in pixels */
    float deviation; /* of the blur that follows */
    float gain;
} gmm_spread_desc;

/* Sets a byte for each pixel, from the image's alpha. The image needs a margin for it. */
void gmm_spread(uint8_t *out, const gmm_image *shape, const gmm_spread_desc *desc);
