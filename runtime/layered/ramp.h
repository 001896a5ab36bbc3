/* How far along a linear gradient each pixel is. */
#pragma once

#include "image/image.h"

typedef struct {
    int width, height;
    float x, y;         /* where it starts */
    float across, down; /* its rise for each pixel */
} gmm_ramp_desc;

/* Sets a byte for each pixel. */
static inline void gmm_ramp(uint8_t *out, const gmm_ramp_desc *desc) {
    for (int y = 0; y < desc->height; y++)
        for (int x = 0; x < desc->width; x++)
            *out++ =
                gmm_byte(((float)x - desc->x) * desc->across + ((float)y - desc->y) * desc->down);
}
