/* Finds the connected regions of a picture: stretches of its rows, joined by union-find. */
#pragma once

#include <stdbool.h>

#include "core/memory.h"

typedef struct {
    int y, from, to;
    int parent; /* an earlier stripe of the same region, or itself in the first, which is the root
                 */
    int area;   /* of the whole region, at its root */
    int label;  /* the caller's */
} gmm_stripe;

/* In reading order. The owner frees the items. */
typedef GMM_LIST(gmm_stripe) gmm_stripes;

static inline void gmm_stripes_add(gmm_stripes *stripes, int y, int from, int to) {
    gmm_stripe stripe = {y, from, to, (int)stripes->count, to - from, 0};
    GMM_PUSH(*stripes, stripe);
}

static inline gmm_stripe *gmm_stripes_root(const gmm_stripes *stripes, int i) {
    gmm_stripe *items = stripes->items;
    while (items[i].parent != i)
        i = items[i].parent = items[items[i].parent].parent;
    return items + i;
}

void gmm_stripes_join(const gmm_stripes *stripes, int a, int b);
/* Joins each to those that it touches in the row above, along a side or also at a corner. */
void gmm_stripes_connect(const gmm_stripes *stripes, bool corners);
