/* Laying rectangles out on pages. The work is bounded by counts and never by the clock, so the same
   sizes always give the same layout. */
#pragma once

#include "core/pool.h"
#include "pack/bin.h"

enum { GMM_LAYOUT_MAX_GAP = 1024 };

typedef enum { GMM_PACK_BEST, GMM_PACK_SHELF, GMM_PACK_MAXRECTS } gmm_pack_method;

/* Hashed as bytes, so it has no padding. */
typedef struct {
    int max_width, max_height; /* powers of two themselves, if power_of_two */
    int gap, border;           /* pixels between rectangles, and round the page */
    int rotate, power_of_two;
    int method;   /* a gmm_pack_method */
    int effort;   /* from 1; the number of arrangements tried grows with it */
    int optimize; /* search for tighter pages, and fewer */
} gmm_layout_desc;

/* Neighbours with the same group share a page, unless no page can hold them all. */
typedef struct {
    int width, height, group;
} gmm_layout_item;

typedef struct {
    int page, x, y, turned;
    int page_width, page_height;
} gmm_layout_spot;

/* Fills a spot for each item. Every item must fit on an empty page. Items that are close in the
   list tend to share a page, which helps both batching and compression. */
void gmm_layout(gmm_layout_spot *spots, const gmm_layout_item *items, size_t count,
                const gmm_layout_desc *desc, gmm_pool *pool);
