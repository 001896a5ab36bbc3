#pragma once

#include "core/memory.h"
#include "core/pool.h"
#include "image/image.h"

typedef struct {
    int loops;
    int tolerance; /* a pixel is redrawn once a channel has moved further than this */
    int dither;    /* the span of an ordered pattern, in levels; 0 for none */
} gmm_gif_desc;

/* Appends a GIF with one palette of 255 colours. The frames have one size, and each has a delay in
   hundredths of a second. Pixels under half alpha are clear, and the rest opaque. */
void gmm_gif_encode(gmm_buffer *out, const gmm_image *frames, const int *delays, size_t count,
                    const gmm_gif_desc *desc, gmm_pool *pool);
