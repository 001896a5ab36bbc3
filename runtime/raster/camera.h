#pragma once

#include "core/vec.h"

/* A parallel projection, in pixels from the pivot with y down:
   x = right . (p.x, p.y) and y = down . (p.x, p.y) - rise p.z */
typedef struct {
    gmm_vec2 right, down;
    float rise;
} gmm_camera;

static inline gmm_vec3 gmm_camera_x(const gmm_camera *camera) {
    return vec3(camera->right.x, camera->right.y, 0);
}

static inline gmm_vec3 gmm_camera_y(const gmm_camera *camera) {
    return vec3(camera->down.x, camera->down.y, -camera->rise);
}

/* The unit direction toward the viewer. */
static inline gmm_vec3 gmm_camera_eye(const gmm_camera *camera) {
    return vec3_unit(vec3_cross(gmm_camera_x(camera), gmm_camera_y(camera)));
}
