#include "image/palette.h"

#include "core/memory.h"

/* Error does not cross bands, so they can run side by side. */
enum { BAND_ROWS = 128, MEMO_BITS = 14, ERROR_ONE = 16, MOST_ERROR = 32 * ERROR_ONE };

typedef struct {
    const gmm_image *image;
    gmm_palette palette;
    gmm_palette_space space;
    int dither; /* of 256 */
} reduction;

typedef struct {
    uint32_t word;
    int entry; /* plus one */
} memo;

static gmm_pixel nearest(const reduction *job, memo *memos, gmm_pixel color) {
    memo *known = &memos[gmm_pixel_hash(color, MEMO_BITS)];
    if (!known->entry || known->word != gmm_pixel_word(color))
        *known = (memo){gmm_pixel_word(color), gmm_palette_nearest(&job->space, color) + 1};
    return job->palette.colors[known->entry - 1];
}

/* Floyd and Steinberg's weights, to and fro. The rows of error have a spare pixel at each end. */
static void dither_row(const reduction *job, memo *memos, int y, int (*here)[3], int (*below)[3]) {
    int width = job->image->width, ahead = y % 2 ? -1 : 1;
    for (int x = y % 2 ? width - 1 : 0; x >= 0 && x < width; x += ahead) {
        gmm_pixel *pixel = gmm_image_at(job->image, x, y);
        int wanted[3] = {pixel->r, pixel->g, pixel->b}, alpha = pixel->a;
        for (int c = 0; c < 3; c++)
            wanted[c] = GMM_CLAMP(wanted[c] + here[x][c] / ERROR_ONE, 0, 255);
        *pixel = nearest(job, memos, (gmm_pixel){wanted[0], wanted[1], wanted[2], alpha});
        int got[3] = {pixel->r, pixel->g, pixel->b};
        for (int c = 0; c < 3; c++) {
            int error = (wanted[c] - got[c]) * ERROR_ONE * job->dither / 256 * alpha / 255;
            error = GMM_CLAMP(error, -MOST_ERROR, MOST_ERROR);
            here[x + ahead][c] += error * 7 / 16;
            below[x - ahead][c] += error * 3 / 16;
            below[x][c] += error * 5 / 16;
            below[x + ahead][c] += error / 16;
            here[x][c] = 0;
        }
    }
}

static void reduce_band(void *context, size_t band) {
    const reduction *job = context;
    int width = job->image->width, top = (int)band * BAND_ROWS;
    memo *memos = GMM_NEW(memo, 1 << MEMO_BITS);
    int(*errors)[3] = gmm_alloc(2 * (size_t)(width + 2), sizeof *errors);
    int(*rows[2])[3] = {errors + 1, errors + width + 3};
    for (int y = top; y < GMM_MIN(top + BAND_ROWS, job->image->height); y++) {
        gmm_pixel *row = gmm_image_at(job->image, 0, y);
        if (job->dither)
            dither_row(job, memos, y, rows[y % 2], rows[1 - y % 2]);
        else
            for (int x = 0; x < width; x++)
                row[x] = nearest(job, memos, row[x]);
    }
    free(errors);
    free(memos);
}

void gmm_image_quantize(const gmm_image *image, int limit, float dither, gmm_pool *pool) {
    reduction job = {.image = image, .dither = (int)(dither * 256)};
    if (gmm_palette_collect(&job.palette, image, limit, NULL))
        return;
    gmm_palette_choose(&job.palette, image, 1, limit, false, pool);
    gmm_palette_prepare(&job.space, &job.palette);
    gmm_pool_for(pool, (size_t)(image->height + BAND_ROWS - 1) / BAND_ROWS, reduce_band, &job);
}
