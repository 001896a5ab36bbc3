/* Rotations as unit quaternions. */
#pragma once

#include "import/pose.h"

typedef struct {
    float x, y, z, w;
} gmm_quat;

#define GMM_UNTURNED ((gmm_quat){0, 0, 0, 1})

static inline float quat_dot(gmm_quat a, gmm_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/* What has no length, or is not finite, becomes no turn. */
static inline gmm_quat quat_unit(gmm_quat q) {
    float length = sqrtf(quat_dot(q, q));
    return length > 0 && isfinite(length)
               ? (gmm_quat){q.x / length, q.y / length, q.z / length, q.w / length}
               : GMM_UNTURNED;
}

static inline gmm_quat quat_inverse(gmm_quat q) {
    return (gmm_quat){-q.x, -q.y, -q.z, q.w};
}

/* inner, then outer. */
static inline gmm_quat quat_chain(gmm_quat outer, gmm_quat inner) {
    gmm_quat a = outer, b = inner;
    return (gmm_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                      a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/* What takes the one orientation to the other. */
static inline gmm_quat quat_from_to(gmm_quat from, gmm_quat to) {
    return quat_chain(to, quat_inverse(from));
}

static inline gmm_vec3 quat_turn(gmm_quat q, gmm_vec3 v) {
    gmm_vec3 axis = vec3(q.x, q.y, q.z), twice = vec3_scale(vec3_cross(axis, v), 2);
    return vec3_add(vec3_step(v, twice, q.w), vec3_cross(axis, twice));
}

/* By the short way. Its pace is even enough for neighbouring bones. */
static inline gmm_quat quat_mix(gmm_quat a, gmm_quat b, float t) {
    float s = 1 - t, k = quat_dot(a, b) < 0 ? -t : t;
    return quat_unit(
        (gmm_quat){a.x * s + b.x * k, a.y * s + b.y * k, a.z * s + b.z * k, a.w * s + b.w * k});
}

/* The least turn that takes one direction to another. None if either has no length. */
static inline gmm_quat quat_swing(gmm_vec3 from, gmm_vec3 to) {
    from = vec3_unit(from), to = vec3_unit(to);
    float w = 1 + vec3_dot(from, to);
    gmm_vec3 axis = w < 1e-6F ? vec3_across(from) : vec3_cross(from, to);
    return quat_unit((gmm_quat){axis.x, axis.y, axis.z, w});
}

/* A mirroring transform counts as a turn and a scale of -1. */
static inline gmm_quat quat_of(const gmm_transform *t) {
    gmm_trs parts = gmm_transform_trs(t);
    const float *q = parts.rotation;
    return quat_unit((gmm_quat){q[0], q[1], q[2], q[3]});
}

/* The turn that takes the x and y axes to these: y exactly, and x as nearly as it can. */
static inline gmm_quat quat_of_axes(gmm_vec3 x, gmm_vec3 y) {
    gmm_vec3 z = vec3_cross(vec3_unit(x), vec3_unit(y));
    return quat_of(&(gmm_transform){vec3_cross(vec3_unit(y), z), y, z, {0, 0, 0}});
}

/* The axis, either way, that is nearest to a direction. */
static inline gmm_vec3 vec3_nearest_axis(gmm_vec3 v) {
    float x = fabsf(v.x), y = fabsf(v.y), z = fabsf(v.z);
    return y >= x && y >= z ? vec3(0, copysignf(1, v.y), 0)
           : x >= z         ? vec3(copysignf(1, v.x), 0, 0)
                            : vec3(0, 0, copysignf(1, v.z));
}

/* The nearest turn that takes axes to axes. */
static inline gmm_quat quat_squared_up(gmm_quat q) {
    gmm_vec3 y = vec3_nearest_axis(quat_turn(q, vec3(0, 1, 0))), x = quat_turn(q, vec3(1, 0, 0));
    return quat_of_axes(vec3_nearest_axis(vec3_step(x, y, -vec3_dot(x, y))), y);
}

/* Scaled, turned, and then moved. */
static inline gmm_transform quat_transform(gmm_quat q, float scale, gmm_vec3 origin) {
    return (gmm_transform){quat_turn(q, vec3(scale, 0, 0)), quat_turn(q, vec3(0, scale, 0)),
                           quat_turn(q, vec3(0, 0, scale)), origin};
}
