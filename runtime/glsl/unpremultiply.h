#pragma once

#include "core/dispatch.h"
#include "image/image.h"

/* Floats in fours, whose colour is multiplied by alpha, to pixels. With glow, the brightest channel
   is the alpha. NaN becomes 0. It reads on to the end of a group of eight colours. */
GMM_SIMD_DECLARE(void, gmm_gl_unpremultiply, gmm_pixel *out, const float *colors, size_t count,
                 bool glow);
