/* Measures keyed figures, to make sheets of them. */
#pragma once

#include "core/pool.h"
#include "image/image.h"

typedef struct {
    gmm_rect box;
    float x, y, area; /* the centre of mass, and the sum of alpha in pixels */
} gmm_figure;

gmm_figure gmm_figure_measure(const gmm_image *image);

/* Adds up alpha, in pixels, for each column and each row. */
void gmm_figure_profile(const gmm_image *image, float *columns, float *rows);

/* Makes every pixel opaque or clear. */
void gmm_figure_harden(const gmm_image *image);

/* How the figure's surface moved sideways: right is positive. Only the sign is dependable. */
float gmm_figure_flow(const gmm_image *before, const gmm_image *after);

/* Fills count x count distances between the poses, wherever each stands. With mirrored, only
   silhouettes count, and the second of each pair is flipped. */
void gmm_figure_distances(const gmm_image *images, size_t count, bool mirrored, float *distances,
                          gmm_pool *pool);
