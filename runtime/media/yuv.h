/* 8-bit 4:2:0 planes, one after another, to opaque pixels. */
#pragma once

#include "core/dispatch.h"
#include "image/image.h"

typedef struct {
    float red, blue; /* their shares of luma */
    int full_range;
} gmm_yuv_format;

static inline size_t gmm_yuv_size(int width, int height) {
    return (size_t)width * height + 2 * (size_t)((width + 1) / 2) * ((height + 1) / 2);
}

/* Colour is interpolated between the middles of its 2x2 blocks, as JPEG's is. */
GMM_SIMD_DECLARE(void, gmm_yuv_convert, const gmm_image *dst, const uint8_t *planes,
                 gmm_yuv_format format);
