/* Reads pictures a vector of pixels at a time, for NAME_simd.c files. */
#pragma once

#include "core/simd.h"
#include "key/passes.h"

static inline f32xn at_least(f32xn value, float least) {
    return f32xn_max(value, f32xn_all(least));
}

/* 0 up to low, and 1 from high. */
static inline f32xn ramp(f32xn value, float low, float high) {
    return f32xn_clamp((value - low) * (1 / (high - low)), 0, 1);
}

/* Past the picture's sides, its last pixels repeat. */
static inline i32xn pixels_at(const gmm_image *image, int x, int y) {
    if (x >= 0 && x + GMM_LANES <= image->width)
        return i32xn_load(gmm_image_at(image, x, y));
    gmm_pixel repeated[GMM_LANES];
    for (int j = 0; j < GMM_LANES; j++)
        repeated[j] = *gmm_image_at(image, GMM_CLAMP(x + j, 0, image->width - 1), y);
    return i32xn_load(repeated);
}

static inline void unpack_rgb(i32xn pixels, f32xn rgb[3]) {
    for (int c = 0; c < 3; c++)
        rgb[c] = f32xn_from(pixels >> 8 * c & 255);
}

/* Where three frames differ by no more than noise, their mean; elsewhere the middle one. */
static inline void steady(f32xn rgb[3], i32xn before, i32xn after) {
    f32xn pull[3], most = {0};
    for (int c = 0; c < 3; c++) {
        pull[c] = f32xn_from((before >> 8 * c & 255) + (after >> 8 * c & 255)) - 2 * rgb[c];
        most = f32xn_max(most, f32xn_abs(pull[c]));
    }
    for (int c = 0; c < 3; c++)
        rgb[c] += pull[c] * (1 - ramp(most, 24, 48)) * (1.0F / 3);
}

/* Where in a pixel the channels are that give the screen its hue, and the others. There are one or
   two of each, so one may be named twice. */
typedef struct {
    int strong[2], weak[2];
} hue_channels;

static inline hue_channels hue_channels_of(const gmm_screen *screen) {
    hue_channels hue = {0};
    for (int c = 0; c < 3; c++) {
        (screen->strong[c] ? hue.strong : hue.weak)[0] = 8 * c;
        (screen->strong[2 - c] ? hue.strong : hue.weak)[1] = 8 * (2 - c);
    }
    return hue;
}

static inline i32xn spill_in(i32xn pixels, const hue_channels *hue) {
    u8xn strong = u8xn_min((u8xn)(pixels >> hue->strong[0]), (u8xn)(pixels >> hue->strong[1]));
    u8xn weak = u8xn_min(~(u8xn)(pixels >> hue->weak[0]), ~(u8xn)(pixels >> hue->weak[1]));
    return ((i32xn)strong & 255) - (~(i32xn)weak & 255);
}
