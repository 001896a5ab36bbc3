/* A Krita layer's pixels: tiles of 64 by 64, each with a line of text before it. */
#pragma once

#include "core/memory.h"
#include "image/image.h"

enum { GMM_KRITA_MOST_PIXEL_BYTES = 20 };

/* Hashed as bytes, so it has no padding. */
typedef struct {
    int x, y, width, height; /* the part that is wanted, in the layer's own pixels */
    int pixel_size;
    uint8_t blank[GMM_KRITA_MOST_PIXEL_BYTES]; /* the pixel where there is no tile */
} gmm_krita_part;

/* Narrows the part to where there are tiles. */
bool gmm_krita_bounds(gmm_krita_part *part, const gmm_buffer *tiles, gmm_error *err);
/* Sets out to the part's pixels, row by row. */
bool gmm_krita_pixels(gmm_buffer *out, const gmm_krita_part *part, const gmm_buffer *tiles,
                      gmm_error *err);
