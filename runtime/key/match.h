/* Lays one pose over another. */
#pragma once

#include "image/image.h"

typedef struct {
    int x, y; /* where the pose's corner goes in the model */
} gmm_match;

/* The place where most of the pose agrees with the model. What has moved, such as an arm, agrees
   nowhere and so pulls no way, as it would on a centre of mass. */
gmm_match gmm_match_pose(const gmm_image *model, const gmm_image *pose);
