/* Gives a picture the colours of a palette that was made without it. */
#pragma once

#include "image/palette.h"

typedef struct {
    gmm_palette palette;
    float dither;   /* from 0 to 1 */
    int hard_alpha; /* pixels under half alpha become clear, and the rest opaque */
    int as_index;   /* each pixel becomes an opaque grey: its colour's place in the palette */
} gmm_fit_desc;

/* Works in place. The dither's pattern starts at (x, y). */
void gmm_image_fit(const gmm_image *image, const gmm_fit_desc *desc, int x, int y, gmm_pool *pool);
