/* What the lowest part of a model does during a clip, which tells the speed of a walk on the spot.
 */
#pragma once

#include "import/pose.h"

/* In the space that the moment places the scene in, where z is up. */
typedef struct {
    float height;   /* of the lowest point, halfway through a step */
    gmm_vec3 shift; /* how most points near that height move in the step */
} gmm_footing;

void gmm_soles_follow(gmm_footing *footings, int steps, const gmm_scene *scene,
                      const gmm_moment *from, float seconds);
