/* A pixel sprite while it is being drawn, and the passes over it. */
#pragma once

#include "pixel/ramps.h"
#include "raster/scan.h"

typedef enum { GMM_NO_LINE, GMM_LIT_LINE, GMM_INNER_LINE, GMM_OUTLINE } gmm_line;

/* What a pixel shows. */
typedef struct {
    int32_t triangle; /* -1 for nothing */
    float nearness;   /* in pixels */
    gmm_vec2 place;   /* of its sample, in the scan */
    int32_t surface;  /* its index, or -1 where the sprite is clear */
    int32_t ramp;
    uint8_t step, line;
    bool detail; /* it would have fallen between the samples */
    bool meant;  /* it is a glint or is dithered, so it may stand alone */
} gmm_dot;

/* Dots go this far beyond the scan's area, so every neighbour that a pass asks for exists. */
enum { GMM_CANVAS_MARGIN = 2 };

typedef struct {
    const gmm_model *model;
    const gmm_bake_desc *desc;
    gmm_scan scan;
    float scale; /* pixels in a tile */
    int stride;
    size_t count;
    gmm_dot *dots;
    gmm_surface *surfaces;
    gmm_ramps *ramps;
} gmm_canvas;

/* x and y are the scan's. */
static inline gmm_dot *gmm_dot_at(const gmm_canvas *canvas, int x, int y) {
    return &canvas->dots[(size_t)(y + GMM_CANVAS_MARGIN) * canvas->stride + x + GMM_CANVAS_MARGIN];
}

/* From a dot to its neighbours: right, down, left and up, and then the corners that follow each. */
static inline int gmm_dot_step(const gmm_canvas *canvas, int way) {
    static const int8_t X[] = {1, 0, -1, 0, 1, -1, -1, 1}, Y[] = {0, 1, 0, -1, 1, 1, -1, -1};
    return Y[way] * canvas->stride + X[way];
}

/* How unlike two colours in sRGB are, from 0 to 1. */
static inline float gmm_contrast(gmm_vec3 a, gmm_vec3 b) {
    return vec3_largest(vec3_max(vec3_sub(a, b), vec3_sub(b, a)));
}

/* details.c: gives dots to what is too thin for the samples. It comes before they have surfaces. */
void gmm_canvas_keep_details(const gmm_canvas *canvas);
/* lines.c: marks the dots that are lines. An outline outside gets copies of the dots beside it. */
void gmm_canvas_draw_lines(const gmm_canvas *canvas);
/* tidy.c */
void gmm_canvas_tidy(const gmm_canvas *canvas);
