#include "image/stripes.h"

void gmm_stripes_join(const gmm_stripes *stripes, int a, int b) {
    gmm_stripe *one = gmm_stripes_root(stripes, a), *other = gmm_stripes_root(stripes, b);
    gmm_stripe *first = GMM_MIN(one, other), *second = GMM_MAX(one, other);
    if (first != second)
        second->parent = first->parent, first->area += second->area;
}

void gmm_stripes_connect(const gmm_stripes *stripes, bool corners) {
    const gmm_stripe *items = stripes->items;
    for (int i = 0, above = 0; i < (int)stripes->count; i++) {
        int y = items[i].y - 1, from = items[i].from - corners, to = items[i].to + corners;
        while (items[above].y < y || (items[above].y == y && items[above].to <= from))
            above++;
        for (int j = above; items[j].y == y && items[j].from < to; j++)
            gmm_stripes_join(stripes, i, j);
    }
}
