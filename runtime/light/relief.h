/* The ground's heights, which cast the shadows of hills. Only what faces away from a light stops
   its rays: a cliff that they come out of, or a slope that they come up through. So lit ground
   never shades itself, and needs no bias. */
#pragma once

#include "light/field.h"

/* A tile is a plane. */
typedef struct {
    float middle, per_x, per_y;
} gmm_slope;

/* One block of memory, so that it can be a step's bytes. */
typedef struct {
    int width, depth;
    float highest;
    gmm_slope tiles[]; /* x fastest */
} gmm_relief;

static inline size_t gmm_relief_bytes(int width, int depth) {
    return sizeof(gmm_relief) + (size_t)width * depth * sizeof(gmm_slope);
}

/* Past the edges it goes on as it is there. Without a relief it is 0. */
float gmm_relief_height(const gmm_relief *relief, float x, float y);

/* The t at which the ray stops, or INFINITY. */
float gmm_relief_trace(const gmm_relief *relief, gmm_ray ray);

/* Lowers each of the stops to where the relief stops that ray, taken as endless. */
void gmm_relief_trace_sheet(float *stops, const gmm_relief *relief, const gmm_ray_sheet *sheet);
