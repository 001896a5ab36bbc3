/* A drawing's own shape, moved, blurred and laid under it. */
#pragma once

#include "image/image.h"

typedef struct {
    gmm_pixel color;
    int x, y;
    float blur; /* twice the standard deviation, as in a browser's canvas */
} gmm_drop_shadow_desc;

/* Nearly a Gaussian, in place. All beyond the plane counts as 0. */
void gmm_blur_plane(uint16_t *plane, int width, int height, float deviation);

/* Lays the shadow of shape under image, which has its size and may be the same. */
void gmm_drop_shadow(const gmm_image *image, const gmm_image *shape,
                     const gmm_drop_shadow_desc *desc);
