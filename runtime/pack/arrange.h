/* Arranging the cells of one page. */
#pragma once

#include "pack/layout.h"

typedef struct {
    gmm_cell *cells; /* owned */
    size_t count;
    int width, height; /* of the page, once placed */
} gmm_arrangement;

/* The room for cells along a side of a page. The last gap falls off the edge. */
static inline int gmm_arrange_room(const gmm_layout_desc *desc, int side) {
    return side - 2 * desc->border + desc->gap;
}

/* Places the cells on a page of the largest size, in any order. False if they do not fit. */
bool gmm_arrange_fit(gmm_arrangement *page, const gmm_layout_desc *desc);
/* Sets the size of a placed page, after looking for a smaller arrangement. share is the number of
   pages that divide the effort. */
void gmm_arrange_shrink(gmm_arrangement *page, const gmm_layout_desc *desc, size_t share,
                        gmm_pool *pool);
