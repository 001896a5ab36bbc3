/* What glass does to a ray, and the panes outdoors, which are too far apart for a volume. */
#pragma once

#include "light/ray.h"

enum { GMM_PASSAGE_PANES = 4 };

typedef struct {
    float stop;       /* the t at which the ray meets a solid, or INFINITY */
    gmm_vec3 through; /* what all the panes before that let through */
    int count;        /* of the first of them, which are listed */
    struct {
        float enter;
        gmm_vec3 through; /* this pane and those before it */
    } panes[GMM_PASSAGE_PANES];
} gmm_passage;

/* Leaves the list unset: clearing it for every ray takes time. */
static inline void gmm_passage_start(gmm_passage *passage, float stop) {
    passage->stop = stop;
    passage->through = vec3(1, 1, 1);
    passage->count = 0;
}

static inline void gmm_passage_enter(gmm_passage *passage, float t, gmm_vec3 passes) {
    passage->through = vec3_mul(passage->through, passes);
    if (passage->count < GMM_PASSAGE_PANES) {
        passage->panes[passage->count].enter = t;
        passage->panes[passage->count++].through = passage->through;
    }
}

typedef struct {
    gmm_vec3 min, max, passes;
} gmm_pane;

/* The ray stops at its far end. As in a volume, panes that overlap count as the first of them. */
gmm_passage gmm_panes_trace(const gmm_pane *panes, size_t count, gmm_ray ray);
