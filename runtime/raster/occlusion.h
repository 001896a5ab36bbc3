/* Ambient occlusion and sun shadow, traced exactly against the triangles.

   All points shoot along the same axes. Seen down one axis, its rays are points and the triangles
   are flat, so the points are sorted into a grid and each triangle tests those under it, eight at
   a time. No tree is built or walked, and the result has no noise. */
#pragma once

#include "core/dispatch.h"
#include "core/pool.h"
#include "raster/model.h"

/* How far each ray gets, so that models can be traced one after another as if they were one. There
   is a row for the sun and then one for each ray, with a distance for each point. */
typedef struct {
    float *rows; /* NULL if nothing is known; INFINITY is a ray that has met nothing */
    size_t stride;
    bool learns; /* what the model stops is written back */
} gmm_ray_hits;

typedef struct {
    const gmm_model *model;
    const gmm_vec3 *points, *normals;
    size_t point_count;
    int rays;     /* for each point */
    float reach;  /* a hit at distance t occludes by 1 - t / reach */
    bool ground;  /* whether the plane z = 0 occludes the points above it */
    gmm_vec3 sun; /* unit, toward it */
    gmm_ray_hits known;
} gmm_occlusion_desc;

/* Rays start this far off the surface, in tiles. */
#define GMM_OCCLUSION_LIFT 0.004F

/* Fills ambient (1 is open, 0 is shut) and sunlit (1 or 0) for each point. */
void gmm_occlusion(const gmm_occlusion_desc *desc, float *ambient, float *sunlit, gmm_pool *pool);

/* The rest is shared with occlusion_simd.c. Arrays are by coordinate, padded to whole blocks. */
typedef struct {
    const gmm_model *model;
    float *corners[9], *points[3], *normals[3];
    float *solid; /* 1 for a solid, 0 for a sheet and -1 for a sheet with holes */
    size_t triangle_count, point_count;
    gmm_bounds box;  /* of the model, if hits are known */
    gmm_vec3 centre; /* of the points; measuring from here keeps precision */
} gmm_ray_scene;

typedef struct {
    const gmm_vec3 *axes;
    int count;
    float reach, lift;
    bool ground;
    bool one_way; /* along the axis only; otherwise along whichever sense leaves the surface */
    gmm_ray_hits known; /* from the row of the first axis */
    size_t known_count; /* the points, without the padding */
} gmm_ray_batch;

/* Adds each ray's cosine to weight, and its cosine times its occlusion to shut. */
GMM_SIMD_DECLARE(void, gmm_trace_batch, const gmm_ray_scene *scene, const gmm_ray_batch *batch,
                 float *shut, float *weight);
