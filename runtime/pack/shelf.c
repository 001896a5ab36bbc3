#include <limits.h>

#include "pack/bin.h"

bool gmm_shelf_pack(gmm_cell *cells, size_t count, int width, int height) {
    /* The cells still to place, as a linked list whose head is next[count]. */
    size_t *next = GMM_NEW(size_t, count + 1);
    int narrowest = INT_MAX;
    for (size_t i = 0; i < count; i++) {
        next[i] = i + 1;
        narrowest = GMM_MIN(narrowest, cells[i].width);
    }
    for (int y = 0; next[count] < count;) {
        const gmm_cell *tallest = &cells[next[count]];
        if (tallest->width > width || y + tallest->height > height)
            break;
        int x = 0;
        for (size_t *link = &next[count]; *link < count && width - x >= narrowest;) {
            gmm_cell *cell = &cells[*link];
            if (x + cell->width > width) {
                link = &next[*link];
                continue;
            }
            cell->x = x;
            cell->y = y;
            x += cell->width;
            *link = next[*link];
        }
        y += tallest->height;
    }
    bool all_placed = next[count] == count;
    free(next);
    return all_placed;
}
