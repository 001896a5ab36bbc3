/* glTF's metal and roughness: GGX reflection (Walter and others, 2007) over a matte base that is
   Burley's (2012), as in Blender's Principled material. The base gives way where the two would
   reflect more light than there is. */
#pragma once

#include "raster/surface.h"

#define GMM_USUAL_REFLECTANCE 0.04F

enum { GMM_BRDF_STEPS = 16 };

/* What comes back of an even light, by the view's cosine and the roughness: x is the reflection for
   each unit of its colour, y is what it has besides, and z is the matte base. */
typedef struct {
    gmm_vec3 sums[GMM_BRDF_STEPS][GMM_BRDF_STEPS];
} gmm_brdf_table;

void gmm_brdf_table_make(gmm_brdf_table *table);

/* A surface as one viewer sees it. */
typedef struct {
    gmm_vec3 normal, eye;
    gmm_vec3 matte, gloss; /* what each returns of an even light */
    gmm_vec3 tint;         /* the reflection's colour, seen square on */
    float roughness;
    float matte_scale; /* from matte to the base's own colour */
    float wrap;        /* for foliage */
    gmm_vec3 smooth;   /* the normal before any bumps, over its cosine with the other */
} gmm_brdf;

/* Bumps shade each other as light comes to graze the surface (Chiang and others, 2019). */
static inline float gmm_past_bumps(const gmm_brdf *brdf, gmm_vec3 toward, float cosine) {
    float share = GMM_CLAMP(vec3_dot(brdf->smooth, toward) / (cosine + 1e-9F), 0, 1);
    return brdf->wrap > 0 ? 1 : share * (1 + share * (1 - share));
}

/* transmission is the share of the base that is glass. */
gmm_brdf gmm_brdf_of(const gmm_surface *surface, gmm_vec3 eye, float transmission,
                     const gmm_brdf_table *table);

/* What it returns of a lamp of 1, which is so many radians across. */
gmm_vec3 gmm_brdf_under(const gmm_brdf *brdf, gmm_vec3 toward, float size);

/* About how much of its reflection comes from a direction, where the mean is 1. */
static inline float gmm_brdf_lobe(const gmm_brdf *brdf, gmm_vec3 toward, float cosine) {
    float alpha = brdf->roughness * brdf->roughness, to_eye = vec3_dot(brdf->normal, brdf->eye),
          half2 = 2.001F + 2 * vec3_dot(toward, brdf->eye),
          peak = half2 - (cosine + to_eye) * (cosine + to_eye) * (1 - alpha * alpha);
    return alpha * alpha * half2 * half2 * cosine /
           (peak * peak * (4 * cosine * to_eye * (1 - alpha) + 2 * alpha * (cosine + to_eye)) / 2 +
            1e-9F);
}

/* One of the directions that it mirrors, by a point in the unit disc, and that direction's weight.
 */
gmm_vec3 gmm_brdf_reflect(const gmm_brdf *brdf, gmm_vec2 disc, float *weight);

/* How far a glassy surface's reflection has gone from its tint to white, at this angle. */
static inline float gmm_fresnel(float cosine) {
    float g = sqrtf(1.25F + cosine * cosine), sum = g + cosine, difference = g - cosine,
          a = difference / sum, b = (cosine * sum - 1) / (cosine * difference + 1);
    return GMM_MAX(0.5F * a * a * (1 + b * b) - GMM_USUAL_REFLECTANCE, 0) /
           (1 - GMM_USUAL_REFLECTANCE);
}

/* One of `count` points that fill the unit disc evenly. */
gmm_vec2 gmm_disc_point(int index, int count);
