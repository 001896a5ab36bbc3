/* What walkers cast their shadows with: the stamp of the frame that each is in. They move, so they
   are in no map, and the few rays that come near one are walked through its columns. */
#pragma once

#include "light/field.h"

typedef struct {
    const gmm_pixel *columns; /* as in a stamp, from low.z to high.z */
    int width, depth;
    float texels; /* a tile */
    gmm_vec3 low, high;
} gmm_body;

/* A walker without a stamp, for which pass NULL, is a post of that height. */
gmm_body gmm_body_place(const gmm_sprite *stamp, gmm_vec3 at, float height);

/* Whether the body may stand in a lamp's light. One that the lamp is within does not, or the lamp
   would go dark as someone walked through it. */
bool gmm_body_near(const gmm_body *body, gmm_vec3 lamp, float radius);
