/* Images are 8-bit RGBA with straight alpha, rows top to bottom with no padding. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/error.h"

enum { GMM_IMAGE_MAX_SIDE = 16384 };

typedef struct {
    uint8_t r, g, b, a;
} gmm_pixel;

/* A view: it owns nothing. */
typedef struct {
    int width, height;
    gmm_pixel *pixels;
} gmm_image;

typedef struct {
    int x, y, width, height;
} gmm_rect;

static inline gmm_pixel *gmm_image_at(const gmm_image *image, int x, int y) {
    return image->pixels + (size_t)y * image->width + x;
}

static inline size_t gmm_image_area(const gmm_image *image) {
    return (size_t)image->width * image->height;
}

/* 0..1 to the nearest of 0..255, clamped. */
static inline uint8_t gmm_byte(float value) {
    return value > 0 ? value < 1 ? (uint8_t)(value * 255 + 0.5F) : 255 : 0;
}

/* Call it before allocating for a size that came from outside. */
bool gmm_image_check_size(int64_t width, int64_t height, gmm_error *err);

void gmm_image_fill(const gmm_image *image, gmm_pixel color);

/* The smallest rectangle around the pixels that are not wholly clear; empty if there are none. */
gmm_rect gmm_image_bounds(const gmm_image *image);

typedef enum {
    GMM_BLIT_COPY,    /* replaces, clear pixels too */
    GMM_BLIT_OVER,    /* blends by alpha */
    GMM_BLIT_STENCIL, /* replaces where the source is not clear: for data, which must not mix */
} gmm_blit_mode;

/* Draws src with its corner at (x, y), clipped to dst. */
void gmm_image_blit(const gmm_image *dst, const gmm_image *src, int x, int y, gmm_blit_mode mode);

/* dst has src's size. */
void gmm_image_flip(const gmm_image *dst, const gmm_image *src, bool across, bool down);
void gmm_image_tint(const gmm_image *dst, const gmm_image *src, gmm_pixel color);

typedef struct {
    size_t pixels; /* those with a channel that differs by more than the tolerance */
    int largest;   /* 0..255 */
    double mean;   /* over all channels, 0..255 */
} gmm_difference;

/* a and b have one size. The colour under two wholly clear pixels does not count. */
gmm_difference gmm_image_compare(const gmm_image *a, const gmm_image *b, int tolerance);
