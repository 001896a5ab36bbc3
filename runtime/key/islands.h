/* Finds the separate shapes in a keyed picture. */
#pragma once

#include "core/memory.h"
#include "image/image.h"

enum { GMM_MAX_ISLANDS = 20000, GMM_MAX_SEEDS = 1024, GMM_ISLAND_COLORS = 27 };

/* Stored as bytes, so it has no padding. */
typedef struct {
    int left, top, right, bottom;
    float x, y, area;                /* the centre of mass, and the sum of alpha in pixels */
    float colors[GMM_ISLAND_COLORS]; /* the area of each, with three levels to a channel */
} gmm_island;

typedef struct {
    const gmm_rect *seeds; /* shapes that touch are parted at their necks, one for each of these */
    size_t seed_count;
    bool ruled; /* leave out thin lines that run from edge to edge */
} gmm_islands_desc;

/* Appends the islands, less dust. A faint glow joins nothing, and goes to the nearest solid shape.
   labels has the picture's size, and gets each pixel's island, from 1, in red and green. */
void gmm_islands_find(const gmm_image *labels, gmm_buffer *islands, const gmm_image *picture,
                      gmm_islands_desc desc);

/* Fills dst with the listed islands, from the picture's pixels at (x, y). */
void gmm_islands_cut(const gmm_image *dst, const gmm_image *picture, const gmm_image *labels, int x,
                     int y, const int *islands, size_t count);

/* Clears islands that weigh under a thousandth of the whole, and what is barely visible. */
void gmm_islands_drop_specks(const gmm_image *image);
