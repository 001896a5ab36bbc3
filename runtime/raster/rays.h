/* Rays from many points along the same axes.

   Seen down one axis, its rays are points and the triangles are flat, so the points are sorted into
   a grid and each triangle tests those under it, eight at a time. No tree is built or walked. */
#pragma once

#include "core/dispatch.h"
#include "raster/model.h"

/* How far each ray gets, so that models can be traced one after another as if they were one. There
   is a row for each of the sun's rays and then of the others, with a distance for each point. */
typedef struct {
    float *rows; /* NULL if nothing is known; INFINITY is a ray that has met nothing */
    size_t stride;
    bool learns; /* what the model stops is written back */
} gmm_ray_hits;

/* Arrays are by coordinate, padded to whole groups. Copies with other points may share the rest. */
typedef struct {
    const gmm_model *model;
    float *corners[9], *points[3], *normals[3];
    float *solid; /* 1 for a solid, 0 for a sheet and -1 for a sheet with holes */
    size_t triangle_count, point_count;
    gmm_bounds box;  /* of the model, if hits are known */
    gmm_vec3 centre; /* of the points; measuring from here keeps precision */
} gmm_ray_scene;

/* It has no points yet. The caller frees corners[0]. */
gmm_ray_scene gmm_ray_scene_of(const gmm_model *model);
/* Makes room for at least one point, which must then all be set. The caller frees points[0]. */
void gmm_ray_scene_reserve(gmm_ray_scene *scene, size_t count);

static inline void gmm_ray_scene_set(gmm_ray_scene *scene, size_t index, gmm_vec3 point,
                                     gmm_vec3 normal) {
    scene->points[0][index] = point.x, scene->normals[0][index] = normal.x;
    scene->points[1][index] = point.y, scene->normals[1][index] = normal.y;
    scene->points[2][index] = point.z, scene->normals[2][index] = normal.z;
}

/* Repeats the last of so many points to the end of its group. */
void gmm_ray_scene_pad(gmm_ray_scene *scene, size_t count);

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

typedef struct {
    float distance;
    int32_t triangle; /* -1 if it met none */
} gmm_hit;

/* Fills a row of hits for each axis, with one for each of the scene's points. */
GMM_SIMD_DECLARE(void, gmm_find_hits, const gmm_ray_scene *scene, const gmm_ray_batch *batch,
                 gmm_hit *hits);
