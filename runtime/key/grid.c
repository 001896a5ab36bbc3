#include "key/grid.h"

enum { UNSEEN, QUEUED, FILLED };

typedef struct {
    int cell, beside[4];
} gap;

static gmm_vec3 mean_around(const gmm_color_grid *grid, const uint8_t *state, const gap *at) {
    gmm_vec3 sum = {0};
    float count = 0;
    for (int side = 0; side < 4; side++)
        if (at->beside[side] >= 0 && state[at->beside[side]] == FILLED)
            sum = vec3_add(sum, grid->colors[at->beside[side]]), count++;
    return vec3_scale(sum, 1 / count);
}

static gap gap_at(const gmm_color_grid *grid, int cell) {
    gap at = {.cell = cell};
    for (int side = 0; side < 4; side++)
        at.beside[side] = gmm_grid_beside(grid, cell, side);
    return at;
}

void gmm_grid_fill(const gmm_color_grid *grid, const bool *known) {
    int count = gmm_grid_count(grid), queued = 0;
    uint8_t *state = GMM_NEW(uint8_t, count);
    gap *queue = gmm_realloc(NULL, count, sizeof *queue);
    for (int cell = 0; cell < count; cell++) {
        state[cell] = known[cell] ? FILLED : UNSEEN;
        for (int side = 0; !state[cell] && side < 4; side++) {
            int other = gmm_grid_beside(grid, cell, side);
            if (other >= 0 && known[other])
                state[cell] = QUEUED, queue[queued++] = gap_at(grid, cell);
        }
    }
    for (const gap *at = queue; at < queue + queued; at++) {
        grid->colors[at->cell] = mean_around(grid, state, at);
        state[at->cell] = FILLED;
        for (int side = 0; side < 4; side++) {
            int other = at->beside[side];
            if (other >= 0 && state[other] == UNSEEN)
                state[other] = QUEUED, queue[queued++] = gap_at(grid, other);
        }
    }
    for (int pass = 0; pass < 8; pass++)
        for (const gap *at = queue; at < queue + queued; at++)
            grid->colors[at->cell] = mean_around(grid, state, at);
    free(state);
    free(queue);
}
