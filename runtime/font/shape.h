/* A glyph's outline as short straight edges, in pixels from the pen, with y down. */
#pragma once

#include "font/face.h"

enum { GMM_SHAPE_MAX_EDGES = 1 << 15 };

typedef struct {
    double x, y;
} gmm_shape_point;

typedef struct {
    gmm_shape_point from, to;
    gmm_shape_point along;           /* its direction, of length 1 */
    gmm_shape_point leaves, arrives; /* the direction of the true curve at each end */
    int channels;                    /* of a multi-channel field: red 1, green 2, blue 4 */
} gmm_edge;

typedef GMM_LIST(gmm_edge) gmm_shape;

/* The caller frees the shape's items, on failure too. */
bool gmm_shape_load(gmm_shape *shape, const gmm_face *face, uint32_t code, gmm_error *err);

/* Leaves only the edges that part ink from paper, so that overlapping contours become one. Each
   then has the ink on the side where gmm_shape_cross(along, point - from) is positive. False if
   the contours cross too often. */
bool gmm_shape_merge(gmm_shape *shape);

/* The mean width of the strokes of these characters, in pixels; 0 if they have none. */
bool gmm_shape_stroke_width(const gmm_face *face, const uint32_t *codes, size_t count,
                            double *width, gmm_error *err);

static inline double gmm_shape_cross(gmm_shape_point a, gmm_shape_point b) {
    return a.x * b.y - a.y * b.x;
}

static inline double gmm_shape_dot(gmm_shape_point a, gmm_shape_point b) {
    return a.x * b.x + a.y * b.y;
}

static inline gmm_shape_point gmm_shape_minus(gmm_shape_point a, gmm_shape_point b) {
    return (gmm_shape_point){a.x - b.x, a.y - b.y};
}

/* By x, then y. A merged shape's edges are in this order of their starts. */
static inline int gmm_shape_order(gmm_shape_point a, gmm_shape_point b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

/* Whether the edge crosses the level y, and at which x. */
static inline bool gmm_edge_crosses(const gmm_edge *edge, double y, double *x) {
    if ((edge->from.y <= y) == (edge->to.y <= y))
        return false;
    *x = edge->from.x +
         (y - edge->from.y) * (edge->to.x - edge->from.x) / (edge->to.y - edge->from.y);
    return true;
}
