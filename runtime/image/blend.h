/* Blend modes, as W3C Compositing and Blending Level 1 defines them, on stored (sRGB) values. */
#pragma once

#include "image/image.h"

/* In Aseprite's order. */
#define GMM_BLEND_NAMES                                                                            \
    "normal", "multiply", "screen", "overlay", "darken", "lighten", "color_dodge", "color_burn",   \
        "hard_light", "soft_light", "difference", "exclusion", "hue", "saturation", "color",       \
        "luminosity", "add", "subtract", "divide"
/* Those that only layered files have. */
#define GMM_MORE_BLEND_NAMES                                                                       \
    "linear_burn", "vivid_light", "linear_light", "pin_light", "hard_mix", "root_soft_light",      \
        "darker_color", "lighter_color"

enum {
    GMM_BLEND_NORMAL,
    GMM_BLEND_MULTIPLY,
    GMM_BLEND_SCREEN,
    GMM_BLEND_OVERLAY,
    GMM_BLEND_DARKEN,
    GMM_BLEND_LIGHTEN,
    GMM_BLEND_DODGE,
    GMM_BLEND_BURN,
    GMM_BLEND_HARD_LIGHT,
    GMM_BLEND_SOFT_LIGHT,
    GMM_BLEND_DIFFERENCE,
    GMM_BLEND_EXCLUSION,
    GMM_BLEND_HUE,
    GMM_BLEND_SATURATION,
    GMM_BLEND_COLOR,
    GMM_BLEND_LUMINOSITY,
    GMM_BLEND_ADD,
    GMM_BLEND_SUBTRACT,
    GMM_BLEND_DIVIDE,
    GMM_BLEND_LINEAR_BURN,
    GMM_BLEND_VIVID_LIGHT,
    GMM_BLEND_LINEAR_LIGHT,
    GMM_BLEND_PIN_LIGHT,
    GMM_BLEND_HARD_MIX,
    GMM_BLEND_ROOT_SOFT_LIGHT, /* Photoshop's, which lifts dark colours a little more */
    GMM_BLEND_DARKER_COLOR,
    GMM_BLEND_LIGHTER_COLOR,
};

/* For a mode that takes each channel by itself. Values are from 0 to 1. */
float gmm_blend_channel(int mode, float under, float top);

/* Sets under to its mix with top, from one column up to another. Each has a row for grey, three for
   red, green and blue, or four for inks, with 1 for no ink. */
void gmm_blend_rows(int mode, float *const *under, float *const *top, int colors, int from, int to);

/* Draws src with its corner at (x, y), clipped to dst. mode is an index among the names, and
   opacity is from 0 to 255. */
void gmm_image_blend(const gmm_image *dst, const gmm_image *src, int x, int y, int mode,
                     int opacity);

/* Divides colours by alpha, in place. */
void gmm_image_unpremultiply(const gmm_image *image);

/* Turns image to a dim grey, except where other differs by more than the tolerance. */
void gmm_image_mark_changes(const gmm_image *image, const gmm_image *other, int tolerance);
