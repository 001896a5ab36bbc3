#include "fx/spot.h"

#include <math.h>

#include "core/memory.h"

typedef struct {
    const gmm_image *image;
    gmm_spot spot;
} job;

static void darken_row(void *context, size_t y) {
    const job *work = context;
    gmm_spot spot = work->spot;
    gmm_pixel *row = gmm_image_at(work->image, 0, (int)y);
    float down = (float)y + 0.5F - spot.y, ramp = GMM_MAX(spot.outer - spot.inner, 0.001F);
    for (int x = 0; x < work->image->width; x++) {
        float across = (float)x + 0.5F - spot.x;
        float dark = (sqrtf(across * across + down * down) - spot.inner) / ramp;
        if (dark <= 0)
            continue;
        float gain = (1 + (spot.ambient - 1) * GMM_MIN(dark, 1)) / 255;
        gmm_pixel p = row[x];
        row[x] = (gmm_pixel){gmm_byte(p.r * gain), gmm_byte(p.g * gain), gmm_byte(p.b * gain), p.a};
    }
}

void gmm_spot_apply(const gmm_image *image, gmm_spot spot, gmm_pool *pool) {
    job work = {image, spot};
    gmm_pool_for(pool, (size_t)image->height, darken_row, &work);
}
