/* For each part of a frame, which of many things reach it. So a pixel costs what is near it. */
#pragma once

#include "image/image.h"

enum { GMM_BIN_WIDTH = 32, GMM_BIN_HEIGHT = 16 }; /* in pixels; lanes never lie in two */

/* Places in a list, in order. */
typedef struct {
    const int *items;
    int count;
} gmm_picked;

typedef struct {
    int columns;
    size_t *starts;
    int *items;
} gmm_bins;

/* reaches are the pixels that each thing may touch. */
gmm_bins gmm_bins_fill(int width, int height, const gmm_rect *reaches, int count);
void gmm_bins_free(gmm_bins *bins);

static inline gmm_picked gmm_bins_at(const gmm_bins *bins, int x, int y) {
    const size_t *start = &bins->starts[y / GMM_BIN_HEIGHT * bins->columns + x / GMM_BIN_WIDTH];
    return (gmm_picked){bins->items + start[0], (int)(start[1] - start[0])};
}
