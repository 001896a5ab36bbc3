/* Filling a bin from the top down. The highest gap in the outline of what is placed takes the cell
   that fits it best, as in Wei and others, "An improved skyline based heuristic for the 2D strip
   packing problem and its efficient implementation" (2017). */
#pragma once

#include "core/dispatch.h"
#include "pack/bin.h"

/* Of cells that fit equally well, the earlier is taken, and as it comes before turned. Returns the
   area of those that found no place. It stops as soon as that is sure to pass limit. */
GMM_SIMD_DECLARE(int64_t, gmm_skyline_pack, gmm_cell *cells, size_t count, int width, int height,
                 bool may_turn, int64_t limit);
