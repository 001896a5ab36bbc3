/* Ground tiles that still meet after resampling. */
#pragma once

#include "level/cell.h"

typedef struct {
    gmm_lattice from, to; /* of the source, and of the resampled tile */
    int cut;              /* nothing may lie outside the cell */
} gmm_seal_desc;

/* Resampling mixes a tile's edge with the emptiness round it, where a map has the next tile. This
   makes `tile` opaque again wherever `source` fills its cell. Both have the same layers, and whole
   pivots. */
void gmm_cell_seal(gmm_sprite *tile, const gmm_sprite *source, const gmm_seal_desc *desc);
