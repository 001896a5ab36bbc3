/* Palettes: finding the one an image already has, or choosing one for it. */
#pragma once

#include "core/pool.h"
#include "image/image.h"

enum { GMM_PALETTE_MAX = 256 };

typedef struct {
    int count;
    gmm_pixel colors[GMM_PALETTE_MAX];
} gmm_palette;

static inline uint32_t gmm_pixel_word(gmm_pixel p) {
    return p.r | (uint32_t)p.g << 8 | (uint32_t)p.b << 16 | (uint32_t)p.a << 24;
}

/* A well-mixed number of so many bits. */
static inline uint32_t gmm_pixel_hash(gmm_pixel p, int bits) {
    return gmm_pixel_word(p) * 0x9e3779b1U >> (32 - bits);
}

/* Adds the image's colours to the palette, in order of appearance, and if indices is not NULL
   writes one for each pixel. False as soon as there are more than limit. */
bool gmm_palette_collect(gmm_palette *palette, const gmm_image *image, int limit, uint8_t *indices);

/* At most limit colours that stand well for the images: their own, if they have few enough. Clear,
   opaque and partly clear pixels get entries of their own kind. With opaque_only, pixels under
   half alpha are left out and the rest count as opaque. */
void gmm_palette_choose(gmm_palette *palette, const gmm_image *images, size_t count, int limit,
                        bool opaque_only, gmm_pool *pool);

/* A palette made ready for searching: a row for each axis of the colour space. */
typedef struct {
    int count;
    float axes[4][GMM_PALETTE_MAX];
} gmm_palette_space;

void gmm_palette_prepare(gmm_palette_space *space, const gmm_palette *palette);
int gmm_palette_nearest(const gmm_palette_space *space, gmm_pixel color);

/* Reduces the image in place to at most limit colours. dither, from 0 to 1, is the share of each
   pixel's error that is passed to its neighbours. */
void gmm_image_quantize(const gmm_image *image, int limit, float dither, gmm_pool *pool);
