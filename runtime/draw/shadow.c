/* Three boxes each way stand for a Gaussian. A box's two ends count in part, which gives it any
   variance (Gwosdek and others, 2011). */
#include "draw/shadow.h"

#include <math.h>

#include "core/memory.h"

enum { PASSES = 3, FINE = 256, TILE = 32 };

typedef struct {
    int radius;
    float inner, ends; /* the weights */
} box;

static box box_for(float variance) {
    int radius = (int)((sqrtf(12 * variance + 1) - 1) / 2);
    float r = (float)radius;
    float part = (2 * r + 1) * (r * (r + 1) - 3 * variance) / (6 * (variance - (r + 1) * (r + 1)));
    float inner = 1 / (2 * r + 1 + 2 * part);
    return (box){radius, inner, part * inner};
}

static void blur_down(uint16_t *restrict to, const uint16_t *restrict from, int width, int height,
                      box b) {
    int32_t *sums = GMM_NEW(int32_t, width);
    uint16_t *none = GMM_NEW(uint16_t, width);
    for (int y = -b.radius - 1; y < height; y++) {
        int first = y - b.radius - 1, last = y + b.radius + 1;
        const uint16_t *before = first >= 0 ? from + (size_t)first * width : none;
        const uint16_t *after = last < height ? from + (size_t)last * width : none;
        uint16_t *row = to + (size_t)GMM_MAX(y, 0) * width;
        for (int x = 0; x < width; x++) {
            int32_t sum = sums[x] - before[x];
            row[x] =
                (uint16_t)((float)sum * b.inner + (float)(before[x] + after[x]) * b.ends + 0.5F);
            sums[x] = sum + after[x];
        }
    }
    free(none);
    free(sums);
}

static void transpose(uint16_t *to, const uint16_t *from, int width, int height) {
    for (int left = 0; left < width; left += TILE)
        for (int y = 0; y < height; y++)
            for (int x = left; x < GMM_MIN(left + TILE, width); x++)
                to[(size_t)x * height + y] = from[(size_t)y * width + x];
}

void gmm_blur_plane(uint16_t *plane, int width, int height, float deviation) {
    box b = box_for(deviation * deviation / PASSES);
    uint16_t *spare = GMM_NEW(uint16_t, (size_t)width * height);
    for (int turn = 0; turn < 2; turn++) {
        int across = turn ? height : width, down = turn ? width : height;
        for (int pass = 0; pass < PASSES; pass++)
            blur_down(pass % 2 ? plane : spare, pass % 2 ? spare : plane, across, down, b);
        transpose(plane, spare, across, down);
    }
    free(spare);
}

void gmm_drop_shadow(const gmm_image *image, const gmm_image *shape,
                     const gmm_drop_shadow_desc *desc) {
    int width = image->width, height = image->height;
    uint16_t *plane = GMM_NEW(uint16_t, gmm_image_area(image));
    for (int y = GMM_MAX(desc->y, 0); y < GMM_MIN(height + desc->y, height); y++)
        for (int x = GMM_MAX(desc->x, 0); x < GMM_MIN(width + desc->x, width); x++)
            plane[(size_t)y * width + x] = gmm_image_at(shape, x - desc->x, y - desc->y)->a * FINE;
    if (desc->blur > 0)
        gmm_blur_plane(plane, width, height, desc->blur / 2);
    gmm_image under = {width, 1, GMM_NEW(gmm_pixel, width)};
    for (int y = 0; y < height; y++) {
        gmm_image row = {width, 1, gmm_image_at(image, 0, y)};
        for (int x = 0; x < width; x++) {
            gmm_pixel shade = desc->color;
            shade.a =
                (uint8_t)((plane[(size_t)y * width + x] * shade.a + 255 * FINE / 2) / (255 * FINE));
            under.pixels[x] = shade.a ? shade : (gmm_pixel){0};
        }
        gmm_image_blit(&under, &row, 0, 0, GMM_BLIT_OVER);
        gmm_image_blit(&row, &under, 0, 0, GMM_BLIT_COPY);
    }
    free(under.pixels);
    free(plane);
}
