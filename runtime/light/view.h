/* Where a frame's pixels lie in a scene. Positions are in tiles, z up. */
#pragma once

#include "core/vec.h"

/* A point is at (right . xy - corner.x, down . xy - rise z - corner.y) in the frame. */
typedef struct {
    int width, height;
    gmm_vec2 right, down, corner;
    float rise;
} gmm_view;

/* The point at height z under frame position (x, y) is base + x across + y along + z eye. */
typedef struct {
    gmm_vec3 base, across, along, eye;
} gmm_view_rays;

static inline gmm_view_rays gmm_view_invert(const gmm_view *view) {
    float scale = 1 / (view->right.x * view->down.y - view->right.y * view->down.x);
    gmm_vec3 across = vec3(view->down.y * scale, -view->down.x * scale, 0);
    gmm_vec3 along = vec3(-view->right.y * scale, view->right.x * scale, 0);
    return (gmm_view_rays){vec3_step(vec3_scale(across, view->corner.x), along, view->corner.y),
                           across, along, vec3_step(vec3(0, 0, 1), along, view->rise)};
}

static inline gmm_vec3 gmm_view_point(const gmm_view_rays *rays, float x, float y, float z) {
    return vec3_step(vec3_step(vec3_step(rays->base, rays->across, x), rays->along, y), rays->eye,
                     z);
}
