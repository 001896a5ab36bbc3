/* The field: a scene from above, merged from its models' stamps. It casts the shadows outdoors,
   and darkens the ground round whatever stands on it. */
#pragma once

#include "core/pool.h"
#include "image/sprite.h"
#include "light/ray.h"

enum {
    GMM_FIELD_TEXELS = 20, /* a tile, as in a stamp */
    GMM_FIELD_LEVELS = 32, /* of height, a tile; a scene that is taller than 8 has fewer */
    GMM_FIELD_BLOCK = 16,  /* texels along a block's side */
};

/* Red is the top and green the underside, over the sprite's z0..z1; the pivot is put at `at`. */
typedef struct {
    const gmm_sprite *sprite;
    gmm_vec3 at;
    float ground; /* its height under the pivot */
} gmm_stamp;

/* Whether the stamp covers the texel, and if so between which heights in the scene. */
bool gmm_stamp_column(const gmm_stamp *stamp, int x, int y, float *under, float *top);

typedef struct {
    /* Red is the top (0 where nothing stands), green the underside, blue the contact shadow, and
       alpha the highest top in the texel's block. */
    gmm_image columns;
    /* The air between two things in a column, such as a bush and a crown, is from red to green.
       NULL if no column has any. */
    const gmm_pixel *gaps;
    float levels;    /* of height, a tile */
    gmm_vec3 corner; /* in the scene */
} gmm_field_view;

/* The part of a scene that a field holds. */
typedef struct {
    int left, back, width, depth; /* in tiles */
    int levels;
} gmm_field_size;

/* The columns are the sprite's first layer, and the gaps its second. */
bool gmm_field_build(gmm_sprite *field, gmm_field_size size, const gmm_stamp *stamps, size_t count,
                     gmm_pool *pool, gmm_error *err);

/* Any sprite is safe to read as a field. */
gmm_field_view gmm_field_of(const gmm_sprite *sprite);

/* The t at which the ray first meets something, or INFINITY. What stands on the ground goes on a
   little below it, so that no ray slips under a wall. */
float gmm_field_trace(const gmm_field_view *field, gmm_ray ray);

/* Parallel rays that slope down, one above the other: ray i passes through first + i spacing. */
typedef struct {
    gmm_vec3 first, spacing, direction;
    int count;
} gmm_ray_sheet;

/* Where the first ray of a sheet is at t, ray i is at its own t - i lead, and i rise higher. */
typedef struct {
    float lead, rise;
} gmm_sheet_steps;

static inline gmm_sheet_steps gmm_sheet_steps_of(const gmm_ray_sheet *sheet) {
    gmm_vec3 down = sheet->direction;
    float lead = (sheet->spacing.x * down.x + sheet->spacing.y * down.y) /
                 (down.x * down.x + down.y * down.y);
    return (gmm_sheet_steps){lead, sheet->spacing.z - lead * down.z};
}

/* Where each of the rays, taken as endless, stops above the ground. They all cross the same
   texels, so it walks those once. */
void gmm_field_trace_sheet(float *stops, const gmm_field_view *field, const gmm_ray_sheet *sheet);
