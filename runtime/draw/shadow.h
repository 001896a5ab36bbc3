/* A drawing's own shape, moved, blurred and laid under it. */
#pragma once

#include "image/image.h"

typedef struct {
    gmm_pixel color;
    int x, y;
    float blur; /* twice the standard deviation, as in a browser's canvas */
} gmm_drop_shadow_desc;

/* Works in place, so the image needs a margin for it. */
void gmm_drop_shadow(const gmm_image *image, const gmm_drop_shadow_desc *desc);
