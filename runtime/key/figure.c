#include "key/figure.h"

#include <math.h>

#include "core/memory.h"

enum { GRID = 32, POSE_BYTES = GRID * GRID * 4 };

gmm_figure gmm_figure_measure(const gmm_image *image) {
    gmm_rect box = gmm_image_bounds(image);
    uint64_t mass = 0, across = 0, down = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++) {
            uint64_t alpha = gmm_image_at(image, x, y)->a;
            mass += alpha, across += alpha * x, down += alpha * y;
        }
    float total = (float)GMM_MAX(mass, 1);
    return (gmm_figure){box, (float)across / total + 0.5F, (float)down / total + 0.5F,
                        (float)mass / 255};
}

void gmm_figure_profile(const gmm_image *image, float *columns, float *rows) {
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            float alpha = gmm_image_at(image, x, y)->a / 255.0F;
            columns[x] += alpha, rows[y] += alpha;
        }
}

void gmm_figure_harden(const gmm_image *image) {
    for (gmm_pixel *p = image->pixels; p < image->pixels + gmm_image_area(image); p++)
        *p = p->a > 127 ? (gmm_pixel){p->r, p->g, p->b, 255} : (gmm_pixel){0};
}

static int64_t brightness(gmm_pixel p) {
    return p.r + 2 * p.g + p.b;
}

/* One Lucas-Kanade step over the whole interior. */
float gmm_figure_flow(const gmm_image *before, const gmm_image *after) {
    int64_t along = 0, contrast = 1;
    for (size_t i = 1; i + 1 < gmm_image_area(before); i++) {
        const gmm_pixel *a = before->pixels + i, *b = after->pixels + i;
        if ((a[-1].a & a[1].a & b[-1].a & b[1].a) != 255)
            continue;
        int64_t slope = brightness(a[1]) - brightness(a[-1]) + brightness(b[1]) - brightness(b[-1]);
        along += slope * (brightness(*a) - brightness(*b));
        contrast += slope * slope;
    }
    return 4 * (float)along / (float)contrast;
}

/* A tiny premultiplied picture of the figure, centred on its mass. */
static void sketch(uint8_t *pose, const gmm_image *image, const gmm_figure *figure, float across,
                   float down) {
    float sums[GRID + 2][GRID + 2][4] = {0};
    gmm_rect box = figure->box;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++) {
            gmm_pixel p = *gmm_image_at(image, x, y);
            float u = GMM_CLAMP((x + 0.5F - figure->x) * across + (GRID + 1) / 2.0F, 0, GRID);
            float v = GMM_CLAMP((y + 0.5F - figure->y) * down + (GRID + 1) / 2.0F, 0, GRID);
            for (int corner = 0; p.a && corner < 4; corner++) {
                int column = (int)u + corner % 2, row = (int)v + corner / 2;
                float weight = (1 - fabsf(u - column)) * (1 - fabsf(v - row)) * p.a;
                float *sum = sums[row][column];
                sum[0] += weight * p.r, sum[1] += weight * p.g, sum[2] += weight * p.b;
                sum[3] += weight * 255;
            }
        }
    float unit = fabsf(across) * down / (255 * 255);
    for (int i = 0; i < POSE_BYTES; i++)
        pose[i] = gmm_byte(sums[i / 4 / GRID + 1][i / 4 % GRID + 1][i % 4] * unit);
}

typedef struct {
    const uint8_t *first, *second;
    size_t count;
    float *distances;
} comparison;

static void compare_row(void *context, size_t row) {
    const comparison *job = context;
    for (size_t column = 0; column < job->count; column++) {
        const uint8_t *a = job->first + row * POSE_BYTES, *b = job->second + column * POSE_BYTES;
        int sum = 0;
        for (int i = 0; i < POSE_BYTES; i++)
            sum += abs(a[i] - b[i]);
        job->distances[row * job->count + column] = (float)sum / POSE_BYTES;
    }
}

void gmm_figure_distances(const gmm_image *images, size_t count, bool mirrored, float *distances,
                          gmm_pool *pool) {
    gmm_figure *figures = GMM_NEW(gmm_figure, count);
    int width = GRID, height = GRID;
    for (size_t i = 0; i < count; i++) {
        figures[i] = gmm_figure_measure(&images[i]);
        width = GMM_MAX(width, figures[i].box.width);
        height = GMM_MAX(height, figures[i].box.height);
    }
    float across = GRID / (1.2F * width), down = GRID / (1.2F * height);
    uint8_t *poses = gmm_alloc(2 * count, POSE_BYTES), *flipped = poses + count * POSE_BYTES;
    for (size_t i = 0; i < count; i++) {
        sketch(poses + i * POSE_BYTES, &images[i], &figures[i], across, down);
        if (mirrored)
            sketch(flipped + i * POSE_BYTES, &images[i], &figures[i], -across, down);
    }
    for (size_t i = 0; mirrored && i < 2 * count * POSE_BYTES; i++)
        poses[i] = poses[i | 3]; /* alpha */
    gmm_pool_for(pool, count, compare_row,
                 &(comparison){poses, mirrored ? flipped : poses, count, distances});
    free(poses);
    free(figures);
}
