/* The light that a model is baked in. Colours are linear, and a light of 1 shows a white face that
   is square to it as white. */
#pragma once

#include <stdbool.h>

#include "core/vec.h"

/* A distant, round light. */
typedef struct {
    gmm_vec3 toward, color;
    float size; /* across it, in radians */
} gmm_lamp;

enum { GMM_SUN, GMM_FILL, GMM_RIM, GMM_LAMPS };
enum { GMM_SKY_TERMS = 9 };

typedef enum { GMM_CURVE_CLIP, GMM_CURVE_SOFT, GMM_CURVE_FILM } gmm_curve;

/* Hashed as bytes, so it has no padding. */
typedef struct {
    gmm_lamp lamps[GMM_LAMPS];
    gmm_vec3 above, horizon, below;
    /* What a picture of the sky gives a face, as the factors of gmm_sky_terms. */
    gmm_vec3 picture[GMM_SKY_TERMS];
    int pictured;
    float gain; /* the exposure, as a factor */
    int curve;
} gmm_lights;

static inline float gmm_luminance(gmm_vec3 light) {
    return vec3_dot(light, vec3(0.2126F, 0.7152F, 0.0722F));
}

static inline bool gmm_lamp_is_on(const gmm_lamp *lamp) {
    return vec3_largest(lamp->color) > 0;
}

/* The real spherical harmonics up to the second order, without their constants. */
static inline void gmm_sky_terms(float terms[GMM_SKY_TERMS], gmm_vec3 n) {
    terms[0] = 1, terms[1] = n.x, terms[2] = n.y, terms[3] = n.z;
    terms[4] = n.x * n.y, terms[5] = n.y * n.z, terms[6] = n.x * n.z;
    terms[7] = 3 * n.z * n.z - 1, terms[8] = n.x * n.x - n.y * n.y;
}

/* What the whole sky gives an open face. */
static inline gmm_vec3 gmm_sky_light(const gmm_lights *lights, gmm_vec3 normal) {
    float z = normal.z;
    gmm_vec3 light = vec3_mix(lights->below, lights->above, 0.5F + 0.5F * z);
    /* The horizon's share is exact for faces that look up, down and level. */
    light = vec3_step(light, vec3_sub(lights->horizon, lights->above),
                      0.2878F + (0.16667F - 0.12113F * z) * z);
    if (!lights->pictured)
        return light;
    float terms[GMM_SKY_TERMS];
    gmm_sky_terms(terms, normal);
    for (int i = 0; i < GMM_SKY_TERMS; i++)
        light = vec3_step(light, lights->picture[i], terms[i]);
    return vec3_max(light, vec3(0, 0, 0));
}

/* One of `count` directions that fill a lamp evenly. Every nth of them does so too. */
gmm_vec3 gmm_lamp_direction(const gmm_lamp *lamp, int index, int count);

/* For a curve that does not just clip. */
gmm_vec3 gmm_curved(int curve, gmm_vec3 light);

/* Applies the exposure and the curve. The result is still linear. */
static inline gmm_vec3 gmm_lights_develop(const gmm_lights *lights, gmm_vec3 light) {
    light = vec3_scale(light, lights->gain);
    return lights->curve == GMM_CURVE_CLIP ? light : gmm_curved(lights->curve, light);
}
