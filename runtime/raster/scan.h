/* Scan conversion: which triangle is nearest at one sample in each pixel. */
#pragma once

#include "core/dispatch.h"
#include "core/pool.h"
#include "raster/camera.h"
#include "raster/model.h"

/* A point's pixel x, pixel y and nearness are its dot products with these. */
typedef struct {
    gmm_vec3 x, y, nearness;
} gmm_projection;

typedef struct {
    gmm_rect area; /* in pixels from the projected origin */
    int stride;    /* of the buffers; whole SIMD blocks */
    size_t count;
    gmm_vec3 *corners;  /* projected, from the corner of the area; three for each triangle */
    int32_t *triangles; /* -1 where there is none */
    float *nearness;
    const gmm_model *model;
    int first_row; /* of the buffers, for a copy that has its own for some rows */
    bool culls;    /* one-sided faces that look away are left out */
} gmm_scan;

enum { GMM_SCAN_MAX_SIDE = 4096 };
/* Faces that differ less in nearness lie in one plane. */
#define GMM_SAME_PLANE 1e-4F

/* Projects the triangles and sizes the buffers to hold them all. */
bool gmm_scan_create(gmm_scan *scan, const gmm_model *model, const gmm_projection *projection,
                     gmm_error *err);
/* The same for what a camera sees, which leaves out the backs of one-sided faces. */
bool gmm_scan_through(gmm_scan *scan, const gmm_model *model, const gmm_camera *camera,
                      gmm_error *err);
void gmm_scan_free(gmm_scan *scan);

/* Fills the buffers for a sample at this place in each pixel; (0.5, 0.5) is the centre. Of two
   faces in one plane, the later wins. */
void gmm_scan_run(gmm_scan *scan, gmm_vec2 sample, gmm_pool *pool);

/* The same for some rows, on this thread. */
void gmm_scan_band(const gmm_scan *scan, gmm_vec2 sample, int top, int bottom);

GMM_SIMD_DECLARE(void, gmm_scan_rows, const gmm_scan *scan, gmm_vec2 sample, int top, int bottom);
