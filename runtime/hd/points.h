/* The points of a strip of an HD sprite, and the stages that they go through. */
#pragma once

#include "hd/stage.h"
#include "raster/scan.h"

enum { GMM_PIXEL_SAMPLES = 16, GMM_CELL_SAMPLES = 4 };

/* Points pool their light with those this many cells away. */
enum { GMM_POOLING = 2 };

/* Where a sample lies in its pixel. Each four in turn are one cell's, and no two share a row or a
   column. */
static inline gmm_vec2 gmm_sample_place(int sample) {
    static const uint8_t COLUMNS[] = {0, 1, 4, 7, 10, 11, 13, 14, 2, 3, 5, 6, 8, 9, 12, 15};
    return (gmm_vec2){(float)COLUMNS[sample] / 16, (float)(COLUMNS[sample] * 5 % 16) / 16};
}
enum { GMM_CENTRE_SAMPLE = 12 };

/* Sums over rays, which can be pooled by adding. open and all are of the sky's luminance. */
typedef struct {
    gmm_vec3 met;
    float open, all, weight;
} gmm_found;

typedef struct {
    gmm_vec3 lit;
    float distance, stopped; /* of the rays that were stopped, and how many those are */
} gmm_lamp_found;

/* All floats, and a whole number of groups. */
typedef struct {
    gmm_found matte, gloss;
    float near; /* as the plain look's occlusion, over matte's weight */
    float count, spare[3];
    gmm_lamp_found lamps[GMM_LAMPS];
} gmm_findings;

typedef struct {
    gmm_vec3 position, face; /* lifted off the surface */
    gmm_brdf brdf;
    gmm_vec3 weight; /* the share of its light that reaches the viewer */
    float bulge;     /* how far over its triangle the smooth surface lies */
    float open;      /* by an occlusion map */
    gmm_vec3 color;  /* at first only what needs no light, and not weighed */
    float ambient;
    uint8_t samples; /* those of its cell that it stands for, as bits */
    bool mirror;     /* another point is its reflection */
    bool first;      /* nothing lies between it and the viewer */
    float alpha;     /* of a first point, with all that is behind it */
} gmm_point;

/* Whether its reflection has rays of its own. A rough, faint one makes do with the sky's. */
static inline bool gmm_brdf_is_sharp(const gmm_brdf *brdf) {
    return brdf->roughness < (vec3_largest(brdf->tint) > 0.06F ? 0.5F : 0.35F);
}

/* For each point. */
static inline int gmm_lamp_rays(const gmm_bake_desc *desc, int lamp) {
    return (desc->rays + 31) / 32 * (lamp == GMM_SUN && desc->lights.lamps[lamp].size > 0 ? 2 : 1);
}

typedef struct {
    GMM_LIST(gmm_point) points;
    uint32_t *starts; /* where each cell's points begin, and where the last one's end */
    gmm_findings *own, *across;
} gmm_cell_row;

typedef struct {
    const gmm_stage *stage;
    const gmm_scan *scan;
    int top, bottom;      /* rows of the scan */
    int32_t *triangles;   /* for each sample, a plane of those rows */
    gmm_cell_row *rows;   /* two for each of them */
    const uint8_t *inked; /* for each cell of the scan, or NULL: how much outline it has */
} gmm_strip;

static inline int32_t gmm_strip_triangle(const gmm_strip *strip, int x, int y, int sample) {
    return strip->triangles[((size_t)sample * (strip->bottom - strip->top) + y - strip->top) *
                                strip->scan->stride +
                            x];
}

/* points.c: finds what each sample sees, and makes the rows' points. */
void gmm_strip_find_points(gmm_strip *strip);
/* gather.c: sends each point's rays, and fills the rows' own findings. */
void gmm_strip_gather(const gmm_strip *strip);
/* shade_simd.c: pools the findings, and finishes the colours of the points in these rows of the
 * scan. */
GMM_SIMD_DECLARE(void, gmm_strip_shade, const gmm_strip *strip, int top, int bottom);
void gmm_strip_free(const gmm_strip *strip);

/* outline.c: a gmm_strip's inked, which the caller frees. */
uint8_t *gmm_hd_outline(const gmm_stage *stage, const gmm_scan *scan);
