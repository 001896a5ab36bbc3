/* What the bindings that read pictures share. */
#pragma once

#include "graph/graph.h"
#include "media/profile.h"

/* What it holds depends on nothing but the profiles, so every session shares it. */
extern gmm_profiles gmm_shared_profiles;

/* Its options start with an int that says whether to keep the stored values. */
extern const gmm_kernel GMM_DRAW_LAYERS;
