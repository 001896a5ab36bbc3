/* Textures. Each has uv (0, 0) at its bottom left and (1, 1) at its top right. */
#pragma once

#include "core/memory.h"
#include "raster/pattern.h"

typedef enum { GMM_WRAP_REPEAT, GMM_WRAP_CLAMP, GMM_WRAP_MIRROR } gmm_wrap;

/* Hashed as bytes. */
typedef struct {
    uint8_t wrap[2]; /* a gmm_wrap for u and for v */
    uint8_t smooth;  /* texels larger than pixels blend, and do not stay sharp */
    uint8_t data;    /* its values are numbers, and not colours in sRGB */
} gmm_sampler;

/* An image, and perhaps its halvings down to one texel (Williams, 1983), one after another. */
typedef struct {
    gmm_image image;
    const gmm_pixel *halvings; /* or NULL */
} gmm_texture;

size_t gmm_halvings_bytes(const gmm_image *image);
/* Colours are averaged as light, and weighed by their alpha, so that clear texels lend none. */
void gmm_halvings_make(gmm_buffer *out, const gmm_image *image, bool data);

gmm_pixel gmm_texel_at(const gmm_image *image, gmm_sampler sampler, gmm_vec2 uv);

/* The mean under a pixel, from 0 to 1: linear light, or data as it is. */
gmm_vec3 gmm_texture_mean(const gmm_texture *texture, gmm_sampler sampler, gmm_footprint at);

/* The same from one tap, for a sample that is one of several in its pixel. */
gmm_vec3 gmm_texture_tap(const gmm_texture *texture, gmm_sampler sampler, gmm_footprint at);

static inline gmm_vec3 gmm_pixel_rgb(gmm_pixel pixel) {
    return vec3_scale(vec3(pixel.r, pixel.g, pixel.b), 1.0F / 255);
}
