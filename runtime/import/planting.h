/* A game moves a walker at an even speed, but many walks were made by eye, and their feet speed up
   and slow down while they are on the ground. This evens them out. */
#pragma once

#include <stddef.h>

#include "core/vec.h"

/* One foot over one step of a loop. Lengths are in legs, and y is up. */
typedef struct {
    float clearance;
    gmm_vec3 shift; /* of its lowest point, over the ground */
} gmm_footfall;

/* Each array has the left foot's `count` steps and then the right's. `travel` is the body's in the
   whole loop. Fills in how far to move each foot; that stays zero if this is no walk or run. */
void gmm_plant_feet(gmm_vec3 *nudges, const gmm_footfall *falls, size_t count, gmm_vec3 travel);
