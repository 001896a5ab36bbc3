/* How far along a gradient each pixel is. */
#pragma once

#include "image/image.h"

#define GMM_RAMP_NAMES "linear", "radial", "reflected", "diamond", "angle"
enum { GMM_RAMP_LINEAR, GMM_RAMP_RADIAL, GMM_RAMP_REFLECTED, GMM_RAMP_DIAMOND, GMM_RAMP_ANGLE };

typedef struct {
    int style, width, height;
    float x, y;         /* its middle */
    float across, down; /* its direction, over the distance from its middle to its end */
} gmm_ramp_desc;

/* Sets a byte for each pixel. */
void gmm_ramp(uint8_t *out, const gmm_ramp_desc *desc);
