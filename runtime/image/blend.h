/* Blend modes, as W3C Compositing and Blending Level 1 defines them, on stored (sRGB) values. */
#pragma once

#include "image/image.h"

/* In Aseprite's order. */
#define GMM_BLEND_NAMES                                                                            \
    "normal", "multiply", "screen", "overlay", "darken", "lighten", "color_dodge", "color_burn",   \
        "hard_light", "soft_light", "difference", "exclusion", "hue", "saturation", "color",       \
        "luminosity", "add", "subtract", "divide"

/* Draws src with its corner at (x, y), clipped to dst. mode is an index among the names, and
   opacity is from 0 to 255. */
void gmm_image_blend(const gmm_image *dst, const gmm_image *src, int x, int y, int mode,
                     int opacity);

/* Divides colours by alpha, in place. */
void gmm_image_unpremultiply(const gmm_image *image);

/* Turns image to a dim grey, except where other differs by more than the tolerance. */
void gmm_image_mark_changes(const gmm_image *image, const gmm_image *other, int tolerance);
