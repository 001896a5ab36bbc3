/* A tile in which one terrain gives way to another, by its corners (a corner Wang tile). */
#pragma once

#include "level/cell.h"

enum { GMM_MAX_BANDS = 8 };

typedef struct {
    gmm_pixel color; /* alpha is how much of it covers the lower terrain */
    float reach;     /* 0..1 of the way out from the edge */
} gmm_band;

/* Hashed as bytes, so it has no padding. */
typedef struct {
    gmm_lattice lattice;
    float rise;
    int corners;                 /* a bit for each that is upper: -x-y, +x-y, +x+y, -x+y */
    uint32_t seed, variant_seed; /* the first is shared by all tiles that may meet */
    float upper_z, lower_z;      /* the two surfaces; a bank joins them */
    float wander, fray;          /* the edge's bends, and its pixels' own roughness */
    float rim, shadow;           /* how much darker the upper edge is, and the ground below it */
    gmm_pixel bank;
    int band_count;
    gmm_band bands[GMM_MAX_BANDS];
} gmm_border_desc;

/* upper and lower come from gmm_cell_cut. */
bool gmm_border(gmm_sprite *dst, const gmm_sprite *upper, const gmm_sprite *lower,
                const gmm_border_desc *desc, gmm_error *err);
