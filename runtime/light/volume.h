/* A room's transmittance volume, and the exact walk of a ray through it (Amanatides and Woo, "A
   Fast Voxel Traversal Algorithm for Ray Tracing", 1987). */
#pragma once

#include "light/field.h"
#include "light/panes.h"

enum { GMM_VOXEL_AIR = 0, GMM_VOXEL_SOLID = 255 }; /* the values between are kinds of glass */

/* One block of memory, so that it can be a step's bytes. */
typedef struct {
    float density;                   /* voxels a tile */
    int origin[3], size[3];          /* in voxels */
    gmm_vec3 glass[GMM_VOXEL_SOLID]; /* what each kind lets through */
    uint8_t voxels[];                /* x fastest, then y */
} gmm_volume;

static inline size_t gmm_volume_bytes(const gmm_volume *volume) {
    return sizeof *volume + (size_t)volume->size[0] * volume->size[1] * volume->size[2];
}

/* The corners, in tiles. */
gmm_vec3 gmm_volume_low(const gmm_volume *volume);
gmm_vec3 gmm_volume_high(const gmm_volume *volume);

/* Fills from low up to but not including high, in voxels from the origin, clipped. */
void gmm_volume_fill(gmm_volume *volume, const int low[3], const int high[3], uint8_t value);
/* Makes solid what the stamp covers. */
void gmm_volume_stamp(gmm_volume *volume, const gmm_stamp *stamp);

/* A pane counts once, as the ray enters it from the air, however thick it is. */
void gmm_volume_walk(gmm_passage *passage, const gmm_volume *volume, gmm_ray ray);

/* The same, where a copy of the passage costs nothing that matters. */
static inline gmm_passage gmm_volume_trace(const gmm_volume *volume, gmm_ray ray) {
    gmm_passage passage;
    gmm_volume_walk(&passage, volume, ray);
    return passage;
}
