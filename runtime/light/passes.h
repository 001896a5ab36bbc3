/* The passes of a frame, a row at a time. */
#pragma once

#include "core/dispatch.h"
#include "light/bins.h"
#include "light/frame.h"

enum { GMM_PLANE_BORDER = 8 };

/* Red, green and blue as three planes, with a border of zeros that blurs may read. */
typedef struct {
    int width, height; /* the width is a whole number of lanes */
    float *values;
} gmm_planes;

static inline size_t gmm_planes_stride(const gmm_planes *planes) {
    return (size_t)planes->width + GMM_PLANE_BORDER;
}

static inline float *gmm_planes_row(const gmm_planes *planes, int channel, int y) {
    size_t row = (size_t)channel * (planes->height + GMM_PLANE_BORDER) + GMM_PLANE_BORDER + y;
    return planes->values + row * gmm_planes_stride(planes);
}

/* What every pixel would otherwise work out of a lamp. */
typedef struct {
    float per_radius;
    bool spot;
    gmm_picked shading; /* the walkers that cast a shadow from it */
} gmm_lamp_notes;

typedef struct {
    gmm_frame_desc desc;
    gmm_view_rays rays;
    gmm_sun_map sun;       /* no texels when the sun is dark */
    gmm_planes lit;        /* the surfaces */
    gmm_planes air, bloom; /* at every other pixel of every other row */
    gmm_image picture;
    gmm_lamp_notes *notes;
    gmm_bins lamps, walkers; /* the walkers by where they darken the ground or hide the sun */
} gmm_frame;

/* A tent filter of at most the border's radius, across or down. */
typedef struct {
    const gmm_planes *to, *from;
    int radius;
    bool down;
} gmm_blur;

/* Bodies for gmm_pool_for. The first three take a gmm_frame, and the last a gmm_blur. */
GMM_SIMD_DECLARE(void, gmm_shade_row, void *context, size_t row);
GMM_SIMD_DECLARE(void, gmm_glow_row, void *context, size_t row);
GMM_SIMD_DECLARE(void, gmm_finish_row, void *context, size_t row);
GMM_SIMD_DECLARE(void, gmm_blur_row, void *context, size_t row);
