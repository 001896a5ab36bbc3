#include "image/spread.h"

#include "core/memory.h"

enum { RINGS = 2, UNSET = 255 };

/* Gives a pixel the mean colour of its neighbours in earlier rings, if it has any. */
static bool take_mean(const gmm_image *image, const uint8_t *rings, int x, int y, int ring) {
    int r = 0, g = 0, b = 0, total = 0;
    for (int v = GMM_MAX(y - 1, 0); v <= GMM_MIN(y + 1, image->height - 1); v++)
        for (int u = GMM_MAX(x - 1, 0); u <= GMM_MIN(x + 1, image->width - 1); u++) {
            if (rings[(size_t)v * image->width + u] >= ring)
                continue;
            gmm_pixel p = *gmm_image_at(image, u, v);
            int weight = GMM_MAX(p.a, 1);
            r += weight * p.r;
            g += weight * p.g;
            b += weight * p.b;
            total += weight;
        }
    if (total)
        *gmm_image_at(image, x, y) = (gmm_pixel){(r + total / 2) / total, (g + total / 2) / total,
                                                 (b + total / 2) / total, 0};
    return total;
}

void gmm_image_spread(const gmm_image *image) {
    uint8_t *rings = gmm_realloc(NULL, gmm_image_area(image), 1);
    for (size_t i = 0; i < gmm_image_area(image); i++)
        rings[i] = image->pixels[i].a ? 0 : UNSET;
    /* The last ring takes all that is left, and feeds on itself. */
    for (int ring = 1; ring <= RINGS + 1; ring++) {
        uint8_t *own = rings;
        for (int y = 0; y < image->height; y++)
            for (int x = 0; x < image->width; x++, own++)
                if (*own == UNSET && take_mean(image, rings, x, y, ring > RINGS ? UNSET : ring))
                    *own = (uint8_t)ring;
    }
    free(rings);
}
