/* Replaces some of a picture's colours by others. */
#pragma once

#include "image/palette.h"

typedef struct {
    gmm_palette from, to; /* of one length; their alphas do not count */
    int tolerance;        /* how far each channel may be from a colour of `from` */
} gmm_swap_desc;

/* Works in place, and keeps alpha. A pixel that is only near a colour ends as near to its
   replacement. */
void gmm_image_swap(const gmm_image *image, const gmm_swap_desc *desc);

typedef struct {
    gmm_pixel stray;              /* the first pixel that a swap would leave; clear if none */
    uint8_t has[GMM_PALETTE_MAX]; /* whether it would meet each colour of `from` */
} gmm_found_colors;

/* Adds the picture to what has been found. */
void gmm_image_find_colors(const gmm_image *image, const gmm_swap_desc *desc,
                           gmm_found_colors *found);
