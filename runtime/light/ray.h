#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "core/memory.h"
#include "core/vec.h"

static const float GMM_LOWEST_LIT = -0.5F; /* the height under which no shadow is traced */

/* The points from + t direction, for t from near to far. */
typedef struct {
    gmm_vec3 from, direction;
    float near, far;
} gmm_ray;

static inline bool gmm_ray_clip_axis(gmm_ray *ray, float from, float direction, float low,
                                     float high) {
    if (fabsf(direction) < 1e-12F)
        return from >= low && from < high;
    float a = (low - from) / direction, b = (high - from) / direction;
    float enter = a < b ? a : b, leave = a < b ? b : a;
    ray->near = enter > ray->near ? enter : ray->near;
    ray->far = leave < ray->far ? leave : ray->far;
    return ray->near < ray->far;
}

/* Shortens the ray to its part in the box, and says whether there is one. */
static inline bool gmm_ray_clip(gmm_ray *ray, gmm_vec3 low, gmm_vec3 high) {
    return gmm_ray_clip_axis(ray, ray->from.x, ray->direction.x, low.x, high.x) &&
           gmm_ray_clip_axis(ray, ray->from.y, ray->direction.y, low.y, high.y) &&
           gmm_ray_clip_axis(ray, ray->from.z, ray->direction.z, low.z, high.z);
}

/* A ray's progress along one axis of a grid of unit cells. */
typedef struct {
    float next, delta; /* the t of the next face, and between faces */
    int left;          /* cells before the grid ends */
    ptrdiff_t stride;
} gmm_axis_walk;

/* Adds the offset of the ray's cell at t to index. */
static inline gmm_axis_walk gmm_axis_start(float from, float way, float t, int size,
                                           ptrdiff_t stride, ptrdiff_t *index) {
    int cell = GMM_CLAMP((int)(from + way * t), 0, size - 1);
    *index += cell * stride;
    if (fabsf(way) < 1e-12F)
        return (gmm_axis_walk){.next = INFINITY};
    float per = 1 / way;
    if (way > 0)
        return (gmm_axis_walk){(cell + 1 - from) * per, per, size - 1 - cell, stride};
    return (gmm_axis_walk){(cell - from) * per, -per, cell, -stride};
}

/* Crosses the next face. False once outside the grid. */
static inline bool gmm_axis_step(gmm_axis_walk *axis, float *t, ptrdiff_t *index) {
    *t = axis->next;
    axis->next += axis->delta;
    *index += axis->stride;
    return axis->left-- > 0;
}
