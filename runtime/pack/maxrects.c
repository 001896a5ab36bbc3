#include "pack/bin.h"

typedef struct {
    int width, height;
} extent;

gmm_maxrects gmm_maxrects_create(int width, int height) {
    gmm_maxrects bin = {0};
    GMM_PUSH(bin.free, (gmm_rect){0, 0, width, height});
    return bin;
}

gmm_maxrects gmm_maxrects_copy(const gmm_maxrects *bin) {
    size_t count = bin->free.count;
    return (gmm_maxrects){
        .free = {gmm_copy(bin->free.items, count * sizeof(gmm_rect)), count, count}};
}

void gmm_maxrects_free(gmm_maxrects *bin) {
    free(bin->free.items);
    free(bin->split.items);
}

static bool contains(gmm_rect outer, gmm_rect inner) {
    return inner.x >= outer.x && inner.y >= outer.y &&
           inner.x + inner.width <= outer.x + outer.width &&
           inner.y + inner.height <= outer.y + outer.height;
}

/* Keeps a piece unless another holds it, and drops those that it holds. */
static void keep_piece(gmm_maxrects *bin, gmm_rect piece, extent useful) {
    if (piece.width < useful.width || piece.height < useful.height)
        return;
    for (size_t i = bin->split.count; i-- > 0;) {
        if (contains(bin->split.items[i], piece))
            return;
        if (contains(piece, bin->split.items[i]))
            bin->split.items[i] = bin->split.items[--bin->split.count];
    }
    GMM_PUSH(bin->split, piece);
}

static void occupy(gmm_maxrects *bin, const gmm_cell *cell, extent useful) {
    int left = cell->x, top = cell->y, right = left + cell->width, bottom = top + cell->height;
    gmm_rect *spaces = bin->free.items;
    /* A new piece borders the cell, so only a space that touches the cell can hold it. Those are
       gathered at the front. */
    size_t touching = 0;
    bin->split.count = 0;
    for (size_t i = 0; i < bin->free.count;) {
        gmm_rect r = spaces[i];
        int r_right = r.x + r.width, r_bottom = r.y + r.height;
        if ((r.x > right) | (r_right < left) | (r.y > bottom) | (r_bottom < top)) {
            i++;
        } else if (r.x == right || r_right == left || r.y == bottom || r_bottom == top) {
            spaces[i++] = spaces[touching];
            spaces[touching++] = r;
        } else {
            keep_piece(bin, (gmm_rect){r.x, r.y, left - r.x, r.height}, useful);
            keep_piece(bin, (gmm_rect){right, r.y, r_right - right, r.height}, useful);
            keep_piece(bin, (gmm_rect){r.x, r.y, r.width, top - r.y}, useful);
            keep_piece(bin, (gmm_rect){r.x, bottom, r.width, r_bottom - bottom}, useful);
            spaces[i] = spaces[--bin->free.count];
        }
    }
    for (size_t i = 0; i < bin->split.count; i++) {
        size_t holder = 0;
        while (holder < touching && !contains(bin->free.items[holder], bin->split.items[i]))
            holder++;
        if (holder == touching)
            GMM_PUSH(bin->free, bin->split.items[i]);
    }
}

void gmm_maxrects_occupy(gmm_maxrects *bin, const gmm_cell *cell) {
    occupy(bin, cell, (extent){1, 1});
}

/* The highest place, then the leftmost, as y << 32 | x; INT64_MAX if there is none. */
static int64_t find_place(const gmm_maxrects *bin, int width, int height) {
    int64_t best = INT64_MAX;
    for (size_t i = 0; i < bin->free.count; i++) {
        gmm_rect r = bin->free.items[i];
        int64_t place = (int64_t)r.y << 32 | r.x;
        best = ((r.width >= width) & (r.height >= height) & (place < best)) ? place : best;
    }
    return best;
}

/* For each cell, the least width and height among it and those after it. */
static extent *smallest_to_come(const gmm_cell *cells, size_t count, bool may_turn) {
    extent *smallest = GMM_NEW(extent, count), least = {INT32_MAX, INT32_MAX};
    for (size_t i = count; i-- > 0;) {
        least.width = GMM_MIN(least.width, cells[i].width);
        least.height = GMM_MIN(least.height, cells[i].height);
        if (may_turn)
            least.width = least.height = GMM_MIN(least.width, least.height);
        smallest[i] = least;
    }
    return smallest;
}

bool gmm_maxrects_pack(gmm_maxrects *bin, gmm_cell *cells, size_t count, bool may_turn, bool last) {
    extent *smallest = smallest_to_come(cells, count, may_turn);
    size_t placed = 0;
    for (; placed < count; placed++) {
        gmm_cell *cell = &cells[placed];
        int64_t place = find_place(bin, cell->width, cell->height);
        int64_t turned = may_turn ? find_place(bin, cell->height, cell->width) : INT64_MAX;
        if (turned < place &&
            (place == INT64_MAX || (turned >> 32) + cell->width <= (place >> 32) + cell->height)) {
            gmm_cell_turn(cell);
            place = turned;
        }
        if (place == INT64_MAX)
            break;
        cell->x = (int)(place & INT32_MAX);
        cell->y = (int)(place >> 32);
        occupy(bin, cell, last ? smallest[placed] : (extent){1, 1});
    }
    free(smallest);
    return placed == count;
}
