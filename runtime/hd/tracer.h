/* Single rays in any direction, for mirrors, glass and glowing things. */
#pragma once

#include "raster/rays.h"

enum { GMM_BRANCHES = 8 };

/* A child is another node, or below 0 the complement of a triangle. */
typedef struct {
    float low[3][GMM_BRANCHES], high[3][GMM_BRANCHES];
    int32_t children[GMM_BRANCHES];
} gmm_box_node;

/* A triangle as planes. A point's offset from its first corner, dotted with per_b and per_c, gives
   the weights of the other two. */
typedef struct {
    gmm_vec3 corner, normal, per_b, per_c;
    bool clear, holed, shadowless, one_sided;
} gmm_facet;

typedef struct {
    const gmm_model *model;
    gmm_facet *facets;
    GMM_LIST(gmm_box_node) nodes;
    float lift; /* how far from a surface a ray starts, in tiles */
} gmm_tracer;

typedef struct {
    gmm_vec3 from, way;
    float reach;
    bool sight; /* it sees what is shadowless, and not the backs of what is one-sided */
    float past; /* it ignores clear surfaces that are nearer than this */
} gmm_ray;

#define GMM_ENDLESS 1e12F

gmm_tracer gmm_tracer_of(const gmm_model *model, float lift);
void gmm_tracer_free(gmm_tracer *tracer);

/* A ray on from a point of a clear surface. It starts just before that, so that it meets what lies
   in the same plane, as a floor does under a bottle or a wall under a stain. */
static inline gmm_ray gmm_ray_past(const gmm_tracer *tracer, gmm_vec3 point, gmm_vec3 way,
                                   float reach, bool sight) {
    return (gmm_ray){vec3_step(point, way, -tracer->lift / 2), way, reach, sight, tracer->lift};
}

static inline gmm_vec2 gmm_facet_weights(const gmm_facet *facet, gmm_vec3 point) {
    gmm_vec3 offset = vec3_sub(point, facet->corner);
    return (gmm_vec2){vec3_dot(offset, facet->per_b), vec3_dot(offset, facet->per_c)};
}

GMM_SIMD_DECLARE(gmm_hit, gmm_tracer_nearest, const gmm_tracer *tracer, const gmm_ray *ray);
static inline gmm_hit gmm_trace(const gmm_tracer *tracer, const gmm_ray *ray) {
    return GMM_SIMD_CALL(gmm_tracer_nearest)(tracer, ray);
}

/* What a clear surface does with light at one place. */
typedef struct {
    float alpha, transmission;
    gmm_vec3 passing; /* the share that goes straight on */
} gmm_clearness;

gmm_clearness gmm_clearness_at(const gmm_tracer *tracer, int triangle, gmm_vec3 point,
                               gmm_vec3 way);

/* Takes a ray on from a hit, through clear surfaces, for as long as more than `least` of its light
   is left. Moves the hit to where it stops, and returns the share that got there. */
gmm_vec3 gmm_trace_through(const gmm_tracer *tracer, gmm_ray ray, gmm_hit *hit, float least);
