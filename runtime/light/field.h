/* The field: a scene from above, merged from its models' stamps. It casts the shadows outdoors,
   and darkens the ground round whatever stands on it. */
#pragma once

#include "core/pool.h"
#include "image/sprite.h"
#include "light/ray.h"

enum {
    GMM_FIELD_TEXELS = 20, /* a tile, as in a stamp */
    GMM_FIELD_MARGIN = 2,  /* tiles round the scene */
    GMM_FIELD_LEVELS = 32, /* of height, a tile */
    GMM_FIELD_BLOCK = 16,  /* texels along a block's side */
};

/* Red is the top and green the underside, over the sprite's z0..z1; the pivot is put at `at`. */
typedef struct {
    const gmm_sprite *sprite;
    gmm_vec3 at;
} gmm_stamp;

/* Whether the stamp covers the texel, and if so between which heights in the scene. */
bool gmm_stamp_column(const gmm_stamp *stamp, int x, int y, float *under, float *top);

/* In the field, red is the top (0 where nothing stands), green the underside, blue the contact
   shadow, and alpha the highest top in the texel's block. Sizes are in tiles. */
bool gmm_field_build(gmm_sprite *field, int width, int depth, const gmm_stamp *stamps, size_t count,
                     gmm_pool *pool, gmm_error *err);

/* The t at which the ray first meets something, or INFINITY. */
float gmm_field_trace(const gmm_image *field, gmm_ray ray);

/* Parallel rays that slope down, one above the other: ray i passes through first + i spacing. */
typedef struct {
    gmm_vec3 first, spacing, direction;
    int count;
} gmm_ray_sheet;

/* What gmm_field_trace gives for each of the rays, taken as endless. They all cross the same
   texels, so it walks those once. */
void gmm_field_trace_sheet(float *stops, const gmm_image *field, const gmm_ray_sheet *sheet);
