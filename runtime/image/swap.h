/* Replaces some of a picture's colours by others. */
#pragma once

#include "image/palette.h"

typedef struct {
    gmm_palette from, to; /* of one length; their alphas do not count */
    int tolerance;        /* how far each channel may be from a colour of `from` */
} gmm_swap_desc;

/* Works in place, and keeps alpha. A pixel that is only near a colour ends as near to its
   replacement. Sets found[i] where the picture has the colour from[i]. */
void gmm_image_swap(const gmm_image *image, const gmm_swap_desc *desc, uint8_t *found);
