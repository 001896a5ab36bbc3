#pragma once

#include <math.h>

typedef struct {
    float x, y;
} gmm_vec2;

typedef struct {
    float x, y, z;
} gmm_vec3;

static inline gmm_vec3 vec3(float x, float y, float z) {
    return (gmm_vec3){x, y, z};
}

static inline gmm_vec3 vec3_add(gmm_vec3 a, gmm_vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline gmm_vec3 vec3_sub(gmm_vec3 a, gmm_vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline gmm_vec3 vec3_mul(gmm_vec3 a, gmm_vec3 b) {
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline gmm_vec3 vec3_scale(gmm_vec3 a, float k) {
    return vec3(a.x * k, a.y * k, a.z * k);
}

/* a + k b */
static inline gmm_vec3 vec3_step(gmm_vec3 a, gmm_vec3 b, float k) {
    return vec3_add(a, vec3_scale(b, k));
}

static inline gmm_vec3 vec3_mix(gmm_vec3 a, gmm_vec3 b, float t) {
    return vec3_step(a, vec3_sub(b, a), t);
}

static inline float vec3_dot(gmm_vec3 a, gmm_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline gmm_vec3 vec3_cross(gmm_vec3 a, gmm_vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float vec3_length(gmm_vec3 a) {
    return sqrtf(vec3_dot(a, a));
}

/* Zero stays zero. */
static inline gmm_vec3 vec3_unit(gmm_vec3 a) {
    float length = vec3_length(a);
    return length > 0 ? vec3_scale(a, 1 / length) : a;
}

static inline gmm_vec3 vec3_min(gmm_vec3 a, gmm_vec3 b) {
    return vec3(a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z);
}

static inline gmm_vec3 vec3_max(gmm_vec3 a, gmm_vec3 b) {
    return vec3(a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z);
}

static inline float vec3_largest(gmm_vec3 a) {
    float most = a.x > a.y ? a.x : a.y;
    return most > a.z ? most : a.z;
}

/* A unit vector at right angles to the unit vector a. */
static inline gmm_vec3 vec3_across(gmm_vec3 a) {
    return vec3_unit(fabsf(a.z) < 0.99F ? vec3(-a.y, a.x, 0) : vec3(a.z, 0, -a.x));
}
