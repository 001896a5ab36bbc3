#pragma once

#include <stdbool.h>

#include "core/vec.h"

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
