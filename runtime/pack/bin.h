/* Placing rectangles in one bin. Both methods are from Jylänki, "A Thousand Ways to Pack the Bin"
   (2010). */
#pragma once

#include "core/memory.h"
#include "image/image.h"

/* A sprite with its gap. Placing sets x and y, and turning swaps the sides. */
typedef struct {
    int x, y, width, height;
    int item;
    bool turned;
} gmm_cell;

static inline void gmm_cell_turn(gmm_cell *cell) {
    *cell = (gmm_cell){cell->x, cell->y, cell->height, cell->width, cell->item, !cell->turned};
}

/* Fills rows with cells that come tallest first. False if they do not all fit. */
bool gmm_shelf_pack(gmm_cell *cells, size_t count, int width, int height);

/* The free space of a bin, as every largest free rectangle. */
typedef struct {
    GMM_LIST(gmm_rect) free, split;
} gmm_maxrects;

gmm_maxrects gmm_maxrects_create(int width, int height);
gmm_maxrects gmm_maxrects_copy(const gmm_maxrects *bin);
void gmm_maxrects_free(gmm_maxrects *bin);

/* Puts each cell, in order, as high as it can go. False, with the bin part filled, if one does not
   fit. When no more cells will follow (last), space too small for these is forgotten, which is much
   faster. */
bool gmm_maxrects_pack(gmm_maxrects *bin, gmm_cell *cells, size_t count, bool may_turn, bool last);
/* Takes the space of a cell that is already placed. */
void gmm_maxrects_occupy(gmm_maxrects *bin, const gmm_cell *cell);
