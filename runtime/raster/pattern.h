/* Surface patterns. They know the size of a pixel, so a joint is one pixel wide at any scale.
   In the HD look they are fine: a joint has its own width, and nothing is cut into steps. */
#pragma once

#include <stdbool.h>

#include "core/vec.h"
#include "image/image.h"

typedef enum {
    GMM_PATTERN_PLAIN,
    GMM_PATTERN_CELLS,  /* boards, bricks and shingles */
    GMM_PATTERN_STONES, /* irregular cells */
    GMM_PATTERN_RIDGES,
    GMM_PATTERN_TILE, /* an image: red is half the tone, green the height */
} gmm_pattern_kind;

/* Sizes are in tiles. Hashed as bytes, so it has no padding. */
typedef struct {
    int kind;
    int upright;   /* swaps u and v */
    gmm_vec2 size; /* of a cell, ridge or tile; cells of no width are endless courses */
    float stagger; /* each course's shift, in cells */
    float joint;   /* how much darker joints and furrows are */
    float joint_width;
    float variation; /* of tone between cells */
    float overlap;   /* how much a cell darkens toward the course above it */
    float grain;     /* the strength of the noise over everything */
    gmm_vec2 grain_size;
    uint32_t seed;
} gmm_pattern;

typedef struct {
    gmm_vec2 uv;
    gmm_vec2 per_x, per_y; /* how uv changes from one pixel to the next */
} gmm_footprint;

typedef struct {
    float tone;     /* multiplies the colour; about 1 */
    gmm_vec2 slope; /* of the relief along u and v; about -1 to 1 */
} gmm_pattern_point;

gmm_pattern_point gmm_pattern_sample(const gmm_pattern *pattern, const gmm_image *tile,
                                     gmm_footprint at, bool fine);

/* Rounds down, safely for any value. */
static inline int gmm_cell_of(float position) {
    float bounded = position > -1e9F ? position < 1e9F ? position : 1e9F : -1e9F;
    int whole = (int)bounded;
    return whole - (bounded < (float)whole);
}
