/* sRGB's curve, between the values that pictures store and linear light. */
#pragma once

#include "core/vec.h"
#include "image/image.h"

extern const float GMM_LINEAR_OF[256];

static inline gmm_vec3 gmm_pixel_linear(gmm_pixel pixel) {
    return vec3(GMM_LINEAR_OF[pixel.r], GMM_LINEAR_OF[pixel.g], GMM_LINEAR_OF[pixel.b]);
}

/* 0 to 1, and on past it. The power 5/12 is the cube root of the power 5/4, which two of Newton's
   steps find from a blend of square roots. */
static inline float gmm_srgb_of(float light) {
    if (!(light > 0.0031308F))
        return light > 0 ? 12.92F * light : 0;
    float half = sqrtf(light), quarter = sqrtf(half), root = 0.82F * half + 0.2F * quarter;
    for (int i = 0; i < 2; i++)
        root = (2 * root + light * quarter / (root * root)) * (1.0F / 3);
    return 1.055F * root - 0.055F;
}

static inline gmm_vec3 vec3_srgb_of(gmm_vec3 light) {
    return vec3(gmm_srgb_of(light.x), gmm_srgb_of(light.y), gmm_srgb_of(light.z));
}
