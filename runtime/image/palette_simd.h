#pragma once

#include "core/dispatch.h"
#include "image/palette.h"

/* Entries past the count, up to a whole number of lanes, must lie far away. */
GMM_SIMD_DECLARE(int, gmm_palette_search, const gmm_palette_space *space, const float point[4]);
