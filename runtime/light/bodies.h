/* What walkers cast their shadows with: the stamp of the frame that each is in. They move, so they
   are in no map, and the few rays that come near one are walked through its columns. */
#pragma once

#include "light/field.h"

enum { GMM_MAX_FIGURES = 64 };

typedef struct {
    const gmm_pixel *columns; /* as in a stamp, from low.z to high.z */
    int width, depth;
    float texels; /* a tile */
    gmm_vec3 low, high;
} gmm_body;

/* A walker without a stamp, for which pass NULL, is a post of that height. */
gmm_body gmm_body_place(const gmm_sprite *stamp, float x, float y, float height);

/* A bit for each of the bodies that may stand in a lamp's light. One that the lamp is within is
   left out, or the lamp would go dark as someone walked through it. */
uint64_t gmm_bodies_near(const gmm_body *bodies, int count, gmm_vec3 lamp, float radius);
