/* A picture summed up on a coarse grid, which noise in single pixels hardly moves. */
#pragma once

#include "image/image.h"

/* Means over a cell, from 0 to 255. Colours are premultiplied, so that clear pixels lend none. */
typedef struct {
    float color[3], alpha;
    float detail;          /* how far a channel is from those of the pixels to the left and above */
    float low[3], high[3]; /* the extremes among the mean colours of its blocks of 8 by 8 pixels */
} gmm_cell;

/* Fills columns x rows cells, row by row. The grid has no more of either than the image. */
void gmm_image_cells(gmm_cell *cells, const gmm_image *image, int columns, int rows);
