#include "proxy/proxy.h"
#include "raster/bake.h"

static const float EVEN = 0.1F; /* tiles by which a box's texels may differ from its first */

/* A stamp's texels, of which every `stride`th counts. Those that are in a box have no alpha. */
typedef struct {
    gmm_pixel *cells;
    int width, height, stride;
    float slack; /* in the stamp's levels */
} filling;

static bool row_joins(const filling *job, gmm_pixel first, int left, int right, int y) {
    for (int x = left; x < right; x++) {
        gmm_pixel p = job->cells[(size_t)y * job->width + x];
        if (!p.a || (float)abs(p.r - first.r) > job->slack ||
            (float)abs(p.g - first.g) > job->slack)
            return false;
    }
    return true;
}

/* Grows a box from a cell, to the right and then down, and takes its cells and their mean heights.
 */
static gmm_proxy_box take_box(const filling *job, const gmm_sprite_info *info, int left, int top) {
    gmm_pixel first = job->cells[(size_t)top * job->width + left];
    int right = left + 1, bottom = top + 1;
    size_t highs = 0, lows = 0;
    while (right < job->width && row_joins(job, first, right, right + 1, top))
        right++;
    while (bottom < job->height && row_joins(job, first, left, right, bottom))
        bottom++;
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            gmm_pixel *p = &job->cells[(size_t)y * job->width + x];
            highs += p->r, lows += p->g, p->a = 0;
        }
    float level = (info->z1 - info->z0) / 255 / (float)((right - left) * (bottom - top));
    return (gmm_proxy_box){
        .x0 = ((float)(left * job->stride) - info->pivot_x) / GMM_STAMP_TEXELS,
        .y0 = ((float)(top * job->stride) - info->pivot_y) / GMM_STAMP_TEXELS,
        .x1 = ((float)(right * job->stride) - info->pivot_x) / GMM_STAMP_TEXELS,
        .y1 = ((float)(bottom * job->stride) - info->pivot_y) / GMM_STAMP_TEXELS,
        .z0 = info->z0 + level * (float)lows,
        .z1 = info->z0 + level * (float)highs,
    };
}

static void fill(gmm_buffer *boxes, const gmm_sprite *stamp, int stride) {
    const gmm_sprite_info *info = &stamp->info;
    filling job = {.width = (info->width + stride - 1) / stride,
                   .height = (info->height + stride - 1) / stride,
                   .stride = stride,
                   .slack = EVEN * 255 / GMM_MAX(info->z1 - info->z0, EVEN)};
    job.cells = GMM_NEW(gmm_pixel, (size_t)job.width * job.height);
    for (int y = 0; y < job.height; y++)
        for (int x = 0; x < job.width; x++)
            job.cells[(size_t)y * job.width + x] =
                stamp->pixels[((size_t)y * info->width + x) * stride];
    for (int y = 0; y < job.height; y++)
        for (int x = 0; x < job.width; x++)
            if (job.cells[(size_t)y * job.width + x].a) {
                gmm_proxy_box box = take_box(&job, info, x, y);
                gmm_buffer_add(boxes, &box, sizeof box);
            }
    free(job.cells);
}

void gmm_proxy_boxes(gmm_buffer *boxes, const gmm_sprite *stamp) {
    size_t before = boxes->size;
    int stride = 1;
    do {
        boxes->size = before;
        fill(boxes, stamp, stride);
        stride += (stride + 1) / 2;
    } while (boxes->size - before > GMM_MOST_BOXES * sizeof(gmm_proxy_box));
}
