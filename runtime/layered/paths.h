/* Vector masks: shapes of straight edges, combined, to the share of each pixel that they cover. */
#pragma once

#include "core/pool.h"
#include "image/image.h"

enum { GMM_PATH_EXCLUDE, GMM_PATH_UNITE, GMM_PATH_SUBTRACT, GMM_PATH_INTERSECT };

/* Those of one shape come together, and say the same of it. */
typedef struct {
    float x0, y0, x1, y1;
    int shape, operation, nonzero;
} gmm_edge;

/* Sets a byte for each pixel of the rectangle. It starts as full or empty. */
void gmm_paths_fill(uint8_t *out, gmm_rect rect, bool full, const gmm_edge *edges, size_t count,
                    gmm_pool *pool);
