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

/* The side of a page whose cells reach so far. */
int gmm_arrange_side(const gmm_layout_desc *desc, int extent);
/* Sets the size of a placed page. */
void gmm_arrange_measure(gmm_arrangement *page, const gmm_layout_desc *desc);
bool gmm_arrange_is_smaller(const gmm_arrangement *a, const gmm_arrangement *b);

typedef enum { GMM_TALLEST, GMM_TALLEST_LYING, GMM_LARGEST, GMM_WIDEST, GMM_ORDERS } gmm_order;

/* A copy of the page's cells, which the caller frees. */
gmm_cell *gmm_arrange_sorted(const gmm_arrangement *page, const gmm_layout_desc *desc,
                             gmm_order by);

typedef struct {
    int narrowest, widest;
} gmm_widths;

/* From half to one and a half times the side of a square that would hold the cells. */
gmm_widths gmm_arrange_widths(const gmm_arrangement *page, const gmm_layout_desc *desc);
/* The room across a page for a trial. The first gets the widest. */
int gmm_arrange_width(const gmm_layout_desc *desc, gmm_widths widths, size_t trial);

/* Places the cells on a page of the largest size, in any order. False if they do not fit. */
bool gmm_arrange_fit(gmm_arrangement *page, const gmm_layout_desc *desc);
/* Sets the size of a placed page, after looking for a smaller arrangement. share is the number of
   pages that divide the effort. */
void gmm_arrange_shrink(gmm_arrangement *page, const gmm_layout_desc *desc, size_t share,
                        gmm_pool *pool);
