/* Characters as sprites. A glyph's pivot is where the pen stands, on the baseline. */
#pragma once

#include "core/pool.h"
#include "font/face.h"
#include "image/sprite.h"

typedef enum { GMM_GLYPH_PICTURE, GMM_GLYPH_SDF, GMM_GLYPH_MSDF } gmm_glyph_kind;

enum { GMM_GLYPH_MAX_SIDE = 4096 };

/* Hashed as bytes, so it has no padding. Lengths are in pixels. */
typedef struct {
    int field; /* a gmm_glyph_kind */
    int range; /* of distances in a field, from clear to solid */
    gmm_pixel color, outline, shadow;
    float outline_width;
    int shadow_offset[2], shadow_blur;
    int backing; /* only what lies under the letter: its outline and shadow */
} gmm_glyph_style;

/* Creates a sprite for each character. The caller frees them, on failure too. */
bool gmm_glyphs_draw(gmm_sprite *sprites, const gmm_face *face, const uint32_t *codes, size_t count,
                     const gmm_glyph_style *style, gmm_pool *pool, gmm_error *err);
