/* Colours that vary slowly over a picture, held at the centres of square cells. */
#pragma once

#include <stdbool.h>

#include "core/memory.h"
#include "core/vec.h"

typedef struct {
    int cell, columns, rows;
    gmm_vec3 *colors; /* the owner frees it */
} gmm_color_grid;

static inline gmm_color_grid gmm_grid_new(int width, int height, int cell) {
    int columns = (width + cell - 1) / cell, rows = (height + cell - 1) / cell;
    return (gmm_color_grid){cell, columns, rows, GMM_NEW(gmm_vec3, (size_t)columns * rows)};
}

static inline int gmm_grid_count(const gmm_color_grid *grid) {
    return grid->columns * grid->rows;
}

static inline int gmm_grid_cell(const gmm_color_grid *grid, int x, int y) {
    return y / grid->cell * grid->columns + x / grid->cell;
}

/* side is 0..3. -1 is outside. */
static inline int gmm_grid_beside(const gmm_color_grid *grid, int cell, int side) {
    int x = cell % grid->columns + (side == 0) - (side == 1);
    int y = cell / grid->columns + (side == 2) - (side == 3);
    return x < 0 || y < 0 || x >= grid->columns || y >= grid->rows ? -1 : y * grid->columns + x;
}

static inline gmm_vec3 gmm_grid_at(const gmm_color_grid *grid, int x, int y) {
    float across = (x + 0.5F) / grid->cell - 0.5F, down = (y + 0.5F) / grid->cell - 0.5F;
    float u = GMM_CLAMP(across, 0, grid->columns - 1), v = GMM_CLAMP(down, 0, grid->rows - 1);
    int column = (int)u, row = (int)v, right = column + 1 < grid->columns;
    const gmm_vec3 *above = grid->colors + (size_t)row * grid->columns + column;
    const gmm_vec3 *below = above + (row + 1 < grid->rows ? grid->columns : 0);
    return vec3_mix(vec3_mix(above[0], above[right], u - column),
                    vec3_mix(below[0], below[right], u - column), v - row);
}

/* Gives each cell that is not known a colour from those around it. */
void gmm_grid_fill(const gmm_color_grid *grid, const bool *known);
