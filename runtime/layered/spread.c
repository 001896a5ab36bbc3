#include "layered/spread.h"

#include "core/memory.h"
#include "draw/shadow.h"

/* Distances are in 255ths of a pixel, so that a pixel's missing alpha is how far it starts. */
enum { ONE = 255, DIAGONAL = 361, KNIGHT = 570, FAR = UINT16_MAX * ONE, BORDER = 2, FINE = 256 };

/* Half of a chamfer transform (Borgefors, 1986): each pixel from those before it. */
static void sweep(int32_t *distance, int width, int height, int way) {
    ptrdiff_t row = (ptrdiff_t)way * width, area = (ptrdiff_t)width * height;
    for (int y = BORDER; y < height - BORDER; y++) {
        ptrdiff_t first = (ptrdiff_t)y * width + BORDER;
        int32_t *at = distance + (way > 0 ? first : area - 1 - first);
        for (int x = 2 * BORDER; x < width; x++, at += way) {
            const int32_t *above = at - row, *higher = above - row;
            int32_t straight = GMM_MIN(at[-way], *above) + ONE;
            int32_t diagonal = GMM_MIN(above[-1], above[1]) + DIAGONAL;
            int32_t knight =
                GMM_MIN(GMM_MIN(above[-2], above[2]), GMM_MIN(higher[-1], higher[1])) + KNIGHT;
            *at = GMM_MIN(GMM_MIN(*at, straight), GMM_MIN(diagonal, knight));
        }
    }
}

static void grow(uint8_t *cover, int width, int height, float by) {
    int wide = width + 2 * BORDER, tall = height + 2 * BORDER, reach = (int)((by + 1) * ONE);
    int32_t *distance = gmm_realloc(NULL, (size_t)wide * tall, sizeof *distance);
    for (size_t i = 0; i < (size_t)wide * tall; i++)
        distance[i] = FAR;
    int32_t *inner = distance + (size_t)BORDER * wide + BORDER;
    for (size_t y = 0, i = 0; y < (size_t)height; y++)
        for (int x = 0; x < width; x++, i++)
            inner[y * wide + x] = cover[i] ? ONE - cover[i] : FAR;
    sweep(distance, wide, tall, 1);
    sweep(distance, wide, tall, -1);
    for (size_t y = 0, i = 0; y < (size_t)height; y++)
        for (int x = 0; x < width; x++, i++)
            cover[i] = (uint8_t)GMM_CLAMP(reach - inner[y * wide + x], 0, ONE);
    free(distance);
}

void gmm_spread(uint8_t *out, const gmm_image *shape, const gmm_spread_desc *desc) {
    size_t area = gmm_image_area(shape);
    uint8_t flip = desc->inward ? 255 : 0;
    for (size_t i = 0; i < area; i++)
        out[i] = shape->pixels[i].a ^ flip;
    if (desc->grow > 0)
        grow(out, shape->width, shape->height, desc->grow);
    if (desc->deviation <= 0)
        return;
    /* The blur takes all beyond the picture as 0, which the shape is there. */
    uint16_t *fine = gmm_realloc(NULL, area, sizeof *fine);
    for (size_t i = 0; i < area; i++)
        fine[i] = (out[i] ^ flip) * FINE;
    gmm_blur_plane(fine, shape->width, shape->height, desc->deviation);
    for (size_t i = 0; i < area; i++) {
        float share = (float)fine[i] / (255 * FINE);
        out[i] = gmm_byte((flip ? 1 - share : share) * desc->gain);
    }
    free(fine);
}
