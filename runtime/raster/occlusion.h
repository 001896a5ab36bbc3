/* Ambient occlusion and sun shadow, traced exactly against the triangles. All points shoot along
   the same axes, so the result has no noise. */
#pragma once

#include "core/pool.h"
#include "raster/lights.h"
#include "raster/rays.h"

typedef struct {
    const gmm_model *model;
    const gmm_vec3 *points, *normals;
    size_t point_count;
    int rays;    /* for each point */
    float reach; /* a hit at distance t occludes by 1 - t / reach */
    bool ground; /* whether the plane z = 0 occludes the points above it */
    gmm_lamp sun;
    gmm_ray_hits known;
} gmm_occlusion_desc;

/* Rays start this far off the surface, in tiles. */
#define GMM_OCCLUSION_LIFT 0.004F

enum { GMM_SOFT_SUN_RAYS = 24 };
static inline int gmm_sun_rays(const gmm_lamp *sun) {
    return sun->size > 0 ? GMM_SOFT_SUN_RAYS : 1;
}

/* Fills ambient and sunlit for each point: 1 is open, and 0 is shut. */
void gmm_occlusion(const gmm_occlusion_desc *desc, float *ambient, float *sunlit, gmm_pool *pool);
